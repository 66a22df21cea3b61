import type { NDArray } from "./array.js";

/** What `data()` gives. */
export type TypedArray =
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | BigInt64Array
  | BigUint64Array
  | Float32Array
  | Float64Array;

/** An array, a number, a typed array, or nested lists of those. */
export type ArrayLike =
  NDArray | number | bigint | boolean | TypedArray | Platform<"Float16Array"> | readonly ArrayLike[];

/** One or several parts of what Python has between square brackets: `"1:, ::2"`, an int, `null` for a new axis, or indices. */
export type Key = ArrayLike | string | null | readonly Key[];

/** An instance of a global class, where the project's types have that. */
export type Platform<Name extends string, Otherwise = never> =
  typeof globalThis extends Record<Name, { prototype: infer Instance }> ? Instance : Otherwise;

/** A value whose type depends on the dtype, the rank or a file. */
// biome-ignore lint/suspicious/noExplicitAny: as for `JSON.parse`, only the caller knows
export type Loose = any;
