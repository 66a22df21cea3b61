// What the wasm module asks of JavaScript. src/host.rs declares it.

import { NDArray } from "./array.js";
import { TYPED_ARRAYS } from "./elements.js";
import { camelCase, describe, type ErrorKind, Failure } from "./errors.js";
import { Quantized } from "./quantized.js";
import { handleOf, Resource } from "./scope.js";

const [OTHER, LIST, ROW, TYPED_ARRAY] = [-1, -2, -3, -4];

// By name, since each frame has its own classes.
const DTYPES = new Map([
  ...Object.entries(TYPED_ARRAYS).map(([dtype, { name }]) => [name, dtype] as const),
  ["Uint8ClampedArray", "uint8"],
  ["Float16Array", "float16"],
]);

const dtypeOf = (view: ArrayBufferView) => DTYPES.get((view as Uint8Array)[Symbol.toStringTag]);

function isRow(list: unknown[]): boolean {
  // Not `every`, which passes over holes.
  for (let at = 0; at < list.length; at += 1) if (typeof list[at] !== "number") return false;
  return true;
}

export const bytesOf = (view: ArrayBufferView) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

/** @internal */
export const host = {
  array: NDArray.of,
  quantized: Quantized.of,
  failure: (kind: ErrorKind, op: string, text: string) => new Failure(kind, op, text),
  describe,
  dtypeOf,
  // The buffer of an empty one may be detached, and have no views.
  bytesOf: (view: ArrayBufferView) => (view.byteLength === 0 ? new Uint8Array() : bytesOf(view)),

  record(names: string, values: unknown[], isList: boolean): object {
    const fields = Object.fromEntries(names.split(" ").map((name, at) => [camelCase(name), values[at]]));
    return isList ? Object.assign(values, fields) : fields;
  },

  /** A handle, or one of the negative codes. */
  classify(value: unknown): number {
    if (value instanceof Resource) return handleOf(value);
    if (Array.isArray(value)) return isRow(value) ? ROW : LIST;
    return ArrayBuffer.isView(value) && dtypeOf(value) ? TYPED_ARRAY : OTHER;
  },
};
