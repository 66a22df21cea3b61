// The worker that runs one program, on a device of its own.

import * as np from "wgtensor";
import { Display } from "./display.js";
import { format } from "./format.js";
import { lineOf, runProgram } from "./program.js";

/** @typedef {{ source: string, image: ImageBitmap }} Task */
/** @typedef {{ text: string, line?: number }} Failure */
/**
 * @typedef {{ type: "started" } | { type: "finished" } | { type: "failed", failure: Failure }
 *   | { type: "output", slot: number, item: import("./display.js").Item }} News
 */
/** @typedef {News & { ms: number, dispatches: number }} Message With what the program has cost so far. */

/** @type {{ time: number, dispatches: number } | undefined} */
let start;

/** @param {News} news */
function send(news) {
  const ms = start ? performance.now() - start.time : 0;
  const dispatches = start ? np.stats().dispatches - start.dispatches : 0;
  const transfer = "item" in news && "picture" in news.item ? [news.item.picture.data.buffer] : [];
  postMessage({ ...news, ms, dispatches }, { transfer });
}

const display = new Display((slot, item) => send({ type: "output", slot, item }));

/** @param {unknown} error */
async function fail(error) {
  // What was printed before the error is still wanted.
  await display.settled();
  const text = (await Promise.all(format([error]))).join("");
  send({ type: "failed", failure: { text, line: lineOf(error) } });
}

/** @param {Task} task */
async function run({ source, image }) {
  self.onmessage = display.onPainted;
  await np.init();
  Object.assign(globalThis, { np, image, show: display.show, plot: display.plot });
  for (const name of ["log", "info", "debug", "warn", "error", "dir", "table"]) {
    Reflect.set(console, name, display.print);
  }
  start = { time: performance.now(), dispatches: np.stats().dispatches };
  send({ type: "started" });
  await runProgram(source);
  await display.settled();
  await np.synchronize();
  send({ type: "finished" });
}

// The program's own line may lie beneath many of the package's.
Error.stackTraceLimit = 200;
self.onmessage = ({ data }) => run(data).catch(fail);
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  fail(event.reason);
});
addEventListener("error", (event) => {
  event.preventDefault();
  fail(event.error);
});
