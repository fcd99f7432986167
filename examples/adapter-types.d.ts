// What `adapter.js` asks of an engine, and what it gives it.

export type Board = import("../src/browser/engine").Board;

/** The search ends at the first of these that it reaches. A clock arrives as a `movetime`, in milliseconds. */
export type Limit = import("../src/browser/engine").Limit;

/** A position that the game has passed through. */
export type Earlier = Pick<Board, "position" | "turn" | "cells">;

/** A number that the lab may set and tune, within its range. */
export interface Option {
  value: number;
  min: number;
  max: number;
  /** It takes no decimals. */
  whole?: boolean;
}

/** Each option's present value, by its name. */
export type Values = Record<string, number>;

export interface Found {
  /** The mover's cells before and after, in any order, or the text of one of `board.moves`. */
  move: { from: string[]; to: string[] } | string;
  /** For the side to move. Without it, games are not adjudicated and only `evaluate` can be fitted. */
  score?: number;
  depth?: number;
  nodes?: number;
}

export interface UserEngine {
  name?: string;
  options?: Record<string, Option>;
  /** `history` has the positions that could come again: those since a piece last left the board, oldest first. */
  search(request: { board: Board; history: Earlier[]; limit: Limit; values: Values }): Found | Promise<Found>;
  /** The static score for `side`. It makes a fit to a teacher many times faster. */
  evaluate?(request: { board: Board; side: string; values: Values }): number | Promise<number>;
  /** Called before each game, and after options have changed: the time to empty any table. */
  newGame?(values: Values): unknown;
}
