// Plays each level of the page for playing against the next, and the first against `origin` at depth 1, in full games.
//
//     node scripts/measure-levels.js target/release/pentalab [PAIRS] [PLAYER] [FIRST_LEVEL] [LAST_LEVEL]
"use strict";

const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const [lab, pairs = 60, player = "learned", first = 1, last = Infinity] = process.argv.slice(2);
const MOST_PLIES = 400;
const OPENING_PLIES = 4;

const source = fs.readFileSync(path.join(__dirname, "../src/report/templates/play/levels.js"), "utf8");
const { LEVELS, chooseMove } = new Function(`${source}; return { LEVELS, chooseMove };`)();
const run = (...words) => execFileSync(lab, words.map(String), { encoding: "utf8", maxBuffer: 1 << 24 });

/** Park and Miller's generator, so that a measurement repeats. */
let seed = 2027;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;

async function engineOf(name) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "levels-"));
  fs.writeFileSync(path.join(folder, "engine.js"), run("weights", name, "--format", "engine"));
  const engine = await require(path.join(folder, "engine.js"))();
  fs.rmSync(folder, { recursive: true });
  return engine;
}

const atLevel = (engine, level) => (game) => {
  const choice = chooseMove(engine, game, level, random);
  return typeof choice === "string" ? choice : engine.search({ ...game, ...choice }).best;
};

/** Black's half points. The third occurrence of a position draws, as in the lab. */
function playGame(engine, opening, movers) {
  const game = { position: "belgian", moves: [...opening] };
  const seen = new Map();
  while (game.moves.length < MOST_PLIES) {
    const { position, result } = engine.board(game);
    if (result !== null) return result === "1-0" ? 2 : 0;
    seen.set(position, (seen.get(position) ?? 0) + 1);
    if (seen.get(position) === 3) break;
    game.moves.push(movers[game.moves.length % 2](game));
  }
  return 1;
}

function playMatch(engine, title, one, other) {
  const counts = [0, 0, 0, 0, 0];
  for (let pair = 0; pair < Number(pairs); pair++) {
    const opening = [];
    while (opening.length < OPENING_PLIES) {
      const legal = engine.legalMoves({ position: "belgian", moves: opening });
      opening.push(legal[Math.floor(random() * legal.length)]);
    }
    counts[playGame(engine, opening, [one, other]) + 2 - playGame(engine, opening, [other, one])]++;
  }
  console.log(`${title}: ${/Elo [^;]*/.exec(run("sprt", ...counts))?.[0] ?? "too few games"}, pairs scoring 0 to 2: ${counts.join(", ")}`);
}

async function main() {
  const [engine, origin] = [await engineOf(player), await engineOf("origin")];
  const movers = [(game) => origin.search({ ...game, depth: 1 }).best, ...LEVELS.map((level) => atLevel(engine, level))];
  for (let level = Number(first); level <= Math.min(Number(last), LEVELS.length); level++) {
    const opponent = level === 1 ? "origin at depth 1" : `level ${level - 1}`;
    playMatch(engine, `level ${level} against ${opponent}`, movers[level], movers[level - 1]);
  }
}

main();
