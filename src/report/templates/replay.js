// Steps through positions that the Rust rules have worked out. It knows no rules itself.
"use strict";
/* global byId, draw, drawBoard */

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
 * @property {{score: number, mark: string | null, remark: string | null}} [review]
 *
 * @typedef {object} Game
 * @property {string} title
 * @property {number | null} id
 * @property {number | null} other_game
 * @property {string} [group]
 * @property {string[]} players
 * @property {string[]} judges
 * @property {string} result
 * @property {string} verdict
 * @property {number} opening_plies
 * @property {number | null} ruling_ply
 * @property {number | null} fired_ply
 * @property {number | null} turning_point
 * @property {[number, number | null][]} thresholds
 * @property {{reviewer: string, turning_point: number | null, summary: string}} [review]
 * @property {number} first_ply
 * @property {Frame[]} frames
 *
 * @typedef {object} Data
 * @property {string[]} sides
 * @property {string | null} command
 * @property {Game[]} games
 */

/** @type {Data & Geometry} */
const data = JSON.parse(byId("games").textContent ?? "");
/** A score of this size stands for a forced end. */
const DECIDED = 1e6;
let game = data.games[0];
let index = 0;
let pendingAddress = 0;

/** @param {number | null} value */
function signed(value) {
  if (value === null) return "none";
  if (Math.abs(value) >= DECIDED) return value > 0 ? "a forced win" : "a forced loss";
  return `${value > 0 ? "+" : ""}${value}`;
}

/** The graph's lines: the reviewer's scores if there are any, and otherwise each player's. */
function lines() {
  if (game.review) {
    return [{ kind: "line2", name: game.review.reviewer, values: game.frames.map((frame) => frame.review?.score ?? null) }];
  }
  return game.judges.map((name, side) => ({
    kind: `line${side}`,
    name,
    values: game.frames.map((frame) => frame.evaluations[side]),
  }));
}

/** A review's own, or else where the winner's lead began. Null also if that part of a long game is left out. */
function turningPoint() {
  const ply = (game.review ?? game).turning_point;
  return ply !== null && ply >= game.first_ply ? ply : null;
}

/** The plies that the graph marks, each with its kind and what happened there. */
function moments() {
  const all = [
    { kind: "ruling", text: "the rule fired", ply: game.fired_ply },
    { kind: "turn", text: "the turning point", ply: turningPoint() },
  ];
  return all.flatMap(({ kind, text, ply }) => (ply === null || ply < game.first_ply ? [] : [{ kind, text, ply }]));
}

/** A review has a scale of its own, on which the players' thresholds would mean nothing. */
const thresholds = () => (game.review ? [] : game.thresholds);

function drawGraph() {
  const graph = byId("graph");
  graph.replaceChildren();
  // Scores of mates are left out of the scale, or they would flatten everything else.
  const values = [...lines().flatMap((line) => line.values), ...thresholds().map(([value]) => value)];
  const reach = Math.ceil(Math.max(100, ...values.map((value) => Math.abs(value ?? 0)).filter((size) => size < DECIDED)));
  /** @param {number} place */
  const x = (place) => 3 + (334 * place) / Math.max(1, game.frames.length - 1);
  /** @param {number} value */
  const y = (value) => 72 - 54 * Math.max(-1, Math.min(1, value / reach));
  draw(graph, "text", "", { x: 0, y: 11 }, `For ${data.sides[0]}, within ±${reach}`);
  draw(graph, "path", "axis", { d: `M0 ${y(0)}H340M${x(index)} 16V130` });
  for (const [value, side] of thresholds()) {
    draw(graph, "path", side === null ? "threshold" : `threshold line${side}`, { d: `M0 ${y(value)}H340` });
  }
  for (const { kind, ply } of moments()) draw(graph, "path", kind, { d: `M${x(ply - game.first_ply)} 16V130` });
  for (const { kind, values } of lines()) {
    const points = values.flatMap((value, place) => (value === null ? [] : [x(place), y(value)]));
    draw(graph, "polyline", kind, { points: points.join(" ") });
  }
  game.frames.forEach(({ review }, place) => {
    if (review?.mark) draw(graph, "circle", review.mark, { cx: x(place), cy: y(review.score), r: 3 });
  });
}

function drawLegend() {
  const entries = [
    ...lines().map(({ kind, name }) => [kind, "●", name]),
    ...thresholds().map(([value, side]) => [side === null ? "" : `line${side}`, "╌", `threshold ${signed(value)}`]),
    ...moments().map(({ kind, text, ply }) => [kind, "┆", `${text}, ply ${ply}`]),
  ];
  const spans = entries.map(([kind, symbol, text]) => {
    const key = document.createElement("b");
    key.className = kind;
    key.textContent = symbol;
    const span = document.createElement("span");
    span.append(key, ` ${text}`);
    return span;
  });
  byId("legend").replaceChildren(...spans);
}

/** @param {Frame} frame */
function describe(frame) {
  const ply = game.first_ply + index;
  const played = frame.move ? `Ply ${ply}: ${data.sides[frame.mover]} plays ${frame.move}` : "Start";
  const scores = lines().map(({ name, values }) => `${signed(values[index])} by ${name}`);
  const sentences = [
    `${played}. Lost: ${data.sides.map((name, side) => `${name} ${frame.losses[side]}`).join(", ")}`,
    frame.review?.remark,
    ply === turningPoint() && (game.review ? "This is the turning point." : "The turning point: the winner's lasting lead begins here."),
    ply === game.ruling_ply && "The rule fired here. The game is audited, so it goes on.",
    `${game.review ? "The reviewer's search" : "How each player rates this board"}, for ${data.sides[0]}: ${scores.join(", ")}`,
    frame.changes.length > 0 && `Changed most, for ${data.sides[frame.mover]}: ${frame.changes.join(", ")}`,
  ];
  return sentences.filter(Boolean).join("\n");
}

/** @param {number} wanted */
function show(wanted) {
  index = Math.max(0, Math.min(game.frames.length - 1, wanted));
  const frame = game.frames[index];
  drawBoard(data, frame);
  drawGraph();
  byId("ply").textContent = describe(frame);
  byId("position").textContent = frame.position;
  byId("slider").value = String(index);
  const moves = byId("moves");
  [...moves.children].forEach((button, place) => button.classList.toggle("current", place === index));
  moves.scrollTop = /** @type {HTMLElement} */ (moves.children[index]).offsetTop - moves.clientHeight / 2;
}

/** A game from a file is alone on its page, and has no number. */
const numberOf = (/** @type {Game} */ { id }) => id ?? 1;

/** @param {Game} chosen */
function load(chosen) {
  game = chosen;
  byId("game").value = String(numberOf(game));
  if (data.command === null) document.querySelector("h1")?.replaceChildren(game.title);
  byId("other").hidden = game.other_game === null;
  byId("turn").hidden = turningPoint() === null;
  byId("players").textContent = data.sides.map((name, side) => `${name}: ${game.players[side]}`).join("\n");
  const verdict = game.verdict ? `${game.result}: ${game.verdict}` : game.result;
  byId("verdict").textContent = game.review ? `${verdict}. ${game.review.summary}` : verdict;
  byId("slider").max = String(game.frames.length - 1);
  const buttons = game.frames.map((frame, place) => {
    const button = document.createElement("button");
    const ply = game.first_ply + place;
    const mark = frame.review?.mark;
    button.textContent = frame.move ? `${ply} ${frame.move}${mark ? (mark === "blunder" ? "??" : "?") : ""}` : "start";
    button.className = mark ?? "";
    // The arrow keys walk the moves, so Tab need not.
    button.tabIndex = -1;
    button.classList.toggle("turning", ply === turningPoint());
    button.classList.toggle("opening", ply <= game.opening_plies);
    button.addEventListener("click", () => step(place));
    return button;
  });
  byId("moves").replaceChildren(...buttons);
  drawLegend();
}

/** The game and the ply that the address names, if it names a game. */
function addressed() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const named = fields.get("game");
  return named === null ? null : { number: /^\d+$/.test(named) ? Number(named) : NaN, ply: Number(fields.get("ply")) || 0 };
}

/** A new game gets an entry of its own in the history. Its plies share that one, so Back need not undo each. */
function remember() {
  const hash = `#game=${numberOf(game)}&ply=${game.first_ply + index}`;
  byId("missing").hidden = true;
  clearTimeout(pendingAddress);
  // Browsers limit how often the address may change, and a key may be held down.
  if (addressed()?.number === numberOf(game)) pendingAddress = setTimeout(() => history.replaceState(null, "", hash), 100);
  else history.pushState(null, "", hash);
}

/** @param {number} wanted */
function step(wanted) {
  show(wanted);
  remember();
}

/** @param {number | null} number */
function choose(number) {
  load(data.games.find((each) => numberOf(each) === number) ?? game);
  step(0);
}

/** Shows what the address names. One that names a section leaves the board as it is. */
function follow() {
  clearTimeout(pendingAddress);
  const start = { number: numberOf(data.games[0]), ply: data.games[0].review?.turning_point ?? 0 };
  const wanted = addressed() ?? (location.hash === "" ? start : null);
  if (wanted === null) return;
  const found = data.games.find((each) => numberOf(each) === wanted.number);
  const advice = data.command === null ? "" : ` To see it: ${data.command} ${wanted.number} --html game.html`;
  byId("missing").textContent = Number.isNaN(wanted.number)
    ? "The address names no game. A game goes by its number, as in #game=12."
    : `This page does not hold game ${wanted.number}.${advice}`;
  byId("missing").hidden = found !== undefined;
  if (found === undefined) return;
  if (found !== game) load(found);
  show(Math.trunc(wanted.ply) - game.first_ply);
}

function listGames() {
  let group = /** @type {HTMLElement} */ (byId("game"));
  for (const each of data.games) {
    if (each.group !== undefined && each.group !== group.getAttribute("label")) {
      group = byId("game").appendChild(document.createElement("optgroup"));
      group.setAttribute("label", each.group);
    }
    group.append(new Option(`${each.title}: ${each.result}`, String(numberOf(each))));
  }
  byId("game").hidden = data.games.length === 1;
}

/** @type {[string, string, () => number][]} */
const steps = [
  ["first", "Home", () => 0],
  ["previous", "ArrowLeft", () => index - 1],
  ["next", "ArrowRight", () => index + 1],
  ["last", "End", () => Infinity],
];
for (const [id, key, target] of steps) {
  byId(id).addEventListener("click", () => step(target()));
  // Only while the focus is on the board or its controls. The list of games is not among those.
  byId("stage").addEventListener("keydown", (event) => {
    if (event.key !== key || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    step(target());
  });
}
byId("slider").addEventListener("input", () => step(Number(byId("slider").value)));
byId("game").addEventListener("change", () => choose(Number(byId("game").value)));
byId("other").addEventListener("click", () => choose(game.other_game));
byId("turn").addEventListener("click", () => step((turningPoint() ?? 0) - game.first_ply));
addEventListener("hashchange", follow);
listGames();
load(game);
show(0);
follow();
if (addressed() !== null) addEventListener("load", () => byId("replay").scrollIntoView());
