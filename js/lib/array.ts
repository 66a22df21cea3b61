import { storeWith } from "./calls.js";
import { nested, typedArray } from "./elements.js";
import { isPlainObject, WgtensorError } from "./errors.js";
import { DTYPES, type DType } from "./generated/dtypes.js";
import { ASSIGNMENTS, METHODS, type Methods, STORE } from "./generated/methods.js";
import * as members from "./generated/ndarray.js";
import * as np from "./generated/numpy.js";
import { native } from "./native.js";
import { handleOf, queue, Resource, resumed, scope } from "./scope.js";
import type { ArrayLike, Key, Loose, TypedArray } from "./types.js";
import { written } from "./ufunc.js";

const BY_MODULE = Symbol();

type Order = "C" | "F" | "A" | "K";

/** @internal Runs the start of an async call, whose failure is then that of its promise. */
export function started<T>(start: () => Promise<T>): Promise<T> {
  try {
    return start();
  } catch (caught) {
    return Promise.reject(caught);
  }
}

/** For the methods that take ints as a list or one by one. */
function listed(given: unknown[]): unknown[] {
  const count = given.length - Number(isPlainObject(given.at(-1)));
  return count > 1 && typeof given[1] === "number" ? [given.slice(0, count), ...given.slice(count)] : given;
}

export interface NDArray extends Methods {}

/**
 * An array on the GPU. Make one with `array`, `zeros` and the like.
 *
 * Ops are lazy: they run when values are read, or on `eval`. Slices and reshapes are views, as in NumPy.
 */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the end of this file gives it those methods
export class NDArray extends Resource {
  private constructor(handle: number, token: unknown) {
    if (token !== BY_MODULE) throw new WgtensorError("Value", "NDArray", "make one with `array`, `zeros` and the like");
    super(handle);
  }

  /** @internal */
  static of(handle: number): NDArray {
    return new NDArray(handle, BY_MODULE);
  }

  #sizes(op: string): number[] {
    return Array.from(native(op, (wasm) => wasm.shape(handleOf(this))));
  }

  /** The length of each axis. */
  get shape(): number[] {
    return this.#sizes("shape");
  }

  /** The type of the elements. */
  get dtype(): DType {
    return DTYPES[native("dtype", (wasm) => wasm.dtype(handleOf(this)))];
  }

  /** The number of axes. */
  get ndim(): number {
    return this.#sizes("ndim").length;
  }

  /** The number of elements. */
  get size(): number {
    return this.#sizes("size").reduce((product, size) => product * size, 1);
  }

  /** The bytes of one element. */
  get itemsize(): number {
    return Number(this.dtype.match(/\d+/)?.[0] ?? 8) / 8;
  }

  /** The bytes of all elements, were they stored. */
  get nbytes(): number {
    return this.size * this.itemsize;
  }

  /** The bytes from one element to the next along each axis. */
  get strides(): number[] {
    return members.strides(this);
  }

  /** How the elements lie, and whether they can be written to. */
  get flags(): { cContiguous: boolean; fContiguous: boolean; writeable: boolean } {
    return members.flags(this);
  }

  /** A view with the axes in reverse order. */
  get T(): NDArray {
    return np.transpose(this);
  }

  /** A view with the last two axes swapped. */
  get mT(): NDArray {
    return np.matrixTranspose(this);
  }

  /** A view of the real parts. */
  get real(): NDArray {
    return np.real(this);
  }

  /** A view of the imaginary parts. */
  get imag(): NDArray {
    return np.imag(this);
  }

  /** With a mask the shape depends on the values, so the result has to be awaited. */
  get(mask: readonly boolean[]): Promise<NDArray>;
  /**
   * `x[key]`: a scalar for an int in every axis, a copy if the key has an array, and else a view.
   * With an array of bools in the key it is a promise of that, so `await` it.
   */
  get(...key: Key[]): NDArray;
  get(...key: Key[]): unknown {
    // With options of its own, so that no part is taken for them.
    return members.get(this, ...key, {});
  }

  /** `x[key] = value`. It gives a promise, which has to be awaited, only where a mask gets more than one value. */
  set(...keyAndValue: [...Key[], ArrayLike]): Promise<void> | undefined {
    if (keyAndValue.length < 2)
      throw new WgtensorError("Value", "set", 'it takes a key and a value; "..." is the key to all');
    return this.#write("set", keyAndValue.slice(0, -1), keyAndValue.at(-1));
  }

  #write(op: string, key: unknown[], value: unknown): Promise<void> | undefined {
    const waiting = native(op, (wasm) => wasm.set(handleOf(this), key, value));
    return written(op, waiting);
  }

  /** Assigns `value` to every element. */
  fill(value: ArrayLike): this {
    this.#write("fill", [], value);
    return this;
  }

  /** Sorts this array, as the function `sort` does a copy. */
  sort(axis?: number | SortOptions, options?: SortOptions): this {
    scope(() => this.#write("sort", [], np.sort(this, axis, options)));
    return this;
  }

  /** Partitions this array, as the function `partition` does a copy. */
  partition(kth: number | readonly number[], axis?: number | { axis?: number }): this {
    scope(() => this.#write("partition", [], np.partition(this, kth, axis)));
    return this;
  }

  /** As the function `reshape`. The sizes may also be separate arguments. */
  reshape(shape: number | readonly number[], options?: Order | { order?: Order; copy?: boolean | null }): NDArray;
  reshape(...sizes: number[]): NDArray;
  reshape(...given: unknown[]): NDArray {
    return np.reshape(this, ...(listed(given) as [number[]]));
  }

  /** As the function `transpose`. The axes may also be separate arguments. */
  transpose(axes?: readonly number[] | null | { axes?: readonly number[] | null }): NDArray;
  transpose(...axes: number[]): NDArray;
  transpose(...given: unknown[]): NDArray {
    return np.transpose(this, ...(listed(given) as [number[]]));
  }

  /** Queues the work for its values, without waiting for it. */
  eval(): this {
    queue([this]);
    return this;
  }

  #read<T>(op: string, finish: (data: TypedArray, dtype: DType, shape: number[]) => unknown): Promise<T> {
    return started(() => {
      const bytes = native(op, (wasm) => wasm.read(handleOf(this), true));
      const { dtype, shape } = this;
      return resumed(op, bytes, (bytes) => finish(typedArray(bytes, dtype), dtype, shape) as T);
    });
  }

  /**
   * The elements in row-major order. Complex numbers are pairs, 64-bit ints are `BigInt`s, bools are 0 and 1, and floats of
   * under 32 bits come as `float32`.
   */
  data<T extends TypedArray = TypedArray>(): Promise<T> {
    return this.#read("data", (data) => data);
  }

  /** The elements as nested lists of what `item` gives. */
  toArray<T = Loose>(): Promise<T> {
    return this.#read("toArray", nested);
  }

  /** The one element: a number, a `bigint` for 64-bit ints, a `boolean`, or `[real, imaginary]`. */
  item<T = number>(): Promise<T> {
    return started(() => {
      if (this.#sizes("item").every((size) => size === 1))
        return this.#read("item", (data, dtype) => nested(data, dtype, []));
      throw new WgtensorError("Shape", "item", `shape [${this.shape.join(", ")}] has ${this.size} elements, not one`);
    });
  }

  /** The elements' own bytes, little-endian and in row-major order. */
  toBytes(): Promise<Uint8Array> {
    return started(() => {
      const bytes = native("toBytes", (wasm) => wasm.read(handleOf(this), false));
      return resumed("toBytes", bytes, (bytes) => bytes);
    });
  }

  /** The elements as NumPy prints them. Of more than 1,000, only the ends of each axis are read and shown. */
  toText(): Promise<string> {
    return started(() => {
      const text = native("toText", (wasm) => wasm.text(handleOf(this)));
      return resumed("toText", text, (text) => text);
    });
  }

  /** The dtype and the shape. It reads nothing. */
  override toString(): string {
    return this.disposed ? "NDArray(disposed)" : `NDArray(${this.dtype} [${this.shape.join(", ")}])`;
  }

  /** Refuses, so that `x + 1` and `x > 0` are errors and no nonsense. */
  override valueOf(): never {
    throw new WgtensorError("Value", "NDArray", "operators are methods, such as `add`; a number is `await x.item()`");
  }

  /** Refuses, since the values would have to be read. */
  toJSON(): never {
    throw new WgtensorError("Value", "toJSON", "the values are on the GPU; use `await x.toArray()`");
  }

  /** Views of the entries of the first axis. */
  *[Symbol.iterator](): IterableIterator<NDArray> {
    if (this.ndim === 0)
      throw new WgtensorError("Shape", "NDArray", "an array without axes has no entries to go through");
    for (let [at, count] = [0, this.shape[0]]; at < count; at += 1) yield this.get(at);
  }
}

interface SortOptions {
  axis?: number;
  stable?: boolean;
  descending?: boolean;
}

function addMethod(name: PropertyKey, method: (this: NDArray, ...given: unknown[]) => unknown): void {
  Object.defineProperty(NDArray.prototype, name, { value: method, writable: true, configurable: true });
}

for (const [name, function_] of Object.entries(METHODS)) {
  addMethod(name, function (...given) {
    return (function_ as (...given: unknown[]) => unknown)(this, ...given);
  });
}

for (const [name, place] of Object.entries(ASSIGNMENTS)) {
  addMethod(name, function (...given) {
    if (given.length !== 1) throw new WgtensorError("Value", name, `it takes one operand, not ${given.length}`);
    native(name, (wasm) => wasm.applyInPlace(place, handleOf(this), given[0]));
    return this;
  });
}

addMethod(Symbol.for("nodejs.util.inspect.custom"), NDArray.prototype.toString);
storeWith(STORE);
