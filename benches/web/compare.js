// Runs in the page: times the contenders in turns, so that a change in the machine's load meets them all alike.

import { CONTENDERS } from "./contenders.js";

/** @type {[import("./contenders.js").Work, number][]} */
const WORKS = [
  ["add", 2048],
  ["fused chain", 2048],
  ["row sum", 2048],
  ["matmul", 512],
];
const WARM_UP_ROUNDS = 2;

/**
 * A Markdown table of median times.
 * @param {number} rounds
 */
export async function compare(rounds) {
  const names = Object.keys(CONTENDERS);
  const contenders = await Promise.all(Object.values(CONTENDERS).map((open) => open()));
  const lines = [`| Work, f32 | ${names.map((name) => `${name}, ms`).join(" | ")} |`, "|---|--:|--:|--:|"];
  for (const [work, side] of WORKS) {
    const [a, b] = [1, 2].map((seed) => new Float32Array(side * side).map((_, at) => Math.sin(seed * at * at)));
    const entries = contenders.map((prepare) => ({
      ...prepare(work, side, a, b),
      times: /** @type {number[]} */ ([]),
    }));
    const ours = await entries[0].result();
    for (const [at, entry] of entries.entries()) assertClose(await entry.result(), ours, `${names[at]}, ${work}`);
    for (let round = -WARM_UP_ROUNDS; round < rounds; round++) {
      for (const entry of round % 2 ? entries : entries.toReversed()) {
        const start = performance.now();
        await entry.run();
        if (round >= 0) entry.times.push(performance.now() - start);
      }
    }
    const medians = entries.map(({ times }) => times.sort((x, y) => x - y)[rounds >> 1].toFixed(1));
    lines.push(`| ${work}, ${side} × ${side} | ${medians.join(" | ")} |`);
  }
  return lines.join("\n");
}

/**
 * @param {ArrayLike<number>} theirs
 * @param {ArrayLike<number>} ours
 * @param {string} what
 */
function assertClose(theirs, ours, what) {
  for (let at = 0; at < ours.length; at++) {
    if (!(Math.abs(theirs[at] - ours[at]) < 1e-2))
      throw new Error(`${what}: [${at}] is ${theirs[at]}, not ${ours[at]}`);
  }
}
