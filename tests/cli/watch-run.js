// Watches the report of a run that goes on, and then stops that run. Nothing reloads the page.
//
//     node watch-run.js CHROMIUM PAGE FILE_WITH_THE_RUNS_PROCESS_ID
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { pathToFileURL } = require("node:url");
const { VIEWS, text, launch, watchedPage } = require("./chromium.js");

const awaitState = (page, state) => page.waitForSelector(`#live[data-state="${state}"]`);

async function awaitChange(page, selector) {
  const before = await text(page, selector);
  await page.waitForFunction((wanted, old) => document.querySelector(wanted).textContent !== old, { polling: 200 }, selector, before);
}

const placeOf = (page) =>
  page.evaluate(() => ({
    top: document.querySelector("#board").getBoundingClientRect().top,
    game: document.querySelector("#game").value,
    ply: document.querySelector("#ply").textContent,
    opened: document.querySelectorAll("details[open]").length,
  }));

async function watch(browser, file, view) {
  const { page, complaints } = await watchedPage(browser, view);
  // On a busy machine a page takes long to write, and so comes seldom.
  page.setDefaultTimeout(170000);
  await page.goto(pathToFileURL(file).href);
  await awaitState(page, "running");
  await page.waitForSelector("#figures");
  const now = await text(page, '[data-part="now"]');
  await page.screenshot({ path: `${file}.${view.name}.png` });

  await page.evaluate(() => {
    window.realNow = Date.now;
    Date.now = () => window.realNow() + 3600000;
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
  return { page, complaints, place, now, silence };
}

async function watchEnd({ page, complaints, place, now, silence }) {
  await awaitState(page, "ended");
  const { top, ...shown } = await placeOf(page);
  assert.ok(Math.abs(top - place.top) < 6, `the board moved from ${place.top} to ${top}`);
  assert.deepEqual({ ...shown, top: place.top }, place);
  assert.ok(await page.evaluate(() => window.realNow !== undefined && document.documentElement.scrollWidth <= innerWidth));
  assert.deepEqual(complaints, []);
  return { now, silence, end: await text(page, "#live") };
}

async function main([executablePath, file, idFile]) {
  // A tab in the background is not drawn, so each view has its own browser.
  const browsers = await Promise.all(VIEWS.map(() => launch(executablePath)));
  try {
    const watched = await Promise.all(VIEWS.map((view, index) => watch(browsers[index], file, view)));
    process.kill(Number(fs.readFileSync(idFile, "utf8")), "SIGINT");
    console.log(JSON.stringify(await Promise.all(watched.map(watchEnd))));
  } finally {
    await Promise.all(browsers.map((browser) => browser.close()));
  }
}

main(process.argv.slice(2));
