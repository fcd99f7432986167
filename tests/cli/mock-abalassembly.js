// Tries both routes to Abalassembly in Chromium, on pages that mock what the routes use of its versions.
//
//     node mock-abalassembly.js CHROMIUM pentalab.js weights.js
"use strict";

const { createHash } = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");
const { launch, text } = require("./chromium");
const { serve } = require("./serve");

/** White is the computer, and wins at once by pushing a1 off the board. */
const COMMON = `
  let board = {};
  const keyOf = (cell) => "abcdefghi".indexOf(cell[0]) + "," + cell[1];
  for (const cell of ["b2", "c3", "d4"]) board[keyOf(cell)] = "white";
  for (const cell of ["a1", "i5", "i9"]) board[keyOf(cell)] = "black";
  const played = [];
  function coordToABAPRO(row, column) { return "abcdefghi"[row] + column; }
  function aiColor() { return "white"; }
  function aiMove() { played.push("its own move"); }
  function executeAIMove({ move, side }) { played.push(side + " " + move); }
  const AI_WEIGHT_PRESETS = { balanced: {} };
  const stored = () => JSON.parse(localStorage.getItem("abaLabChampion"));`;
const RESOLVES = "function resolveAbaProToken(move, side) { return { move, side }; }";
const EARLY = `let capturedByWhite = 5, capturedByBlack = 0;
  const AI_WORKER_CODE = "center cohesion edge mob iso dng chain fortress";
  function applyLabChampion() { Object.assign(AI_WEIGHT_PRESETS.balanced, stored()); }`;
const LATE = `const CapturedByWhite = { get: () => 5 }, CapturedByBlack = { get: () => 0 };
  function applyLabChampion() { if (localStorage.getItem("abaLabChampionBase") === "texel") AI_WEIGHT_PRESETS.labo = stored(); }`;

const PAGES = {
  early: { script: EARLY + RESOLVES, allowsWasm: true },
  late: { script: LATE + RESOLVES, allowsWasm: true },
  forbidding: { script: LATE + RESOLVES, allowsWasm: false },
  renamed: { script: LATE.replace("applyLabChampion", "loadChampion"), allowsWasm: true },
  refusing: { script: `${LATE.replace("texel", "other")} function resolveAbaProToken() { return null; }`, allowsWasm: true },
};

function pageText({ script, allowsWasm }) {
  const inline = COMMON + script;
  const hash = createHash("sha256").update(inline).digest("base64");
  const policy = `default-src 'self'; worker-src 'self' blob:; script-src 'self' 'sha256-${hash}' ${allowsWasm ? "'wasm-unsafe-eval'" : ""}`;
  return `<!doctype html><meta http-equiv="Content-Security-Policy" content="${policy}"><body><script>${inline}</script><script src="pentalab.js"></script>`;
}

async function main([executablePath, engineFile, weightsFile]) {
  const folder = path.dirname(engineFile);
  const [browser, server] = [await launch(executablePath), await serve(folder)];
  const held = {};
  try {
    for (const [name, version] of Object.entries(PAGES)) {
      fs.writeFileSync(path.join(folder, `${name}.html`), pageText(version));
      const page = await browser.newPage();
      await page.goto(`${server.address}/${name}.html`);
      await page.waitForSelector("#pentalab-notice");
      const first = await text(page, "#pentalab-notice");
      const played = await page.evaluate("Promise.resolve(aiMove()).then(() => played)");
      const last = await text(page, "#pentalab-notice");
      held[name] = { first, played, last, weights: await page.evaluate(fs.readFileSync(weightsFile, "utf8")) };
      await page.evaluate(() => localStorage.clear());
      await page.close();
    }
  } finally {
    await browser.close();
    server.close();
  }
  console.log(JSON.stringify(held));
}

main(process.argv.slice(2));
