// The engine's interface, which engine.d.ts describes.
/* global PLAYER, MODULE, fromBase64, hostOf, connect */
/* exported pentalabEngine */

/** @typedef {import("./engine").Game} Game */
/** @typedef {import("./engine").Limit} Limit */

const MOST = { depth: 60, nodes: Number.MAX_SAFE_INTEGER, movetime: 2 ** 32 };

const KEYS = ["position", "moves", ...Object.keys(MOST)];

/** @param {unknown} value */
const shown = (value) => (typeof value === "bigint" ? `${value}n` : typeof value === "number" ? String(value) : JSON.stringify(value));

/** @param {Limit} request */
function limitOf({ depth, nodes, movetime }) {
  const asked = Object.entries({ depth, nodes, movetime }).filter(([, value]) => value !== undefined);
  const given = asked.length > 0 ? asked : Object.entries(PLAYER.limit);
  if (given.length === 0) throw new Error("a search needs a depth, nodes or a movetime");
  for (const [name, value] of given) {
    const most = MOST[/** @type {keyof Limit} */ (name)];
    const isNumber = name === "movetime" ? typeof value === "number" : Number.isInteger(value);
    if (!(isNumber && value > 0 && value <= most)) throw new Error(`${name} is ${shown(value)}; expected 1 to ${most}`);
  }
  const { movetime: time, ...others } = /** @type {Limit} */ (Object.fromEntries(given));
  // The search sees the clock only now and then, and the answer takes a moment too.
  return { ...others, microseconds: time && Math.round(1000 * (time - Math.min(1, time / 10))) };
}

/** @param {Game} game */
function checked(game) {
  if (typeof game !== "object" || game === null || Array.isArray(game)) {
    throw new Error(`the game is ${shown(game)}; expected { position, moves }`);
  }
  const { position, moves = [] } = game;
  // A misspelt key would ask about the wrong position. Other keys do no harm beside a whole game.
  const stranger = Object.keys(game).find((key) => !KEYS.includes(key));
  if (stranger !== undefined && !("position" in game && "moves" in game)) {
    throw new Error(`unknown key "${stranger}"; expected ${KEYS.join(", ")}`);
  }
  if (position !== undefined && typeof position !== "string") {
    throw new Error(`the position is ${shown(position)}; expected a text`);
  }
  if (!Array.isArray(moves) || !moves.every((move) => typeof move === "string")) {
    throw new Error(`the moves are ${shown(moves)}; expected a list of texts`);
  }
  return { position, moves };
}

/** @returns {Promise<import("./engine").Engine>} */
async function pentalabEngine() {
  const { instance } = await WebAssembly.instantiate(fromBase64(MODULE), hostOf());
  const { facts, ask } = connect(instance);
  /** @type {(question: string, game?: Game, more?: object) => any} */
  const about = (question, game = {}, more = {}) => ask({ question, ...checked(game), ...more });
  const today = () => new Date().toISOString().slice(0, 10).replaceAll("-", ".");
  return {
    ...facts,
    name: PLAYER.name,
    limit: { ...PLAYER.limit },
    glyphs: Object.fromEntries(facts.glyphs),
    search: (request) => about("search", request, limitOf(request ?? {})),
    legalMoves: (game) => about("legalMoves", game),
    evaluate: (game) => about("evaluate", game),
    explain: (game, side) => about("explain", game, { texts: side === undefined ? [] : [String(side)] }),
    board: (game) => about("board", game),
    readGame: (text) => ask({ question: "readGame", texts: [String(text)] }),
    writeGame: (game, [first = "?", second = "?"] = ["?", "?"]) => about("writeGame", game, { texts: [`${first}`, `${second}`, today()] }),
  };
}
