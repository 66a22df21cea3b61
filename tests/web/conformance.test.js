// Every op and dtype against the CPU reference, and every WGSL function through Tint.

import assert from "node:assert/strict";
import { availableParallelism } from "node:os";
import { after, test } from "node:test";
import { launch } from "./chromium.js";
import { withRust } from "./rust.js";

// A browser compiles one kernel at a time, so several share the cases.
const browsers = await Promise.all(Array.from({ length: Math.min(availableParallelism(), 4) }, launch));
after(() => Promise.all(browsers.map((browser) => browser.close())));

const LEVEL = process.env.WGTENSOR_TEST_LEVEL === "full" ? "full" : "broad";
// SwiftShader takes ten minutes of a core to compile the broad cases, which the native tests run too.
const RUN_LEVEL = process.env.WGTENSOR_TEST_LEVEL ?? "sample";
const SEED = Number(process.env.WGTENSOR_TEST_SEED ?? 0);

/** @param {string} level */
const caseNames = (level) =>
  withRust(browsers[0], (rust) => rust.evaluate((rust, level) => rust.case_names(level), level));

/**
 * Fails unless the named cases pass, and gives the WGSL that they ran.
 * @param {string[]} names
 * @param {boolean} gpuTuning
 */
async function assertPass(names, gpuTuning, baseline = true) {
  assert.ok(names.length > 0);
  const runs = browsers.map((browser, share) =>
    withRust(browser, (rust) =>
      rust.evaluate(
        async (rust, { names, gpuTuning, baseline, seed }) => {
          const recorder = await rust.Recorder.open(gpuTuning, false, baseline);
          return { failures: await recorder.run(names, seed), sources: recorder.sources() };
        },
        { names: names.filter((_, at) => at % browsers.length === share), gpuTuning, baseline, seed: SEED },
      ),
    ),
  );
  const results = await Promise.all(runs);
  assert.deepEqual(
    results.flatMap(({ failures }) => failures),
    [],
  );
  return results.flatMap(({ sources }) => sources);
}

test(`the ${RUN_LEVEL} cases conform in the tuning for GPUs`, async (context) => {
  const names = await caseNames(RUN_LEVEL);
  const sources = new Set(await assertPass(names, true));
  context.diagnostic(`${names.length} cases, ${sources.size} kernels`);
});

test("each strategy that uses subgroups conforms with them", async (context) => {
  const names = await withRust(browsers[0], (rust) =>
    rust.evaluate((rust, level) => rust.Recorder.cases_with_subgroups(level), LEVEL),
  );
  const sources = (await assertPass(names, true, false)).filter((source) => source.includes("enable subgroups;"));
  context.diagnostic(`${names.length} cases, ${sources.length} kernels`);
  assert.ok(sources.length >= names.length);
});

test("the tuning for software adapters conforms", async (context) => {
  const names = await caseNames(LEVEL === "full" ? LEVEL : "sample");
  context.diagnostic(`${names.length} cases`);
  await assertPass(names, false);
});

// A shader module costs far less than a pipeline, and is where Tint rejects what naga accepts.
test(`Tint accepts every kernel of the ${LEVEL} cases, and they hold every function of the library`, (context) =>
  withRust(browsers[0], async (rust) => {
    const { sources, messages } = await rust.evaluate(async (rust, level) => {
      const recorder = await rust.Recorder.open(false, true, true);
      recorder.queue(level);
      const device = await (await navigator.gpu.requestAdapter())?.requestDevice();
      if (!device) throw new Error("this browser offers no WebGPU adapter");
      const messages = recorder.sources().map(async (code) => {
        const info = await device.createShaderModule({ code }).getCompilationInfo();
        return info.messages.map(({ message, lineNum }) => `${message}: ${code.split("\n")[lineNum - 1]}`);
      });
      return { sources: recorder.sources(), messages: (await Promise.all(messages)).flat() };
    }, LEVEL);
    context.diagnostic(`${sources.length} kernels`);
    assert.deepEqual(messages, []);
    const compiled = new Set(sources.flatMap((source) => source.match(/(?<=^fn )\w+/gm)));
    const shipped = await rust.evaluate((rust) => rust.library_functions());
    assert.ok(shipped.length > 0);
    assert.deepEqual(
      shipped.filter((name) => !compiled.has(name)),
      [],
    );
  }));
