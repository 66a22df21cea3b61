import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "../dist/index.js";
import { assertValues, error } from "./support.js";

await np.init();

const floats = (values) => np.array(values, "float32");
const [x, y] = [floats([1, 2]), floats([3, 5])];
const product = (a, b) => a.mul(b).sum();

test("a gradient is nested as its argument is", async () => {
  const [value, slopes] = np.valueAndGrad(({ layers: [w], b }) => product(w, b))({
    layers: [x, null],
    b: y,
    unused: x,
  });
  assert.equal(await value.item(), 13);
  assert.equal(slopes.layers[1], null);
  await assertValues(np.stack([slopes.layers[0], slopes.b, slopes.unused]).ravel(), [3, 5, 1, 2, 0, 0]);
});

test("`argnums` chooses arguments, and `hasAux` passes a value on", async () => {
  await assertValues(np.grad(product, 1)(x, y), [1, 2]);
  const [[byY, byX], aux] = np.grad((a, b, name) => [product(a, b), name], { argnums: [1, 0], hasAux: true })(
    x,
    y,
    "aux",
  );
  assert.deepEqual([await byY.toArray(), await byX.toArray(), aux], [[1, 2], [3, 5], "aux"]);
});

test("gradients nest, follow writes to views, and stop where they are told to", async () => {
  assert.equal(
    await np
      .grad(np.grad((t) => t.mul(t).mul(t)))(floats(2))
      .item(),
    12,
  );
  const tripled = (t) => {
    t.get("1:").mulAssign(3);
    return product(t, np.stopGradient({ t }).t);
  };
  await assertValues(np.grad(tripled)(x), [1, 18]);
  await assertValues(x, [1, 2]);
});

test("a pullback outlives the scope that returns it, until it is disposed", async () => {
  const [{ both }, pullback, aux] = np.scope(() => np.vjp((a, b) => [{ both: a.mul(b) }, 7], x, y, { hasAux: true }));
  const [byX, byY] = pullback({ both: floats([1, 10]) });
  assert.deepEqual(
    [await both.toArray(), await byX.toArray(), await byY.toArray(), aux],
    [[3, 10], [3, 50], [1, 20], 7],
  );
  assert.throws(() => pullback([x]), error("Value", /^vjp: the cotangents are nested as \["\*"\]/));
  pullback.dispose();
  assert.throws(() => pullback({ both: x }), error("Disposed", /^vjp: /));
});

test("what the function throws comes through, however often, and later gradients are right", async () => {
  const mine = new RangeError("mine");
  const failing = np.grad((t) => {
    t.mul(2);
    throw mine;
  });
  for (let turn = 0; turn < 2000; turn += 1) {
    assert.throws(
      () => np.scope(() => np.grad((t) => failing(t).sum())(x)),
      (thrown) => thrown === mine,
    );
  }
  assert.throws(() => np.grad((t) => t.add([1, 2, 3]))(x), error("Shape", /^add: /));
  await assertValues(np.grad(product)(x, y), [3, 5]);
});

test("a function or an argument that has no gradient is a clear error", () => {
  assert.throws(
    () => np.grad((t) => t)(x),
    error("Shape", /^grad: the function has to return one number, not shape \[2\]/),
  );
  assert.throws(() => np.grad(async (t) => t.sum())(x), error("Value", /^grad: .*cannot be async/));
  assert.throws(() => np.grad(() => {})(x), error("Shape", /not undefined/));
  assert.throws(() => np.grad(np.sum)(np.arange(2)), error("DType", /^grad: input 0 is int64/));
  assert.throws(() => np.grad(product, 2)(x, y), error("Value", /^grad: `argnums`/));
  assert.throws(() => np.grad(product, { has_aux: true }), error("Value", /^grad: there is no option/));
  assert.throws(() => np.valueAndGrad(product)("x", y), error("Value", /^valueAndGrad: it takes arrays/));
});
