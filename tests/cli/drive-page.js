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
const openingPlyOf = (game) => Math.max(game.first_ply, (game.review ? game.review.turning_point : game.fired_ply) ?? 0);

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
  assert.ok((await count(page, "#board .coordinate")) >= 16);
  for (const judge of game.review ? [game.review.reviewer] : game.judges) assert.ok((await text(page, "#ply")).includes(`by ${judge}`));
}

async function checkAddress(page, games) {
  const [game] = games;
  const other = games.find((each) => each.id === game.other_game);
  await page.click("#first");
  await page.click("#next");
  await awaitPlace(page, game.id, game.first_ply + 1);
  await page.click("#other");
  await awaitPlace(page, game.other_game, openingPlyOf(other));
  await page.goBack();
  await awaitPlace(page, game.id, game.first_ply + 1);
  await page.reload();
  await awaitPlace(page, game.id, game.first_ply + 1);

  // In the list, keys choose a game.
  await page.focus("#game");
  await page.keyboard.press("End");
  await awaitPlace(page, games.at(-1).id, openingPlyOf(games.at(-1)));
  await page.evaluate(() => location.assign("#game=987654321&ply=3"));
  await page.waitForSelector("#missing", { visible: true });
  assert.equal(await shownGame(page), games.at(-1).id);
  await page.evaluate(() => location.assign("#game=abc"));
  await page.waitForFunction(() => document.querySelector("#missing").textContent.includes("names no game"));
}

/** Gives how many games have one. */
async function checkTurningPoints(page, games) {
  const turned = games.filter((game) => !game.review && game.turning_point !== null && game.turning_point >= game.first_ply);
  for (const game of turned) {
    if (games.length > 1) await page.select("#game", String(game.id));
    await page.click("#to-turn");
    assert.deepEqual([await shownPly(page), await count(page, "#graph .turn")], [game.turning_point, 1]);
    assert.match(await text(page, "#ply"), /The turning point/);
  }
  return turned.length;
}

/** What a hand and a small screen need. */
async function checkReach(page, view) {
  const faults = await page.evaluate((isPhone) => {
    const box = (selector) => document.querySelector(selector).getBoundingClientRect();
    const found = [];
    const remark = document.querySelector("#ply");
    const shown = remark.textContent;
    for (const repeats of [20, 1]) {
      remark.textContent = shown.repeat(repeats);
      if (box("#ply").bottom - box("#board").top > innerHeight) found.push("the board and its move do not fit together");
    }
    for (const button of document.querySelectorAll("button:not([hidden])")) {
      const { width, height } = button.getBoundingClientRect();
      if (isPhone && Math.min(width, height) < 44) found.push(`${button.textContent} is too small`);
    }
    for (const frame of document.querySelectorAll(".scroll")) {
      if (frame.scrollWidth > frame.clientWidth === frame.previousElementSibling.hidden) found.push("a table's cue is wrong");
    }
    if (/`|NaN/.test(document.body.innerText)) found.push("it shows a backtick or NaN");
    return found;
  }, Boolean(view.viewport.hasTouch));
  assert.deepEqual(faults, []);
}

async function checkTabsToCopy(page) {
  if ((await count(page, "[data-copies]")) === 0) return;
  for (let tabs = 0; !(await page.evaluate(() => document.activeElement.matches("[data-copies]"))); tabs++) {
    assert.ok(tabs < 30, "Copy is too many tabs away");
    await page.keyboard.press("Tab");
  }
}

/** Pastes as a user would, so the page needs no leave to read the clipboard. */
async function pasted(page) {
  const field = await page.evaluateHandle(() => document.body.appendChild(document.createElement("textarea")));
  await field.focus();
  await page.keyboard.down("Control");
  await page.keyboard.press("v", { commands: ["Paste"] });
  await page.keyboard.up("Control");
  return field.evaluate((own) => (own.remove(), own.value));
}

const textIfAny = async (page, selector) => ((await count(page, selector)) > 0 ? text(page, selector) : null);

/** The words that a test may look for. */
async function gatherWords(page, view) {
  const curve = await page.$(`.${view.viewport.hasTouch ? "narrow" : "wide"} .chart`);
  await (view.viewport.hasTouch ? curve?.tap() : curve?.hover());
  const outlook = await page.$("#outlook");
  if (outlook) assert.ok(await outlook.evaluate((own) => own.getBoundingClientRect().top + scrollY < innerHeight));
  return {
    outlook: await textIfAny(page, "#outlook"),
    // Where it points, and so which champion it reads, depends on the view.
    curve_reading: (await textIfAny(page, "#curve-reading"))?.replace(/[\d.]+/g, "N"),
    copy_warning: await textIfAny(page, "#export-warning"),
    criterion: await textIfAny(page, "details pre:not(.export)"),
    text: await page.$$eval("main > section > p:not(.cue, .reading), main > section > .scroll", (all) => all.map((each) => each.textContent).join("\n")),
  };
}

/** Gives how many games show the forecasts behind a verdict, and how many show one that was overturned. */
async function checkRulings(page, games) {
  const ruled = games.filter((game) => game.ruling !== null && game.fired_ply >= game.first_ply && !game.review);
  const overturned = ruled.filter((game) => game.ruling.fate?.has_held === false);
  for (const game of ruled) {
    await page.select("#game", String(game.id));
    assert.equal(await shownPly(page), game.fired_ply);
    assert.deepEqual([await text(page, "#ruling-sentence"), await count(page, "#evidence tbody tr")], [game.ruling.sentence, game.ruling.evidence.length]);
    assert.deepEqual([await count(page, "#graph .ruling"), await count(page, "#graph .overturn")], [1, Number(overturned.includes(game))]);
    await page.click(overturned.includes(game) ? "#to-overturn" : "#first");
    assert.notEqual(await shownPly(page), game.fired_ply);
    await page.click("#to-ruling");
    assert.match(await text(page, "#ply"), /◆ The verdict came here/);
  }
  return { rulings: ruled.filter((game) => game.ruling.evidence.length === 4).length, overturned: overturned.length };
}

/** The criteria that a study's first screen names. */
const digestOf = (page) =>
  page.$$eval("#digest summary", (all) => all.filter((name) => name.getBoundingClientRect().bottom + scrollY < innerHeight).map((name) => name.textContent));

async function checkFindings(page, view) {
  const links = await page.$$eval("nav a", (all) => all.map((link) => document.querySelector(link.hash)?.textContent));
  assert.deepEqual(links, await page.$$eval("h2", (all) => all.map((heading) => heading.textContent)));
  const copied = {};
  for (const button of await page.$$("[data-copies]")) {
    await page.$eval("#copied", (status) => status.replaceChildren());
    await button.click();
    await page.waitForFunction(() => document.querySelector("#copied").textContent.startsWith("Copied."));
    copied[await button.evaluate((own) => own.dataset.copies)] = await pasted(page);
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
  await checkTabsToCopy(page);
  await checkKeys(page, games[0]);
  if (games.length > 1) await checkAddress(page, games);
  const held = {
    ...(await checkFindings(page, view)),
    ...(await gatherWords(page, view)),
    turning_points: await checkTurningPoints(page, games),
    ...(await checkRulings(page, games)),
    digest: await digestOf(page),
    opening_ply: openingPly,
    groups: await page.$$eval("optgroup", (all) => all.map((group) => group.label)),
    bars: await count(page, ".forest .bar"),
    diagrams: await count(page, ".diagram"),
    adoptions: await count(page, ".chart:has(.gauge) .adoptions"),
    marks: await count(page, "#moves .mistake, #moves .blunder"),
  };
  await checkReach(page, view);
  assert.equal(await count(page, "img"), 0);
  assert.deepEqual(complaints, []);
  await page.screenshot({ path: `${path}.${view.name}.png`, fullPage: true });
  await page.close();
  return held;
}

async function main([executablePath, ...paths]) {
  const browser = await launch(executablePath);
  try {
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
