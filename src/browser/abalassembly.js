// Makes the engine Abalassembly's opponent at every level, and says on the page whether that took.
/* global pentalabEngine, board, Board, capturedByBlack, CapturedByBlack, capturedByWhite, CapturedByWhite */
/* global aiMove: writable, aiColor, coordToABAPRO, resolveAbaProToken, executeAIMove */

(async function replaceOpponent() {
  const MOVETIME = 600;
  const NOTICE_MILLISECONDS = 10000;

  /** @type {(text: string, isFailure: boolean) => void} */
  function say(text, isFailure) {
    document.getElementById("pentalab-notice")?.remove();
    const notice = Object.assign(document.createElement("div"), { id: "pentalab-notice", textContent: `pentalab: ${text}` });
    notice.setAttribute("role", isFailure ? "alert" : "status");
    const background = isFailure ? "#a31515" : "#17652c";
    Object.assign(notice.style, { position: "fixed", inset: "0 0 auto", zIndex: "2147483647", padding: "12px", color: "white", background });
    notice.onclick = () => notice.remove();
    document.body.append(notice);
    if (!isFailure) setTimeout(() => notice.remove(), NOTICE_MILLISECONDS);
  }

  /** @param {unknown} error */
  function sayFailure(error) {
    const cause = error instanceof Error ? error.message : String(error);
    const advice = /Content.Security.Policy|CSP/i.test(cause) ? "Add 'wasm-unsafe-eval' to script-src in index.html. " : "";
    say(`the engine does NOT play, and Abalassembly's own does. ${advice}The cause: ${cause}`, true);
  }

  /** The page's position, with the computer's side as the one to move. */
  function position() {
    const marbles = typeof board === "object" ? board : Board.get();
    /** @type {Record<string, number>} */
    const lost = {
      black: typeof CapturedByWhite === "object" ? CapturedByWhite.get() : capturedByWhite,
      white: typeof CapturedByBlack === "object" ? CapturedByBlack.get() : capturedByBlack,
    };
    const nameOf = (/** @type {string} */ key) => coordToABAPRO(Number(key.split(",")[0]), Number(key.split(",")[1]));
    const half = (/** @type {string} */ side) => lost[side] + Object.keys(marbles).filter((key) => marbles[key] === side).map(nameOf).sort().join("");
    return `${half(aiColor())}_${half(aiColor() === "black" ? "white" : "black")}`;
  }

  if (document.readyState === "loading") await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
  try {
    const rules = await pentalabEngine();
    const searcher = pentalabEngine.inWorker();
    const limit = Object.keys(rules.limit).length > 0 ? rules.limit : { movetime: MOVETIME };
    // These throw if the page has changed too much, or forbids workers.
    const [ownMove, resolve, execute] = [aiMove, resolveAbaProToken, executeAIMove];
    position();
    await searcher.search({ depth: 1 });

    /** @type {{ position: string, moves: string[] } | null} */
    let game = null;

    /**
     * The game so far if the person has answered the last move, so that repetitions are seen, and otherwise a new one.
     * @param {string} present
     */
    function gameAt(present) {
      for (const reply of game === null ? [] : rules.legalMoves(game)) {
        const longer = { position: game?.position ?? present, moves: [...(game?.moves ?? []), reply] };
        if (rules.board(longer).position === present) return longer;
      }
      return { position: present, moves: [] };
    }

    async function move() {
      const [side, asked] = [aiColor(), position()];
      const present = rules.board({ position: asked });
      if (present.result !== null) return;
      const played = gameAt(present.position);
      const found = await searcher.search({ ...played, ...limit });
      // The person may have taken a move back meanwhile, or begun another game.
      if (found === null || aiColor() !== side || position() !== asked) return;
      const resolved = resolve(found.best, side);
      if (!resolved) throw new Error(`the page does not know the move ${found.best}`);
      game = { ...played, moves: [...played.moves, found.best] };
      execute(resolved);
    }

    aiMove = () =>
      move().catch((error) => {
        sayFailure(error);
        aiMove = ownMove;
        aiMove();
      });
    say(`${rules.name} now plays at every level.`, false);
  } catch (error) {
    sayFailure(error);
  }
})();
