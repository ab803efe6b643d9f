// The engine in the browser: one worker answers the stepper, and each check has its own, which Stop ends.

/** @import { Backend, Counts, SourceFile } from "../page/protocol.js" */

/** A half-typed spec may never finish evaluating. It is given less time once there is a newer one. */
const [PATIENCE_MS, OUTDATED_PATIENCE_MS] = [20_000, 1000];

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

  /** The files as they were last read, which the page's places and states refer to. */
  let read = { files: files(), outdated: new AbortController() };

  /**
   * @param {typeof read} version
   * @param {object} request
   */
  async function step({ files, outdated }, request) {
    const engine = await stepper;
    try {
      const answer = await engine.ask(
        files,
        request,
        AbortSignal.any([outdated.signal, AbortSignal.timeout(PATIENCE_MS)]),
      );
      if (!answer) throw new Error("evaluating the spec takes too long.");
      return answer;
    } catch (error) {
      engine.end();
      stepper = start();
      throw error;
    }
  }

  return {
    ask(ask, request) {
      if (ask === "read" && read.files !== files()) {
        const { outdated } = read;
        // The first download may be slow, and is no fault of the spec's.
        stepper.then(() => setTimeout(() => outdated.abort(), OUTDATED_PATIENCE_MS));
        read = { files: files(), outdated: new AbortController() };
      }
      const version = read;
      const answer = queue.then(() => step(version, { ask, ...request }));
      queue = answer.catch(() => {});
      return answer;
    },

    async check(onProgress, stop) {
      const [{ files }, engine] = [read, await start()];
      return engine.ask(files, { ask: "check" }, stop, onProgress).finally(() => engine.end());
    },
  };
}
