// What exported functions are made from. Each paragraph defines one name, and goes into a function
// only if that mentions it. Type comments are left out.

/**
 * @typedef {{ marbles: bigint, lost: number }} Side
 * @typedef {{ biases: number[], own: number[][], enemy: number[][], heads: number[][], headPoints: number[], pointsPerOutput: number }} Network
 * @typedef {(cell: bigint) => number} PerCell
 * @typedef {{ step: number, front: bigint, pushers: bigint, moved: bigint, kind: string, ejects: boolean, after: Side[] }} Push
 */

// A set of cells is a BigInt, with bit 20 * row + diagonal for each. A step is a shift.
const DIRECTIONS = [1, 21, 20, -1, -21, -20];

/** @type {(cells: bigint, step: number) => bigint} */
const move = (cells, step) => (cells << BigInt(step)) & board;

/** @type {(cells: bigint) => bigint} */
const not = (cells) => board & ~cells;

/** @type {(cells: bigint) => bigint[]} */
function each(cells) {
  const found = [];
  for (let rest = cells; rest; rest &= rest - 1n) found.push(rest & -rest);
  return found;
}

/** @type {(cells: bigint) => number} */
const count = (cells) => each(cells).length;

/** @type {(value: PerCell, cells: bigint) => number} */
const sum = (value, cells) => each(cells).reduce((total, cell) => total + value(cell), 0);

/** @type {(value: PerCell) => bigint} */
const where = (value) => each(board).reduce((cells, cell) => (value(cell) ? cells | cell : cells), 0n);

/** @type {(entries: number[], value: PerCell) => PerCell} */
const mapped = (entries, value) => (cell) => entries[value(cell)];

/** @type {(entries: number[], index: number) => number} */
const entry = (entries, index) => entries[Math.max(0, Math.min(entries.length - 1, index))];

/** @type {(value: (step: number) => number) => number} */
const eachDirection = (value) => DIRECTIONS.reduce((total, step) => total + value(step), 0);

/** @type {(sets: bigint[]) => PerCell} */
const tally = (sets) => (cell) => sets.filter((cells) => cells & cell).length;

/** @type {(cells: bigint) => PerCell} */
const neighbours = (cells) => tally(DIRECTIONS.map((step) => move(cells, step)));

/** @type {(cells: bigint) => bigint} */
const beside = (cells) => DIRECTIONS.reduce((found, step) => found | move(cells, step), 0n);

// The cells from which so many rows and diagonals lead into the set.
/** @type {(cells: bigint, rows: number, diagonals: number) => bigint} */
const at = (cells, rows, diagonals) => move(cells, -20 * rows - diagonals);

/** @type {(cell: bigint) => number[]} */
function coordinates(cell) {
  const bit = cell.toString(2).length - 1;
  return [Math.floor(bit / 20), bit % 20];
}

/** @type {(one: bigint, other: bigint) => number} */
function distance(one, other) {
  const [from, to] = [coordinates(one), coordinates(other)];
  const [rows, diagonals] = [to[0] - from[0], to[1] - from[1]];
  return Math.max(Math.abs(rows), Math.abs(diagonals), Math.abs(rows - diagonals));
}

/** @type {(cells: bigint) => number} */
function meanDistance(cells) {
  const total = sum((one) => sum((other) => distance(one, other), cells), cells);
  return total / Math.max(1, count(cells) * (count(cells) - 1));
}

/** @type {(own: Side, enemy: Side) => bigint} */
const empty = (own, enemy) => not(own.marbles | enemy.marbles);

/** @type {(own: Side, enemy: Side) => PerCell} */
const allies = (own, enemy) => (cell) =>
  count(beside(cell) & ([own, enemy].find((side) => side.marbles & cell)?.marbles ?? 0n));

// The unbroken run of marbles that starts one step from a cell.
/** @type {(marbles: bigint, from: bigint, step: number) => bigint[]} */
function run(marbles, from, step) {
  const found = [];
  for (let cell = move(from, step); cell & marbles; cell = move(cell, step)) found.push(cell);
  return found;
}

// Whether the marbles up to a cell, itself included, can push the enemy's run beyond it.
/** @type {(own: Side, enemy: Side, front: bigint, step: number) => boolean} */
function canPush(own, enemy, front, step) {
  const moved = run(enemy.marbles, front, step).length;
  const strength = Math.min(3, 1 + run(own.marbles, front, -step).length);
  return moved > 0 && moved < strength && !(move(front, (moved + 1) * step) & own.marbles);
}

// One for each front marble and direction.
/** @type {(own: Side, enemy: Side) => Push[]} */
const pushes = (own, enemy) =>
  DIRECTIONS.flatMap((step) =>
    each(own.marbles & move(enemy.marbles, -step))
      .filter((front) => canPush(own, enemy, front, step))
      .map((front) => {
        const pushers = run(own.marbles, front, -step).slice(0, 2).reduce((all, cell) => all | cell, front);
        const moved = run(enemy.marbles, front, step).reduce((all, cell) => all | cell);
        const after = [
          { ...own, marbles: (own.marbles & ~pushers) | move(pushers, step) },
          { ...enemy, marbles: (enemy.marbles & ~moved) | move(moved, step) },
        ];
        const ejects = count(move(moved, step)) < count(moved);
        return { step, front, pushers, moved, kind: `${count(pushers)}-${count(moved)}`, ejects, after };
      }),
  );

/** @type {(own: Side, enemy: Side) => Push[]} */
const allPushes = (own, enemy) => [...pushes(own, enemy), ...pushes(enemy, own)];

/** @type {(own: Side, enemy: Side, kind?: string) => PerCell} */
const fronts = (own, enemy, kind) =>
  tally(allPushes(own, enemy).map((push) => (!kind || push.kind === kind ? push.front : 0n)));

/** @type {(own: Side, enemy: Side) => PerCell} */
const pushable = (own, enemy) => tally(allPushes(own, enemy).map((push) => push.moved));

/** @type {(own: Side, enemy: Side) => PerCell} */
const ejectable = (own, enemy) => tally(allPushes(own, enemy).map((push) => push.moved & ~move(board, -push.step)));

// The marbles on the two outer rings that no in-line move takes inward.
/** @type {(own: Side, enemy: Side) => bigint} */
const trapped = (own, enemy) =>
  where((cell) => {
    if (!(cell & (own.marbles | enemy.marbles)) || distance(cell, e5) < 3) return 0;
    const [side, other] = cell & own.marbles ? [own, enemy] : [enemy, own];
    const retreats = DIRECTIONS.some((step) => {
      const ahead = run(side.marbles, cell, step);
      const front = ahead.at(-1) ?? cell;
      const isFree = move(front, step) & empty(own, enemy) || canPush(side, other, front, step);
      return isFree && ahead.length < 3 && distance(move(cell, step), e5) < distance(cell, e5);
    });
    return Number(!retreats);
  });

// The marbles that some push takes to the edge, or out of two steps of all their allies.
/** @type {(own: Side, enemy: Side) => bigint} */
function exposed(own, enemy) {
  let found = 0n;
  for (const { step, moved, after } of allPushes(own, enemy)) {
    for (const landed of each(move(moved, step))) {
      const isAlone = count(beside(beside(landed)) & after[1].marbles) === 1;
      if (isAlone || distance(landed, e5) === 4) found |= move(landed, -step);
    }
  }
  return found;
}

/** @type {(side: Side) => number[]} */
function groupSizes(side) {
  const sizes = [];
  for (let rest = side.marbles; rest; ) {
    const before = count(rest);
    for (let newest = rest & -rest; newest; newest = beside(newest) & rest) rest &= ~newest;
    sizes.push(before - count(rest));
  }
  return sizes;
}

/** @type {(own: Side, enemy: Side, test: (push: Push) => unknown) => number} */
const quietPushes = (own, enemy, test) => pushes(own, enemy).filter((push) => !push.ejects && test(push)).length;

/** @type {(own: Side, enemy: Side, wanted?: string) => number} */
const answeredPushes = (own, enemy, wanted) =>
  quietPushes(own, enemy, ({ step, pushers, kind, after }) => {
    const answers = !wanted || kind === wanted ? pushes(after[1], after[0]) : [];
    return answers.some((answer) => answer.moved & move(pushers, step));
  });

/** @type {(own: Side, enemy: Side) => number} */
const idlePushes = (own, enemy) =>
  quietPushes(own, enemy, ({ step, moved, kind, after }) => {
    const victim = move(moved, step);
    if (kind !== "2-1" || run(enemy.marbles, victim, step).length < 2) return false;
    const across = pushes(after[0], after[1]).filter((next) => Math.abs(next.step) !== Math.abs(step));
    return !across.some((next) => move(next.front, next.step) === victim);
  });

/** @type {(own: Side, enemy: Side) => number} */
const splittingPushes = (own, enemy) =>
  quietPushes(own, enemy, ({ after }) => groupSizes(after[1]).length > groupSizes(enemy).length);

// The cells that a side's reach takes in with one more step.
/** @type {(own: Side, enemy: Side, reached: bigint) => bigint} */
function reachOn(own, enemy, reached) {
  let found = reached | (beside(reached) & empty(own, enemy));
  for (const step of DIRECTIONS) {
    for (const from of each(reached & move(enemy.marbles, -step))) {
      if (canPush(own, enemy, from, step)) found |= move(from, step);
    }
  }
  return found;
}

// In twelfths: each empty cell that is reached before the enemy is worth 1 over its steps.
/** @type {(own: Side, enemy: Side) => number} */
function territory(own, enemy) {
  let [ours, theirs, worth] = [own.marbles, enemy.marbles, 0];
  for (let steps = 1; steps <= 4; steps++) {
    const taken = ours | theirs;
    [ours, theirs] = [reachOn(own, enemy, ours), reachOn(enemy, own, theirs)];
    worth += (12 / steps) * count(ours & ~theirs & ~taken);
  }
  return worth;
}

// A half of a posRef, such as "1a12b3", or the same as { cells: ["a1", "a2", "b3"], lost: 1 }.
/** @type {(given: string | { cells: string[], lost: number }) => Side} */
function readSide(given) {
  const text = (typeof given === "string" ? given : given.lost + given.cells.join("")).trim().toLowerCase();
  if (!/^[0-6]([a-i][1-9]+)+$/.test(text)) throw new Error(`not a side of a position: ${text}`);
  let [marbles, row] = [0n, 0];
  for (const symbol of text.slice(1)) {
    if (symbol >= "a") row = "abcdefghi".indexOf(symbol);
    else marbles |= 1n << BigInt(20 * row + Number(symbol) - 1);
  }
  if (marbles & ~board) throw new Error(`a cell is off the board: ${text}`);
  return { marbles, lost: Number(text[0]) };
}

// Each hidden unit's sum is clipped and squared, and the head for the marbles lost weighs the units.
/** @type {(network: Network, own: Side, enemy: Side) => number} */
function networkPoints(network, own, enemy) {
  const sums = Int16Array.from(network.biases);
  for (const [index, cell] of each(board).entries()) {
    const weights = cell & own.marbles ? network.own[index] : cell & enemy.marbles ? network.enemy[index] : [];
    weights.forEach((weight, unit) => (sums[unit] += weight));
  }
  const head = 6 * Math.min(5, own.lost) + Math.min(5, enemy.lost);
  let output = 0;
  for (const [unit, weight] of network.heads[head].entries()) {
    const active = Math.max(0, Math.min(1024, sums[unit]));
    output += active * ((active * weight + 16384) >> 15);
  }
  return output * network.pointsPerOutput + network.headPoints[head];
}
