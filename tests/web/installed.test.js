// The npm file, installed into an empty project, runs the manual's first example wherever a browser can meet it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { build, createServer, preview } from "vite";
import { serve } from "../../examples/web/serve.js";
import { launch, ROOT, withPage } from "./chromium.js";

const EXAMPLE = readFileSync(join(ROOT, "docs/javascript.md"), "utf8").match(/^```js\n(.*?)^```/ms)?.[1] ?? "";
const PRINTED = ["2.0000", "[10,10]", "int64 1002", "16"];
const ENTRY = "./node_modules/wgtensor/dist/index.js";
const LOOPBACK = { host: "127.0.0.1", port: 0 };

const project = mkdtempSync(join(tmpdir(), "wgtensor-"));
after(() => rmSync(project, { recursive: true }));

/** @param {string} body */
const html = (body) => `<!doctype html><link rel="icon" href="data:,">${body}`;
/** @param {string} file */
const withWorker = (file) =>
  html(`<script type="module">
    const worker = new Worker(new URL("./${file}", import.meta.url), { type: "module" });
    worker.onerror = ({ message }) => console.error(message);
  </script>`);

const SCRIPT = '<script type="module" src="./example.js"></script>';
const FILES = {
  "package.json": '{ "private": true, "type": "module" }',
  "example.js": EXAMPLE,
  "index.html": html(SCRIPT),
  "worker.html": withWorker("example.js"),
  "plain.html": html(`<script type="importmap">{ "imports": { "wgtensor": "${ENTRY}" } }</script>${SCRIPT}`),
  // A worker has no import map.
  "plain-example.js": EXAMPLE.replace('from "wgtensor"', `from "${ENTRY}"`),
  "plain-worker.html": withWorker("plain-example.js"),
};
for (const [name, text] of Object.entries(FILES)) writeFileSync(join(project, name), text);

/** @param {string[]} words */
const npm = (...words) => execFileSync("npm", [...words, "--silent"], { cwd: project, encoding: "utf8" }).trim();
// scripts/test-web has built it.
npm("install", "--offline", "--no-audit", npm("pack", "--ignore-scripts", join(ROOT, "js")));

const browser = await launch();
after(() => browser.close());

/** @param {string} path */
const assertRuns = (path) =>
  withPage(browser, { path: "about:blank", spied: false }, async (page) => {
    /** @type {string[]} */
    const printed = [];
    await Promise.all([
      page.waitForEvent("console", (line) => line.type() === "log" && printed.push(line.text()) === PRINTED.length),
      page.goto(path),
    ]);
    assert.deepEqual(printed, PRINTED);
  });

test("the example runs in a page with no bundler, and in its worker", async (context) => {
  const server = await serve(project);
  context.after(server.close);
  for (const page of ["plain.html", "plain-worker.html"]) await assertRuns(server.url + page);
});

test("it runs from Vite's development server", async (context) => {
  const server = await createServer({ root: project, logLevel: "warn", server: LOOPBACK });
  context.after(() => server.close());
  await server.listen();
  await assertRuns(`${server.resolvedUrls?.local[0]}index.html`);
});

test("it runs in a page that Vite built, and in its worker", async (context) => {
  const pages = ["index.html", "worker.html"];
  const options = { root: project, base: "/beneath/a/path/", logLevel: /** @type {const} */ ("warn") };
  const input = pages.map((page) => join(project, page));
  // The example awaits at its top level, which Vite's default format for workers cannot.
  await build({ ...options, worker: { format: "es" }, build: { rolldownOptions: { input } } });
  const server = await preview({ ...options, preview: LOOPBACK });
  context.after(() => server.close());
  for (const page of pages) await assertRuns(server.resolvedUrls?.local[0] + page);
});
