// Steps through positions that the Rust rules have worked out. It knows no rules itself.
"use strict";
/* global byId, addElement, drawBoard, drawGraph, drawLegend, lines, moments, signed */

/** @type {Data & Geometry} */
const data = JSON.parse(byId("games").textContent ?? "");
let game = data.games[0];
let index = 0;
let pendingAddress = 0;

/** @param {Frame} frame */
function describe(frame) {
  const ply = game.first_ply + index;
  const played = frame.move ? `Ply ${ply}: ${data.sides[frame.mover]} plays ${frame.move}` : "Start";
  const scores = lines(game).map(({ name, values }) => `${signed(values[index])} by ${name}`);
  const sentences = [
    `${played}. Lost: ${data.sides.map((name, side) => `${name} ${frame.losses[side]}`).join(", ")}`,
    frame.review?.remark,
    ...moments(game).filter((moment) => moment.ply === ply).map(({ symbol, sentence }) => `${symbol} ${sentence}`),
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
  drawGraph(game, index, data.sides[0]);
  byId("ply").textContent = describe(frame);
  byId("position").textContent = frame.position;
  byId("slider").value = String(index);
  const moves = byId("moves");
  [...moves.children].forEach((button, place) => button.classList.toggle("current", place === index));
  moves.scrollTop = /** @type {HTMLElement} */ (moves.children[index]).offsetTop - moves.clientHeight / 2;
}

/** A game from a file is alone on its page, and has no number. */
const numberOf = (/** @type {Game} */ { id }) => id ?? 1;

function showResult() {
  const { result, verdict, ruling, review } = game;
  const why = ruling === null ? verdict : (ruling.fate?.sentence ?? "It was adjudicated.");
  const account = why ? `${result}: ${why}` : result;
  byId("verdict").textContent = review ? `${account}. ${review.summary}` : account;
  byId("ruling").hidden = ruling === null;
  if (ruling === null) return;
  byId("ruling-sentence").textContent = ruling.sentence;
  byId("ruling-remark").textContent = ruling.remark;
  byId("evidence-heading").textContent = ruling.heading;
  byId("evidence").hidden = ruling.evidence.length === 0;
  const rows = /** @type {Element} */ (byId("evidence").lastElementChild);
  rows.replaceChildren();
  for (const { source, given, needed } of ruling.evidence) {
    const row = addElement(rows, "tr");
    for (const text of [source, given, needed]) addElement(row, "td", text);
  }
}

const MOMENT_KINDS = ["ruling", "overturn", "turn"];

/** @param {string} kind */
const plyOf = (kind) => moments(game).find((moment) => moment.kind === kind)?.ply;

/** A review opens at its turning point, and an adjudicated game at its verdict. */
const openingPly = () => (game.review ? plyOf("turn") : plyOf("ruling")) ?? game.first_ply;

/** @param {Game} chosen */
function load(chosen) {
  game = chosen;
  byId("game").value = String(numberOf(game));
  if (data.command === null) document.querySelector("h1")?.replaceChildren(game.title);
  byId("other").hidden = game.other_game === null;
  for (const kind of MOMENT_KINDS) byId(`to-${kind}`).hidden = plyOf(kind) === undefined;
  byId("players").textContent = data.sides.map((name, side) => `${name}: ${game.players[side]}`).join("\n");
  showResult();
  byId("slider").max = String(game.frames.length - 1);
  const marked = moments(game);
  const buttons = game.frames.map((frame, place) => {
    const button = document.createElement("button");
    const ply = game.first_ply + place;
    const mark = frame.review?.mark;
    button.textContent = frame.move ? `${ply} ${frame.move}${mark ? (mark === "blunder" ? "??" : "?") : ""}` : "start";
    button.className = mark ?? "";
    // The arrow keys walk the moves, so Tab need not.
    button.tabIndex = -1;
    for (const { kind, symbol } of marked.filter((moment) => moment.ply === ply)) {
      button.classList.add(`at-${kind}`);
      button.append(` ${symbol}`);
    }
    button.classList.toggle("opening", ply <= game.opening_plies);
    button.addEventListener("click", () => step(place));
    return button;
  });
  byId("moves").replaceChildren(...buttons);
  drawLegend(game);
}

/** The game and the ply that the address names, if it names a game. */
function addressed() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const named = fields.get("game");
  return named === null ? null : { number: /^\d+$/.test(named) ? Number(named) : NaN, ply: fields.has("ply") ? Number(fields.get("ply")) || 0 : null };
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
  step(openingPly() - game.first_ply);
}

/** Shows what the address names. One that names a section leaves the board as it is. */
function follow() {
  clearTimeout(pendingAddress);
  if (game === undefined) return;
  const start = { number: numberOf(data.games[0]), ply: null };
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
  show(Math.trunc(wanted.ply ?? openingPly()) - game.first_ply);
}

function listGames() {
  let group = /** @type {HTMLElement} */ (byId("game"));
  group.replaceChildren();
  for (const each of data.games) {
    if (each.group !== undefined && each.group !== group.getAttribute("label")) {
      group = byId("game").appendChild(document.createElement("optgroup"));
      group.setAttribute("label", each.group);
    }
    group.append(new Option(`${each.title}: ${each.result}`, String(numberOf(each))));
  }
  byId("game").hidden = data.games.length === 1;
}

function begin() {
  game = data.games[0];
  listGames();
  load(game);
  show(openingPly() - game.first_ply);
  follow();
}

/**
 * Of a run that goes on. The game that is shown stays, with its pair, and so does a list that is in use.
 * @param {Game[]} games
 */
function takeGames(games) {
  if (games.length === 0 || document.activeElement === byId("game")) return;
  const kept = data.games.filter((each) => [game.id, game.other_game].includes(each.id) && !games.some(({ id }) => id === each.id));
  data.games = [...games.map((each) => (each.id === game?.id ? Object.assign(game, each) : each)), ...kept.map((each) => Object.assign(each, { group: "Shown earlier" }))];
  byId("games-section").hidden = false;
  if (game === undefined) return begin();
  listGames();
  byId("game").value = String(numberOf(game));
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
for (const kind of MOMENT_KINDS) byId(`to-${kind}`).addEventListener("click", () => step((plyOf(kind) ?? 0) - game.first_ply));
addEventListener("hashchange", follow);
addEventListener("games", (event) => takeGames(JSON.parse(/** @type {CustomEvent} */ (event).detail).games));
if (game !== undefined) begin();
if (addressed() !== null) addEventListener("load", () => byId("replay").scrollIntoView());
