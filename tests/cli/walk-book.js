// Follows the first move of a book's page to the end of its line, and back.
//
//     node walk-book.js CHROMIUM PAGE…
//
// It prints the positions and moves that each page showed in each view.
"use strict";

const assert = require("node:assert/strict");
const { pathToFileURL } = require("node:url");
const { VIEWS, text, count, launch, watchedPage } = require("./chromium.js");

async function press(page, selector) {
  const before = await text(page, "#line");
  await page.click(selector);
  await page.waitForFunction((old) => document.querySelector("#line").textContent !== old, {}, before);
}

async function walk(browser, path, view) {
  const { page, complaints } = await watchedPage(browser, view);
  await page.goto(pathToFileURL(path).href);
  const stops = [];
  for (;;) {
    const moves = await page.$$eval("#ways button", (all) => all.map((button) => button.textContent));
    stops.push({ position: await text(page, "#position"), moves });
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    if (moves.length === 0) break;
    await press(page, stops.length % 2 === 0 ? "#onward" : "#ways button");
    assert.ok((await count(page, ".landed")) > 0);
  }
  assert.equal(await text(page, "#end"), "The book ends here.");
  await press(page, "#back");
  await page.reload();
  assert.equal(await text(page, "#position"), stops.at(-2).position);
  await press(page, "#restart");
  assert.equal(await text(page, "#position"), stops[0].position);
  assert.deepEqual([complaints, await count(page, "b")], [[], 0]);
  await page.close();
  return stops;
}

async function main([executablePath, ...paths]) {
  const browser = await launch(executablePath);
  try {
    const walks = [];
    for (const path of paths) {
      for (const view of VIEWS) walks.push(await walk(browser, path, view));
    }
    console.log(JSON.stringify(walks));
  } finally {
    await browser.close();
  }
}

main(process.argv.slice(2));
