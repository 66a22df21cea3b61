// Runs one task of panels.js on a device of its own.

import init, { Check, Gpu, Workload } from "./pkg/wasm.js";

/** @typedef {{ name: "check", filter: string } | { name: "bandwidth" }} Task */
/** @typedef {{ name: string, ms: number, bytes: number }} Timing */
/**
 * @typedef {object} News
 * @property {string} status
 * @property {boolean} [isLast]
 * @property {number} [share]
 * @property {string} [report]
 * @property {Timing[]} [timings]
 * @property {News} [ifStopped] What to show if the task is stopped before its next news.
 */

/** How many whole matrices each workload reads or writes. */
const MATRICES_MOVED = { add: 3, "fused chain": 3, "row sum": 1 };
/** A timing has to dwarf the round trip to the GPU. */
const SHORTEST_TIMING_MS = 200;

/** @param {News} news */
const tell = (news) => postMessage(news);

addEventListener("message", async (/** @type {MessageEvent<Task>} */ { data: task }) => {
  try {
    await init();
    const gpu = await Gpu.request();
    tell({ ...(await (task.name === "check" ? check(gpu, task.filter) : bandwidth(gpu))), isLast: true });
  } catch (error) {
    tell({ status: String(error), isLast: true });
  }
});

/**
 * @param {Gpu} gpu
 * @param {string} filter
 * @returns {Promise<News>}
 */
async function check(gpu, filter) {
  const run = new Check(gpu, filter);
  const names = run.names();
  if (names.length === 0) return { status: `No case has “${filter}” in its name.` };
  let failed = 0;
  /**
   * @param {number} done
   * @returns {News}
   */
  function outcome(done) {
    const stop = done < names.length ? `Stopped after ${done} of ${names.length} cases. ` : "";
    const advice = failed > 0 ? " Please send us the report." : "";
    const only = filter.trim() ? ` Filtered to those with “${filter}” in their name.` : "";
    const status = `${stop}${done - failed} of ${done} cases passed.${only}${advice}`;
    return { status, share: done / names.length, report: `${run.report()}\n${stop}`.trimEnd() };
  }
  for (const [at, name] of names.entries()) {
    const ifStopped = at > 0 ? outcome(at) : undefined;
    tell({ status: `${at + 1} of ${names.length}: ${name}`, share: at / names.length, ifStopped });
    if (!(await run.run(at))) failed += 1;
  }
  return outcome(names.length);
}

/**
 * @param {Gpu} gpu
 * @returns {Promise<News>}
 */
async function bandwidth(gpu) {
  // On a GPU, the matrices should not fit in its cache.
  const side = gpu.isSoftware ? 1024 : 4096;
  const values = new Float32Array(side * side).map(Math.random);
  /** @type {Timing[]} */
  const timings = [];
  for (const [name, matrices] of Object.entries(MATRICES_MOVED)) {
    tell({ status: `Timing ${name}…`, timings });
    const workload = new Workload(gpu, name, values, values);
    timings.push({ name, ms: await millisecondsOf(workload), bytes: matrices * values.byteLength });
    workload.free();
  }
  return { status: `Measured on ${side} × ${side} elements.`, timings };
}

/** @param {Workload} workload */
async function millisecondsOf(workload) {
  // The first run compiles the kernel.
  await workload.run(1);
  for (let times = 1; ; times *= 2) {
    const start = performance.now();
    await workload.run(times);
    const elapsed = performance.now() - start;
    if (elapsed >= SHORTEST_TIMING_MS) return elapsed / times;
  }
}
