import { type NDArray, started } from "./array.js";
import { describe, WgtensorError } from "./errors.js";
import { dequantize } from "./generated/nn.js";
import { native } from "./native.js";
import { handleOf, Resource, resumed } from "./scope.js";
import type { ArrayLike } from "./types.js";

/** @internal The bytes of a buffer, or of any view of one. */
export function bytesIn(op: string, given: unknown): Uint8Array {
  if (ArrayBuffer.isView(given)) return new Uint8Array(given.buffer, given.byteOffset, given.byteLength);
  if (given instanceof ArrayBuffer) return new Uint8Array(given);
  throw new WgtensorError("Value", op, `it takes bytes, in an ArrayBuffer or a typed array, not ${describe(given)}`);
}

/** A matrix whose rows are stored in blocks of 32 weights, each with one scale. `nn.quantize` makes one. */
export class Quantized extends Resource {
  /** @internal */
  static of(handle: number): Quantized {
    return new Quantized(handle);
  }

  /** A matrix of this shape from its blocks, as a GGUF file holds them. */
  static fromBytes(bytes: ArrayBuffer | ArrayBufferView, shape: readonly number[], format: "q8_0" | "q4_0"): Quantized {
    const isShape = Array.isArray(shape) && shape.length === 2 && shape.every((size) => size === size >>> 0);
    if (!isShape) throw new WgtensorError("Shape", "fromBytes", `the shape has to be two sizes, not ${shape}`);
    return native("fromBytes", (wasm) => wasm.loadBlocks(bytesIn("fromBytes", bytes), shape[0], shape[1], `${format}`));
  }

  /** The rows and columns. */
  get shape(): number[] {
    return Array.from(native("shape", (wasm) => wasm.shape(handleOf(this))));
  }

  /** The weights as `float32`. */
  dequantize(): NDArray {
    return dequantize(this);
  }

  /** These rows as `float32`, as in an embedding. */
  take(indices: ArrayLike): NDArray {
    return dequantize(this, indices);
  }

  /** The blocks, as `fromBytes` takes them. */
  toBytes(): Promise<Uint8Array> {
    return started(() => {
      const bytes = native("toBytes", (wasm) => wasm.readBlocks(handleOf(this)));
      return resumed("toBytes", bytes, (bytes) => bytes);
    });
  }
}
