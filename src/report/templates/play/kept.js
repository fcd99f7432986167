// The games that the browser keeps. A game's moves are only ever added to: any other change makes a new game beside it.
"use strict";
/* exported KeptGames */

/**
 * @typedef {object} KeptGame
 * @property {string} id
 * @property {string} position
 * @property {string[]} moves
 * @property {number} ply How many of the moves are on the board.
 * @property {string} side The person's, or "both".
 * @property {number} changed In milliseconds since 1970.
 */

/** The page of an earlier release kept one game for each player, under this and the player's id. */
const SINGLE_GAME_KEY = "pentalab play ";

class KeptGames {
  /** @param {Engine} engine */
  constructor(engine) {
    this.engine = engine;
    /** @type {string} */
    this.prefix = `pentalab ${engine.game} game `;
    /**
     * What the browser refused to store, which lasts as long as the page.
     * @type {Map<string, string>}
     */
    this.unstored = new Map();
    for (const key of this.keys().filter((each) => each.startsWith(SINGLE_GAME_KEY))) {
      const game = this.readGame(key);
      if (game === null) continue;
      this.keep({ ...game, id: "" });
      if (this.unstored.size === 0) localStorage.removeItem(key);
    }
  }

  keys() {
    try {
      return [...new Set([...Object.keys(localStorage), ...this.unstored.keys()])];
    } catch {
      return [...this.unstored.keys()];
    }
  }

  /** @param {string} key */
  read(key) {
    try {
      return JSON.parse(this.unstored.get(key) ?? localStorage.getItem(key) ?? "null");
    } catch {
      return null;
    }
  }

  /** @type {(key: string, value: object) => void} */
  write(key, value) {
    try {
      localStorage.setItem(key, JSON.stringify(value));
      this.unstored.delete(key);
    } catch {
      this.unstored.set(key, JSON.stringify(value));
    }
  }

  /**
   * Null if it is missing, damaged or of another game.
   * @param {string} key
   * @returns {KeptGame | null}
   */
  readGame(key) {
    const game = this.read(key);
    try {
      this.engine.legalMoves({ position: game.position, moves: game.moves });
      return { ...game, ply: Math.min(game.ply, game.moves.length) };
    } catch {
      return null;
    }
  }

  /** The latest first. */
  all() {
    /** @type {KeptGame[]} */
    const games = this.keys().filter((key) => key.startsWith(this.prefix)).map((key) => this.read(key));
    return games.filter((game) => Array.isArray(game?.moves)).sort((one, other) => other.changed - one.changed);
  }

  /** @param {string} id */
  open(id) {
    return this.readGame(this.prefix + id);
  }

  /**
   * Returns the game with the id under which it is kept. That is a new one if moves would be lost, also to another tab.
   * @param {KeptGame} game
   */
  keep(game) {
    const before = this.open(game.id);
    const losesMoves = before !== null && (before.position !== game.position || before.moves.some((move, ply) => move !== game.moves[ply]));
    const id = game.id === "" || losesMoves ? `${Date.now()}-${Math.random().toString(36).slice(2)}` : game.id;
    const kept = { ...game, id, changed: Date.now() };
    const isBlank = game.moves.length === 0 && this.engine.layouts.includes(game.position);
    if (!isBlank) this.write(this.prefix + id, kept);
    return kept;
  }

  /** @param {string} id */
  remove(id) {
    if (!this.unstored.delete(this.prefix + id)) localStorage.removeItem(this.prefix + id);
  }
}
