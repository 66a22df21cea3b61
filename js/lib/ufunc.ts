// The functions that work element by element.

import type { NDArray } from "./array.js";
import { type Method, named, ufuncMethod } from "./calls.js";
import { describe, translated, WgtensorError } from "./errors.js";
import { declarations, type Options, type Reductions } from "./generated/ufunc.js";
import { loaded, native } from "./native.js";
import { handleOf, Resource, resumed } from "./scope.js";
import type { ArrayLike, Key } from "./types.js";

/** A ufunc of one operand. */
export interface Unary {
  (x: ArrayLike, options?: Options): NDArray;
  /** Applies it in `a` to what the key names, as often as that names each element. If it gives a promise, await that. */
  at(a: NDArray, ...key: Key[]): Promise<void> | undefined;
}

/** A ufunc of two operands, which broadcast and are promoted as in NumPy. */
export interface Binary extends Reductions {
  (x1: ArrayLike, x2: ArrayLike, options?: Options): NDArray;
  /** Applies it in `a` to what the key names, as often as that names each element. If it gives a promise, await that. */
  at(a: NDArray, ...keyAndValue: [...Key[], ArrayLike]): Promise<void> | undefined;
}

/** A ufunc of three operands. */
export type Ternary = (x1: ArrayLike, x2: ArrayLike, x3: ArrayLike, options?: Options) => NDArray;

const PLAIN = -1;

/** What the quick call takes for an array or a number. */
const quick = (operand: unknown) =>
  operand instanceof Resource ? handleOf(operand) : typeof operand === "number" ? PLAIN : undefined;

/** @internal The handle of an array that the call `op` cannot do without. */
export function arrayHandle(op: string, given: unknown): number {
  if (given instanceof Resource && "dtype" in given) return handleOf(given);
  throw new WgtensorError("Value", op, `it takes an array, not ${describe(given)}`);
}

/** @internal The promise of a write that has to wait, or nothing. */
export function written(op: string, waiting: Promise<unknown> | undefined): Promise<void> | undefined {
  return waiting && resumed(op, waiting, () => {});
}

export function ufunc(op: string, place: number, arity: number): unknown {
  // Few are ever called, so each is made at its first use.
  const method = (name: keyof typeof declarations, label = `${op}.${name}`) => {
    let call: Method<number> | undefined;
    return (...given: unknown[]) => {
      call ??= ufuncMethod(label, declarations[name]);
      return call(given, place);
    };
  };
  const withOptions = method("call", op);
  const call = (...given: unknown[]) => {
    const [a, b] = [quick(given[0]), arity === 1 ? PLAIN : quick(given[1])];
    if (given.length !== arity || arity > 2 || a === undefined || b === undefined) return withOptions(...given);
    try {
      return loaded(op).apply(place, arity, a, a < 0 ? (given[0] as number) : 0, b, b < 0 ? (given[1] as number) : 0);
    } catch (caught) {
      throw translated(caught, op);
    }
  };
  const at = (a: unknown, ...key: unknown[]) => {
    const [label, value] = [`${op}.at`, arity > 1 ? key.pop() : undefined];
    return written(
      label,
      native(label, (wasm) => wasm.at(place, arrayHandle(label, a), key, value)),
    );
  };
  const reductions = arity === 2 ? (["reduce", "accumulate", "reduceat", "outer"] as const) : [];
  return Object.assign(named(op, call), { at }, Object.fromEntries(reductions.map((name) => [name, method(name)])));
}
