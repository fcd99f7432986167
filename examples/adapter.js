// Puts an engine of your own under the lab. Replace `choose`, and then:
//
//     pentalab match 'uci:node adapter.js' best16 --movetime 50 --pairs 100
"use strict";

/**
 * This one takes a marble if it can, and otherwise moves as many as it can.
 * @param {import("../src/browser/engine").Board} board `cells`, `turn`, `lost`, and `moves` with `from`, `to` and `takes`.
 * @param {import("../src/browser/engine").Limit} limit Whichever of `depth`, `nodes` and `movetime` the lab gives.
 */
// eslint-disable-next-line no-unused-vars
async function choose(board, limit) {
  /** @param {(typeof board.moves)[0]} move */
  const worth = (move) => 10 * move.takes.length + move.from.length;
  return board.moves.reduce((best, next) => (worth(next) > worth(best) ? next : best));
}

async function main() {
  let board;
  for await (const line of require("node:readline").createInterface({ input: process.stdin })) {
    const [command, ...words] = line.split(" ");
    if (command === "uci") console.log("id name my engine\nfeature board\nuciok");
    if (command === "isready") console.log("readyok");
    if (command === "board") board = JSON.parse(words.join(" "));
    if (command === "quit") process.exit();
    if (command === "go") {
      const pairs = words.flatMap((word, index) => (index % 2 === 0 ? [[word, Number(words[index + 1])]] : []));
      console.log(`bestmove ${(await choose(board, Object.fromEntries(pairs))).move}`);
    }
  }
}

main();
