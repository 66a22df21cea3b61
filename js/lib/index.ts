// NumPy's answers on every GPU. Start with `import * as np from "wgtensor"` and `await np.init()`.

export { NDArray } from "./array.js";
export { copyToGPUBuffer, frombuffer, fromGPUBuffer, load, toGPUBuffer } from "./buffers.js";
export { type DeviceInfo, eval, type InitOptions, init, profile, type Stats, stats, synchronize } from "./device.js";
export { type ErrorKind, WgtensorError } from "./errors.js";
export * from "./generated/dtypes.js";
export * as fft from "./generated/fft.js";
export * as linalg from "./generated/linalg.js";
export * from "./generated/numpy.js";
export * as special from "./generated/special.js";
export { type GradOptions, grad, type Pullback, stopGradient, valueAndGrad, vjp } from "./gradients.js";
export * as nn from "./nn.js";
export { fromImage, type ImageSource, toCanvas } from "./pictures.js";
export * as random from "./random.js";
export { dispose, keep, scope } from "./scope.js";
export * from "./transformations.js";
export type { ArrayLike, Key, TypedArray } from "./types.js";
export type { Binary, Ternary, Unary } from "./ufunc.js";

export const e = Math.E;
export const inf = Number.POSITIVE_INFINITY;
export const nan = Number.NaN;
/** In a key, a new axis of size 1. */
export const newaxis = null;
export const pi = Math.PI;
