// Steps through positions that the Rust rules have worked out. It knows no rules itself.
"use strict";

/**
 * @typedef {object} Frame
 * @property {string} position
 * @property {string} pieces
 * @property {string} move
 * @property {number} mover
 * @property {number[]} landed
 * @property {number[]} removed
 * @property {number[]} losses
 * @property {(number | null)[]} evaluations
 * @property {string[]} changes
 *
 * @typedef {object} Game
 * @property {string} title
 * @property {string[]} players
 * @property {string} result
 * @property {string} verdict
 * @property {number} opening_plies
 * @property {number | null} ruling_ply
 * @property {number} first_ply
 * @property {Frame[]} frames
 *
 * @typedef {object} Square
 * @property {string} name
 * @property {number} x
 * @property {number} y
 * @property {string} shade
 *
 * @typedef {object} Data
 * @property {Square[]} squares
 * @property {boolean} hexagonal
 * @property {Record<string, string>} glyphs
 * @property {string[]} sides
 * @property {Game[]} games
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {Data} */
const data = JSON.parse(byId("games").textContent ?? "");
const CELL = 44;
const ROW = data.hexagonal ? CELL * 0.866 : CELL;
const MARGIN = data.hexagonal ? CELL * 0.85 : CELL / 2;
const centres = data.squares.map(({ x, y }) => [MARGIN + (x * CELL) / 2, MARGIN + y * ROW]);
const [width, height] = [0, 1].map((axis) => Math.max(...centres.map((centre) => centre[axis])) + MARGIN);
let game = data.games[0];
let index = 0;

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
  parent.append(element);
}

/** @param {Frame} frame */
function drawBoard(frame) {
  const board = byId("board");
  board.replaceChildren();
  board.setAttribute("viewBox", `0 0 ${width} ${height}`);
  if (data.hexagonal) {
    const corners = [[0.26, 0.01], [0.74, 0.01], [1, 0.5], [0.74, 0.99], [0.26, 0.99], [0, 0.5]];
    draw(board, "polygon", "frame", { points: corners.map(([x, y]) => [x * width, y * height]).join(" ") });
  }
  data.squares.forEach(({ name, shade }, cell) => {
    const [x, y] = centres[cell];
    const piece = frame.pieces[cell];
    if (data.hexagonal) draw(board, "circle", "hole", { cx: x, cy: y, r: 17 });
    else draw(board, "rect", shade, { x: x - CELL / 2, y: y - CELL / 2, width: CELL, height: CELL });
    if (piece === ".") {
      draw(board, "text", "name", { x, y }, name);
    } else {
      const glyph = data.glyphs[piece];
      const colour = piece === "b" && !glyph ? "black" : "white";
      draw(board, "circle", colour, { cx: x, cy: y, r: 19, "data-cell": name, "data-piece": piece });
      if (glyph) draw(board, "text", "glyph", { x, y }, `${glyph}\ufe0e`);
    }
    if (frame.landed.includes(cell)) draw(board, "circle", "landed", { cx: x, cy: y, r: 19 });
    if (frame.removed.includes(cell)) draw(board, "path", "removed", { d: `M${x - 10} ${y - 10}l20 20m0 -20l-20 20` });
  });
}

function drawGraph() {
  const graph = byId("graph");
  graph.replaceChildren();
  // Scores of mates are left out of the scale, or they would flatten everything else.
  const sizes = game.frames.flatMap((frame) => frame.evaluations).map((value) => Math.abs(value ?? 0));
  const reach = Math.ceil(Math.max(100, ...sizes.filter((size) => size < 1e6)));
  /** @param {number} place */
  const x = (place) => 2 + (396 * place) / Math.max(1, game.frames.length - 1);
  draw(graph, "path", "axis", { d: `M0 66H400M${x(index)} 14V120` });
  if (game.ruling_ply !== null) draw(graph, "path", "ruling", { d: `M${x(game.ruling_ply - game.first_ply)} 14V120` });
  draw(graph, "text", "", { x: 0, y: 10 }, `For ${data.sides[0]}, within ±${reach}:`);
  data.sides.forEach((name, side) => {
    const points = game.frames.flatMap(({ evaluations }, place) => {
      const value = evaluations[side];
      return value === null ? [] : [x(place), 66 - 50 * Math.max(-1, Math.min(1, value / reach))];
    });
    draw(graph, "polyline", `line${side}`, { points: points.join(" ") });
    draw(graph, "text", `key${side}`, { x: 190 + 105 * side, y: 10 }, `by ${name}'s player`);
  });
}

/** @param {number} wanted */
function show(wanted) {
  index = Math.max(0, Math.min(game.frames.length - 1, wanted));
  const frame = game.frames[index];
  drawBoard(frame);
  drawGraph();
  const scores = frame.evaluations.map((value) => (value === null ? "none" : `${value > 0 ? "+" : ""}${value}`));
  const played = frame.move ? `Ply ${game.first_ply + index}: ${data.sides[frame.mover]} plays ${frame.move}` : "Start";
  byId("ply").textContent = [
    `${played}. Lost: ${data.sides.map((name, side) => `${name} ${frame.losses[side]}`).join(", ")}`,
    ...(game.first_ply + index === game.ruling_ply ? ["The rule fired here. The game is audited, so it goes on."] : []),
    `Evaluations for ${data.sides[0]}: ${scores.join(" and ")}`,
    frame.changes.length ? `Changed most, for ${data.sides[frame.mover]}: ${frame.changes.join(", ")}` : "",
  ].join("\n");
  byId("position").textContent = frame.position;
  byId("slider").value = String(index);
  const moves = byId("moves");
  [...moves.children].forEach((button, place) => button.classList.toggle("current", place === index));
  moves.scrollTop = /** @type {HTMLElement} */ (moves.children[index]).offsetTop - moves.clientHeight / 2;
}

/** @param {number} number */
function load(number) {
  game = data.games[number];
  byId("players").textContent = data.sides.map((name, side) => `${name}: ${game.players[side]}`).join("\n");
  byId("verdict").textContent = game.verdict ? `${game.result}: ${game.verdict}` : game.result;
  byId("slider").max = String(game.frames.length - 1);
  const buttons = game.frames.map((frame, place) => {
    const button = document.createElement("button");
    const ply = game.first_ply + place;
    button.textContent = frame.move ? `${ply} ${frame.move}` : "start";
    button.classList.toggle("opening", ply <= game.opening_plies);
    button.addEventListener("click", () => show(place));
    return button;
  });
  byId("moves").replaceChildren(...buttons);
  show(0);
}

/** @type {[string, string, () => number][]} */
const steps = [
  ["first", "Home", () => 0],
  ["previous", "ArrowLeft", () => index - 1],
  ["next", "ArrowRight", () => index + 1],
  ["last", "End", () => Infinity],
];
for (const [id, key, target] of steps) {
  byId(id).addEventListener("click", () => show(target()));
  document.addEventListener("keydown", (event) => {
    if (event.key !== key || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    show(target());
  });
}
byId("slider").addEventListener("input", () => show(Number(byId("slider").value)));
byId("game").append(...data.games.map(({ title }, number) => new Option(title, String(number))));
byId("game").hidden = data.games.length === 1;
byId("game").addEventListener("change", () => load(Number(byId("game").value)));
load(0);
