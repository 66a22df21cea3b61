// Prints wgtensor's times in Chromium beside those of jax-js and TensorFlow.js. scripts/bench-web starts it.

import { loadavg } from "node:os";
import { launch, withPage } from "../../tests/web/chromium.js";

const ROUNDS = 21;

const browser = await launch();
await withPage(browser, { path: "benches/web/", spied: false }, async (page) => {
  const adapter = await page.evaluate(async () => {
    const info = (await navigator.gpu.requestAdapter())?.info;
    return `${info?.vendor} ${info?.architecture}`;
  });
  console.log(`Chromium ${browser.version()} on ${adapter}, load ${loadavg()[0].toFixed(1)}\n`);
  console.log(await page.evaluate(async (rounds) => (await import("./compare.js")).compare(rounds), ROUNDS));
}).finally(() => browser.close());
