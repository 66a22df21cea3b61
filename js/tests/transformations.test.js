import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "../dist/index.js";
import { assertValues, error } from "./support.js";

await np.init();

const floats = (values) => np.array(values, "float32");
const [x, y] = [floats([1, 2]), floats([3, 5])];
const rows = np.stack([x, y]);
const flat = (...arrays) => np.concat(arrays, null);

test("`vmap` maps along the axes that it is given, through nests, and passes on what is shared", async () => {
  await assertValues(np.vmap((a, b) => a.dot(b), [0, null])(rows, y), [13, 34]);
  const f = ({ column, name }, scale) => ({ [name]: column.mul(scale), same: x });
  const { scaled, same } = np.vmap(f, {
    inAxes: [{ column: 1, name: null }, null],
    outAxes: { scaled: 1, same: null },
  })({ column: rows, name: "scaled" }, 2);
  await assertValues(flat(scaled, same), [2, 4, 6, 10, 1, 2]);
  await assertValues(
    np
      .vmap(np.grad((a) => a.square().sum()))(rows)
      .ravel(),
    [2, 4, 6, 10],
  );
});

test("its dispatches do not grow with the batch", () => {
  const dispatches = (count) => {
    const [batch, before] = [np.array(new Float32Array(2 * count)).reshape(count, 2), np.stats().dispatches];
    np.eval(np.vmap((row) => np.scope(() => row.get("::-1").mul(row.get(0))))(batch));
    return np.stats().dispatches - before;
  };
  assert.deepEqual([dispatches(2), dispatches(200)], [1, 1]);
});

test("what cannot be mapped is an error, after which it works", async () => {
  const outside = floats([0, 0]);
  assert.throws(() => np.vmap((row) => outside.addAssign(row))(rows), { name: "WgtensorError", message: /vmap/ });
  assert.throws(() => np.vmap((row) => row.add(np.random.rand(2)))(rows), { name: "WgtensorError", message: /vmap/ });
  assert.throws(() => np.vmap(np.add, [0])(x, y), error("Value", /^vmap: `inAxes` are nested as/));
  assert.throws(() => np.vmap(np.add, 0.5)(x, y), error("Value", /^vmap: `inAxes`/));
  assert.throws(() => np.vmap(np.add)(x, floats([1])), error("Shape", /^vmap: /));
  let read;
  np.vmap((row) => {
    read = row.data();
    return row;
  })(rows);
  await assert.rejects(read, { name: "WgtensorError", message: /vmap/ });
  await assertValues(flat(outside, np.vmap(np.add)(x, y)), [0, 0, 4, 7]);
});

test("`jvp`, the Jacobians and the Hessian give the derivatives, nested as JAX has them", async () => {
  const [value, change] = np.jvp((a, b) => a.mul(b), [x, y], [y, x]);
  await assertValues(flat(value, change), [3, 10, 10, 29]);
  for (const jacobian of [np.jacfwd, np.jacrev, np.jacobian]) {
    const { product } = jacobian((a, b) => ({ product: a.mul(b.get("::-1")) }), [0, 1])(x, y);
    await assertValues(flat(...product), [5, 0, 0, 3, 0, 1, 2, 0]);
  }
  const blocks = np.hessian(({ a, b }) => a.square().mul(b).sum())({ a: x, b: y });
  await assertValues(flat(blocks.a.a, blocks.a.b, blocks.b.b), [6, 0, 0, 10, 2, 0, 0, 4, 0, 0, 0, 0]);
});

test("`checkpoint` keeps the gradient", async () => {
  const cubed = np.checkpoint((a, exponent) => a.pow(exponent));
  await assertValues(np.grad((a) => cubed(a, 2).sum())(y), [6, 10]);
});
