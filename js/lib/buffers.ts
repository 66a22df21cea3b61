// Bytes in files and in WebGPU's buffers.

import { type NDArray, started } from "./array.js";
import { binder } from "./calls.js";
import { describe, WgtensorError } from "./errors.js";
import type { DType } from "./generated/dtypes.js";
import { zeros } from "./generated/numpy.js";
import { native } from "./native.js";
import { bytesIn } from "./quantized.js";
import { lending } from "./realm.js";
import { handleOf, resumed, scope } from "./scope.js";
import type { Loose, Platform } from "./types.js";
import { arrayHandle } from "./ufunc.js";

/** WebGPU's `GPUBuffer`. */
export type Buffer = Platform<"GPUBuffer", Loose>;

/** @internal WebGPU's flags, for which Node has no globals. */
export const [COPY_SRC, COPY_DST, STORAGE] = [4, 8, 128];

/** @internal */
export const gpuDevice = (op: string): GPUDevice => native(op, (wasm) => wasm.gpuDevice());

/** The array in the bytes of a `.npy` file, or an object of those in a `.npz` or safetensors file. The contents decide which. */
export function load<T extends NDArray | Record<string, NDArray> = Loose>(bytes: ArrayBuffer | ArrayBufferView): T {
  const loaded = native("load", (wasm) => wasm.load(bytesIn("load", bytes)));
  return Array.isArray(loaded) ? (Object.fromEntries(loaded) as T) : loaded;
}

const bindFrombuffer = binder("frombuffer", { positional: { buffer: undefined, dtype: "float64" } });

/** A vector of the elements of `dtype` that these bytes are, little-endian. It is a copy. */
export function frombuffer(buffer: ArrayBuffer | ArrayBufferView, dtype?: DType | { dtype?: DType }): NDArray;
export function frombuffer(...given: unknown[]): NDArray {
  const [buffer, dtype] = bindFrombuffer(given);
  return within("frombuffer", () => {
    const like = zeros(0, dtype as DType);
    return native("frombuffer", (wasm) => wasm.upload(bytesIn("frombuffer", buffer), handleOf(like)));
  });
}

/** @internal A scope for the function `op`, whose name its errors bear. */
export function within<T>(op: string, body: () => T): T {
  try {
    return scope(body);
  } catch (caught) {
    if (!(caught instanceof WgtensorError)) throw caught;
    throw new WgtensorError(caught.kind, op, caught.message.slice(caught.op.length + 2), { cause: caught.cause });
  }
}

/** Runs `body` with the wasm module's hands on `buffer`. */
function withBuffer<T>(
  op: string,
  buffer: Buffer,
  offset: unknown,
  body: (size: number, usage: number, offset: number) => T,
): T {
  const refusal = (text: string) => new WgtensorError("Value", op, text);
  if (typeof buffer?.mapAsync !== "function") throw refusal(`it takes a GPUBuffer, not ${describe(buffer)}`);
  if (buffer.mapState !== "unmapped") throw refusal("the buffer is mapped");
  if (!Number.isSafeInteger(offset) || Number(offset) < 0) throw refusal(`\`offset\` cannot be ${describe(offset)}`);
  return lending(buffer, () => body(buffer.size, buffer.usage, Number(offset)));
}

const bindFrom = binder("fromGPUBuffer", {
  positional: { buffer: undefined, shape: undefined, dtype: undefined, offset: 0 },
});

/**
 * A copy of the bytes of a `GPUBuffer` from `offset` on, which never leave the GPU. The buffer needs `COPY_SRC`.
 * The copy comes after all that you have submitted.
 */
export function fromGPUBuffer(
  buffer: Buffer,
  shape: number | readonly number[],
  dtype: DType | { dtype: DType; offset?: number },
  options?: { offset?: number },
): NDArray;
export function fromGPUBuffer(
  buffer: Buffer,
  options: { shape: number | readonly number[]; dtype: DType; offset?: number },
): NDArray;
export function fromGPUBuffer(...given: unknown[]): NDArray {
  const [buffer, shape, dtype, offset] = bindFrom(given);
  return within("fromGPUBuffer", () => {
    const like = zeros(shape as number[], (dtype ?? null) as DType);
    return withBuffer("", buffer as Buffer, offset, (...where) =>
      native("", (wasm) => wasm.copyIn(handleOf(like), ...where)),
    );
  });
}

const bindCopy = binder("copyToGPUBuffer", { positional: { x: undefined, buffer: undefined, offset: 0 } });

/** @internal */
export function copyOut(op: string, x: unknown, buffer: Buffer, offset: unknown): Promise<unknown> {
  return withBuffer(op, buffer, offset, (...where) => native(op, (wasm) => wasm.copyOut(arrayHandle(op, x), ...where)));
}

/**
 * Writes the elements to a `GPUBuffer` of yours at `offset`, in row-major order. The buffer needs `COPY_DST`.
 * The call submits the copy, so work that you submit next sees it. The promise tells whether the values were right.
 */
export function copyToGPUBuffer(x: NDArray, buffer: Buffer, offset?: number | { offset?: number }): Promise<void>;
export function copyToGPUBuffer(...given: unknown[]): Promise<void> {
  return started(() => {
    const [x, buffer, offset] = bindCopy(given);
    return resumed("copyToGPUBuffer", copyOut("copyToGPUBuffer", x, buffer as Buffer, offset), () => {});
  });
}

const bindTo = binder("toGPUBuffer", { positional: { x: undefined }, keywords: { usage: STORAGE } });

/** A new `GPUBuffer` with the elements, which is yours to destroy. It has `COPY_SRC`, `COPY_DST`, and `usage` or else `STORAGE`. */
export function toGPUBuffer(x: NDArray, options?: { usage?: number }): Promise<Buffer>;
export function toGPUBuffer(...given: unknown[]): Promise<Buffer> {
  const op = "toGPUBuffer";
  return started(() => {
    const [x, usage] = bindTo(given) as [NDArray, number];
    native(op, (wasm) => wasm.shape(arrayHandle(op, x)));
    if (!Number.isInteger(usage) || usage < 0 || usage >= 1024 || usage % 4 !== 0) {
      throw new WgtensorError(
        "Value",
        op,
        `\`usage\` has to be flags of GPUBufferUsage without MAP, not ${describe(usage)}`,
      );
    }
    const buffer = gpuDevice(op).createBuffer({
      size: Math.ceil(x.nbytes / 4) * 4,
      usage: usage | COPY_SRC | COPY_DST,
    });
    const failed = (caught: unknown) => {
      buffer.destroy();
      throw caught;
    };
    return resumed(op, started(() => copyOut(op, x, buffer, 0)).catch(failed), () => buffer);
  });
}
