// Watches the report of a run that goes on, until that run ends. Nothing reloads the page.
//
//     node watch-run.js CHROMIUM PAGE
"use strict";

const assert = require("node:assert/strict");
const { pathToFileURL } = require("node:url");
const { VIEWS, text, count, launch, watchedPage } = require("./chromium.js");

const awaitState = (page, state) => page.waitForSelector(`#live[data-state="${state}"]`, { timeout: 120000 });

async function awaitChange(page, selector) {
  const before = await text(page, selector);
  await page.waitForFunction((wanted, old) => document.querySelector(wanted).textContent !== old, { polling: 200 }, selector, before);
}

const placeOf = (page) =>
  page.evaluate(() => ({
    top: Math.round(document.querySelector("#board").getBoundingClientRect().top / 4),
    game: document.querySelector("#game").value,
    ply: document.querySelector("#ply").textContent,
    opened: document.querySelectorAll("details[open]").length,
  }));

async function watch(browser, file, view) {
  const { page, complaints } = await watchedPage(browser, view);
  await page.goto(pathToFileURL(file).href);
  await awaitState(page, "running");
  await page.waitForSelector("#figures");
  const now = await text(page, '[data-part="now"]');
  await page.screenshot({ path: `${file}.${view.name}.png` });

  await page.evaluate(() => {
    window.realNow = Date.now;
    Date.now = () => window.realNow() + 600000;
  });
  await awaitState(page, "silent");
  const silence = await text(page, "#live");
  await page.evaluate(() => (Date.now = window.realNow));
  await awaitState(page, "running");

  await page.waitForSelector("#board", { visible: true });
  await page.evaluate(() => {
    document.querySelector('[data-part="champion"] details').open = true;
    document.querySelector("#first").click();
    document.querySelector("#next").click();
    document.querySelector("#board").scrollIntoView();
  });
  const place = await placeOf(page);
  await awaitChange(page, '[data-part="answer"]');
  await awaitState(page, "ended");
  assert.deepEqual(await placeOf(page), place);
  assert.equal(await count(page, "#figures"), 0);
  assert.ok(await page.evaluate(() => window.realNow !== undefined && document.documentElement.scrollWidth <= innerWidth));
  assert.deepEqual(complaints, []);
  return { now, silence, end: await text(page, "#live"), answer: await text(page, "h1") };
}

async function main([executablePath, file]) {
  // A tab in the background is not drawn, so each view has its own browser.
  const browsers = await Promise.all(VIEWS.map(() => launch(executablePath)));
  try {
    console.log(JSON.stringify(await Promise.all(VIEWS.map((view, index) => watch(browsers[index], file, view)))));
  } finally {
    await Promise.all(browsers.map((browser) => browser.close()));
  }
}

main(process.argv.slice(2));
