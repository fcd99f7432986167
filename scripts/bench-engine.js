// The exported engine's speed beside the native build's, on the same searches, in turn.
//
//     node scripts/bench-engine.js target/release/pentalab [ROUNDS]
"use strict";

const { execFileSync, spawn } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const readline = require("node:readline");

const [lab, rounds = 7] = process.argv.slice(2);
const PLAYERS = [["best16", "abalone"], ["discovered", "abalone"], ["learned", "abalone"], ["origin", "tablut"]];
const PLIES = 30;
const NODES = 100000;

const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1];
const exported = (...words) => execFileSync(lab, ["weights", ...words], { encoding: "utf8", maxBuffer: 1 << 24 });

function startEngine(command, args) {
  const child = spawn(command, args, { env: { ...process.env, PENTALAB_CODE_PATH: "avx2" }, stdio: ["pipe", "pipe", "inherit"] });
  const lines = readline.createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return { child, next: async () => (await lines.next()).value.split(" ") };
}

/** Plays the start of a game against itself, and gives its nodes a second and its moves. */
async function play({ child, next }, layout) {
  const moves = [];
  let nodes = 0;
  const began = performance.now();
  child.stdin.write("ucinewgame\n");
  while (moves.length < PLIES) {
    child.stdin.write(`position fen ${layout} moves ${moves.join(" ")}\ngo nodes ${NODES}\n`);
    const [info, [, best]] = [await next(), await next()];
    if (best === "(none)") break;
    nodes += Number(info[info.indexOf("nodes") + 1]);
    moves.push(best);
  }
  return { rate: (1000 * nodes) / (performance.now() - began), moves: moves.join(" ") };
}

async function compareSearches(folder, player, game) {
  const file = path.join(folder, `${player}.js`);
  fs.writeFileSync(file, exported(player, "--game", game, "--format", "engine"));
  const engines = [startEngine(lab, ["engine", "--game", game, "--weights", player]), startEngine(process.execPath, [file])];
  const layout = game === "abalone" ? "belgian" : "start";
  const rates = [];
  // The first round is for node to optimise the module.
  for (let round = 0; round <= Number(rounds); round++) {
    const [native, wasm] = [await play(engines[0], layout), await play(engines[1], layout)];
    if (native.moves !== wasm.moves) throw new Error(`${player} plays other moves under node`);
    if (round > 0) rates.push([native.rate / 1e6, wasm.rate / 1e6, (100 * wasm.rate) / native.rate]);
  }
  engines.forEach(({ child }) => child.stdin.end());
  const [native, wasm, share] = [0, 1, 2].map((column) => median(rates.map((row) => row[column])));
  console.log(`${player}, ${game}: ${wasm.toFixed(2)} million nodes a second, ${share.toFixed(0)}% of the native ${native.toFixed(2)}`);
}

function rate(work, inputs) {
  const began = performance.now();
  let count = 0;
  for (; performance.now() - began < 1000; count += inputs.length) inputs.forEach(work);
  return Math.round((1000 * count) / (performance.now() - began));
}

async function timeEvaluation(folder, player) {
  const engine = await require(path.join(folder, `${player}.js`))();
  const evaluate = new Function(`${exported(player, "--format", "js")}; return evaluate;`)();
  const names = engine.squares.map(({ name }) => name).sort();
  const game = { position: "belgian", moves: [] };
  const [sides, arrays] = [[], []];
  while (game.moves.length < 2 * PLIES) {
    const { cells, lost } = engine.board(game);
    const cellsOf = (piece) => names.filter((name) => cells[name] === piece);
    sides.push([{ cells: cellsOf("b"), lost: lost.black }, { cells: cellsOf("w"), lost: lost.white }]);
    arrays.push([Int8Array.from(names, (name) => ({ b: 1, w: -1 })[cells[name]] ?? 0), lost.black, lost.white]);
    game.moves.push(engine.search({ ...game, depth: 1 }).best);
  }
  const rates = [rate((each) => evaluate(each), sides), rate((each) => evaluate.board(each[0], each[1], each[2]), arrays)];
  console.log(`${player}: ${rates[0]} positions a second by evaluate, and ${rates[1]} by evaluate.board`);
}

async function main() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "bench-engine-"));
  for (const [player, game] of PLAYERS) await compareSearches(folder, player, game);
  for (const [player] of PLAYERS.filter(([, game]) => game === "abalone")) await timeEvaluation(folder, player);
  fs.rmSync(folder, { recursive: true });
}

main();
