// Plays every legal move of seeded positions on a page from `pentalab play`: in each order of taps, by dragging, and by keys.
//
//     node play-moves.js CHROMIUM ABALONE_PAGE TABLUT_PAGE
//
// There are thousands, so the events are made within the page. `play-page.js` uses a real mouse, finger and keyboard.
"use strict";

const assert = require("node:assert/strict");
const { pathToFileURL } = require("node:url");
const { VIEWS, launch, watchedPage } = require("./chromium.js");

/** From games in which every third move is random, so that the sides are in contact. */
async function seededPositions(wanted) {
  const engine = await window.pentalabEngine();
  let seed = 1;
  const positions = [];
  let moves = [];
  while (positions.length < wanted) {
    const game = { position: engine.game === "abalone" ? "belgian" : engine.layouts[0], moves };
    const board = engine.board(game);
    seed = (seed * 48271) % 2147483647;
    if (board.result !== null || moves.length > 120) moves = [];
    else moves = [...moves, seed % 3 === 0 ? board.moves[seed % board.moves.length].move : engine.search({ ...game, depth: 1 }).best];
    if (board.result === null && moves.length % 7 === 6) positions.push(board);
  }
  return positions;
}

/** Runs in the page. Gives what went wrong, and how many moves were played. */
function playEach({ position, turn, moves }, hasAllWays) {
  const find = (selector) => document.querySelector(selector);
  find("#pasted").value = position;
  find("#analyse").click();
  find("#side").value = turn;
  find("#side").dispatchEvent(new Event("change"));

  scrollTo(0, 0);
  const boxes = [...document.querySelectorAll("[data-tap]")].map((cell) => [cell.dataset.tap, cell.getBoundingClientRect()]);
  const places = new Map(boxes.map(([name, box]) => [name, { clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 }]));
  // Laying the pieces out thousands of times would take minutes.
  const hiding = Object.assign(document.createElement("style"), { textContent: "#board *, #play > :last-child > * { display: none }" });
  document.head.append(hiding);
  const point = (kind, cell) => find("#board").dispatchEvent(new PointerEvent(kind, { ...places.get(cell), pointerId: 1, isPrimary: true }));
  const ways = {
    tap: (cells) => cells.forEach((cell) => ["pointerdown", "pointerup"].forEach((kind) => point(kind, cell))),
    keys: (cells) => cells.forEach((cell) => find(`[data-tap="${cell}"][tabindex="0"]`)?.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }))),
    drag(cells) {
      point("pointerdown", cells[0]);
      for (const cell of cells.slice(1)) point("pointermove", cell);
      point("pointerup", cells.at(-1));
    },
  };
  const orders = (cells) => (cells.length < 2 ? [cells] : cells.flatMap((cell) => orders(cells.filter((other) => other !== cell)).map((rest) => [cell, ...rest])));

  const held = { faults: [], played: 0, pushes: 0 };
  function attempt(move, way, cells) {
    ways[way](cells);
    const played = find("#moves .current").textContent;
    if (played !== `1 ${move}`) held.faults.push(`${way} ${cells.join(" ")} gave ${played} and not ${move} in ${position}`);
    held.played++;
    localStorage.clear();
    find("#moves button").click();
  }
  for (const { move, from, to } of moves) {
    const line = from.toSorted();
    const entered = to.filter((cell) => !from.includes(cell));
    const others = moves.filter((other) => other.move !== move && String(other.from.toSorted()) === String(line));
    const target = entered.find((cell) => others.every((other) => !other.to.includes(cell)));
    held.pushes += Number(find(`[data-cell="${target}"]`) !== null);
    for (const order of line.length === 3 ? [...orders(line), ...orders([line[0], line[2]])] : orders(line)) attempt(move, "tap", [...order, target]);
    if (!hasAllWays) continue;
    attempt(move, "keys", [...line, target]);
    for (const path of [line, line.toReversed()]) {
      const end = to[from.indexOf(path.at(-1))];
      if (!from.includes(end)) attempt(move, "drag", [...path, end]);
    }
  }
  hiding.remove();
  return held;
}

async function playAll(browser, file, count) {
  const { page, complaints } = await watchedPage(browser, VIEWS[0]);
  await page.emulateMediaFeatures([{ name: "prefers-reduced-motion", value: "reduce" }]);
  await page.goto(pathToFileURL(file).href);
  await page.waitForSelector("[data-tap]");
  // Nothing here reloads, and a browser takes long over each change of its address.
  await page.evaluate(() => (history.replaceState = () => {}));
  const total = { positions: 0, played: 0, pushes: 0 };
  for (const board of await page.evaluate(seededPositions, count)) {
    const { faults, played, pushes } = await page.evaluate(playEach, board, total.positions % 10 === 0);
    assert.deepEqual(faults, []);
    total.positions++;
    total.played += played;
    total.pushes += pushes;
  }
  assert.deepEqual(complaints, []);
  await page.close();
  return total;
}

async function main([executablePath, abalone, tablut]) {
  const browser = await launch(executablePath);
  try {
    console.log(JSON.stringify([await playAll(browser, abalone, 50), await playAll(browser, tablut, 2)]));
  } finally {
    await browser.close();
  }
}

main(process.argv.slice(2));
