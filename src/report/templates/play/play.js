// The page on which a person plays. The engine has all the rules.
"use strict";
/* global pentalabEngine, addElement, byId, chooseMove, drawMarks, drawPosition, GameReview, KeptGames, LEVELS, listenToBoard, reasonFor, showTerms, signed, slide */

const BOTH = "both";
const HINT_LIMIT = { movetime: 500 };
const FIRST_LEVEL = "Level 3";
/** Long enough to see one's own move arrive before the answer. */
const PAUSE_MILLISECONDS = 300;
const TIME_FORMAT = new Intl.DateTimeFormat([], { dateStyle: "short", timeStyle: "short" });

/** @type {{terms: {name: string, sentence: string, source: string | null}[], pointsPerLogit: number}} */
const player = JSON.parse(byId("player").textContent ?? "");
const thinker = pentalabEngine.inWorker();
/** @type {Map<string, {level: Level} | {limit: import("../../../browser/engine").Limit}>} */
const strengths = new Map(LEVELS.map((level, index) => [`Level ${index + 1}`, { level }]));
strengths.set("Strongest (3 seconds)", { limit: { movetime: 3000 } });

/** @type {Engine} */
let engine;
/** @type {KeptGames} */
let keptGames;
/** @type {GameReview} */
let review;
/** @type {{side: string, strength: string, layout: string}} For the next game, but for the strength. */
let choices;
/** @type {KeptGame} */
let game;
/** @type {Board} */
let board;
/** @type {Marks} */
let marks = { moves: [], taps: [] };
let pendingMove = 0;

const gameAt = (ply = game.ply) => ({ position: game.position, moves: game.moves.slice(0, ply) });
/** The last ply before this one at which the person was to move, or -1. */
const ownLastPly = () => game.ply - (game.side === board.turn ? 2 : 1);
const choicesKey = () => `pentalab ${engine.game} choices`;
/** @param {string} word */
const capitalised = (word) => word[0].toUpperCase() + word.slice(1).replaceAll("_", " ");

/** @param {Partial<Marks>} changes */
function mark(changes) {
  marks = { ...marks, ...changes };
  drawMarks(engine, marks);
}

/** @param {boolean} isThinking */
function statusText(isThinking = false) {
  if (board.result !== null) {
    const winner = { "1-0": engine.sides[0], "0-1": engine.sides[1], "1/2-1/2": null }[board.result];
    return `${winner === null ? "A draw" : `${winner} wins`}: ${board.ending}.`;
  }
  const mover = capitalised(board.turn);
  if (isThinking) return `${mover} is thinking…`;
  return game.side === board.turn ? `Your move, as ${mover}.` : `${mover} to move.`;
}

function listMoves() {
  const list = byId("moves");
  list.replaceChildren();
  for (const [ply, text] of ["start", ...game.moves.map((move, index) => `${index + 1} ${move}`)].entries()) {
    const button = addElement(list, "button", text);
    button.classList.toggle("current", ply === game.ply);
    button.tabIndex = -1;
    button.addEventListener("click", () => change({ ply }));
  }
  list.scrollTop = /** @type {HTMLElement} */ (list.children[game.ply]).offsetTop - list.clientHeight / 2;
}

function listGames() {
  const all = keptGames.all();
  byId("kept-count").textContent = `Your games (${all.length})`;
  byId("kept-games").replaceChildren();
  for (const { id, changed, position, moves } of all) {
    const item = addElement(byId("kept-games"), "li");
    const start = engine.layouts.includes(position) ? capitalised(position) : "Pasted";
    const time = TIME_FORMAT.format(changed);
    const button = addElement(item, "button", `${time}: ${start}, ${moves.length} plies${moves.length > 0 ? `, to ${moves.at(-1)}` : ""}`);
    button.addEventListener("click", () => change(keptGames.open(id) ?? {}));
    if (id === game.id) {
      button.setAttribute("aria-current", "true");
      continue;
    }
    addElement(item, "button", "Delete").addEventListener("click", () => {
      if (confirm(`Delete this game of ${moves.length} plies?`)) keptGames.remove(id);
      listGames();
    });
  }
}

function showControls() {
  byId("lost").textContent = `Lost: ${Object.entries(board.lost).map(([side, count]) => `${capitalised(side)} ${count}`).join(", ")}`;
  byId("position").textContent = board.position;
  byId("advice").hidden = true;
  if (byId("note").dataset.game !== game.id) byId("note").textContent = "";
  byId("refusal").textContent = keptGames.unstored.size > 0 ? "This browser stores nothing more for the page, so save a game that you want to keep." : "";
  byId("take-back").disabled = ownLastPly() < 0;
  byId("previous").disabled = game.ply === 0;
  byId("next").disabled = game.ply === game.moves.length;
  byId("begin-review").disabled = game.moves.length === 0;
  byId("side").value = game.side;
  byId("strength").value = choices.strength;
  byId("layout").value = choices.layout;
}

/**
 * Every change of the game comes through here. The engine moves at the game's end, and elsewhere only if it `answers`.
 * @param {Partial<KeptGame>} changes
 */
function change(changes, answers = false) {
  thinker.stop();
  clearTimeout(pendingMove);
  game = keptGames.keep({ ...game, ...changes });
  // The address, so that each tab finds its own game after a reload.
  if (location.hash !== `#${game.id}`) history.replaceState(null, "", `#${game.id}`);
  board = engine.board(gameAt());
  const isOwnTurn = [BOTH, board.turn].includes(game.side);
  const isThinking = board.result === null && !isOwnTurn && (answers || game.ply === game.moves.length);
  const before = engine.board(gameAt(Math.max(0, game.ply - 1)));
  const last = before.moves.find(({ move }) => move === game.moves[game.ply - 1]);
  const isOneOn = byId("position").textContent === before.position;
  drawPosition(engine, board, last);
  mark({ hint: undefined, moves: isOwnTurn ? board.moves : [], taps: [] });
  if (last !== undefined && isOneOn) slide(engine, before, last);

  listMoves();
  listGames();
  showControls();
  review.follow(game);
  byId("status").textContent = statusText(isThinking);
  byId("hint").disabled = board.result !== null || isThinking;
  if (isThinking) pendingMove = setTimeout(answer, PAUSE_MILLISECONDS);
  else if (game.side === BOTH && board.result === null) askForHint();
}

function answer() {
  const strength = strengths.get(choices.strength) ?? { level: LEVELS[0] };
  const choice = "level" in strength ? chooseMove(engine, gameAt(), strength.level) : strength.limit;
  if (typeof choice === "string") play(choice);
  else thinker.search({ ...gameAt(), ...choice }).then((found) => found && play(found.best), showFault);
}

/** @param {Error} error */
function showFault(error) {
  byId("status").textContent = `The engine failed: ${error.message}`;
}

/** @param {string} move */
function play(move) {
  const isVariation = game.ply < game.moves.length && game.moves[game.ply] !== move;
  const isFollowed = game.moves[game.ply] === move;
  change({ moves: isFollowed ? game.moves : [...gameAt().moves, move], ply: game.ply + 1 }, true);
  if (isVariation) remark("This is a new line. The one that you left is under Your games.");
}

/** @param {string} text It stays for as long as this game is shown. */
function remark(text) {
  byId("note").textContent = text;
  byId("note").dataset.game = game.id;
}

function askForHint() {
  byId("hint").disabled = true;
  thinker.search({ ...gameAt(), ...HINT_LIMIT }).then((found) => found && showHint(found), showFault);
}

/** @param {Found} found */
function showHint(found) {
  const { best, score, depth, line, pliesToEnd } = found;
  const worth = pliesToEnd === null ? `${signed(score)} points` : `a forced ${pliesToEnd > 0 ? "win" : "loss"}`;
  byId("status").textContent = `${statusText()} Try ${best}, shown in orange. ${reasonFor(engine, gameAt(), found)}`;
  byId("best").textContent = `${best} is best: ${worth} for ${capitalised(board.turn)}, at depth ${depth}.`;
  byId("line").textContent = line.join(" ");
  showTerms(engine, gameAt(), line, player.terms);
  byId("advice").hidden = false;
  byId("hint").disabled = false;
  mark({ hint: board.moves.find(({ move }) => move === best), taps: [] });
  byId("status").scrollIntoView({ block: "nearest" });
}

/** @type {(ply: number, better?: Found) => void} */
function goTo(ply, better) {
  change({ ply: Math.max(0, Math.min(game.moves.length, ply)) });
  if (better === undefined) return;
  thinker.stop();
  showHint(better);
  byId("board").scrollIntoView({ block: "nearest" });
}

function analysePasted() {
  try {
    const pasted = engine.readGame(byId("pasted").value);
    change({ ...pasted, id: "", ply: pasted.moves.length, side: BOTH });
    byId("board").scrollIntoView({ block: "nearest" });
  } catch (error) {
    byId("refusal").textContent = /** @type {Error} */ (error).message;
    return;
  }
  if (game.moves.length > 0) review.begin(game).catch(showFault);
}

function save() {
  /** @param {string} side */
  const nameOf = (side) => (game.side === BOTH ? "?" : game.side === side.toLowerCase() ? "You" : engine.name);
  const text = engine.writeGame(gameAt(game.moves.length), [nameOf(engine.sides[0]), nameOf(engine.sides[1])]);
  const link = document.createElement("a");
  link.href = `data:application/octet-stream,${encodeURIComponent(text)}`;
  link.download = engine.game === "abalone" ? "game.apgn" : "game.pgn";
  link.click();
}

function newGame() {
  const leavesMoves = game?.moves.length > 0;
  change({ id: "", position: choices.layout, moves: [], ply: 0, side: choices.side });
  if (leavesMoves) remark("The last game is under Your games.");
}

/** @param {"side" | "strength" | "layout"} name */
function choose(name) {
  choices[name] = byId(name).value;
  keptGames.write(choicesKey(), choices);
}

/** Those that are stored, as far as this page offers them. */
function firstChoices() {
  const layout = engine.layouts.includes("belgian") ? "belgian" : engine.layouts[0];
  const first = { side: engine.sides[0].toLowerCase(), strength: strengths.has("As in the lab") ? "As in the lab" : FIRST_LEVEL, layout };
  const stored = keptGames.read(choicesKey()) ?? {};
  for (const name of /** @type {const} */ (["side", "strength", "layout"])) {
    if ([...byId(name).querySelectorAll("option")].some(({ value }) => value === stored[name])) first[name] = stored[name];
  }
  return first;
}

function listen() {
  listenToBoard(engine, { moves: () => marks.moves, taps: () => marks.taps, select: (taps) => mark({ taps }), play });
  const clicks = {
    hint: askForHint,
    analyse: analysePasted,
    save,
    new: newGame,
    "begin-review": () => review.begin(game).catch(showFault),
    "take-back": () => change({ ply: ownLastPly() }),
    previous: () => change({ ply: game.ply - 1 }),
    next: () => change({ ply: game.ply + 1 }),
  };
  for (const [id, action] of Object.entries(clicks)) byId(id).addEventListener("click", action);
  byId("strength").addEventListener("change", () => {
    choose("strength");
    change({});
  });
  // Taking a side plays on from the position that is shown.
  byId("side").addEventListener("change", () => {
    choose("side");
    change({ side: choices.side }, true);
  });
  // A game in which the person has moved stays until a new one is asked for.
  byId("layout").addEventListener("change", () => {
    choose("layout");
    if (game.ply === game.moves.length && ownLastPly() < 0) newGame();
  });
  addEventListener("storage", listGames);
}

async function start() {
  engine = await pentalabEngine();
  keptGames = new KeptGames(engine);
  review = new GameReview(engine, player.pointsPerLogit, goTo);
  if (Object.keys(engine.limit).length > 0) strengths.set("As in the lab", { limit: engine.limit });
  byId("side").append(...engine.sides.map((side) => new Option(side, side.toLowerCase())), new Option("Both, with analysis", BOTH));
  byId("strength").append(...[...strengths.keys()].map((name) => new Option(name)));
  byId("layout").append(...engine.layouts.map((name) => new Option(capitalised(name), name)));
  const what = engine.hexagonal ? "one to three marbles in a line" : "a piece";
  byId("how").textContent = `Tap ${what}, and then an arrow. Or drag, or use the arrow keys and Enter.`;
  choices = firstChoices();
  listen();
  const kept = keptGames.open(location.hash.slice(1) || keptGames.all()[0]?.id);
  if (kept === null) newGame();
  else change(kept);
}

start().catch(showFault);
