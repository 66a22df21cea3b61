// Results against NumPy's, which scripts/javascript_fixtures.py wrote down.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as np from "../dist/index.js";
import { IS_FULL } from "./support.js";

await np.init();

const { inputs, cases } = JSON.parse(readFileSync(new URL("numpy.json", import.meta.url), "utf8"));

const TOLERANCES = { float16: 1e-3, float32: 2e-5, complex64: 2e-5, float64: 1e-12, complex128: 1e-12 };

const elements = ({ dtype, data }) => (data ? data.split(" ").map(dtype.endsWith("int64") ? BigInt : Number) : []);

function made(input) {
  const { dtype, shape } = input;
  return dtype === "complex64"
    ? np.array(elements(input), "float32").view(dtype)
    : np.array(elements(input), dtype).reshape(shape);
}

async function assertAlike(result, expected, reads) {
  if (Array.isArray(expected)) {
    assert.equal(result.length, expected.length);
    for (const [at, part] of expected.entries()) await assertAlike(result[at], part, reads);
    return;
  }
  if (!expected.dtype) return assert.equal(result, expected);
  assert.deepEqual([result.dtype, result.shape], [expected.dtype, expected.shape]);
  if (!reads) return;
  const [got, wanted, tolerance] = [[...(await result.data())], elements(expected), TOLERANCES[expected.dtype]];
  if (!tolerance) return assert.deepEqual(got, wanted);
  const room = tolerance * Math.max(...wanted.filter(Number.isFinite).map(Math.abs), 0);
  const isClose = (own, at) => Object.is(own, wanted[at]) || Math.abs(own - wanted[at]) <= room;
  assert.ok(got.length === wanted.length && got.every(isClose), `got ${got}, not ${wanted}`);
}

const arrays = Object.values(inputs).map(made);
const AsyncFunction = (async () => {}).constructor;

for (const family of new Set(cases.map(([family]) => family))) {
  test(`${family}: as in NumPy`, async () => {
    const failures = [];
    for (const [, call, isSlow, expected] of cases.filter(([own]) => own === family)) {
      try {
        const result = await new AsyncFunction("np", ...Object.keys(inputs), `return ${call}`)(np, ...arrays);
        await assertAlike(result, expected, IS_FULL || !isSlow);
        np.dispose(result);
      } catch (error) {
        failures.push(`${call}: ${error.message}`);
      }
    }
    assert.deepEqual(failures, []);
  });
}

test("every function that the array crate declares has a case", () => {
  const calls = cases.map(([, call]) => call).join("\n");
  const generated = (module) => readFileSync(new URL(`../dist/generated/${module}.js`, import.meta.url), "utf8");
  const missing = ["numpy", "fft", "linalg", "nn", "special"].flatMap((module) => {
    const declared = [...generated(module).matchAll(/define\("(\w+)", \{ place: (\[.*?\])/g)];
    const prefix = module === "numpy" ? "np" : `np.${module}`;
    const tested = declared.filter(([, name]) => calls.includes(`${prefix}.${name}(`)).map(([, , place]) => place);
    return declared.filter(([, , place]) => !tested.includes(place)).map(([, name]) => name);
  });
  // arrays.test.js has these, which write or give no arrays.
  assert.deepEqual(missing, ["putAlongAxis", "copyto", "finfo", "iinfo", "quantize", "dequantize"]);
});
