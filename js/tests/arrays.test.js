import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { inspect } from "node:util";
import * as np from "../dist/index.js";
import { assertValues, error } from "./support.js";

await np.init();

const floats = (values) => np.array(values, "float32");
const fixture = (name) => readFileSync(new URL(`../../tests/data/${name}`, import.meta.url));

test("numbers are float64, and ints only beside ints or as indices", async () => {
  const dtypes = [[1, 2], [1n, 2], [1n, 2.5], [2n ** 63n], [true], [true, 1], [], 1, 1n].map(
    (each) => np.array(each).dtype,
  );
  assert.equal(dtypes.join(" "), "float64 int64 float64 uint64 bool float64 float64 float64 int64");
  const ints = np.array([1], "int8");
  const results = [
    ints.add(1),
    ints.mul(-0),
    ints.add(1n),
    ints.add(0.5),
    np.power(2, -1),
    np.full(1, 1),
    np.where(true, 1, 0),
  ];
  assert.equal(results.map(({ dtype }) => dtype).join(" "), "int8 int8 int8 float64 float64 float64 float64");
  assert.ok(Object.is(await floats(1).mul(-0).item(), -0));
});

test("each typed array comes in and goes out as itself, from any offset", async () => {
  for (const Typed of [
    Int8Array,
    Uint8Array,
    Int16Array,
    Uint16Array,
    Int32Array,
    Uint32Array,
    Float32Array,
    Float64Array,
  ]) {
    assert.deepEqual(await np.array(new Typed([1, 2, 3]).subarray(1)).data(), new Typed([2, 3]));
  }
  for (const data of [new BigInt64Array([-(2n ** 63n)]), new BigUint64Array([2n ** 64n - 1n])]) {
    assert.deepEqual(await np.array(data).data(), data);
  }
  assert.equal(np.array(new Uint8ClampedArray(1)).dtype, "uint8");
});

test("what was read or uploaded is a copy, which outlasts the growth of the module's memory", async () => {
  const source = new Float32Array([1, 2]);
  const x = np.array(source);
  source[0] = 9;
  const data = await x.data();
  assert.equal((await np.array(new Uint8Array(40 << 20).fill(7)).data()).at(-1), 7);
  assert.deepEqual([...data], [1, 2]);
});

test("each read has its form", async () => {
  await assertValues(np.array([[true, false]]), [[true, false]]);
  await assertValues(np.complex(floats([1]), 2), [[1, 2]]);
  await assertValues(np.zeros([2, 0]), [[], []]);
  assert.equal(await np.array([[2n ** 60n + 1n]]).item(), 2n ** 60n + 1n);
  assert.deepEqual(await np.array([1], "bfloat16").toBytes(), new Uint8Array([0x80, 0x3f]));
  assert.equal(await np.arange(2000, { dtype: "int32" }).toText(), "[   0    1    2 ... 1997 1998 1999]");
  assert.equal(await np.zeros(0).toText(), "[]");
  assert.equal(inspect(floats([1])), "NDArray(float32 [1])");
  const { ndim, size, itemsize, nbytes, strides, flags } = np.zeros([2, 3], "float8_e5m2").T;
  assert.deepEqual([ndim, size, itemsize, nbytes, strides], [2, 6, 1, 6, [1, 3]]);
  assert.deepEqual(flags, { cContiguous: false, fContiguous: true, writeable: true });
});

test("a read has the values at its call", async () => {
  const x = floats([1, 2]);
  const [before, indices] = [x.toArray(), np.nonzero(x)];
  x.fill(0).dispose();
  assert.deepEqual(await before, [1, 2]);
  await assertValues((await indices)[0], [0n, 1n]);
});

test("a write through any view reaches all, and earlier results keep their values", async () => {
  const a = np.zeros([2, 3], "float32");
  const [before, [, second], flat] = [a.add(0), a, a.reshape(-1)];
  second.addAssign([1, 2, 3]);
  a.T.set(0, 5);
  np.asarray(a).get("0, ::-1").get(":1").subAssign(1);
  np.array(a).fill(9);
  await assertValues(flat, [5, 0, -1, 5, 2, 3]);
  await assertValues(before.get(1), [0, 0, 0]);
  assert.equal(flat.sort({ descending: true }), flat);
  await assertValues(a.get(1), [2, 0, -1]);
  assert.throws(() => np.broadcastTo(a, [2, 2, 3]).fill(0), error("Value", /^fill: .* read-only/));
});

test("a scalar is a value, and a row by a scalar on the GPU is read-only", async () => {
  const a = floats([[1], [2]]);
  const element = a.get(0, 0);
  assert.equal(await element.addAssign(5).item(), 6);
  await assertValues(a, [[1], [2]]);
  await assertValues(a.get(a.argmax()), [2]);
  assert.throws(() => a.get(a.argmax()).fill(0), error("Value", /read-only/));
});

test("functions write to `out` and their other destinations", async () => {
  const [x, out] = [floats([3, 1, 2]), floats([0, 0, 0])];
  assert.equal(np.sort(x, { out }), out);
  assert.equal(np.add(out, 1, { out, where: [true, false, true] }), out);
  await assertValues(out, [2, 2, 4]);
  np.copyto(out, 0, { where: [true, false, false] });
  np.putAlongAxis(out, [2], 7, 0);
  assert.equal(np.add.at(out, [1, 1], 1), undefined);
  await assertValues(out, [0, 4, 7]);
  assert.throws(() => np.sort(x, { out: floats([0]) }), error("Shape", /^sort: the result has shape \[3\]/));
});

test("an array refuses to give old values while a write through a mask waits", async () => {
  const x = floats([1, 2, 3]);
  const [view, mask] = [x.get("1:"), x.gt(1)];
  assert.equal(x.set(mask, 0), undefined);
  const written = x.set(mask, [8, 9]);
  assert.throws(() => view.add(1), error("Value", /^add: .*await/));
  await written;
  await assertValues(x, [1, 8, 9]);
  await assert.rejects(x.set(mask, [1, 2, 3]), error("Shape", /^set: /));
  await assertValues(x, [1, 8, 9]);
});

test("dtypes tell their limits", () => {
  assert.deepEqual(np.iinfo("int64"), { dtype: "int64", bits: 64, min: -(2n ** 63n), max: 2n ** 63n - 1n });
  assert.equal(np.iinfo(np.uint8).max, 255);
  const { eps, max, smallestNormal, dtype } = np.finfo("complex128");
  assert.deepEqual([eps, max, smallestNormal, dtype], [Number.EPSILON, Number.MAX_VALUE, 2 ** -1022, "float64"]);
  assert.deepEqual(
    np.DTYPES.filter((name) => name.startsWith("float8")).map((name) => np.finfo(name).max),
    [448, 240, 57344],
  );
});

test("a generator repeats from its seed or its state, and moves on with each draw", async () => {
  const drawn = (rng) => rng.random(8, "float32").toArray();
  const rng = np.random.defaultRng(2n ** 100n);
  const first = await drawn(rng);
  const saved = JSON.stringify(rng.state);
  const second = await drawn(rng);
  assert.notDeepEqual(first, second);
  assert.throws(() => rng.normal(0, -1), error("Value", /^normal: /));
  rng.state = JSON.parse(saved);
  assert.deepEqual(await drawn(rng), second);
  np.random.seed(2n ** 100n);
  assert.deepEqual(await drawn(np.random), first);
  const [a, b] = rng.spawn(2);
  assert.notDeepEqual(await drawn(a), await drawn(b));
  await assertValues(rng.integers(4, 4, 2, { dtype: "int32", endpoint: true }), [4, 4]);
});

test("every draw has its shape and dtype", () => {
  const rng = np.random.defaultRng(0);
  const calls = {
    "float64 [3]": {
      "random standardNormal standardExponential standardCauchy rand randn": [3],
      "uniform normal lognormal laplace logistic gumbel wald vonmises gamma beta noncentralChisquare f": [[1, 1, 1], 2],
      "exponential rayleigh weibull pareto power standardGamma chisquare standardT": [2, 3],
      "triangular noncentralF": [1, 2, 3, { size: 3 }],
      "dirichlet permutation permuted": [[1, 2, 3]],
      multivariateNormal: [[0, 0, 0], np.eye(3)],
      choice: [[1, 2], 3, { p: [0.5, 0.5] }],
    },
    "int64 [3]": {
      "poisson geometric logseries": [0.5, 3],
      "binomial negativeBinomial": [[1, 2, 3], 0.5],
      "integers randint": [0, [1, 2, 3]],
      "zipf choice": [5, 3],
      hypergeometric: [4, 4, 2, 3],
      multinomial: [5, [0.2, 0.3, 0.5]],
      multivariateHypergeometric: [[1, 2, 3], 2],
      categorical: [[0, 1], { size: 3 }],
      permutation: [3],
    },
    "bool [3]": { bernoulli: [0.5, 3] },
    "uint8 [3]": { bytes: [3] },
  };
  const untested = new Set(Object.keys(np.random));
  for (const [expected, group] of Object.entries(calls)) {
    for (const [name, given] of Object.entries(group).flatMap(([names, given]) =>
      names.split(" ").map((name) => [name, given]),
    )) {
      // A draw that stayed alive would run at the next `synchronize`.
      assert.equal(
        np.scope(() => String(rng[name](...given))),
        `NDArray(${expected})`,
        name,
      );
      untested.delete(name);
    }
  }
  assert.deepEqual([...untested], ["Generator", "defaultRng", "seed", "shuffle"]);
});

test("a shuffle keeps the entries and changes their order", async () => {
  const x = np.arange(32, { dtype: "float32" });
  const before = await x.toArray();
  np.random.defaultRng(0).shuffle(x);
  const after = await x.toArray();
  assert.notDeepEqual(after, before);
  assert.deepEqual(
    after.toSorted((a, b) => a - b),
    before,
  );
});

test("quantised weights go through their bytes and into a product", async () => {
  const row = Array.from({ length: 32 }, (_, at) => 127 - at);
  const blocks = await np.nn.quantize(floats([row]), "q8_0").toBytes();
  const weights = np.nn.Quantized.fromBytes(blocks, [1, 32], "q8_0");
  assert.deepEqual([blocks.length, weights.shape], [34, [1, 32]]);
  await assertValues(weights.dequantize(), [row]);
  await assertValues(np.nn.linear(np.ones([1, 32], "float32"), weights, [1]), [[row.reduce((a, b) => a + b, 1)]]);
});

test("files load from their bytes", async () => {
  await assertValues(np.load(fixture("fortran.npy")).get(1, 2), [20, 21, 22, 23]);
  const { c128, scalar } = np.load(new Uint8Array(fixture("big_endian_compressed.npz")).buffer);
  assert.deepEqual([await c128.get(1, 2).item(), await scalar.item()], [[5, 10], 2.5]);
  await assertValues(np.load(fixture("dtypes.safetensors")).bf16.get(1), [3, 4, 5]);
  await assertValues(np.frombuffer(new Float32Array([1, 2]), "complex64"), [[1, 2]]);
  assert.throws(() => np.load(Buffer.from("<!doctype html>")), error("Format", /^load: .*web page/));
  assert.throws(() => np.load(fixture("fortran.npy").subarray(0, 140)), error("Format", /^load: /));
  assert.throws(() => np.frombuffer(new Uint8Array(3), "int16"), { name: "WgtensorError", op: "frombuffer" });
});

test("a profile names the kernels that ran", async () => {
  assert.match(await np.profile(() => floats([1, 2]).exp().data()), /: exp -> f32 +1 /);
});
