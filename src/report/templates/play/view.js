// Draws the position with its selection, its arrows and its last move.
"use strict";
/* global byId, draw, drawBoard, layOut, offers, selectionOf */
/* exported drawPosition, drawMarks, slide, centresOf */

/**
 * @typedef {import("../../../browser/engine").Engine} Engine
 * @typedef {import("../../../browser/engine").Board} Board
 * @typedef {import("../../../browser/engine").Found} Found
 * @typedef {{position: string, moves: string[]}} Line
 * @typedef {{hint?: SpeltMove, moves: SpeltMove[], taps: string[]}} Marks Its `moves` are those that the person may make.
 */

const SLIDE_MILLISECONDS = 220;

/**
 * @param {Engine} engine
 * @returns {(cell: string) => number[]}
 */
function centresOf(engine) {
  const { centres } = layOut(engine);
  return (cell) => centres[engine.squares.findIndex(({ name }) => name === cell)];
}

/**
 * @param {Engine} engine
 * @param {Board} board
 * @param {SpeltMove} [last]
 */
function drawPosition(engine, board, last) {
  const svg = byId("board");
  const focused = document.activeElement?.getAttribute("data-tap");
  const names = engine.squares.map(({ name }) => name);
  /** @param {string[]} cells */
  const indices = (cells = []) => cells.map((cell) => names.indexOf(cell));
  const pieces = names.map((name) => board.cells[name] ?? ".").join("");
  drawBoard(engine, { pieces, landed: indices(last?.to), removed: indices(last?.takes) });
  draw(svg, "g", "", { id: "marks" });
  const { centres } = layOut(engine);
  names.forEach((name, index) => {
    const [cx, cy] = centres[index];
    const cell = draw(svg, "circle", "tap", { cx, cy, r: 22, "data-tap": name, role: "button", "aria-label": name, "aria-pressed": "false", tabindex: -1 });
    if (name === focused) /** @type {SVGElement} */ (cell).focus({ preventScroll: true });
  });
}

/**
 * @param {Engine} engine
 * @param {Marks} marks
 */
function drawMarks(engine, { hint, moves, taps }) {
  const layer = byId("marks");
  const centre = centresOf(engine);
  /** @type {(kind: string, source: string, target: string) => void} */
  const arrow = (kind, source, target) => {
    const [[fromX, fromY], [x, y]] = [centre(source), centre(target)];
    const turn = (Math.atan2(y - fromY, x - fromX) * 180) / Math.PI;
    draw(layer, "path", kind, { d: "M-14 -3.5H1V-10L14 0L1 10V3.5H-14Z", transform: `translate(${x} ${y}) rotate(${turn})`, "data-to": target });
  };
  /** @type {(kind: string, cell: string) => Element} */
  const ring = (kind, cell) => draw(layer, "circle", kind, { cx: centre(cell)[0], cy: centre(cell)[1], r: 19 });
  const selected = selectionOf(moves, taps);
  const offered = offers(moves, taps);
  layer.replaceChildren();
  for (const cell of selected) ring("selected", cell);
  for (const { source, target } of offered) arrow("offer", source, target);
  if (hint !== undefined && taps.length === 0) {
    for (const cell of hint.from) ring("hinted-piece", cell);
    hint.from.forEach((source, index) => arrow("hinted", source, hint.to[index]));
  }

  // Tab stops only where a tap would do something. The arrow keys go anywhere.
  const useful = new Set([...moves.flatMap(({ from }) => from), ...offered.map(({ target }) => target)]);
  for (const cell of byId("board").querySelectorAll("[data-tap]")) {
    const name = cell.getAttribute("data-tap") ?? "";
    const attributes = { tabindex: useful.has(name) ? "0" : "-1", "aria-pressed": String(selected.includes(name)) };
    for (const [attribute, value] of Object.entries(attributes)) {
      if (cell.getAttribute(attribute) !== value) cell.setAttribute(attribute, value);
    }
  }
}

/**
 * Lets the pieces of the move that has just been drawn glide in, and those that it pushed.
 * @param {Engine} engine
 * @param {Board} before
 * @param {SpeltMove} move
 */
function slide(engine, before, { from, to }) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const centre = centresOf(engine);
  const step = [0, 1].map((axis) => centre(to[0])[axis] - centre(from[0])[axis]);
  /** @param {string} cell */
  const ahead = (cell) => engine.squares.find(({ name }) => step.every((length, axis) => Math.abs(centre(cell)[axis] + length - centre(name)[axis]) < 1))?.name;
  const arrived = [...to];
  let pushed = to.find((cell) => !from.includes(cell));
  while (pushed !== undefined && pushed in before.cells) {
    pushed = ahead(pushed);
    if (pushed !== undefined) arrived.push(pushed);
  }
  const frames = { transform: [`translate(${-step[0]}px, ${-step[1]}px)`, "none"] };
  for (const cell of arrived) document.querySelector(`[data-at="${cell}"]`)?.animate(frames, { duration: SLIDE_MILLISECONDS, easing: "ease-out" });
}
