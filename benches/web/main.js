// Prints wgtensor's times in Chromium beside those of jax-js and TensorFlow.js. scripts/bench-web starts it.

import { loadavg } from "node:os";
import { join } from "node:path";
import { build } from "vite";
import { launch, ROOT, withPage } from "../../tests/web/chromium.js";
import { WORKS } from "./works.js";

/** @import { Work } from "./works.js" */

const ROUNDS = 7;

const works = /** @type {Work[]} */ (process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WORKS));
if (!works.every((work) => Object.hasOwn(WORKS, work))) {
  console.error(`The works are ${Object.keys(WORKS).join(", ")}.`);
  process.exit(2);
}

await build({
  root: join(ROOT, "benches/web"),
  base: "./",
  logLevel: "error",
  resolve: { tsconfigPaths: true },
  build: { outDir: "pkg", minify: false },
});
const browser = await launch({ isTimed: true });
await withPage(browser, { path: "benches/web/pkg/", spied: false }, async (page) => {
  const adapter = await page.evaluate(async () => {
    const info = (await navigator.gpu.requestAdapter())?.info;
    return `${info?.vendor} ${info?.architecture}`;
  });
  console.log(`Chromium ${browser.version()} on ${adapter}, load ${loadavg()[0].toFixed(1)}, best of ${ROUNDS}\n`);
  /** @type {import("playwright-core").JSHandle<typeof import("./compare.js")>} */
  const compare = await page.evaluateHandle("compare");
  const names = await compare.evaluate(({ names }) => names);
  console.log(`| Work, float32 | ${names.map((name) => `${name}, ms`).join(" | ")} |\n|---|--:|--:|--:|`);
  for (const work of works) {
    const times = await compare.evaluate(({ race }, { work, ROUNDS }) => race(work, ROUNDS), { work, ROUNDS });
    console.log(`| ${WORKS[work].label} | ${times.map((ms) => ms.toFixed(1)).join(" | ")} |`);
  }
}).finally(() => browser.close());
