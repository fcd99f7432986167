// The graph beside a replay, and the moments of a game that it marks.
"use strict";
/* global byId, draw, addElement */
/* exported signed, lines, moments, drawGraph, drawLegend */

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
 * @typedef {object} Ruling
 * @property {number} ply
 * @property {string} sentence
 * @property {string} heading
 * @property {{source: string, given: string, needed: string}[]} evidence
 * @property {string} remark
 * @property {{has_held: boolean, sentence: string} | null} fate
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
 * @property {Ruling | null} ruling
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

/** A score of this size stands for a forced end. */
const DECIDED = 1e6;

/** @param {number | null} value */
function signed(value) {
  if (value === null) return "none";
  if (Math.abs(value) >= DECIDED) return value > 0 ? "a forced win" : "a forced loss";
  return `${value > 0 ? "+" : ""}${value}`;
}

/**
 * The reviewer's scores if there are any, and otherwise each player's.
 * @param {Game} game
 */
function lines(game) {
  if (game.review) {
    return [{ kind: "line2", name: game.review.reviewer, values: game.frames.map((frame) => frame.review?.score ?? null) }];
  }
  return game.judges.map((name, side) => ({
    kind: `line${side}`,
    name,
    values: game.frames.map((frame) => frame.evaluations[side]),
  }));
}

/**
 * The plies that matter, but for those in a part of a long game that is left out.
 * @param {Game} game
 */
function moments(game) {
  const end = game.first_ply + game.frames.length - 1;
  const goesOn = game.fired_ply !== null && game.fired_ply < end;
  const turn = game.review ? "This is the turning point." : "The turning point: the winner's lasting lead begins here.";
  const all = [
    { kind: "ruling", symbol: "◆", name: "the verdict", ply: game.fired_ply, sentence: `The verdict came here.${goesOn ? " The game was played on, to check it." : ""}` },
    { kind: "overturn", symbol: "✕", name: "its overturning", ply: game.ruling?.fate?.has_held === false ? end : null, sentence: "This result overturns the verdict." },
    { kind: "turn", symbol: "▲", name: "the turning point", ply: (game.review ?? game).turning_point, sentence: turn },
  ];
  return all.flatMap(({ ply, ...rest }) => (ply === null || ply < game.first_ply ? [] : [{ ply, ...rest }]));
}

/**
 * Only a fixed threshold is about the scores that the graph shows. A review has a scale of its own.
 * @param {Game} game
 */
function thresholds(game) {
  return game.review ? [] : game.thresholds.filter(([, side]) => side === null).map(([value]) => value);
}

/**
 * @param {Game} game
 * @param {number} index Of the frame that is shown.
 * @param {string} firstSide
 */
function drawGraph(game, index, firstSide) {
  const graph = byId("graph");
  graph.replaceChildren();
  // Scores of mates are left out of the scale, or they would flatten everything else.
  const values = [...lines(game).flatMap((line) => line.values), ...thresholds(game)];
  const reach = Math.ceil(Math.max(100, ...values.map((value) => Math.abs(value ?? 0)).filter((size) => size < DECIDED)));
  /** @param {number} place */
  const x = (place) => 8 + (324 * place) / Math.max(1, game.frames.length - 1);
  /** @param {number} value */
  const y = (value) => 72 - 54 * Math.max(-1, Math.min(1, value / reach));
  draw(graph, "text", "", { x: 0, y: 11 }, `How good the board looks for ${firstSide}, within ±${reach}`);
  draw(graph, "path", "axis", { d: `M0 ${y(0)}H340M${x(index)} 16V130` });
  for (const value of thresholds(game)) draw(graph, "path", "threshold", { d: `M0 ${y(value)}H340` });
  for (const { kind, symbol, ply } of moments(game)) {
    draw(graph, "path", kind, { d: `M${x(ply - game.first_ply)} 16V130` });
    draw(graph, "text", "symbol", { x: x(ply - game.first_ply), y: 141 }, symbol);
  }
  for (const { kind, values } of lines(game)) {
    const points = values.flatMap((value, place) => (value === null ? [] : [x(place), y(value)]));
    draw(graph, "polyline", kind, { points: points.join(" ") });
  }
  game.frames.forEach(({ review }, place) => {
    if (review?.mark) draw(graph, "circle", review.mark, { cx: x(place), cy: y(review.score), r: 3 });
  });
}

/** @param {Game} game */
function drawLegend(game) {
  const entries = [
    ...lines(game).map(({ kind, name }) => [kind, "●", `by ${name}`]),
    ...thresholds(game).map((value) => ["", "╌", `the rule's threshold, ${signed(value)}`]),
    ...moments(game).map(({ kind, symbol, name, ply }) => [kind, symbol, `${name}, ply ${ply}`]),
  ];
  byId("legend").replaceChildren();
  for (const [kind, symbol, text] of entries) {
    const span = addElement(byId("legend"), "span");
    addElement(span, "b", symbol).className = kind;
    span.append(` ${text}`);
  }
}
