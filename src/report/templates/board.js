// Draws a board of any game, for the replay and for the page on which a person plays.
"use strict";
/* exported byId, drawBoard */

/**
 * @typedef {object} Geometry
 * @property {{name: string, x: number, y: number, shade: string}[]} squares
 * @property {boolean} hexagonal
 * @property {Record<string, string>} glyphs
 */

const CELL = 44;

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {Geometry} geometry */
function layOut({ squares, hexagonal }) {
  const row = hexagonal ? CELL * 0.866 : CELL;
  const margin = hexagonal ? CELL * 0.85 : CELL / 2;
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
    const corners = [[0.26, 0.01], [0.74, 0.01], [1, 0.5], [0.74, 0.99], [0.26, 0.99], [0, 0.5]];
    draw(board, "polygon", "frame", { points: corners.map(([x, y]) => [x * width, y * height]).join(" ") });
  }
  geometry.squares.forEach(({ name, shade }, cell) => {
    const [x, y] = centres[cell];
    const piece = frame.pieces[cell];
    if (geometry.hexagonal) draw(board, "circle", "hole", { cx: x, cy: y, r: 17 });
    else draw(board, "rect", shade, { x: x - CELL / 2, y: y - CELL / 2, width: CELL, height: CELL });
    if (piece === ".") {
      draw(board, "text", "name", { x, y }, name);
    } else {
      const glyph = geometry.glyphs[piece];
      const colour = piece === "b" && !glyph ? "black" : "white";
      draw(board, "circle", colour, { cx: x, cy: y, r: 19, "data-cell": name, "data-piece": piece });
      if (glyph) draw(board, "text", "glyph", { x, y }, `${glyph}\ufe0e`);
    }
    if (frame.landed.includes(cell)) draw(board, "circle", "landed", { cx: x, cy: y, r: 19 });
    if (frame.removed.includes(cell)) draw(board, "path", "removed", { d: `M${x - 10} ${y - 10}l20 20m0 -20l-20 20` });
  });
}
