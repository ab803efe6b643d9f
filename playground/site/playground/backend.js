// The engine in the browser: one worker answers the stepper, and each check has its own, which Stop ends.

/** @import { Backend, Counts, SourceFile } from "../page/protocol.js" */

/** A half-typed spec may never finish evaluating, and must not hold up the next. */
const PATIENCE_MS = 10_000;

class Engine {
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#worker.postMessage({ module });
  }

  /**
   * One request at a time. Gives null if it is stopped; after that, or a failure, the engine is of no more use.
   * @param {SourceFile[]} files
   * @param {object} request
   * @param {AbortSignal} stop
   * @param {(counts: Counts) => void} [onProgress]
   */
  ask(files, request, stop, onProgress) {
    return new Promise((resolve, reject) => {
      if (stop.aborted) return resolve(null);
      stop.addEventListener("abort", () => resolve(null));
      this.#worker.onerror = () => reject(new Error("the engine cannot be started."));
      this.#worker.onmessage = ({ data }) => {
        if (data.progress) onProgress?.(JSON.parse(data.progress));
        else if (data.failure) reject(new Error(data.failure));
        else resolve(JSON.parse(data.answer));
      };
      this.#worker.postMessage({ files: JSON.stringify(files), request: JSON.stringify(request) });
    });
  }

  end() {
    this.#worker.terminate();
  }
}

/**
 * @param {() => SourceFile[]} files
 * @returns {Backend}
 */
export function workerBackend(files) {
  // Unlike `compileStreaming`, this works whatever media type the server gives the file.
  const download = fetch(new URL("engine_bg.wasm", import.meta.url)).then((response) => response.arrayBuffer());
  const module = download.then(WebAssembly.compile);
  const start = async () => new Engine(await module);
  let [stepper, queue] = [start(), Promise.resolve()];

  /**
   * @param {SourceFile[]} files
   * @param {object} request
   */
  async function step(files, request) {
    const engine = await stepper;
    try {
      const answer = await engine.ask(files, request, AbortSignal.timeout(PATIENCE_MS));
      if (!answer) throw new Error(`evaluation was given up after ${PATIENCE_MS / 1000} seconds.`);
      return answer;
    } catch (error) {
      engine.end();
      stepper = start();
      throw error;
    }
  }

  /** The files as they were last read, which the page's places and states refer to. */
  let read = files();
  return {
    ask(ask, request) {
      if (ask === "read") read = files();
      const asked = read;
      const answer = queue.then(() => step(asked, { ask, ...request }));
      queue = answer.catch(() => {});
      return answer;
    },

    async check(onProgress, stop) {
      const [checked, engine] = [read, await start()];
      return engine.ask(checked, { ask: "check" }, stop, onProgress).finally(() => engine.end());
    },
  };
}
