// All that the two scripts for Abalassembly use of its page. Its later versions keep their state behind getters.

interface Getter<T> {
  get(): T;
}

/** A side, by "row,column". */
type Marbles = Record<string, string>;

declare const board: Marbles, Board: Getter<Marbles>;
declare const capturedByBlack: number, CapturedByBlack: Getter<number>;
declare const capturedByWhite: number, CapturedByWhite: Getter<number>;
declare let aiMove: () => unknown;
declare function aiColor(): string;
declare function coordToABAPRO(row: number, column: number): string;
declare function resolveAbaProToken(move: string, side: string): object | null;
declare function executeAIMove(move: object): void;

declare function applyLabChampion(): boolean;
declare const AI_WEIGHT_PRESETS: Record<string, Record<string, unknown> | undefined>;
declare const AI_WORKER_CODE: string;
