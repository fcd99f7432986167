// Under node, the file is a module, and as a program it speaks the engine protocol.
// A thread of its own searches, so that `stop` and `isready` are heard meanwhile.
/* global MODULE, fromBase64, hostOf, connect, pentalabEngine, module, require, process, __filename */

const KNOWN = "uci debug isready setoption register ucinewgame position go stop ponderhit quit eval board".split(" ");
const SEARCHER = "pentalab's search";

/**
 * Bundlers for the browser would try to follow a plain `require`.
 * @param {string} name
 */
const load = (name) => require.main?.require(name);

/**
 * @typedef {object} Command
 * @property {string} name
 * @property {string[]} words
 * @property {Int32Array} cancel Shared with the searching thread.
 * @property {boolean} isPondering
 */

/**
 * UCI skips unknown words up to the first known one.
 * @param {string} line
 * @returns {Command}
 */
function parseCommand(line) {
  const all = line.trim().split(/\s+/);
  const [name, ...words] = all.slice(Math.max(0, all.findIndex((word) => KNOWN.includes(word))));
  return { name, words, cancel: new Int32Array(new SharedArrayBuffer(4)), isPondering: words.includes("ponder") };
}

/** @type {(search: Command, names: string[]) => boolean} */
const hasLimit = ({ words }, names) => words.some((word, index) => names.includes(word) && /^[-+]?\d+$/.test(words[index + 1]));
/** @param {Command} search */
const mustWait = (search) => search.cancel[0] === 0 && (search.isPondering || search.words.includes("infinite"));
/** @param {Command} search */
const isEndless = (search) => mustWait(search) || !hasLimit(search, ["depth", "nodes", "movetime", "wtime", "btime"]);

/** @type {(search: Command, later: string) => void} */
function react(search, later) {
  // A script may give a depth or nodes and `quit` at once, and still wants its answer.
  const isGivenUp = later === "quit" && !hasLimit(search, ["depth", "nodes"]);
  const isPassedOver = ["go", "quit", "end of input"].includes(later) && isEndless(search);
  if (later === "stop" || isGivenUp || isPassedOver) Atomics.store(search.cancel, 0, 1);
  if (later === "ponderhit") search.isPondering = false;
}

/** @param {import("node:worker_threads").MessagePort} port */
function answerCommands(port) {
  /** @type {Int32Array} */
  let cancel = new Int32Array(1);
  const compiled = new WebAssembly.Module(fromBase64(MODULE));
  const { ask } = connect(new WebAssembly.Instance(compiled, hostOf(() => Atomics.load(cancel, 0))));
  port.on("message", (/** @type {Command} */ command) => {
    cancel = command.cancel;
    port.postMessage(ask({ question: "command", texts: [command.name, command.words.join(" ")] }));
  });
}

/** @param {import("node:worker_threads").Worker} searcher */
function readCommands(searcher) {
  /** @type {Command[]} */
  let waiting = [];
  /** @type {Command | undefined} */
  let lastSearch;
  /** @type {{ command: Command, answer?: string } | undefined} */
  let current;

  function advance() {
    if (current?.answer !== undefined && !(current.command.name === "go" && mustWait(current.command))) {
      process.stdout.write(current.answer);
      current = undefined;
    }
    if (current === undefined && waiting.length > 0) {
      [current, waiting] = [{ command: waiting[0] }, waiting.slice(1)];
      if (["quit", "end of input"].includes(current.command.name)) process.stdout.write("", () => process.exit());
      else searcher.postMessage(current.command);
    }
    if (current?.command.name === "go") {
      const others = waiting.filter(({ name }) => name !== "isready");
      process.stdout.write("readyok\n".repeat(waiting.length - others.length));
      waiting = others;
    }
  }

  /** @param {Command} command */
  function hear(command) {
    if (lastSearch !== undefined) react(lastSearch, command.name);
    if (command.name === "go") lastSearch = command;
    if (command.name !== "") waiting.push(command);
    advance();
  }

  searcher.on("message", (answer) => {
    if (current !== undefined) current.answer = answer;
    advance();
  });
  const readline = /** @type {typeof import("node:readline")} */ (load("node:readline"));
  const lines = readline.createInterface({ input: process.stdin });
  lines.on("line", (line) => hear(parseCommand(line)));
  lines.on("close", () => hear({ ...parseCommand(""), name: "end of input" }));
}

if (typeof module === "object" && typeof require === "function") {
  module.exports = pentalabEngine;
  if (require.main === module) {
    const threads = /** @type {typeof import("node:worker_threads")} */ (load("node:worker_threads"));
    if (threads.isMainThread) readCommands(new threads.Worker(__filename, { workerData: SEARCHER }));
    else if (threads.workerData === SEARCHER && threads.parentPort !== null) answerCommands(threads.parentPort);
  }
}
