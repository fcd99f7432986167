// Plays on pages from `pentalab play` by clicks and taps, and uses engine.js beside them from a page of its own.
//
//     node play-page.js CHROMIUM PAGE…
//
// Beside each page it leaves screenshots and the saved games.
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { VIEWS, text, count, launch, watchedPage } = require("./chromium.js");

const plies = async (page) => (await count(page, "#moves button")) - 1;
const shownPly = (page) => page.$$eval("#moves button", (all) => all.findIndex((button) => button.matches(".current")));
const keptLengths = (page) => page.$$eval("#kept-games li > :first-child", (all) => all.map((button) => Number(/(\d+) plies/.exec(button.textContent)[1])));
const awaitStatus = (page, pattern) => page.waitForFunction((source) => new RegExp(source).test(document.querySelector("#status").textContent), { polling: "mutation" }, pattern.source);
const boardOf = (page) => page.evaluate(async () => (await (window.checker ??= window.pentalabEngine())).board({ position: document.querySelector("#position").textContent }));

/** Selects the pieces of a move, and presses its arrow. */
async function playMove(page, press, { move, from, to }) {
  const before = await shownPly(page);
  // The two ends of a line select its middle too. Names sort along any line.
  const line = from.toSorted();
  const ends = [...new Set([line[0], line.at(-1)])];
  for (const cell of ends) await press(`[data-tap="${cell}"]`);
  assert.equal(await count(page, ".selected"), from.length, move);
  const targets = await page.$$eval(".offer", (all) => all.map((arrow) => arrow.dataset.to));
  assert.equal(new Set(targets).size, targets.length);
  await press(`[data-tap="${targets.find((cell) => to.includes(cell))}"]`);
  assert.equal(await text(page, `#moves button:nth-child(${before + 2})`), `${before + 1} ${move}`);
}

async function playWholeGame(page, press) {
  for (let turn = 0; ; turn++) {
    await awaitStatus(page, /Your move|wins|draw/);
    const { moves } = await boardOf(page);
    if (!/Your move/.test(await text(page, "#status"))) return;
    assert.ok(turn < 300, "the game does not end");
    await playMove(page, press, moves[(turn * 37) % moves.length]);
  }
}

async function checkControls(page, press, screenshot) {
  await playMove(page, press, (await boardOf(page)).moves[0]);
  // The page answers while the engine thinks, and a search that is given up plays nothing.
  await awaitStatus(page, /thinking/);
  await press("#take-back");
  assert.deepEqual([await shownPly(page), await plies(page)], [0, 1]);

  await press("#new");
  await page.select("#strength", "Level 13");
  await page.select("#side", (await boardOf(page)).turn === "black" ? "white" : "black");
  await awaitStatus(page, /Your move/);
  await playMove(page, press, (await boardOf(page)).moves.at(-1));
  await awaitStatus(page, /Your move/);
  const position = await text(page, "#position");
  await page.reload();
  await awaitStatus(page, /Your move/);
  assert.deepEqual([await text(page, "#position"), await plies(page)], [position, 3]);

  await press("#hint");
  await page.waitForSelector("#advice", { visible: true });
  const line = (await text(page, "#line")).split(" ");
  const hinted = (await boardOf(page)).moves.find(({ move }) => move === line[0]);
  assert.ok(line.length > 1 && (await count(page, "#reasons tr")) > 0);
  assert.equal(await count(page, ".hinted"), hinted.from.length);
  assert.match(await text(page, "#status"), /shown in orange\. It \w+/);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  assert.ok(await page.$eval("#status", (status) => status.getBoundingClientRect().bottom <= innerHeight + 1));
  await page.screenshot({ path: screenshot, fullPage: true });
  await press("#take-back");
  assert.deepEqual([await shownPly(page), await plies(page)], [1, 3]);
}

/** A real drag, by mouse or finger, and then real keys. Each is a variation, and the line that it leaves is kept. */
async function checkOtherWays(page, press, view) {
  const singles = (await boardOf(page)).moves.filter(({ from }) => from.length === 1);
  const next = await text(page, "#moves button:nth-child(3)");
  const [dragged, keyed] = singles.filter(({ move }) => next !== `2 ${move}`);
  await page.$eval("#board", (board) => board.scrollIntoView());
  const [start, end] = await Promise.all([dragged.from[0], dragged.to[0]].map(async (cell) => (await page.$(`[data-tap="${cell}"]`)).clickablePoint()));
  if (view.viewport.hasTouch) {
    await page.touchscreen.touchStart(start.x, start.y);
    await page.touchscreen.touchMove(end.x, end.y);
    await page.touchscreen.touchEnd();
  } else {
    await page.mouse.move(start.x, start.y);
    await page.mouse.down();
    await page.mouse.move(end.x, end.y, { steps: 5 });
    await page.mouse.up();
  }
  await awaitStatus(page, /Your move/);
  assert.equal(await text(page, "#moves button:nth-child(3)"), `2 ${dragged.move}`);
  await page.$eval("#take-back", (button) => button.click());
  for (const [cell, key] of [[keyed.from[0], "Enter"], [keyed.to[0], "Space"]]) {
    await (await page.$(`[data-tap="${cell}"]`)).evaluate((own) => own.focus());
    await page.keyboard.press(key);
  }
  assert.ok(await page.evaluate(() => document.getAnimations().length > 0));
  await awaitStatus(page, /Your move/);
  assert.equal(await text(page, "#moves button:nth-child(3)"), `2 ${keyed.move}`);
  assert.deepEqual(await keptLengths(page), [3, 3, 3, 1]);
}

/** Both tabs play on from one game, and both sequels are kept. */
async function checkSecondTab(browser, page, press, view) {
  const before = (await keptLengths(page)).length;
  const { page: second } = await watchedPage(browser, view);
  await second.goto(page.url());
  await awaitStatus(second, /Your move/);
  await playMove(second, (selector) => second.click(selector), (await boardOf(second)).moves[0]);
  await awaitStatus(second, /Your move|wins/);
  await second.close();
  await playMove(page, press, (await boardOf(page)).moves[1]);
  await awaitStatus(page, /Your move|wins/);
  assert.equal((await keptLengths(page)).length, before + 1);
}

async function checkPasting(page, press, saved, screenshot) {
  const [length, end] = [await plies(page), await text(page, "#position")];
  const paste = async (pasted) => {
    await page.$eval("#pasted", (field, value) => (field.value = value), pasted);
    await press("#analyse");
  };
  await paste("<img src=x>");
  assert.match(await text(page, "#refusal"), /<img src=x>/);
  assert.equal(await plies(page), length);
  await paste(end);
  assert.deepEqual([await plies(page), await text(page, "#position")], [0, end]);
  await paste(`\ufeff${saved.replaceAll("\n", "\r\n")}`);
  assert.deepEqual([await plies(page), await text(page, "#position")], [length, end]);
  await page.waitForSelector("#worst button", { timeout: 120000 });
  assert.match(await text(page, "#lost-at"), /worst move was \w+, at ply \d+\. \w+ was better/);
  assert.equal(await page.$eval("#graph polyline", (line) => line.points.length), length + 1);
  const [, ply, better] = /^Ply (\d+).* (\w+)$/.exec(await text(page, "#worst button"));
  await press("#worst button");
  assert.deepEqual([await shownPly(page), (await text(page, "#line")).split(" ")[0]], [ply - 1, better]);
  await page.screenshot({ path: screenshot, fullPage: true });
  await page.$eval("#moves button:last-child", (button) => button.click());
  await press("#previous");
  await page.waitForSelector("#advice", { visible: true });
  assert.match(await text(page, "#best"), /is best/);
  await press("#take-back");
  assert.deepEqual([await plies(page), await text(page, "#refusal")], [length, ""]);

  // The engine plays on from an earlier position, and has the other side again in a new game.
  await page.$eval("#moves button:nth-child(3)", (button) => button.click());
  const side = (await boardOf(page)).turn === "black" ? "white" : "black";
  await page.select("#side", side);
  await awaitStatus(page, /Your move/);
  assert.equal(await shownPly(page), 3);
  assert.ok((await keptLengths(page)).filter((kept) => kept === length).length >= 2, "the game and its pasted copy are kept");
  await paste(end);
  await press("#new");
  assert.equal(await page.$eval("#side", (list) => list.value), side);
}

async function save(browser, page, press, folder) {
  const session = await browser.target().createCDPSession();
  await session.send("Browser.setDownloadBehavior", { behavior: "allow", downloadPath: folder, eventsEnabled: true });
  const done = new Promise((resolve) => session.on("Browser.downloadProgress", ({ state }) => state === "completed" && resolve()));
  await press("#save");
  await done;
  return path.join(folder, fs.readdirSync(folder)[0]);
}

async function drive(browser, file, view) {
  const { page, complaints } = await watchedPage(browser, view);
  const press = (selector) => (view.viewport.hasTouch ? page.tap(selector) : page.click(selector));
  await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: view.scheme }]);
  // The levels vary their play, and a test should not.
  await page.evaluateOnNewDocument(() => {
    let seed = 12345;
    Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  });
  await page.goto(pathToFileURL(file).href);
  await awaitStatus(page, /Your move/);
  await page.select("#layout", await page.$eval("#layout", (list) => list.options[Math.min(2, list.length - 1)].value));
  await page.select("#strength", "Strongest (3 seconds)");
  await checkControls(page, press, `${file}.${view.name}.png`);
  await checkOtherWays(page, press, view);
  await checkSecondTab(browser, page, press, view);
  await playWholeGame(page, press);
  const status = await text(page, "#status");
  const saved = await save(browser, page, press, `${file}.${view.name}`);
  await checkPasting(page, press, fs.readFileSync(saved, "utf8"), `${file}.${view.name}.review.png`);
  assert.equal(await count(page, "img"), 0);
  assert.deepEqual(complaints, []);
  await page.evaluate(() => localStorage.clear());
  await page.close();
  return { status, saved };
}

/** The same search by a script element, by `inWorker`, and by `importScripts` in a worker of the user's. */
async function searchEachWay(browser, folder, view) {
  const { page, complaints } = await watchedPage(browser, view);
  fs.writeFileSync(path.join(folder, "own.html"), '<!doctype html><link rel="icon" href="data:,"><script src="engine.js"></script>');
  await page.goto(pathToFileURL(path.join(folder, "own.html")).href);
  const found = await page.evaluate(async (engineFile) => {
    const request = { position: "belgian", moves: ["a1b2"], nodes: 20000 };
    const searcher = window.pentalabEngine.inWorker();
    const abandoned = searcher.search({ movetime: 100000 });
    const fault = await searcher.search({ position: "nowhere", depth: 1 }).catch((error) => error.message);
    // Chromium lets no worker read a file from the disk.
    const script = `onmessage = async ({ data }) => {
      importScripts(URL.createObjectURL(new Blob([data.engineFile], { type: "text/javascript" })));
      postMessage((await pentalabEngine()).search(data.request));
    };`;
    const worker = new Worker(URL.createObjectURL(new Blob([script])));
    worker.postMessage({ engineFile, request });
    const imported = await new Promise((resolve) => Object.assign(worker, { onmessage: ({ data }) => resolve(data), onerror: ({ message }) => resolve(message) }));
    return { abandoned: await abandoned, fault, ways: [(await window.pentalabEngine()).search(request), await searcher.search(request), imported] };
  }, fs.readFileSync(path.join(folder, "engine.js"), "utf8"));
  assert.deepEqual([found.abandoned, complaints], [null, []]);
  assert.match(found.fault, /nowhere/);
  assert.deepEqual(found.ways, Array(3).fill(found.ways[0]));
  await page.close();
  return found.ways[0];
}

async function main([executablePath, ...files]) {
  const browser = await launch(executablePath);
  try {
    const held = { games: [], searches: [] };
    for (const view of VIEWS) {
      for (const file of files) held.games.push(await drive(browser, file, view));
      held.searches.push(await searchEachWay(browser, path.dirname(files[0]), view));
    }
    console.log(JSON.stringify(held));
  } finally {
    await browser.close();
  }
}

main(process.argv.slice(2));
