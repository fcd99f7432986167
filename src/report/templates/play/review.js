// Where a game was lost: a curve of the score, and the worst moves, each with a better one.
"use strict";
/* global pentalabEngine, addElement, byId, draw */
/* exported GameReview */

const REVIEW_LIMIT = { nodes: 30000 };
const MOST_WORST = 5;
/** Of the expected score. Below this, two searches differ anyway. */
const LEAST_LOSS = 0.02;

/** @typedef {{ply: number, side: string, played: string, better: Found, loss: number}} Mistake */

class GameReview {
  /**
   * @param {Engine} engine
   * @param {number} pointsPerLogit
   * @param {(ply: number, better?: Found) => void} goTo
   */
  constructor(engine, pointsPerLogit, goTo) {
    this.engine = engine;
    this.pointsPerLogit = pointsPerLogit;
    this.goTo = goTo;
    this.searcher = pentalabEngine.inWorker();
    /** @type {Line | null} */
    this.game = null;
    /**
     * The first side's expected score after each ply, as far as the search has come.
     * @type {number[]}
     */
    this.chances = [];
    this.ply = 0;
    byId("graph").addEventListener("click", (event) => {
      const { left, width } = byId("graph").getBoundingClientRect();
      goTo(Math.round(((event.clientX - left) / width) * (this.game?.moves.length ?? 0)));
    });
  }

  /** @param {Line} game */
  async begin({ position, moves }) {
    const game = { position, moves };
    this.game = game;
    this.chances = [];
    byId("review").hidden = false;
    byId("worst").replaceChildren();
    /** @type {Mistake[]} */
    const mistakes = [];
    /** @type {Found | null} */
    let found = null;
    for (let ply = 0; ply <= moves.length; ply++) {
      byId("lost-at").textContent = `Looking at ply ${ply} of ${moves.length}…`;
      const sofar = { position, moves: moves.slice(0, ply) };
      const { turn, result } = this.engine.board(sofar);
      const isFirst = turn === this.engine.sides[0].toLowerCase();
      /** @type {Found | null} */
      const better = found;
      found = result === null ? await this.searcher.search({ ...sofar, ...REVIEW_LIMIT }) : null;
      if (this.game !== game) return;
      const points = (found?.score ?? 0) * (isFirst ? 1 : -1);
      const chance = result === null ? 1 / (1 + Math.exp(-points / this.pointsPerLogit)) : { "1-0": 1, "0-1": 0, "1/2-1/2": 0.5 }[result];
      if (better !== null && better.best !== moves[ply - 1]) {
        const loss = (chance - this.chances[ply - 1]) * (isFirst ? 1 : -1);
        mistakes.push({ ply, side: this.engine.sides[Number(isFirst)], played: moves[ply - 1], better, loss });
      }
      this.chances.push(chance);
      this.drawCurve();
    }
    this.list(mistakes.filter(({ loss }) => loss >= LEAST_LOSS).sort((one, other) => other.loss - one.loss));
  }

  /** @param {Mistake[]} mistakes The worst first. */
  list(mistakes) {
    const last = this.chances[this.chances.length - 1];
    const loser = Math.abs(last - 0.5) > 0.2 ? this.engine.sides[Number(last > 0.5)] : null;
    const worst = mistakes.find(({ side }) => loser === null || side === loser);
    byId("lost-at").textContent = worst
      ? `${worst.side}'s worst move was ${worst.played}, at ply ${worst.ply}. ${worst.better.best} was better.`
      : `No single move ${loser === null ? "" : `of ${loser}'s `}cost much.`;
    for (const { ply, side, played, better, loss } of mistakes.filter((each, rank) => rank < MOST_WORST || each === worst)) {
      const text = `Ply ${ply}: ${side}'s ${played} cost ${Math.round(100 * loss)}% of the expected score. Show the better ${better.best}`;
      addElement(addElement(byId("worst"), "li"), "button", text).addEventListener("click", () => this.goTo(ply - 1, better));
    }
  }

  drawCurve() {
    const graph = byId("graph");
    /** @param {number} ply */
    const x = (ply) => (340 * ply) / Math.max(1, this.game?.moves.length ?? 0);
    graph.replaceChildren();
    draw(graph, "text", "", { x: 0, y: 11 }, `${this.engine.sides[0]} wins`);
    draw(graph, "text", "", { x: 0, y: 141 }, `${this.engine.sides[1]} wins`);
    draw(graph, "path", "axis", { d: `M0 72H340M${x(this.ply)} 16V128` });
    draw(graph, "polyline", "line0", { points: this.chances.flatMap((chance, ply) => [x(ply), 128 - 112 * chance]).join(" ") });
  }

  /** @param {Line & {ply: number}} shown The review ends if that is another game. */
  follow({ position, moves, ply }) {
    this.ply = ply;
    if (this.game?.position === position && this.game.moves.every((move, index) => move === moves[index])) return this.drawCurve();
    this.game = null;
    this.searcher.stop();
    byId("review").hidden = true;
  }
}
