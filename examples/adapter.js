// Puts a JavaScript engine under the lab. The engine is a module like `small-engine.js`, and this file stays as it is:
//
//     pentalab match 'uci:node adapter.js my-engine.js' best16 --depth 2 --pairs 100
//     pentalab tune --weights 'uci:node adapter.js my-engine.js' --only center,edge --depth 2 --for 8h
"use strict";

const path = require("node:path");
const readline = require("node:readline");
const { pathToFileURL } = require("node:url");

/** @typedef {import("./adapter-types").UserEngine} UserEngine */
/** @typedef {import("./adapter-types").Board} Board */

/** A clock that does not say how many moves it must last is spread over so many. */
const USUAL_MOVES_LEFT = 30;

/**
 * The lab takes an option whose numbers have no decimal point for a whole number.
 * @param {string} name
 * @param {import("./adapter-types").Option} option
 */
function declaration(name, { value, min, max, whole }) {
  const spell = (/** @type {number} */ number) => (whole || !Number.isInteger(number) ? String(number) : number.toFixed(1));
  return `option name ${name} type spin default ${spell(value)} min ${spell(min)} max ${spell(max)}`;
}

/**
 * @param {string[]} words Those after `go`.
 * @param {string} turn
 * @returns {import("./adapter-types").Limit}
 */
function limitOf(words, turn) {
  const after = (/** @type {string} */ word) => (words.includes(word) ? Number(words[words.indexOf(word) + 1]) : undefined);
  let movetime = after("movetime");
  const clock = after(`${turn[0]}time`);
  if (clock !== undefined) {
    const share = clock / (after("movestogo") ?? USUAL_MOVES_LEFT) + (after(`${turn[0]}inc`) ?? 0);
    movetime = Math.min(share, clock / 2, movetime ?? Infinity);
  }
  return { depth: after("depth"), nodes: after("nodes"), movetime };
}

/**
 * The lab's text for a move that the engine gives by its cells, or by that text.
 * @param {import("./adapter-types").Found} found
 * @param {Board} board
 */
function spelling({ move }, board) {
  if (typeof move === "string") return move;
  const cells = (/** @type {{ from: string[], to: string[] }} */ { from, to }) => `${[...from].sort()} to ${[...to].sort()}`;
  const legal = board.moves.find((each) => cells(each) === cells(move));
  if (legal === undefined) throw new Error(`the move from ${cells(move)} is not legal in ${board.position}`);
  return legal.move;
}

/** @param {import("./adapter-types").Found} found */
function infoLine({ score, depth, nodes }) {
  let line = "info";
  if (depth !== undefined) line += ` depth ${depth}`;
  if (nodes !== undefined) line += ` nodes ${nodes}`;
  if (score !== undefined && Number.isFinite(score)) line += ` score cp ${Math.round(score)}`;
  return line;
}

/** @param {UserEngine} engine */
async function serve(engine) {
  const options = Object.entries(engine.options ?? {});
  const values = Object.fromEntries(options.map(([name, option]) => [name, option.value]));
  /** @type {Board} */
  let board;
  /** @type {import("./adapter-types").Earlier[]} */
  let history = [];

  /** @type {Record<string, (rest: string) => unknown>} */
  const commands = {
    uci() {
      console.log(`id name ${engine.name ?? "an engine in JavaScript"}`);
      for (const [name, option] of options) console.log(declaration(name, option));
      if (engine.evaluate) console.log("feature eval");
      console.log("feature board\nfeature history\nuciok");
    },
    setoption(rest) {
      const [, name, value] = rest.match(/^name (.+) value (.+)$/) ?? [];
      if (Object.hasOwn(values, name)) values[name] = Number(value);
    },
    ucinewgame: () => engine.newGame?.({ ...values }),
    isready: () => console.log("readyok"),
    board: (rest) => (board = JSON.parse(rest)),
    history: (rest) => (history = JSON.parse(rest)),
    async eval(side) {
      console.log(`eval ${await engine.evaluate?.({ board, side, values: { ...values } })}`);
    },
    async go(rest) {
      const found = await engine.search({ board, history, limit: limitOf(rest.split(" "), board.turn), values: { ...values } });
      console.log(`${infoLine(found)}\nbestmove ${spelling(found, board)}`);
    },
    quit: () => process.exit(),
  };

  for await (const line of readline.createInterface({ input: process.stdin })) {
    const [command] = line.split(" ", 1);
    if (Object.hasOwn(commands, command)) await commands[command](line.slice(command.length + 1));
  }
}

async function main() {
  const file = path.resolve(process.argv[2] ?? path.join(__dirname, "small-engine.js"));
  // `import` takes both kinds of module.
  const loaded = await import(pathToFileURL(file).href);
  const engine = loaded.default ?? loaded;
  if (typeof engine.search !== "function") throw new Error(`${file} exports no function "search"`);
  await serve(engine);
}

// The lab shows an engine's last words, so the cause comes last.
main().catch((error) => {
  console.error(`${error.stack}\n${error.message}`);
  process.exit(1);
});
