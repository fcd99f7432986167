// The levels of play. `scripts/measure-levels.js` plays each against the next.
"use strict";
/* exported LEVELS, chooseMove */

/**
 * @typedef {object} Level
 * @property {number} [noise] It looks at its own move alone, and blurs the scores by this share of their spread.
 * @property {number} [nodes] It searches about so many.
 */

/** @type {Level[]} */
const LEVELS = [
  { noise: 0.73 },
  { noise: 0.63 },
  { noise: 0.54 },
  { noise: 0.46 },
  { noise: 0.39 },
  { noise: 0.33 },
  { noise: 0.26 },
  { noise: 0.2 },
  { noise: 0.08 },
  { nodes: 350 },
  { nodes: 550 },
  { nodes: 900 },
  { nodes: 1800 },
  { nodes: 4200 },
  { nodes: 12000 },
];

/** A level that searches blurs its first move, so that no two games begin alike. */
const OPENING_NOISE = 0.3;

/**
 * @param {Engine} engine
 * @param {Line} game
 * @param {number} noise
 * @param {() => number} random
 */
function blurredMove(engine, game, noise, random) {
  const { position, moves } = engine.board(game);
  const scores = [];
  for (const { move } of moves) {
    const next = { position, moves: [move] };
    // Every level sees a win on the spot, or its games would never end.
    if (engine.legalMoves(next).length === 0) return move;
    scores.push(-engine.evaluate(next));
  }
  // The middle half, so that one ejection does not make all other moves look alike.
  const sorted = [...scores].sort((one, other) => one - other);
  const spread = Math.max(1, sorted[(3 * sorted.length) >> 2] - sorted[sorted.length >> 2]);
  // With Gumbel's noise, a move's chance falls exponentially with what it gives away.
  const blurred = scores.map((score) => score - noise * spread * Math.log(-Math.log(random())));
  return moves[blurred.indexOf(Math.max(...blurred))].move;
}

/**
 * Gives a move, or else the limit with which to search for one.
 * @param {Engine} engine
 * @param {Line} game
 * @param {Level} level
 * @returns {string | {nodes: number}}
 */
function chooseMove(engine, game, { noise, nodes }, random = Math.random) {
  if (nodes === undefined || game.moves.length < 2) return blurredMove(engine, game, noise ?? OPENING_NOISE, random);
  return { nodes: Math.round(nodes * (0.7 + 0.6 * random())) };
}
