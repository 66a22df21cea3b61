// Bytes that were read, as typed arrays and nested lists.

import type { DType } from "./generated/dtypes.js";
import type { TypedArray } from "./types.js";

/** Each dtype that has a typed array of its own. */
export const TYPED_ARRAYS = {
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  float32: Float32Array,
  float64: Float64Array,
};

const READ_AS: Partial<Record<DType, new (buffer: ArrayBuffer) => TypedArray>> = {
  ...TYPED_ARRAYS,
  bool: Uint8Array,
  complex128: Float64Array,
};

/** Narrow floats have been widened to `float32`. */
export function typedArray(bytes: Uint8Array<ArrayBuffer>, dtype: DType): TypedArray {
  return new (READ_AS[dtype] ?? Float32Array)(bytes.buffer);
}

export function nested(data: TypedArray, dtype: DType, shape: number[]): unknown {
  let at = 0;
  const number = () => data[at++];
  const element =
    dtype === "bool" ? () => number() !== 0 : dtype.startsWith("complex") ? () => [number(), number()] : number;
  const from = (axis: number): unknown =>
    axis === shape.length ? element() : Array.from({ length: shape[axis] }, () => from(axis + 1));
  return from(0);
}
