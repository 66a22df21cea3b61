// TensorFlow.js on its WebGPU backend. It does not fuse.

import * as tf from "@tensorflow/tfjs-core";
import "@tensorflow/tfjs-core/dist/register_all_gradients.js";
import "@tensorflow/tfjs-backend-webgpu";
import { LEARNING_RATE, STENCIL_STEPS } from "./works.js";

/** @import { Tensor } from "@tensorflow/tfjs-core" */
/** @import { WebGPUBackend } from "@tensorflow/tfjs-backend-webgpu" */
/** @import { Contender, Operand, Work } from "./works.js" */

/** @param {Tensor} u */
function relax(u) {
  const size = u.shape.map((length) => length - 2);
  const from = (/** @type {number[]} */ ...corner) => tf.slice(u, corner, size);
  const around = tf.addN([from(0, 1), from(2, 1), from(1, 0), from(1, 2)]);
  return tf.pad(
    tf.mul(around, 0.25),
    size.map(() => [1, 1]),
  );
}

/** @type {Record<Work, (...operands: Tensor[]) => Tensor[]>} */
const EXPRESSIONS = {
  add: (a, b) => [tf.add(a, b)],
  chain: (a, b) => [tf.add(tf.mul(tf.abs(tf.sub(tf.mul(tf.relu(tf.add(tf.mul(a, b), a)), 0.5), b)), a), 1)],
  rowSum: (a) => [tf.sum(a, 1)],
  matmul: (a, b) => [tf.matMul(a, b)],
  fft: (z) => [tf.spectral.fft(z)],
  // It has no sort but this one, which finds the indices too.
  sort: (a) => [tf.reverse(tf.topk(a, a.size).values)],
  stencil(start) {
    let u = start;
    for (let step = 0; step < STENCIL_STEPS; step++) {
      const next = tf.tidy(() => relax(u));
      if (u !== start) u.dispose();
      u = next;
    }
    return [u];
  },
  gradientStep(first, second, x, y) {
    const weights = [first, second];
    const slopes = tf.grads((first, second) =>
      tf.mean(tf.square(tf.sub(tf.matMul(tf.relu(tf.matMul(x, first)), second), y))),
    );
    return slopes(weights).map((slope, at) => tf.sub(weights[at], tf.mul(slope, LEARNING_RATE)));
  },
};

/** @param {Operand} operand */
function upload({ shape, real, imag }) {
  return imag ? tf.complex(tf.tensor(real, shape), tf.tensor(imag, shape)) : tf.tensor(real, shape);
}

/** @returns {Promise<Contender>} */
export async function open() {
  if (!(await tf.setBackend("webgpu"))) throw new Error("TensorFlow.js found no WebGPU");
  const backend = /** @type {WebGPUBackend} */ (tf.backend());
  return (work, operands) => {
    const arrays = tf.tidy(() => operands.map(upload));
    const compute = () => EXPRESSIONS[work](...arrays);
    const parts = () =>
      compute().flatMap((each) => (each.dtype === "complex64" ? [tf.real(each), tf.imag(each)] : [each]));
    return {
      async run() {
        const results = tf.tidy(compute);
        // It would otherwise hold the commands back until a read.
        backend.endComputePassEncoder();
        backend.submitQueue();
        await backend.queue.onSubmittedWorkDone();
        tf.dispose(results);
      },
      results: () => Promise.all(tf.tidy(parts).map((part) => part.data().finally(() => part.dispose()))),
      dispose: () => tf.dispose(arrays),
    };
  };
}
