// Uses engine.js and evaluate.js of the working folder, as a user's program would.
//
//     node use-exports.js CHECK < INPUT.json
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");

const loadEngine = () => require(path.resolve("engine.js"))();
const loadEvaluate = () => new Function(`${fs.readFileSync("evaluate.js", "utf8")}return evaluate;`)();

/** The board after a move, from nothing but the cells that the move names. */
function checkSpelling(engine, game, move) {
  const { cells, moves, turn } = engine.board(game);
  assert.deepEqual(moves.map((each) => each.move), engine.legalMoves(game));
  const { from, to, takes } = moves.find((each) => each.move === move);
  const after = engine.board({ ...game, moves: [...game.moves, move] });
  assert.deepEqual(to.map((cell) => after.cells[cell]), from.map((cell) => cells[cell]));
  assert.ok(takes.every((cell) => cell in cells) && after.turn !== turn);
}

const checks = {
  /** One engine plays both sides of each of the lab's games. */
  async replay({ games, limit }) {
    const engine = await loadEngine();
    let searches = 0;
    for (const text of games.split(/(?=\[Event )/)) {
      const { position, moves } = engine.readGame(text);
      assert.deepEqual(engine.readGame(engine.writeGame({ position, moves }, ['a "b"', "c"])), { position, moves });
      for (let ply = Number(text.match(/OpeningPlies "(\d+)"/)[1]); ply < moves.length; ply++, searches++) {
        const game = { position, moves: moves.slice(0, ply) };
        const { best, line } = engine.search({ ...game, ...limit });
        assert.deepEqual([best, line[0]], [moves[ply], moves[ply]], `ply ${ply}`);
        engine.evaluate({ position, moves: [...game.moves, ...line] });
        checkSpelling(engine, game, best);
      }
      if (!text.includes("1/2-1/2")) assert.deepEqual(engine.legalMoves({ position, moves }), []);
    }
    return searches;
  },

  async score({ positions, scores }) {
    const [engine, evaluate] = [await loadEngine(), loadEvaluate()];
    const names = engine.squares.map(({ name }) => name).sort();
    positions.forEach((position, index) => {
      const { cells, lost } = engine.board({ position });
      const cellsOf = (piece) => names.filter((name) => cells[name] === piece);
      const found = [
        engine.evaluate({ position }),
        evaluate(position),
        evaluate([{ cells: cellsOf("b"), lost: lost.black }, { cells: cellsOf("w").map((name) => name.toUpperCase()), lost: lost.white }]),
        evaluate.board(Int8Array.from(names, (name) => ({ b: 1, w: -1 })[cells[name]] ?? 0), lost.black, lost.white),
      ];
      assert.deepEqual(found, Array(4).fill(scores[index]), position);
    });
    return positions.length;
  },

  async misuse() {
    const [engine, { evaluate }] = [await loadEngine(), require(path.resolve("evaluate.js"))];
    const sound = () => engine.search({ position: "belgian", moves: ["a1b2"], nodes: 3000 });
    const before = sound();
    const search = (request) => () => engine.search({ depth: 1, ...request });
    for (const [call, cause] of [
      [search({ position: "belgain" }), /belgain.*belgian/],
      [search({ position: "0a6_0b1" }), /a6 is not a cell/],
      [search({ fen: "belgian" }), /unknown key "fen"/],
      [search({ position: "belgian", move: ["a1b2"] }), /unknown key "move"/],
      [search({ nodes: 5n }), /nodes is 5n/],
      [search({ movetime: NaN }), /movetime is NaN/],
      [search({ position: 5 }), /position is 5/],
      [search({ position: "0e5_6a1" }), /over: six marbles/],
      [search({ position: "belgian", moves: ["a1b2", "a1b2"] }), /a1b2 at ply 2/],
      [search({ moves: ["é💥"] }), /é💥/],
      [search({ moves: "a1b2" }), /moves are "a1b2"/],
      [search({ depth: 61 }), /depth is 61/],
      [search({ nodes: 1.5 }), /nodes is 1.5/],
      [search({ movetime: "5" }), /movetime is "5"/],
      [search({ depth: undefined }), /needs a depth/],
      [() => engine.legalMoves("belgian"), /game is "belgian"/],
      [() => engine.explain({}, "red"), /side "red"/],
      [() => engine.readGame("1. a1b2 e5e6"), /ply 2: "e5e6"/],
      [() => engine.readGame("1. a1b2 a5b5 *\n\n1. a1b2 a5b5 *"), /2 games/],
      [() => evaluate("0a1"), /two sides/],
      [() => evaluate("0a6_0b1"), /a6/],
      [() => evaluate("0a1_0a1"), /both sides stand on a1/],
      [() => evaluate.board(new Int8Array(64), 0, 0), /64 cells/],
      ...[2, -2, 0.5, NaN, 65536, 2 ** 32 + 1, "1", "b", null, undefined, true, {}].map((junk) => [
        () => evaluate.board([1, -1, junk, ...new Array(58).fill(0)], 0, 0),
        /other than the number/,
      ]),
      [() => evaluate([{ cells: ["a1"], lost: null }, { cells: ["b1"], lost: 0 }]), /lost null/],
      [() => evaluate.board(new Int8Array(61).fill(1), 0, 0), /more than 15/],
      [() => evaluate.board(new Int8Array(61), 7, 0), /lost 7/],
    ]) {
      assert.throws(call, cause);
      assert.deepEqual(sound(), before);
    }
    assert.equal(engine.search({ position: "0c3d4e5_5b2a1i5", movetime: 5 }).pliesToEnd, 1);
    assert.ok(engine.search({ position: "belgian", movetime: 1 }).depth < 30);
    return true;
  },

  async memory() {
    const instantiate = WebAssembly.instantiate;
    let made;
    WebAssembly.instantiate = async (...parts) => (made = await instantiate(...parts));
    const engine = await loadEngine();
    const size = () => made.instance.exports.memory.buffer.byteLength;
    let [moves, early, searches] = [[], 0, 0];
    for (; searches < 10000; searches++) {
      const limit = [{ nodes: 500 }, { depth: 2 }, { nodes: 4000 }, { movetime: 50, depth: 1 }][Math.floor(searches / 50) % 4];
      if (moves.length > 150 || engine.legalMoves({ position: "belgian", moves }).length === 0) moves = [];
      moves.push(engine.search({ position: "belgian", moves, ...limit }).best);
      assert.throws(() => engine.search({ position: "nowhere", depth: 1 }));
      if (searches === 1000) early = size();
    }
    // A search that goes deeper than any before keeps a few more batches.
    assert.ok(size() - early < 512 * 1024, `${early} bytes became ${size()}`);
    return searches;
  },
};

checks[process.argv[2]](JSON.parse(fs.readFileSync(0, "utf8"))).then((result) => console.log(JSON.stringify(result)));
