// Runs the engine off the page's thread. The first message is the compiled module, and each other is a request.

import { answer, initSync } from "./engine.js";

let panic = "";

// What the engine calls.
Object.assign(globalThis, {
  host: {
    progress: (/** @type {string} */ counts) => postMessage({ progress: counts }),
    panicked: (/** @type {string} */ reason) => {
      panic = reason;
    },
  },
});

addEventListener("message", ({ data }) => {
  if (data.module) return void initSync(data);
  try {
    postMessage({ answer: answer(data.files, data.request) });
  } catch (error) {
    postMessage({ failure: reasonFor(error) });
  }
});

/** @param {unknown} error */
function reasonFor(error) {
  if (panic) return `the engine gave up: ${panic}.`;
  if (error instanceof WebAssembly.RuntimeError) return "the engine has run out of the memory that a browser gives it.";
  // Browsers differ in what they throw.
  return /stack|recursion/i.test(String(error))
    ? "the spec recurses more deeply than a browser allows."
    : String(error);
}
