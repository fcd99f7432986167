// What the drivers of pages share.
"use strict";

const puppeteer = require("puppeteer-core");

const VIEWS = [
  { name: "desktop", scheme: "light", viewport: { width: 1200, height: 900 } },
  { name: "phone", scheme: "dark", viewport: { width: 390, height: 800, hasTouch: true, isMobile: true } },
];

const text = (page, selector) => page.$eval(selector, (element) => element.textContent);
const count = (page, selector) => page.$$eval(selector, (all) => all.length);

function launch(executablePath) {
  const args = ["--disable-quic", "--disable-component-update", ...(process.getuid() === 0 ? ["--no-sandbox"] : [])];
  return puppeteer.launch({ executablePath, args, pipe: true });
}

/** A page, and the list of its messages, errors and requests to the network. */
async function watchedPage(browser, view) {
  const page = await browser.newPage();
  const complaints = [];
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("request", (request) => /^(file|data|blob):/.test(request.url()) || complaints.push(request.url()));
  await page.setViewport(view.viewport);
  return { page, complaints };
}

module.exports = { VIEWS, text, count, launch, watchedPage };
