import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "../dist/index.js";
import { assertValues, error } from "./support.js";

const globalsBefore = Reflect.ownKeys(globalThis);

test("a call before `init` says so", async () => {
  for (const [name, call] of Object.entries({ zeros: () => np.zeros(1), add: () => np.add(1, 2), stats: np.stats })) {
    assert.throws(call, error("Uninitialized", `${name}: call \`await init()\` first`));
  }
  await assert.rejects(np.synchronize(), error("Uninitialized", /^synchronize: /));
});

test("`init` can be tried again after a failure, and sets no global", async () => {
  await assert.rejects(np.init({ memory: 1 }), error("Value", /^init: there is no option `memory`; .* memoryLimit/));
  await assert.rejects(np.init({ device: {} }), error("Value", /^init: `device` has to be a GPUDevice/));
  await assert.rejects(np.init({ wasm: new Uint8Array(8) }), error("Driver", /^init: .* could not be loaded/));
  const [first, second] = await Promise.all([np.init(), np.init()]);
  assert.equal(first, second);
  const added = Reflect.ownKeys(globalThis).filter((name) => !globalsBefore.includes(name));
  // Node's `fetch` sets a symbol of its own when the class `Response` is first named.
  assert.deepEqual(
    added.filter((name) => typeof name === "string"),
    [],
  );
});

const cyclic = [];
cyclic.push(cyclic, cyclic);

/** Each has a matrix of shape [2, 3]. */
const MISTAKES = [
  [() => np.array([[1, 2], [3]]), "Shape", "array: the list is ragged: entry 0 has shape [2], and entry 1 [1]"],
  [() => np.array([1, [2]]), "Shape", /^array: the list is ragged/],
  [() => np.array([1, "2"]), "Value", 'array: a list has to hold numbers or arrays, not "2"'],
  [() => np.array(new Array(2 ** 30)), "Value", /not undefined$/],
  [() => np.array(cyclic), "Limit", "array: a list has more than 32 axes"],
  [() => np.array([256], "uint8"), "Overflow", "array: 256 does not fit uint8"],
  [() => np.array([Number.NaN], "int32"), "Value", "array: NaN cannot become int32"],
  [() => np.array([2n ** 64n]), "Overflow", /^array: .* does not fit/],
  [() => np.array([1], "f32"), "DType", /^array: there is no dtype "f32"; the dtypes are bool, int8/],
  [() => np.array(), "Value", "array: `object` has to be an array, a number or a list, not undefined"],
  [() => np.zeros(2, 3), "Value", "zeros: `dtype` has to be the name of a dtype, not 3"],
  [() => np.zeros([-1]), "Value", "zeros: a size or a count cannot be -1"],
  [() => np.zeros([1.5]), "Value", "zeros: `shape` has to be an int or a list of them, not [1.5]"],
  [() => np.zeros([2 ** 32 + 1]), "TooLarge", /^zeros: /],
  [() => np.zeros([2 ** 16, 2 ** 16]), "TooLarge", /^zeros: /],
  [() => new np.NDArray(1), "Value", /^NDArray: make one with/],
  [(a) => a.sum({ axes: 0 }), "Value", /^sum: there is no option `axes`; the options are axis, dtype, out, keepdims/],
  [(a) => a.sum(0, { axis: 1 }), "Value", "sum: `axis` is given twice"],
  [(a) => a.sum({ keepdims: "yes" }), "Value", 'sum: `keepdims` has to be true or false, not "yes"'],
  [(a) => a.sum(2), "Axis", /^sum: axis 2/],
  [(a) => np.linalg.det(a, 1), "Value", /^det: it takes 1 argument/],
  [(a) => np.linalg.matrixPower(a, 2), "Shape", /^matrixPower: /],
  [(a) => np.fft.fft(a, { norm: "unit" }), "Value", /^fft: `norm` has to be one of "backward", "ortho", "forward"/],
  [(a) => a.mul(np.ones(2)), "Shape", "mul: shapes [2, 3] and [2] do not broadcast"],
  [(a) => a.add(), "DType", "add: it takes 2 operands, not 1"],
  [(a) => a.add("1"), "Value", /^add: .*"1"/],
  [(a) => a.add(Promise.resolve(a)), "Value", /a Promise; await it first/],
  [(a) => a.bitwiseAnd(1), "DType", /^bitwiseAnd: .*float32/],
  [(a) => a.astype("int32").divAssign(2), "DType", /^divAssign: the result is float64/],
  [(a) => a.get("0:1:2:3"), "Index", 'get: "0:1:2:3" in the key "0:1:2:3" is no int, slice, `...` or `None`'],
  [(a) => a.get("0, x"), "Index", /^get: "x" in the key/],
  [(a) => a.get("::0"), "Value", /^get: /],
  [(a) => a.get(0, 0, 0), "Index", "get: too many indices for shape [2, 3]: 3"],
  [(a) => a.get(2), "Index", /^get: index 2 is out of range/],
  [(a) => a.get(2 ** 32), "Index", /^get: index/],
  [(a) => a.get([0, 2]), "Index", /^get: index 2 is out of range/],
  [(a) => a.get(0.5), "Index", /^get: a key holds ints.*not 0.5$/],
  [(a) => a.get(undefined), "Index", /not undefined$/],
  [(a) => a.get(a), "Index", /not an array of float32$/],
  [(a) => a.set(0), "Value", /^set: it takes a key and a value/],
  [(a) => a.set(0, [1, 2]), "Shape", /^set: /],
  [(a) => a + 1, "Value", /operators are methods/],
  [(a) => JSON.stringify(a), "Value", /toArray/],
  [() => np.random.defaultRng(-1), "Value", /^defaultRng: a seed is/],
  [() => np.scope(1), "Value", "scope: it takes a function, not 1"],
  [() => np.load("file.npy"), "Value", /^load: it takes bytes/],
  [() => np.fromImage({}), "Value", /^fromImage: /],
];

test("bad input is a clear error, and changes nothing", async () => {
  const values = [
    [1, 2, 3],
    [4, 5, 6],
  ];
  const a = np.array(values, "float32");
  for (const [call, kind, message] of MISTAKES) assert.throws(() => call(a), error(kind, message), String(call));
  await assertValues(a, values);
});

test("an async call rejects, and does not throw", async () => {
  await assert.rejects(np.ones(2).item(), error("Shape", "item: shape [2] has 2 elements, not one"));
  await assert.rejects(np.unique(), error("Value", /^unique: `ar` has to be/));
});

test("what only the GPU finds fails the read, with the name of its cause and the caller's line", async () => {
  const x = np.array([1, 2], "float32");
  await assert.rejects(x.take(np.array([5n])).data(), {
    ...error("Index", /^take: index 5/),
    stack: /errors\.test\.js/,
  });
  await assert.rejects(np.linalg.inv(np.zeros([2, 2], "float32")).data(), error("LinAlg", /^inv: .*singular/));
  x.set(np.array([5n]), 0);
  await assert.rejects(x.data(), error("Index", /^set: index 5/));
  await assertValues(x, [1, 2]);
});

test("every use of a disposed array is an error", async () => {
  const x = np.ones(2);
  x.dispose();
  // Its place is taken at once.
  const other = np.ones(2);
  x.dispose();
  for (const use of [
    () => x.shape,
    () => x.add(1),
    () => np.stack([other, x]),
    () => other.set(0, x),
    () => x.addAssign(1),
  ]) {
    assert.throws(use, error("Disposed", /disposed.*`scope`/));
  }
  await assert.rejects(x.data(), error("Disposed", /^data: /));
  assert.deepEqual([String(x), x.disposed, other.shape], ["NDArray(disposed)", true, [2]]);
});

test("after a lost device, `init` opens another", async () => {
  const [{ device }, x] = [await np.init(), np.array([1, 2], "float32")];
  device.destroy();
  await assert.rejects(x.data(), error("DeviceLost", /^data: /));
  assert.notEqual((await np.init()).device, device);
  await assertValues(np.array([3], "float32"), [3]);
  assert.throws(() => x.add(np.ones(2)), error("DeviceMismatch", /^add: /));
});
