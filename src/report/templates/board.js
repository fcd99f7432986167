// Draws a board of any game, for the replay and for the page on which a person plays.
"use strict";
/* exported byId, addElement, drawBoard */

/**
 * @typedef {object} Geometry
 * @property {{name: string, x: number, y: number, shade: string}[]} squares
 * @property {boolean} hexagonal
 * @property {Record<string, string>} glyphs
 */

const CELL = 44;

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {(parent: Element, tag: string, text?: string) => HTMLElement} */
function addElement(parent, tag, text = "") {
  const element = document.createElement(tag);
  element.textContent = text;
  return parent.appendChild(element);
}

/** @param {Geometry} geometry */
function layOut({ squares, hexagonal }) {
  const row = hexagonal ? CELL * 0.866 : CELL;
  const margin = hexagonal ? CELL * 1.1 : CELL * 0.9;
  const centres = squares.map(({ x, y }) => [margin + (x * CELL) / 2, margin + y * row]);
  const [width, height] = [0, 1].map((axis) => Math.max(...centres.map((centre) => centre[axis])) + margin);
  return { centres, width, height };
}

/**
 * @param {Element} parent
 * @param {string} tag
 * @param {string} kind
 * @param {Record<string, string | number>} attributes
 */
function draw(parent, tag, kind, attributes, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries({ class: kind, ...attributes })) {
    element.setAttribute(name, String(value));
  }
  element.textContent = text;
  return parent.appendChild(element);
}

/** @type {(from: number[], through: number[], distance: number) => number[]} */
function beyond([fromX, fromY], [x, y], distance) {
  const length = Math.hypot(x - fromX, y - fromY);
  return [x + ((x - fromX) * distance) / length, y + ((y - fromY) * distance) / length];
}

/**
 * Cells whose names share their letters, or their number, lie on one line. That is written at its left or lower end.
 * @param {Geometry} geometry
 * @param {number[][]} centres
 */
function drawCoordinates({ squares }, centres) {
  /** @type {Map<string, number[][]>} */
  const lines = new Map();
  squares.forEach(({ name }, cell) => {
    for (const label of name.match(/^(\D+)(\d+)$/)?.slice(1) ?? []) lines.set(label, [...(lines.get(label) ?? []), centres[cell]]);
  });
  for (const [label, line] of lines) {
    if (line.length < 2) continue;
    line.sort((one, other) => other[1] - one[1] || one[0] - other[0]);
    const [x, y] = beyond(line[1], line[0], 0.7 * CELL);
    draw(byId("board"), "text", "coordinate", { x, y }, label);
  }
}

/**
 * An ejected marble's cell holds the one behind it by now, so it is drawn off the board, where it was pushed.
 * @param {number[][]} centres
 * @param {{pieces: string, landed: number[]}} frame
 * @param {number} cell
 */
function drawRemoved(centres, { pieces, landed }, cell) {
  const board = byId("board");
  /** @param {number} other */
  const distance = (other) => Math.hypot(centres[other][0] - centres[cell][0], centres[other][1] - centres[cell][1]);
  const [rearmost] = [...landed].sort((one, other) => distance(other) - distance(one));
  const isPushedOff = pieces[cell] !== "." && rearmost !== undefined && rearmost !== cell;
  const [x, y] = isPushedOff ? beyond(centres[rearmost], centres[cell], 0.78 * CELL) : centres[cell];
  if (isPushedOff) draw(board, "circle", pieces[rearmost] === "b" ? "white" : "black", { cx: x, cy: y, r: 13 });
  draw(board, "path", "removed", { d: `M${x - 9} ${y - 9}l18 18m0 -18l-18 18` });
}

/**
 * @param {Geometry} geometry
 * @param {{pieces: string, landed: number[], removed: number[]}} frame
 */
function drawBoard(geometry, frame) {
  const { centres, width, height } = layOut(geometry);
  const board = byId("board");
  board.replaceChildren();
  // A game that draws no board is shown by its positions' text alone.
  if (geometry.squares.length === 0) return;
  board.setAttribute("viewBox", `0 0 ${width} ${height}`);
  if (geometry.hexagonal) {
    const corners = [[0.25, 0], [0.75, 0], [1, 0.5], [0.75, 1], [0.25, 1], [0, 0.5]];
    draw(board, "polygon", "frame", { points: corners.map(([x, y]) => [x * width, y * height]).join(" ") });
  } else {
    draw(board, "rect", "frame", { width, height });
  }
  drawCoordinates(geometry, centres);
  geometry.squares.forEach(({ name, shade }, cell) => {
    const [x, y] = centres[cell];
    if (geometry.hexagonal) draw(board, "circle", "hole", { cx: x, cy: y, r: 17 });
    else draw(board, "rect", shade, { x: x - CELL / 2, y: y - CELL / 2, width: CELL, height: CELL });
    if (frame.pieces[cell] === ".") draw(board, "text", "name", { x, y }, name);
  });
  // The pieces lie above every cell, so that they can slide.
  geometry.squares.forEach(({ name }, cell) => {
    const [x, y] = centres[cell];
    const piece = frame.pieces[cell];
    if (piece === ".") return;
    const glyph = geometry.glyphs[piece];
    const group = draw(board, "g", "", { "data-at": name });
    draw(group, "circle", piece === "b" && !glyph ? "black" : "white", { cx: x, cy: y, r: 19, "data-cell": name, "data-piece": piece });
    if (glyph) draw(group, "text", "glyph", { x, y }, `${glyph}\ufe0e`);
    if (frame.landed.includes(cell)) draw(group, "circle", "landed", { cx: x, cy: y, r: 19 });
  });
  for (const cell of frame.removed) drawRemoved(centres, frame, cell);
}
