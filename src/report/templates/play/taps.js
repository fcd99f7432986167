// Turns taps into moves. It knows only which cells each legal move leaves and enters.
"use strict";
/* exported offers, selectionOf, tapsAfter, tapsWith */

/** @typedef {import("../../../browser/engine").SpeltMove} SpeltMove */

/** @type {(cells: string[], others: string[]) => string[]} */
const without = (cells, others) => cells.filter((cell) => !others.includes(cell));
/** @type {(cells: string[], others: string[]) => boolean} */
const includesAll = (cells, others) => without(others, cells).length === 0;

/**
 * The tapped pieces, and any between them. Names sort along every line.
 * @param {SpeltMove[]} moves
 * @param {string[]} taps
 */
function selectionOf(moves, taps) {
  if (taps.length === 0) return [];
  const line = moves.find(({ from }) => includesAll(from, taps))?.from ?? [];
  const sorted = [...taps].sort();
  return line.filter((cell) => sorted[0] <= cell && cell <= sorted[sorted.length - 1]);
}

/**
 * The moves of the selected pieces, and those in which they drive a longer line from behind. Each has the cells that
 * no other of them enters, so a tap on one cannot be taken for another move. Its arrow is drawn on `target`.
 * @param {SpeltMove[]} moves
 * @param {string[]} taps
 */
function offers(moves, taps) {
  const selected = selectionOf(moves, taps);
  if (selected.length === 0) return [];
  const own = moves.filter(({ from, to }) => includesAll(from, selected) && includesAll(selected, without(from, to)));
  const entered = own.flatMap(({ from, to }) => without(to, from));
  return own.map(({ move, from, to }) => {
    const targets = without(to, from).filter((cell) => entered.indexOf(cell) === entered.lastIndexOf(cell));
    return { move, from, to, targets, target: targets[0], source: from[to.indexOf(targets[0])] };
  });
}

/**
 * Null if that piece cannot move together with the others.
 * @param {SpeltMove[]} moves
 * @param {string[]} taps
 * @param {string} cell
 */
function tapsWith(moves, taps, cell) {
  const joined = [...without(taps, [cell]), cell];
  return moves.some(({ from }) => includesAll(from, joined)) ? joined : null;
}

/**
 * A tap adds a piece to those that it can move with, or else begins again. A second tap takes it back.
 * @param {SpeltMove[]} moves
 * @param {string[]} taps
 * @param {string} cell
 */
function tapsAfter(moves, taps, cell) {
  if (taps.includes(cell)) return without(taps, [cell]);
  return tapsWith(moves, taps, cell) ?? tapsWith(moves, [], cell) ?? [];
}
