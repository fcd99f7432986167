// Tries pages in a real browser as a user would, and fails on anything amiss.
//
//     node drive-page.js CHROMIUM PAGE…
//
// Beside each page it leaves screenshots, and on standard output what each page held.
"use strict";

const assert = require("node:assert/strict");
const { pathToFileURL } = require("node:url");
const { VIEWS, text, count, launch, watchedPage } = require("./chromium.js");

const shownPly = async (page) => Number((await text(page, "#ply")).match(/^Ply (\d+)/)?.[1] ?? 0);
const shownGame = (page) => page.$eval("#game", (list) => Number(list.value));

async function awaitPlace(page, game, ply) {
  await page.waitForFunction((hash) => location.hash === hash, {}, `#game=${game}&ply=${ply}`);
  await page.waitForFunction((number) => document.querySelector("#game").value === String(number), {}, game);
  assert.equal(await shownPly(page), ply);
}

async function checkFit(page) {
  const faults = await page.evaluate(() => {
    const found = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
    for (const chart of document.querySelectorAll(".chart, .forest svg, #graph, .diagram")) {
      const frame = chart.getBoundingClientRect();
      if (frame.right > innerWidth) found.push(`${chart.ariaLabel} is cut off`);
      for (const label of chart.querySelectorAll("text")) {
        const box = label.getBoundingClientRect();
        if (box.width === 0) continue;
        if (box.left < frame.left - 1 || box.right > frame.right + 1) found.push(`${label.textContent} is cut off`);
        if (box.height < 10) found.push(`${label.textContent} is too small`);
        // A diagram's labels stand on marbles and wood, and not on the page.
        if (chart.matches(".diagram")) continue;
        if (getComputedStyle(label).fill !== getComputedStyle(document.body).color) found.push(`${label.textContent} is faint`);
      }
    }
    return found;
  });
  assert.deepEqual(faults, []);
}

async function checkKeys(page, game) {
  const last = game.first_ply + game.frames.length - 1;
  const before = await shownPly(page);
  await page.keyboard.press("ArrowRight");
  assert.equal(await shownPly(page), before, "a key moved a board that was not in use");
  await page.click("#board");
  const seen = [];
  for (const key of ["Home", "ArrowRight", "ArrowRight", "ArrowLeft", "End"]) {
    await page.keyboard.press(key);
    seen.push((await shownPly(page)) - game.first_ply);
  }
  assert.deepEqual(seen, [0, 1, 2, 1, game.frames.length - 1]);
  await awaitPlace(page, game.id ?? 1, last);
  const frame = game.frames.at(-1);
  assert.equal(await text(page, "#position"), frame.position);
  assert.equal(await page.$$eval("[data-piece]", (all) => all.map((each) => each.dataset.piece).join("")), frame.pieces.replaceAll(".", ""));
  assert.deepEqual([await count(page, ".landed"), await count(page, ".removed")], [frame.landed.length, frame.removed.length]);
  for (const judge of game.review ? [game.review.reviewer] : game.judges) assert.ok((await text(page, "#ply")).includes(`by ${judge}`));
}

async function checkAddress(page, games) {
  const [game, other] = games;
  await page.click("#first");
  await page.click("#next");
  await awaitPlace(page, game.id, game.first_ply + 1);
  await page.click("#other");
  await awaitPlace(page, game.other_game, other.first_ply);
  await page.goBack();
  await awaitPlace(page, game.id, game.first_ply + 1);
  await page.reload();
  await awaitPlace(page, game.id, game.first_ply + 1);

  // In the list, keys choose a game.
  await page.focus("#game");
  await page.keyboard.press("End");
  await awaitPlace(page, games.at(-1).id, games.at(-1).first_ply);
  await page.evaluate(() => location.assign("#game=987654321&ply=3"));
  await page.waitForSelector("#missing", { visible: true });
  assert.equal(await shownGame(page), games.at(-1).id);
}

/** Gives how many games show a threshold. */
async function checkRulings(page, games) {
  const ruled = games.filter((game) => game.fired_ply !== null && !game.review);
  for (const game of ruled) {
    await page.select("#game", String(game.id));
    assert.deepEqual([await count(page, "#graph .ruling"), await count(page, "#graph .threshold")], [1, game.thresholds.length]);
    assert.ok((await text(page, "#legend")).includes(`the rule fired, ply ${game.fired_ply}`));
  }
  return ruled.filter((game) => game.thresholds.length > 0).length;
}

async function checkFindings(page, view) {
  const links = await page.$$eval("nav a", (all) => all.map((link) => document.querySelector(link.hash)?.textContent));
  assert.deepEqual(links, await page.$$eval("h2", (all) => all.map((heading) => heading.textContent)));
  const copied = {};
  for (const button of await page.$$("[data-copies]")) {
    await page.$eval("#copied", (status) => status.replaceChildren());
    await button.click();
    await page.waitForFunction(() => document.querySelector("#copied").textContent === "Copied.");
    copied[await button.evaluate((own) => own.dataset.copies)] = await page.evaluate(() => navigator.clipboard.readText());
  }
  const chart = await page.$(".chart:has(.gauge)");
  if (chart !== null) {
    await (view.viewport.hasTouch ? chart.tap() : chart.hover());
    assert.match(await chart.$eval(".reading", (reading) => reading.textContent), /^-?[\d.]+ at \d+$/);
  }
  return { copied, sections: links };
}

async function drive(browser, path, view) {
  const { page, complaints } = await watchedPage(browser, view);
  await page.goto(pathToFileURL(path).href);
  const { games } = JSON.parse(await text(page, "#games"));
  const openingPly = await shownPly(page);
  for (const scheme of ["light", "dark", view.scheme]) {
    await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: scheme }]);
    await checkFit(page);
  }
  await checkKeys(page, games[0]);
  if (games.length > 1) await checkAddress(page, games);
  const held = {
    ...(await checkFindings(page, view)),
    thresholds: await checkRulings(page, games),
    opening_ply: openingPly,
    groups: await page.$$eval("optgroup", (all) => all.map((group) => group.label)),
    bars: await count(page, ".forest .bar"),
    diagrams: await count(page, ".diagram"),
    adoptions: await count(page, ".chart:has(.gauge) .adoptions"),
    marks: await count(page, "#moves .mistake, #moves .blunder"),
  };
  assert.equal(await count(page, "img"), 0);
  assert.deepEqual(complaints, []);
  await page.screenshot({ path: `${path}.${view.name}.png`, fullPage: true });
  await page.close();
  return held;
}

async function main([executablePath, ...paths]) {
  const browser = await launch(executablePath);
  try {
    const session = await browser.target().createCDPSession();
    await session.send("Browser.grantPermissions", { permissions: ["clipboardReadWrite", "clipboardSanitizedWrite"] });
    const held = [];
    for (const path of paths) {
      const views = [];
      for (const view of VIEWS) {
        console.error(`${path} as on a ${view.name}`);
        views.push(await drive(browser, path, view));
      }
      assert.deepEqual(views[0], views[1]);
      held.push(views[0]);
    }
    console.log(JSON.stringify(held));
  } finally {
    await browser.close();
  }
}

main(process.argv.slice(2));
