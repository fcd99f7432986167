// Starts the engine in a Web Worker. The worker is made from a text, since a page that is opened from a disk may not
// start one from another file. It is a string and not a function's source, which a bundler would rewrite.
/* global pentalabEngine, PLAYER, NETWORK, MODULE, WORKER_SCRIPT */

function workerText() {
  const constants = Object.entries({ PLAYER, NETWORK, MODULE }).map(([name, value]) => `const ${name} = ${JSON.stringify(value)};`);
  return ['"use strict";', ...constants, WORKER_SCRIPT].join("\n");
}

/** @type {string | undefined} */
let workerAddress;

/** @returns {import("./engine").Searcher} */
function inWorker() {
  const address = (workerAddress ??= URL.createObjectURL(new Blob([workerText()], { type: "text/javascript" })));
  /** @type {Worker | null} */
  let worker = null;
  /** @type {((found: null) => void) | null} */
  let abandon = null;

  // Only the end of its worker can stop a search.
  function stop() {
    if (abandon === null || worker === null) return;
    worker.onmessage = null;
    worker.terminate();
    abandon(null);
    [worker, abandon] = [null, null];
  }

  /** @type {import("./engine").Searcher["search"]} */
  function search(request) {
    stop();
    return new Promise((resolve, reject) => {
      worker ??= new Worker(address);
      worker.onerror = () => reject(new Error("the engine's worker could not run"));
      worker.onmessage = ({ data }) => {
        abandon = null;
        if (data.found) resolve(data.found);
        else reject(new Error(data.fault));
      };
      worker.postMessage(request);
      abandon = resolve;
    });
  }

  return { search, stop };
}

Object.assign(pentalabEngine, { inWorker });
