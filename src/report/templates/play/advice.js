// Why a move is good, in a player's words. It goes by what the move and the expected line do on the board.
"use strict";
/* global addElement, byId, centresOf, CELL */
/* exported reasonFor, showTerms, signed */

const MOST_REASONS = 2;
const MOST_TERMS = 5;

/** @param {number} points */
const signed = (points) => `${points > 0 ? "+" : ""}${points.toFixed(Math.abs(points) < 10 ? 1 : 0)}`;

/** @param {Board} board */
const canTake = (board) => board.moves.some(({ takes }) => takes.length > 0);

/**
 * What a move does for the shape of the marbles.
 * @param {Engine} engine
 * @param {Board} board
 * @param {SpeltMove} move
 */
function shapeReasons(engine, board, { from, to }) {
  const centre = centresOf(engine);
  const names = engine.squares.map(({ name }) => name);
  /** @type {(cell: string, other: string) => number} */
  const steps = (cell, other) => Math.hypot(centre(cell)[0] - centre(other)[0], centre(cell)[1] - centre(other)[1]) / CELL;
  /** @type {(cell: string, others: string[]) => number} */
  const neighbours = (cell, others) => others.filter((other) => Math.abs(steps(cell, other) - 1) < 0.1).length;
  /** @param {(cell: string) => number} measure */
  const change = (measure) => to.reduce((sum, cell, index) => sum + measure(cell) - measure(from[index]), 0);
  const staying = names.filter((name) => board.cells[name] === board.cells[from[0]] && !from.includes(name));
  const pushed = to.find((cell) => !from.includes(cell) && cell in board.cells);
  const middle = names[names.length >> 1];
  return [
    pushed !== undefined && `pushes the enemy back from ${pushed}`,
    change((cell) => Number(neighbours(cell, names) < 6)) < 0 && "takes a marble off the edge",
    change((cell) => steps(cell, middle)) < -0.4 && "gains ground towards the centre",
    change((cell) => neighbours(cell, staying)) > 0 && "keeps the marbles together",
  ];
}

/**
 * A sentence that begins with "It".
 * @param {Engine} engine
 * @param {Line} game
 * @param {Found} found
 */
function reasonFor(engine, game, { best, line, depth, pliesToEnd }) {
  const board = engine.board(game);
  /** @param {string[]} moves */
  const after = (moves) => engine.board({ position: board.position, moves });
  const move = /** @type {SpeltMove} */ (board.moves.find((each) => each.move === best));
  const turns = Math.ceil(Math.abs(pliesToEnd ?? 0) / 2);
  if (pliesToEnd !== null && pliesToEnd > 0) return turns === 1 ? "It wins the game." : `It wins by force, in ${turns} moves.`;
  if (pliesToEnd !== null) return "It holds out longest, though the game is lost against best play.";

  const [piece, takes, taking] = engine.hexagonal ? ["marble", "ejects", "an ejection"] : ["piece", "captures", "a capture"];
  const end = after(line);
  const gain = Object.keys(board.lost).reduce((sum, side) => sum + (side === board.turn ? -1 : 1) * (end.lost[side] - board.lost[side]), 0);
  const isThreatened = board.moves.filter((each) => canTake(after([each.move]))).length > board.moves.length / 2;
  const reasons = [
    move.takes.length > 0 && `${takes} the ${piece} on ${move.takes.join(" and ")}`,
    move.takes.length === 0 && gain > 0 && `is expected to win a ${piece} within ${Math.ceil(line.length / 2)} moves`,
    isThreatened && !canTake(after([best])) && `stops the threat of ${taking}`,
    line.length > 1 && !canTake(board) && canTake(after(line.slice(0, 2))) && `prepares ${taking}`,
    ...(engine.hexagonal ? shapeReasons(engine, board, move).slice(Math.min(1, move.takes.length)) : []),
  ].filter(Boolean);
  if (reasons.length === 0) return `It wins nothing at once, but leaves the best position ${depth} plies ahead.`;
  return `It ${reasons.slice(0, MOST_REASONS).join(", and ")}.`;
}

/**
 * The player's own terms that change most along the expected line.
 * @param {Engine} engine
 * @param {Line} game
 * @param {string[]} line
 * @param {{name: string, sentence: string, source: string | null}[]} terms
 */
function showTerms(engine, game, line, terms) {
  const { turn } = engine.board(game);
  const before = new Map(engine.explain(game, turn));
  const after = engine.explain({ position: game.position, moves: [...game.moves, ...line] }, turn);
  const changes = after.map(([name, points]) => ({ name, gain: points - (before.get(name) ?? 0) }));
  changes.sort((one, other) => Math.abs(other.gain) - Math.abs(one.gain));
  byId("reasons").replaceChildren();
  for (const { name, gain } of changes.slice(0, MOST_TERMS).filter((each) => Math.abs(each.gain) >= 0.05)) {
    const row = addElement(byId("reasons"), "tr");
    const cell = addElement(row, "td", name);
    const { sentence = "", source = null } = terms.filter((term) => term.name === name).at(-1) ?? {};
    const holder = source === null ? cell : addElement(cell, "details");
    addElement(holder, source === null ? "div" : "summary", sentence).className = "quiet";
    if (source !== null) addElement(holder, "pre", source);
    addElement(row, "td", signed(gain));
  }
}
