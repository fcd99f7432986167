// A small Abalone engine, as a pattern for what `adapter.js` loads. Its weights are left for the lab to tune:
//
//     pentalab tune --weights 'uci:node adapter.js small-engine.js' --only center,friends,edge --depth 1 --for 1m
"use strict";

/** @typedef {import("./adapter-types").Values} Values */
/** @typedef {Record<string, string>} Cells "b" or "w", by a cell's name such as "e5". */
/** @typedef {{ from: string[], to: string[], pushed: string[], step: number }} Move */

const EJECTION = 1000;
/** Taken off a move that brings back an earlier position. */
const REPETITION = 100;
const MOST_DEPTH = 20;
/** In rows and columns. A step and its opposite are three apart. */
const STEPS = [[0, 1], [1, 1], [1, 0], [0, -1], [-1, -1], [-1, 0]];

/**
 * Each cell's distance from the centre, and its six neighbours, which are null off the board.
 * @type {Record<string, { ring: number, next: (string | null)[] }>}
 */
const GRID = {};
const ringOf = (/** @type {number} */ row, /** @type {number} */ column) => Math.max(Math.abs(row), Math.abs(column), Math.abs(row - column));
const nameOf = (/** @type {number} */ row, /** @type {number} */ column) => (ringOf(row, column) > 4 ? null : `${"abcdefghi"[row + 4]}${column + 5}`);
for (let row = -4; row <= 4; row++) {
  for (let column = -4; column <= 4; column++) {
    const name = nameOf(row, column);
    if (name !== null) GRID[name] = { ring: ringOf(row, column), next: STEPS.map(([up, right]) => nameOf(row + up, column + right)) };
  }
}

const other = (/** @type {string} */ colour) => (colour === "b" ? "w" : "b");

/** @type {(cells: Cells, colour: string, values: Values) => number} */
function score(cells, colour, values) {
  let total = 0;
  for (const [cell, owner] of Object.entries(cells)) {
    const { ring, next } = GRID[cell];
    const friends = next.filter((neighbour) => neighbour !== null && cells[neighbour] === owner).length;
    const worth = EJECTION + values.center * (4 - ring) + values.friends * friends - (ring === 4 ? values.edge : 0);
    total += owner === colour ? worth : -worth;
  }
  return total;
}

/**
 * The marbles of one colour that stand in a row from `first` on, and the cell after them.
 * @type {(cells: Cells, colour: string, first: string | null, step: number) => [string[], string | null]}
 */
function rowFrom(cells, colour, first, step) {
  const row = [];
  let cell = first;
  while (cell !== null && cells[cell] === colour) {
    row.push(cell);
    cell = GRID[cell].next[step];
  }
  return [row, cell];
}

/**
 * To stay short, it leaves out the moves that go sideways.
 * @type {(cells: Cells, colour: string) => Move[]}
 */
function movesOf(cells, colour) {
  const moves = [];
  for (const tail of Object.keys(cells).filter((cell) => cells[cell] === colour)) {
    for (let step = 0; step < STEPS.length; step++) {
      const [from, front] = rowFrom(cells, colour, tail, step);
      if (from.length > 3 || front === null) continue;
      const [pushed, beyond] = rowFrom(cells, other(colour), front, step);
      if (pushed.length >= from.length || (beyond !== null && beyond in cells)) continue;
      moves.push({ from, to: [...from.slice(1), front], pushed, step });
    }
  }
  return moves;
}

/** @type {(cells: Cells, move: Move) => Cells} */
function after(cells, { from, pushed, step }) {
  const next = { ...cells };
  delete next[from[0]];
  for (const cell of [...from, ...pushed]) {
    const landing = GRID[cell].next[step];
    if (landing !== null) next[landing] = cells[cell];
  }
  return next;
}

const keyOf = (/** @type {Cells} */ cells) => Object.entries(cells).sort().join();

/** @type {import("./adapter-types").UserEngine["search"]} */
function search({ board, history, limit, values }) {
  const deadline = performance.now() + (limit.movetime ?? Infinity);
  const seen = new Set(history.map(({ cells }) => keyOf(cells)));
  let nodes = 0;
  const isSpent = () => nodes >= (limit.nodes ?? Infinity) || performance.now() >= deadline;

  /** @type {(cells: Cells, colour: string, depth: number, alpha: number, beta: number) => number} */
  function negamax(cells, colour, depth, alpha, beta) {
    nodes++;
    if (depth === 0) return score(cells, colour, values);
    for (const move of movesOf(cells, colour)) {
      alpha = Math.max(alpha, -negamax(after(cells, move), other(colour), depth - 1, -beta, -alpha));
      if (alpha >= beta || isSpent()) break;
    }
    return alpha;
  }

  /** @param {number} depth */
  function searchTo(depth) {
    /** @type {import("./adapter-types").Found & { score: number }} */
    let best = { move: board.moves[0].move, score: -Infinity, depth };
    for (const move of movesOf(board.cells, board.turn[0])) {
      const cells = after(board.cells, move);
      const penalty = seen.has(keyOf(cells)) ? REPETITION : 0;
      const worth = -negamax(cells, other(board.turn[0]), depth - 1, -Infinity, -best.score - penalty) - penalty;
      if (worth > best.score) best = { move, score: worth, depth };
    }
    return best;
  }

  let found = searchTo(1);
  for (let depth = 2; depth <= (limit.depth ?? MOST_DEPTH) && !isSpent(); depth++) {
    const deeper = searchTo(depth);
    // A search that was cut short has not seen every reply.
    if (!isSpent()) found = deeper;
  }
  return { ...found, nodes };
}

/** @type {import("./adapter-types").UserEngine} */
module.exports = {
  name: "small engine",
  options: {
    center: { value: 0, min: 0, max: 200 },
    friends: { value: 5, min: -100, max: 100 },
    edge: { value: 0, min: 0, max: 200, whole: true },
  },
  search,
  evaluate: ({ board, side, values }) => score(board.cells, side[0], values),
};
