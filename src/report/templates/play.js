// The page on which a person plays. The engine has all the rules.
"use strict";
/* global pentalabEngine, byId, draw, drawBoard, layOut, offers, selectionAfter */

/**
 * All that a reload keeps.
 * @typedef {object} State
 * @property {string} position
 * @property {string[]} moves
 * @property {number} ply How many of the moves are on the board.
 * @property {string} side The person's, or BOTH.
 * @property {string} chosenSide For the next game, since pasting a game changes `side`.
 * @property {string} strength
 * @property {string} layout For the next game.
 */

const BOTH = "both";
/** @type {Record<string, import("../../browser/engine").Limit>} */
const STRENGTHS = {
  "Beginner (1 ply)": { depth: 1 },
  "Casual (2 plies)": { depth: 2 },
  "Club (20,000 nodes)": { nodes: 20000 },
  "Strong (half a second)": { movetime: 500 },
  "Strongest (3 seconds)": { movetime: 3000 },
};
const HINT_LIMIT = { movetime: 500 };
const MOST_REASONS = 5;

/** @type {{id: string, terms: {name: string, sentence: string, source: string | null}[]}} */
const player = JSON.parse(byId("player").textContent ?? "");
const terms = new Map(player.terms.map((term) => [term.name, term]));
const storageKey = `pentalab play ${player.id}`;
const thinker = pentalabEngine.inWorker();

/** @type {import("../../browser/engine").Engine} */
let engine;
/** @type {State} */
let state;
/** @type {import("../../browser/engine").Board} */
let board;
/** @type {string[]} */
let selected = [];
/** @type {string | null} */
let hinted = null;

const gameAt = (ply = state.ply) => ({ position: state.position, moves: state.moves.slice(0, ply) });
const isOwnTurn = () => board.result === null && [BOTH, board.turn].includes(state.side);
const isEnginesTurn = () => board.result === null && !isOwnTurn() && state.ply === state.moves.length;
/** @param {string} word */
const capitalised = (word) => word[0].toUpperCase() + word.slice(1).replaceAll("_", " ");
/** @param {number} points */
const signed = (points) => `${points > 0 ? "+" : ""}${points.toFixed(Math.abs(points) < 10 ? 1 : 0)}`;

/** @type {(parent: Element, tag: string, text: string) => HTMLElement} */
function addElement(parent, tag, text) {
  const element = document.createElement(tag);
  element.textContent = text;
  return parent.appendChild(element);
}

function drawPosition() {
  const svg = byId("board");
  const focused = document.activeElement?.getAttribute("data-tap");
  const names = engine.squares.map(({ name }) => name);
  /** @param {string[]} cells */
  const indices = (cells = []) => cells.map((cell) => names.indexOf(cell));
  const last = engine.board(gameAt(Math.max(0, state.ply - 1))).moves.find(({ move }) => move === state.moves[state.ply - 1]);
  const pieces = names.map((name) => board.cells[name] ?? ".").join("");
  drawBoard(engine, { pieces, landed: indices(last?.to), removed: indices(last?.takes) });

  const { centres } = layOut(engine);
  /** @param {string} cell */
  const centre = (cell) => centres[names.indexOf(cell)];
  /** @type {(kind: string, source: string, target: string) => void} */
  const arrow = (kind, source, target) => {
    const [[fromX, fromY], [x, y]] = [centre(source), centre(target)];
    const turn = (Math.atan2(y - fromY, x - fromX) * 180) / Math.PI;
    draw(svg, "path", kind, { d: "M-14 -3.5H1V-10L14 0L1 10V3.5H-14Z", transform: `translate(${x} ${y}) rotate(${turn})`, "data-to": target });
  };
  for (const cell of selected) draw(svg, "circle", "selected", { cx: centre(cell)[0], cy: centre(cell)[1], r: 19 });
  const offered = offers(board.moves, selected);
  for (const { source, target } of offered) arrow("offer", source, target);
  const hint = board.moves.find(({ move }) => move === hinted && selected.length === 0);
  hint?.from.forEach((source, index) => arrow("hinted", source, hint.to[index]));

  // The keyboard stops only where a tap would do something.
  const useful = isOwnTurn() ? [...board.moves.flatMap(({ from }) => from), ...offered.map(({ target }) => target)] : [];
  for (const name of names) {
    const [cx, cy] = centre(name);
    const keys = useful.includes(name) && { tabindex: 0, role: "button", "aria-label": name, "aria-pressed": String(selected.includes(name)) };
    const cell = draw(svg, "circle", "tap", { cx, cy, r: 22, "data-tap": name, ...keys });
    if (name === focused) /** @type {SVGElement} */ (cell).focus({ preventScroll: true });
  }
}

function statusText() {
  if (board.result !== null) {
    const winner = { "1-0": engine.sides[0], "0-1": engine.sides[1], "1/2-1/2": null }[board.result];
    return `${winner === null ? "A draw" : `${winner} wins`}: ${board.ending}.`;
  }
  const mover = capitalised(board.turn);
  if (isEnginesTurn()) return `${mover} is thinking…`;
  return state.side === board.turn ? `Your move, as ${mover}.` : `${mover} to move.`;
}

function listMoves() {
  const list = byId("moves");
  list.replaceChildren();
  for (const [ply, text] of ["start", ...state.moves.map((move, index) => `${index + 1} ${move}`)].entries()) {
    const button = addElement(list, "button", text);
    button.classList.toggle("current", ply === state.ply);
    button.addEventListener("click", () => change({ ply }));
  }
  list.scrollTop = /** @type {HTMLElement} */ (list.children[state.ply]).offsetTop - list.clientHeight / 2;
}

/** The last ply before this one at which the person was to move, or -1. */
function ownLastPly() {
  return state.ply - (state.side === board.turn ? 2 : 1);
}

/**
 * Every change of the game comes through here.
 * @param {Partial<State>} changes
 */
function change(changes) {
  thinker.stop();
  state = { ...state, ...changes };
  board = engine.board(gameAt());
  [selected, hinted] = [[], null];
  drawPosition();
  listMoves();
  byId("status").textContent = statusText();
  byId("lost").textContent = `Lost: ${Object.entries(board.lost).map(([side, count]) => `${capitalised(side)} ${count}`).join(", ")}`;
  byId("position").textContent = board.position;
  byId("advice").hidden = true;
  byId("refusal").textContent = "";
  byId("take-back").disabled = ownLastPly() < 0;
  byId("hint").disabled = board.result !== null || isEnginesTurn();
  byId("previous").disabled = state.ply === 0;
  byId("next").disabled = state.ply === state.moves.length;
  for (const name of /** @type {const} */ (["side", "strength", "layout"])) byId(name).value = state[name];
  try {
    localStorage.setItem(storageKey, JSON.stringify(state));
  } catch {
    byId("refusal").textContent = "This browser stores nothing for the page, so a reload loses the game.";
  }
  if (isEnginesTurn()) thinker.search({ ...gameAt(), ...STRENGTHS[state.strength] }).then((found) => found && play(found.best), showFault);
  else if (state.side === BOTH && board.result === null) askForHint();
}

/** @param {Error} error */
function showFault(error) {
  byId("status").textContent = `The engine failed: ${error.message}`;
}

/** @param {string} move */
function play(move) {
  // Following the moves of a game keeps the rest of it.
  const isNext = state.side === BOTH && state.moves[state.ply] === move;
  change({ moves: isNext ? state.moves : [...gameAt().moves, move], ply: state.ply + 1 });
}

/** @param {Event} event */
function tap({ target }) {
  const cell = /** @type {Element} */ (target).getAttribute("data-tap");
  if (cell === null || !isOwnTurn()) return;
  const chosen = offers(board.moves, selected).find((offer) => offer.target === cell);
  if (chosen !== undefined) return play(chosen.move);
  selected = selectionAfter(board.moves, selected, cell);
  drawPosition();
}

function askForHint() {
  byId("hint").disabled = true;
  thinker.search({ ...gameAt(), ...HINT_LIMIT }).then((found) => found && showHint(found), showFault);
}

/**
 * Adds a term's sentence, which opens on its source if it has one.
 * @param {Element} cell
 * @param {string} name
 */
function describe(cell, name) {
  const { sentence = "", source = null } = terms.get(name) ?? {};
  const holder = source === null ? cell : addElement(cell, "details", "");
  addElement(holder, source === null ? "div" : "summary", sentence).className = "quiet";
  if (source !== null) addElement(holder, "pre", source);
}

/** @param {import("../../browser/engine").Found} found */
function showHint({ best, score, depth, line, pliesToEnd }) {
  const forced = pliesToEnd && `a forced ${pliesToEnd > 0 ? "win" : "loss"} in ${Math.abs(pliesToEnd)} ${Math.abs(pliesToEnd) === 1 ? "ply" : "plies"}`;
  byId("best").textContent = `${best} is best: ${forced ?? `${signed(score)} points`} for ${capitalised(board.turn)}, at depth ${depth}.`;
  byId("line").textContent = line.join(" ");
  const before = new Map(engine.explain(gameAt(), board.turn));
  const after = engine.explain({ position: state.position, moves: [...gameAt().moves, ...line] }, board.turn);
  const changes = after.map(([name, points]) => ({ name, gain: points - (before.get(name) ?? 0) }));
  changes.sort((one, other) => Math.abs(other.gain) - Math.abs(one.gain));
  byId("reasons").replaceChildren();
  for (const { name, gain } of changes.slice(0, MOST_REASONS).filter((each) => Math.abs(each.gain) >= 0.05)) {
    const row = addElement(byId("reasons"), "tr", "");
    describe(addElement(row, "td", name), name);
    addElement(row, "td", signed(gain));
  }
  byId("advice").hidden = false;
  byId("hint").disabled = false;
  hinted = best;
  byId("status").textContent = `${statusText()} Hint: ${best}.`;
  drawPosition();
}

function analysePasted() {
  try {
    const game = engine.readGame(byId("pasted").value);
    change({ ...game, ply: game.moves.length, side: BOTH });
    byId("board").scrollIntoView({ block: "nearest" });
  } catch (error) {
    byId("refusal").textContent = /** @type {Error} */ (error).message;
  }
}

function save() {
  /** @param {string} side */
  const nameOf = (side) => (state.side === BOTH ? "?" : state.side === side.toLowerCase() ? "You" : engine.name);
  const text = engine.writeGame(gameAt(state.moves.length), [nameOf(engine.sides[0]), nameOf(engine.sides[1])]);
  const link = document.createElement("a");
  link.href = `data:application/octet-stream,${encodeURIComponent(text)}`;
  link.download = engine.game === "abalone" ? "game.apgn" : "game.pgn";
  link.click();
}

/** The stored game, or else a new one. */
function firstState() {
  const layout = engine.layouts.includes("belgian") ? "belgian" : engine.layouts[0];
  const strength = Object.keys(STRENGTHS).at(Object.keys(engine.limit).length > 0 ? -1 : -2) ?? "";
  const side = engine.sides[0].toLowerCase();
  const fresh = { position: layout, moves: [], ply: 0, side, chosenSide: side, strength, layout };
  try {
    const stored = { ...fresh, ...JSON.parse(localStorage.getItem(storageKey) ?? "{}") };
    engine.board(stored);
    return { ...stored, strength: stored.strength in STRENGTHS ? stored.strength : strength };
  } catch {
    return fresh;
  }
}

async function start() {
  engine = await pentalabEngine();
  if (Object.keys(engine.limit).length > 0) STRENGTHS["As in the lab"] = engine.limit;
  byId("side").append(...engine.sides.map((side) => new Option(side, side.toLowerCase())), new Option("Both, with analysis", BOTH));
  byId("strength").append(...Object.keys(STRENGTHS).map((name) => new Option(name)));
  byId("layout").append(...engine.layouts.map((name) => new Option(capitalised(name), name)));
  byId("how").textContent = engine.hexagonal ? "Tap one to three marbles in a line, and then an arrow." : "Tap a piece, and then an arrow.";
  const clicks = {
    board: tap,
    hint: askForHint,
    analyse: analysePasted,
    save,
    // A game that is being analysed keeps its moves.
    "take-back": () => change({ moves: state.side === BOTH ? state.moves : gameAt(ownLastPly()).moves, ply: ownLastPly() }),
    previous: () => change({ ply: state.ply - 1 }),
    next: () => change({ ply: state.ply + 1 }),
    new: () => change({ position: state.layout, moves: [], ply: 0, side: state.chosenSide }),
  };
  for (const [id, action] of Object.entries(clicks)) byId(id).addEventListener("click", action);
  byId("board").addEventListener("keydown", (event) => event.key === "Enter" && tap(event));
  byId("strength").addEventListener("change", () => change({ strength: byId("strength").value }));
  // Taking a side plays on from the position that is shown.
  byId("side").addEventListener("change", () => {
    const side = byId("side").value;
    change({ side, chosenSide: side, moves: side === BOTH ? state.moves : gameAt().moves });
  });
  // A game in which the person has moved stays until a new one is asked for.
  byId("layout").addEventListener("change", () => {
    const layout = byId("layout").value;
    const hasMoved = state.ply < state.moves.length || ownLastPly() >= 0;
    change(hasMoved ? { layout } : { layout, position: layout, moves: [], ply: 0 });
  });
  change(firstState());
}

start().catch(showFault);
