// Under node, the file is a module, and as a program it speaks the engine protocol.
// A thread of its own searches, so that `stop` and `isready` are heard meanwhile. `protocol.rs` has the rules.
/* global MODULE, fromBase64, hostOf, functionsOf, connect, pentalabEngine, module, require, process, __filename */

const SEARCHER = "pentalab's search";

/**
 * Bundlers for the browser would try to follow any `require` that they can see.
 * @param {string} name
 */
const load = (name) => Reflect.get(module, "require").call(module, name);

/**
 * @param {import("node:worker_threads").MessagePort} port
 * @param {{ compiled: WebAssembly.Module, stopFlag: Int32Array }} shared
 */
function answerCommands(port, { compiled, stopFlag }) {
  const { ask } = connect(new WebAssembly.Instance(compiled, hostOf(() => Atomics.load(stopFlag, 0))));
  port.on("message", ({ name, rest }) => port.postMessage(ask({ question: "command", texts: [name, rest] })));
}

/** @param {typeof import("node:worker_threads")} threads */
function readCommands(threads) {
  const compiled = new WebAssembly.Module(fromBase64(MODULE));
  const stopFlag = new Int32Array(new SharedArrayBuffer(4));
  const searcher = new threads.Worker(__filename, { workerData: { role: SEARCHER, compiled, stopFlag } });
  const { inside, send } = functionsOf(new WebAssembly.Instance(compiled, hostOf()));

  /** @param {{ line: string } | { answer: string } | "end"} event */
  function handle(event) {
    const { output, isStopped, next } = send(inside.handle_event, JSON.stringify(event));
    if (output !== "") process.stdout.write(output);
    Atomics.store(stopFlag, 0, Number(isStopped));
    if (next?.name === "quit") process.stdout.write("", () => process.exit());
    else if (next !== null) searcher.postMessage(next);
  }

  searcher.on("message", (answer) => handle({ answer }));
  const readline = /** @type {typeof import("node:readline")} */ (load("node:readline"));
  const lines = readline.createInterface({ input: process.stdin });
  lines.on("line", (line) => handle({ line }));
  lines.on("close", () => handle("end"));
}

if (typeof module === "object" && typeof require === "function") {
  module.exports = pentalabEngine;
  if (require.main === module) {
    const threads = /** @type {typeof import("node:worker_threads")} */ (load("node:worker_threads"));
    const { isMainThread, parentPort, workerData } = threads;
    if (isMainThread) readCommands(threads);
    else if (workerData?.role === SEARCHER && parentPort !== null) answerCommands(parentPort, workerData);
  }
}
