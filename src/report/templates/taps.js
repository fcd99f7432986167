// Turns taps into moves. It knows only which cells each legal move leaves and enters.
"use strict";
/* exported offers, selectionAfter */

/** @typedef {import("../../browser/engine").SpeltMove} SpeltMove */

/** @type {(cells: string[], others: string[]) => string[]} */
const without = (cells, others) => cells.filter((cell) => !others.includes(cell));
/** @type {(cells: string[], others: string[]) => boolean} */
const areSame = (cells, others) => cells.length === others.length && without(cells, others).length === 0;

/**
 * The moves of the selected pieces, each with the cell to tap for it and the piece that goes there.
 * A single marble also offers the lines that it can drive from behind.
 * @param {SpeltMove[]} moves
 * @param {string[]} selected The one tapped last comes last.
 */
function offers(moves, selected) {
  const own = moves.filter(({ from, to }) => areSame(from, selected) || areSame(without(from, to), selected));
  return own.map(({ move, from, to }) => {
    const entered = without(to, from);
    // Marbles that step sideways enter several cells, and the last one tapped tells the steps apart.
    const index = entered.length === 1 ? to.indexOf(entered[0]) : from.indexOf(selected[selected.length - 1]);
    return { move, source: from[index], target: to[index] };
  });
}

/**
 * A tap adds a piece to those that it can move with, or else begins again.
 * @param {SpeltMove[]} moves
 * @param {string[]} selected
 * @param {string} cell
 */
function selectionAfter(moves, selected, cell) {
  if (selected.includes(cell)) return selected.length === 1 ? [] : [cell];
  const groups = moves.map(({ from }) => from).filter((from) => from.includes(cell));
  const joined = groups.filter((from) => without(selected, from).length === 0).sort((one, other) => one.length - other.length);
  if (selected.length > 0 && joined.length > 0) return [...without(joined[0], [cell]), cell];
  return groups.length > 0 ? [cell] : [];
}
