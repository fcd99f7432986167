// The types of the file that `pentalab weights PLAYER --format engine` prints.

/** Makes an engine. Each has a memory of its own. */
declare function pentalabEngine(): Promise<pentalabEngine.Engine>;

declare namespace pentalabEngine {
  /** In a page: an engine that searches in a Web Worker, so that the page never freezes. */
  function inWorker(): Searcher;

  interface Searcher {
    /** As `Engine.search`. It gives null if `stop` or another search came first. */
    search(request: Game & Limit): Promise<Found | null>;
    stop(): void;
  }

  interface Game {
    /** A layout's name, or the game's position text. By default the first layout. */
    position?: string;
    /** Played from there. Abalone's are in Aba-Pro notation. */
    moves?: readonly string[];
  }

  /** A search ends at the first of these that it reaches. */
  interface Limit {
    depth?: number;
    nodes?: number;
    /** In milliseconds. */
    movetime?: number;
  }

  interface Found {
    best: string;
    /** In points, for the side to move. */
    score: number;
    depth: number;
    nodes: number;
    /** The moves that it expects, from `best` on. */
    line: string[];
    /** If the end is forced, the plies until it: negative for a loss. The score is then huge. */
    pliesToEnd: number | null;
  }

  interface SpeltMove {
    move: string;
    /** The cells of the mover's pieces that move, and in the same order where they land. */
    from: string[];
    to: string[];
    /** The cells whose pieces leave the board. */
    takes: string[];
  }

  interface Board {
    position: string;
    /** "black" or "white". */
    turn: string;
    /** By cell: "b", "w", or "k" for Tablut's king. Empty cells are left out. */
    cells: Record<string, string>;
    /** By side. */
    lost: Record<string, number>;
    moves: SpeltMove[];
    /** Null while the game goes on. "1-0" is a win for the first of `sides`. */
    result: "1-0" | "0-1" | "1/2-1/2" | null;
    ending: string | null;
  }

  /** `x` counts half cells from the left, and `y` rows from the top. */
  interface Square {
    name: string;
    x: number;
    y: number;
    shade: string;
  }

  /** Each method throws an Error that names a bad position, move or limit. The engine then works as before. */
  interface Engine {
    readonly name: string;
    readonly game: "abalone" | "tablut";
    /** The player's own, which holds for a search that gives none. Empty if it has none. */
    readonly limit: Limit;
    readonly sides: [string, string];
    readonly layouts: string[];
    readonly squares: Square[];
    readonly hexagonal: boolean;
    /** The characters that show pieces other than plain discs. */
    readonly glyphs: Record<string, string>;

    /** It blocks until it has an answer, so a page uses `inWorker`. It throws if the game is over. */
    search(request: Game & Limit): Found;
    /** Empty once the game is over. */
    legalMoves(game?: Game): string[];
    /** The static score, in points for the side to move. */
    evaluate(game?: Game): number;
    /** The points of the material and of each term for a side, by default the one to move. */
    explain(game?: Game, side?: string): [name: string, points: number][];
    board(game?: Game): Board;
    /** Reads a layout, a position, or one game in APGN or PGN. */
    readGame(text: string): { position: string; moves: string[] };
    /** As APGN or PGN. `players` are in the order of `sides`. */
    writeGame(game: Game, players?: [string, string]): string;
  }
}

export = pentalabEngine;
export as namespace pentalabEngine;
