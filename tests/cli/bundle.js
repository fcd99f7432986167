// Loads the exported engine in Chromium by a plain `import`, through Vite and through webpack.
//
//     node bundle.js CHROMIUM module.js engine.js
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const webpack = require("webpack");
const { launch } = require("./chromium");
const { serve } = require("./serve");

const REQUEST = JSON.stringify({ position: "belgian", moves: ["a1b2"], nodes: 20000 });

/** A project that searches in its page, by `inWorker`, and in a worker of its own. */
function writeProject(folder, engineFile, importLine) {
  fs.mkdirSync(folder);
  fs.copyFileSync(engineFile, path.join(folder, "engine.js"));
  const files = {
    "index.html": '<!doctype html><link rel="icon" href="data:,"><script type="module" src="./main.js"></script>',
    "own-worker.js": `${importLine}\npentalabEngine().then((engine) => postMessage(engine.search(${REQUEST})));`,
    "main.js": `${importLine}
      const worker = new Worker(new URL("./own-worker.js", import.meta.url), { type: "module" });
      window.found = Promise.all([
        pentalabEngine().then((engine) => engine.search(${REQUEST})),
        pentalabEngine.inWorker().search(${REQUEST}),
        new Promise((resolve, reject) => Object.assign(worker, { onmessage: ({ data }) => resolve(data), onerror: reject })),
      ]);`,
  };
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), text);
}

const loadVite = () => import(pathToFileURL(path.join(path.dirname(require.resolve("vite/package.json")), "dist/node/index.js")).href);

/** Each gives a server for the project. */
const WAYS = {
  plain: serve,

  async viteServer(root) {
    const server = await (await loadVite()).createServer({ root, logLevel: "error", server: { host: "127.0.0.1", port: 0, hmr: false } });
    await server.listen();
    return { address: server.resolvedUrls.local[0].replace(/\/$/, ""), close: () => server.close() };
  },

  async viteBuild(root) {
    await (await loadVite()).build({ root, logLevel: "error" });
    return serve(path.join(root, "dist"));
  },

  async webpack(root) {
    const built = path.join(root, "packed");
    const config = { mode: "production", entry: path.join(root, "main.js"), output: { path: built, publicPath: "/" }, performance: false };
    const stats = await new Promise((resolve, reject) => webpack(config, (error, result) => (error ? reject(error) : resolve(result))));
    if (stats.hasErrors() || stats.hasWarnings()) throw new Error(stats.toString("errors-warnings"));
    fs.copyFileSync(path.join(root, "index.html"), path.join(built, "index.html"));
    return serve(built);
  },
};

async function main([executablePath, moduleFile, scriptFile]) {
  const browser = await launch(executablePath);
  const searches = {};
  try {
    for (const [file, importLine] of [[moduleFile, 'import pentalabEngine from "./engine.js";'], [scriptFile, 'import "./engine.js";']]) {
      const root = `${file}.project`;
      writeProject(root, file, importLine);
      for (const [way, start] of Object.entries(WAYS)) {
        const server = await start(root);
        const page = await browser.newPage();
        page.on("pageerror", (error) => console.error(way, error.message));
        try {
          await page.goto(`${server.address}/index.html`);
          searches[`${path.basename(file)} by ${way}`] = await page.evaluate(() => window.found);
        } finally {
          await page.close();
          await server.close();
        }
      }
    }
  } finally {
    await browser.close();
  }
  console.log(JSON.stringify(searches));
}

main(process.argv.slice(2));
