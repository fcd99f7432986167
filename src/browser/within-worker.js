// What the worker of `inWorker` runs, after the engine's own scripts.
/* global pentalabEngine */

const workersEngine = pentalabEngine();
onmessage = ({ data }) => {
  workersEngine.then((ready) => postMessage({ found: ready.search(data) })).catch((error) => postMessage({ fault: error.message }));
};
