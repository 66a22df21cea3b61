// A user's program, which installed.test.js checks with `tsc --strict`, compiles for Node 20 and runs.

import * as np from "wgtensor";

type Same<A, B> = [A, B] extends [B, A] ? (0 extends 1 & A ? never : true) : never;

/** Compiles only where the value has just the type `B`, which `any` has not. */
const is =
  <B>() =>
  <A>(_value: A, ..._proof: Same<A, B> extends never ? [never] : []) => {};

async function checkedOnly(a: np.NDArray, rng: np.random.Generator): Promise<void> {
  is<np.NDArray>()(np.sum(a, 0, { keepdims: true, dtype: np.float32 }).add([[1n, true]]));
  is<np.NDArray>()(a.var({ axis: [0, 1], ddof: 1 }).reshape(1, -1).T.get(0, null, "..."));
  is<np.NDArray>()(np.einsum("ij,j", a, a, { dtype: "float64" }));
  is<np.NDArray>()(np.linalg.svd(a).Vh);
  is<np.NDArray>()(np.linalg.svd(a, { computeUv: false }));
  is<np.NDArray>()(np.linalg.qr(a, "r"));
  is<np.NDArray>()(await np.unique(a));
  is<np.NDArray[]>()(await np.unique(a, { returnCounts: true }));
  is<np.NDArray>()(await a.get(a.gt(0)));
  is<np.NDArray>()(rng.normal(0, 1, [2, 3], { dtype: "float32" }));
  is<np.NDArray>()(np.add.reduce(np.random.randn(2, 3), { axis: null }));
  is<np.NDArray>()(np.nn.conv2d(a, a, { padding: "same" }));
  is<boolean>()(await np.allclose(a, 1));
  is<bigint>()(await a.argmax().item<bigint>());
  is<number>()(await np.scope(async () => (await a.item()) + a.shape[0]));
  is<np.NDArray>()(np.grad(np.grad((t) => t.sin()))(1));
  is<{ w: np.NDArray }>()(np.valueAndGrad((p: { w: np.NDArray }, k: number) => p.w.sum().mul(k))({ w: a }, 2)[1]);
  is<[np.NDArray]>()(np.vjp((t: np.NDArray) => t.sin(), a)[1](a));
  is<np.NDArray>()(np.vmap((row) => row.sum())(a));
  is<np.NDArray[]>()(np.vmap((row, other) => [row.add(other)], [0, null])(a, a));
  is<[np.NDArray, np.NDArray]>()(np.jvp((t) => t.sin(), [a], [a]));
  is<np.NDArray>()(np.jacfwd(np.grad((t) => t.sum()))(a));
  a.set(0, "1:", [1, 2]);

  // @ts-expect-error: no such option
  a.sum({ axes: 0 });
  // @ts-expect-error: no such dtype
  np.zeros(2, "f32");
  // @ts-expect-error: no such norm
  np.fft.fft(a, { norm: "unit" });
  // @ts-expect-error: an operand is missing
  np.add(a);
  // @ts-expect-error: a string is no operand
  a.mul("2");
  // @ts-expect-error: it has to be awaited
  np.nonzero(a).length;
}

await np.init();
const outer = np.ones(2);
{
  using inner = outer;
  console.log(inner.disposed);
}
console.log(outer.disposed, checkedOnly.length);
