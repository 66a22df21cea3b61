// Runs in the page: times the contenders in turns, so that a change in the machine's load meets them all alike.

import * as jax from "./jax.js";
import * as tensorflow from "./tensorflow.js";
import * as wgtensor from "./wgtensor.js";
import { WORKS } from "./works.js";

/** @import { Work } from "./works.js" */

const LIBRARIES = { wgtensor, "jax-js": jax, "TensorFlow.js": tensorflow };
/** Of the largest result. It has to let SwiftShader's own `sin` through, which the others' FFTs use. */
const TOLERANCE = 1e-3;

export const names = Object.keys(LIBRARIES);
const contenders = await Promise.all(Object.values(LIBRARIES).map(({ open }) => open()));

/**
 * Each contender's best time, in milliseconds. Fails unless they agree on the results.
 * @param {Work} work
 * @param {number} rounds
 */
export async function race(work, rounds) {
  const operands = WORKS[work].operands();
  const entries = contenders.map((prepare) => ({ ...prepare(work, operands), best: Number.POSITIVE_INFINITY }));
  // This compiles the kernels too.
  const ours = await entries[0].results();
  for (const [at, entry] of entries.entries()) assertClose(await entry.results(), ours, `${names[at]}, ${work}`);
  for (let round = 0; round < rounds; round++) {
    for (const entry of round % 2 ? entries : entries.toReversed()) {
      const start = performance.now();
      await entry.run();
      entry.best = Math.min(entry.best, performance.now() - start);
    }
  }
  for (const entry of entries) entry.dispose();
  return entries.map(({ best }) => best);
}

/**
 * @param {ArrayLike<number>[]} theirs
 * @param {ArrayLike<number>[]} ours
 * @param {string} what
 */
function assertClose(theirs, ours, what) {
  for (const [part, values] of ours.map((part) => Array.from(part)).entries()) {
    const bound = TOLERANCE * values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    const at = values.findIndex((value, at) => !(Math.abs(theirs[part][at] - value) < bound));
    if (at >= 0) throw new Error(`${what}: [${at}] of result ${part} is ${theirs[part][at]}, not ${values[at]}`);
  }
}
