// The evaluation alone, for a user's own search.
/* global MODULE, fromBase64, hostOf, connect, module */

const { score } = connect(new WebAssembly.Instance(new WebAssembly.Module(fromBase64(MODULE)), hostOf()));

const CELLS = 61;
const MOST_MARBLES = 15;
/** The index of each cell, from a1 to i9. */
const INDEX_OF = new Map();
for (let row = 0; row < 9; row++) {
  for (let diagonal = Math.max(1, row - 3); diagonal <= Math.min(9, row + 5); diagonal++) {
    const name = "abcdefghi"[row] + diagonal;
    const index = INDEX_OF.size / 2;
    INDEX_OF.set(name, index).set(name.toUpperCase(), index);
  }
}
const scratch = new Int8Array(CELLS);

/** @param {number} lost */
function checkLost(lost) {
  if (!(Number.isInteger(lost) && lost >= 0 && lost <= 6)) throw new Error(`a side has lost ${lost} marbles; expected 0 to 6`);
}

/**
 * 0 for the numbers 1, -1 and 0, and 1 for anything else. It has no branch, which a board would make hard to foresee.
 * @param {number} cell
 */
function isStray(cell) {
  return Number(cell !== (cell & 1) - ((cell << 1) & cell & 2));
}

/**
 * The score in points for the side whose marbles are 1.
 * @param {ArrayLike<number>} cells From a1, a2 to i9: 1 own, -1 enemy, 0 empty.
 * @param {number} lost
 * @param {number} enemyLost
 */
function scoreBoard(cells, lost, enemyLost) {
  if (cells.length !== CELLS) throw new Error(`the board has ${cells.length} cells; expected ${CELLS}`);
  checkLost(lost);
  checkLost(enemyLost);
  // A bit for each cell, in two halves. Only -1 has its second bit set, so this needs no branch.
  let [filledLow, filledHigh, enemyLow, enemyHigh, strays] = [0, 0, 0, 0, 0];
  for (let index = 0; index < 32; index++) {
    const cell = cells[index];
    filledLow |= (cell & 1) << index;
    enemyLow |= ((cell >> 1) & 1) << index;
    strays |= isStray(cell);
  }
  for (let index = 32; index < CELLS; index++) {
    const cell = cells[index];
    filledHigh |= (cell & 1) << (index - 32);
    enemyHigh |= ((cell >> 1) & 1) << (index - 32);
    strays |= isStray(cell);
  }
  if (strays) throw new Error("a cell holds something other than the number 1, -1 or 0");
  const points = score(filledLow ^ enemyLow, filledHigh ^ enemyHigh, enemyLow, enemyHigh, lost, enemyLost);
  if (Number.isNaN(points)) throw new Error(`a side has no marbles, or more than ${MOST_MARBLES}`);
  return points;
}

/** @typedef {{ cells: string[], lost: number }} Side */

/**
 * @param {string} half Of a posRef, such as "1a12b3".
 * @returns {Side}
 */
function readHalf(half) {
  const text = half.trim().toLowerCase();
  if (!/^[0-6]([a-i][1-9]+)+$/.test(text)) throw new Error(`not a side of a position: ${text}`);
  const cells = [];
  let row = "";
  for (const symbol of text.slice(1)) {
    if (symbol >= "a") row = symbol;
    else cells.push(row + symbol);
  }
  return { cells, lost: Number(text[0]) };
}

/**
 * Puts a side's marbles on the scratch board, and gives the number that it has lost.
 * @param {string | Side} given
 * @param {number} mark
 */
function place(given, mark) {
  const { cells, lost } = typeof given === "string" ? readHalf(given) : given;
  for (const name of cells) {
    const index = INDEX_OF.get(name);
    if (index === undefined) throw new Error(`a cell is off the board: ${name}`);
    if (scratch[index] === -mark) throw new Error(`both sides stand on ${name}`);
    scratch[index] = mark;
  }
  return lost;
}

/**
 * The score in points for the first side.
 * @param {string | Side[]} position A posRef such as "0a12b123_1g78h789", or both sides.
 */
function evaluate(position) {
  const sides = typeof position === "string" ? position.split("_") : position;
  if (sides.length !== 2) throw new Error(`not a position with two sides: ${JSON.stringify(position)}`);
  scratch.fill(0);
  return scoreBoard(scratch, place(sides[0], 1), place(sides[1], -1));
}

evaluate.board = scoreBoard;
if (typeof module === "object") Object.assign(module.exports, { evaluate });
