// The page of `primed explore`, whose engine is the server that it came from.

/** @import { Backend } from "./protocol.js" */

import { mount } from "./app.js";
import { Workbench } from "./workbench.js";

const PROGRESS_MS = 100;
const RELOAD_MS = 400;
/** A search stops between batches, and one evaluation can outlast any patience. */
const GRACE_MS = 2000;

/** @param {object} request */
async function post(request, keepalive = false) {
  const response = await fetch("ask", { method: "POST", body: JSON.stringify(request), keepalive }).catch(() => null);
  if (!response) throw new Error("the server has stopped: run primed explore again.");
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** @type {Backend} */
const server = {
  ask: (ask, request) => post({ ask, ...request }),

  check(onProgress, stop) {
    // Stopping is asked for again and again, since the first request may overtake the one that starts the check.
    const poll = async () => {
      const counts = await post({ ask: stop.aborted ? "stop" : "progress" }).catch(() => null);
      if (counts && !stop.aborted) onProgress(counts);
    };
    const timer = setInterval(poll, PROGRESS_MS);
    const abandoned = new Promise((resolve) =>
      stop.addEventListener("abort", () => setTimeout(resolve, GRACE_MS, null)),
    );
    return Promise.race([post({ ask: "check" }), abandoned]).finally(() => clearInterval(timer));
  },
};

const bench = new Workbench(server);
mount(bench);
addEventListener("pagehide", () => bench.run && post({ ask: "stop" }, true));

// Comparing texts works with every editor's way of saving, and notices a module that was missing.
for (;;) {
  if (!document.hidden || !bench.model) await bench.reload();
  await new Promise((resolve) => setTimeout(resolve, RELOAD_MS));
}
