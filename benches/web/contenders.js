// The same four expressions in each library. jax-js fuses under `jit`; TensorFlow.js has no such thing.

import * as jax from "@jax-js/jax";
import init, { Gpu, Workload } from "../../examples/web/site/pkg/wasm.js";

/** @import { Tensor2D } from "@tensorflow/tfjs-core" */
/** @import { WebGPUBackend } from "@tensorflow/tfjs-backend-webgpu" */

/** @typedef {"add" | "fused chain" | "row sum" | "matmul"} Work */
/**
 * @typedef {object} Prepared An expression whose operands are on the GPU.
 * @property {() => Promise<unknown>} run Computes it, and waits for the GPU without reading the result.
 * @property {() => Promise<ArrayLike<number>>} result
 */
/** @typedef {(work: Work, side: number, a: Float32Array<ArrayBuffer>, b: Float32Array<ArrayBuffer>) => Prepared} Contender */

/** @returns {Promise<Contender>} */
async function wgtensor() {
  await init();
  const gpu = await Gpu.request();
  return (work, _side, a, b) => {
    const workload = new Workload(gpu, work, a, b);
    return { run: () => workload.run(1), result: () => workload.result() };
  };
}

/** @returns {Promise<Contender>} */
async function jaxJs() {
  await jax.init("webgpu");
  jax.defaultDevice("webgpu");
  const np = jax.numpy;
  /** @type {Record<Work, (a: jax.Array, b: jax.Array) => jax.Array>} */
  const expressions = {
    add: (a, b) => a.add(b),
    "fused chain": (a, b) =>
      np
        .abs(jax.nn.relu(a.ref.mul(b.ref).add(a.ref)).mul(0.5).sub(b))
        .mul(a)
        .add(1),
    "row sum": (a) => a.sum(1),
    matmul: (a, b) => np.matmul(a, b),
  };
  return (work, side, ...values) => {
    const [a, b] = values.map((data) => np.array(data, { shape: [side, side] }));
    const compiled = jax.jit(expressions[work]);
    return {
      run: async () => {
        const result = await compiled(a.ref, b.ref).blockUntilReady();
        // blockUntilReady reads no bytes, which need not wait for the queue.
        await jax.getWebGPUDevice().queue.onSubmittedWorkDone();
        result.dispose();
      },
      result: () => compiled(a.ref, b.ref).data(),
    };
  };
}

/** @returns {Promise<Contender>} */
async function tensorFlowJs() {
  const tf = /** @type {typeof import("@tensorflow/tfjs-core")} */ (Reflect.get(globalThis, "tf"));
  if (!(await tf.setBackend("webgpu"))) throw new Error("TensorFlow.js found no WebGPU");
  const backend = /** @type {WebGPUBackend} */ (tf.backend());
  /** @type {Record<Work, (a: Tensor2D, b: Tensor2D) => import("@tensorflow/tfjs-core").Tensor>} */
  const expressions = {
    add: (a, b) => tf.add(a, b),
    "fused chain": (a, b) => tf.add(tf.mul(tf.abs(tf.sub(tf.mul(tf.relu(tf.add(tf.mul(a, b), a)), 0.5), b)), a), 1),
    "row sum": (a) => tf.sum(a, 1),
    matmul: (a, b) => tf.matMul(a, b),
  };
  return (work, side, ...values) => {
    const [a, b] = values.map((data) => tf.tensor2d(data, [side, side]));
    const compute = () => tf.tidy(() => expressions[work](a, b));
    return {
      run: async () => {
        const result = compute();
        // It would otherwise hold the commands back until a read.
        backend.endComputePassEncoder();
        backend.submitQueue();
        await backend.queue.onSubmittedWorkDone();
        result.dispose();
      },
      result: () => compute().data(),
    };
  };
}

export const CONTENDERS = { wgtensor, "jax-js": jaxJs, "TensorFlow.js": tensorFlowJs };
