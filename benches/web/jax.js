// jax-js, with everything under `jit`, where it fuses.

import * as jax from "@jax-js/jax";
import { LEARNING_RATE, STENCIL_STEPS } from "./works.js";

/** @import { Contender, Operand, Work } from "./works.js" */
/** @typedef {(...operands: jax.Array[]) => jax.Array[]} Expression */

const np = jax.numpy;

/** @param {Expression} expression */
const jit = (expression) => /** @type {Expression} */ (jax.jit(expression));

const relax = jit((u) => {
  const [rows, columns] = u.shape.map((length) => /** @type {[number, number]} */ ([1, length - 1]));
  const upright = u.ref.slice([0, rows[1] - 1], columns).add(u.ref.slice([2], columns));
  const around = upright.add(u.ref.slice(rows, [0, columns[1] - 1])).add(u.slice(rows, [2]));
  return [np.pad(around.mul(0.25), 1)];
});

const slopes = jax.grad(
  (/** @type {jax.Array[]} */ [first, second], /** @type {jax.Array} */ x, /** @type {jax.Array} */ y) =>
    np.square(np.matmul(jax.nn.relu(np.matmul(x, first)), second).sub(y)).mean(),
);

/** @type {Record<Work, Expression>} */
const EXPRESSIONS = {
  add: jit((a, b) => [a.add(b)]),
  chain: jit((a, b) => {
    const inner = jax.nn.relu(a.ref.mul(b.ref).add(a.ref)).mul(0.5).sub(b);
    return [np.abs(inner).mul(a).add(1)];
  }),
  rowSum: jit((a) => [a.sum(1)]),
  matmul: jit((a, b) => [np.matmul(a, b)]),
  fft: jit((real, imag) => {
    const spectrum = np.fft.fft({ real, imag });
    return [spectrum.real, spectrum.imag];
  }),
  sort: jit((a) => [np.sort(a)]),
  stencil(start) {
    let u = start;
    for (let step = 0; step < STENCIL_STEPS; step++) [u] = relax(u);
    return [u];
  },
  gradientStep: jit((first, second, x, y) => {
    const weights = [first, second];
    return slopes([first.ref, second.ref], x, y).map((slope, at) => weights[at].sub(slope.mul(LEARNING_RATE)));
  }),
};

/** @param {Operand} operand */
const upload = ({ shape, real, imag }) => (imag ? [real, imag] : [real]).map((data) => np.array(data, { shape }));

/** @returns {Promise<Contender>} */
export async function open() {
  await jax.init("webgpu");
  jax.defaultDevice("webgpu");
  return (work, operands) => {
    const arrays = operands.flatMap(upload);
    const compute = () => EXPRESSIONS[work](...arrays.map((array) => array.ref));
    return {
      async run() {
        const results = await jax.blockUntilReady(compute());
        // blockUntilReady reads no bytes, which need not wait for the queue.
        await jax.getWebGPUDevice().queue.onSubmittedWorkDone();
        jax.tree.dispose(results);
      },
      results: () => Promise.all(compute().map((result) => result.data())),
      dispose: () => jax.tree.dispose(arrays),
    };
  };
}
