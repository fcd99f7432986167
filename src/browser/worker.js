// The engine in a Web Worker. The worker is made from this file's own text, since a page that is opened
// from a disk may not start one from another file.
/* global pentalabEngine, wholeFile */

/** @param {typeof pentalabEngine} makeEngine */
function answerSearches(makeEngine) {
  const engine = makeEngine();
  onmessage = ({ data }) => {
    engine.then((ready) => postMessage({ found: ready.search(data) })).catch((error) => postMessage({ fault: error.message }));
  };
}

/** @type {string | undefined} */
let workerAddress;

/** @returns {import("./engine").Searcher} */
function inWorker() {
  const address = (workerAddress ??= URL.createObjectURL(new Blob([`(${answerSearches})((${wholeFile})());`], { type: "text/javascript" })));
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
