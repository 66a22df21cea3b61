// `vmap`, `jvp`, Jacobians and `checkpoint`, with JAX's names and arguments.

import { NDArray } from "./array.js";
import { binder } from "./calls.js";
import { describe, WgtensorError } from "./errors.js";
import { byArguments, Call, type Callable, checkFunction, type GradOptions, type Transformed } from "./gradients.js";
import { native } from "./native.js";
import { alike, filled, inPlacesOf, mapped, partsOf } from "./nests.js";
import type { Loose } from "./types.js";

/** An axis, `null` for what all examples share, or a nest of those that the arguments' or the results' goes on from. */
export type BatchAxes = number | null | readonly BatchAxes[] | { readonly [name: string]: BatchAxes };

/** What `vmap` takes. */
export interface VmapOptions {
  inAxes?: BatchAxes;
  outAxes?: BatchAxes;
}

const bindAxes = binder("vmap", { positional: { inAxes: 0, outAxes: 0 } });

function axesOf(what: string, given: unknown, nest: unknown): unknown[] {
  return inPlacesOf("vmap", what, given, nest, (part) => part === null || Number.isSafeInteger(part));
}

/**
 * The function that gives `f` of each entry of its arguments along `inAxes`, stacked along `outAxes`.
 *
 * `f` runs once, on arrays that stand for one example. So it cannot read them, index by a mask of them, draw random numbers,
 * or write to an array from outside.
 */
export function vmap<Arguments extends unknown[] = NDArray[], Result = NDArray>(
  f: (...given: Arguments) => Result,
  inAxes?: number | null | readonly BatchAxes[] | VmapOptions,
  outAxes?: number | null | readonly BatchAxes[] | VmapOptions,
): (...given: Arguments) => Result;
export function vmap(f: Callable, ...options: unknown[]): unknown {
  checkFunction("vmap", f);
  const [inAxes, outAxes] = bindAxes(options);
  return (...given: unknown[]) => {
    const [leaves, axes] = [partsOf(given), axesOf("`inAxes`", inAxes, given)];
    const ofMapped = (...examples: unknown[]) => {
      const own = leaves.map((leaf, at) => (axes[at] === null ? leaf : examples.shift()));
      return f(...(filled(given, own) as unknown[]));
    };
    const call = new Call(
      "vmap",
      ofMapped,
      leaves.filter((_, at) => axes[at] !== null),
    );
    const [mappedAxes, resultAxes] = [axes.filter((axis) => axis !== null), [] as unknown[]];
    const ofOne = (examples: unknown[]) => {
      const results = call.run(examples);
      resultAxes.push(...axesOf("`outAxes`", outAxes, call.value));
      return results;
    };
    const results = native("vmap", (wasm) => wasm.vmap(ofOne, call.inputs, mappedAxes, resultAxes));
    return filled(call.value, results);
  };
}

const bindJvp = binder("jvp", { positional: { f: undefined, primals: undefined, tangents: undefined, hasAux: false } });

/**
 * `f(...primals)`, and how fast that changes as the primals move along `tangents`, which are nested as they are.
 * With `hasAux`, `f` returns `[result, aux]`, and `aux` comes third.
 */
export function jvp<Primals extends unknown[] = NDArray[], Y = NDArray>(
  f: (...primals: Primals) => Y,
  primals: NoInfer<Primals> | readonly (NDArray | number)[],
  tangents: NoInfer<Primals> | readonly (NDArray | number)[],
): [Y, Y];
export function jvp(f: Callable, primals: unknown[], tangents: unknown[], options: { hasAux?: boolean }): Loose[];
export function jvp(...given: unknown[]): unknown {
  const [f, primals, tangents, hasAux] = bindJvp(given);
  checkFunction("jvp", f);
  if (!Array.isArray(primals)) {
    throw new WgtensorError("Value", "jvp", `the primals are a list of arguments, not ${describe(primals)}`);
  }
  const call = new Call("jvp", f as Callable, primals, Boolean(hasAux));
  const directions = alike("jvp", "the tangents", tangents, primals);
  const changes = native("jvp", (wasm) => wasm.jvp(call.run, call.inputs, directions));
  return [call.value, filled(call.value, changes), ...(hasAux ? [call.aux] : [])];
}

/** A Jacobian or a Hessian. In the place of each result is a nest like the arguments that the options choose. */
export interface Derivative {
  (f: (x: NDArray, ...others: Loose[]) => NDArray): Transformed<NDArray, unknown[], NDArray>;
  (f: Callable, options?: GradOptions | GradOptions["argnums"]): (...given: unknown[]) => Loose;
}

function derivative(op: string, order: number): Derivative {
  return ((...given: unknown[]) =>
    byArguments(op, given, (call, nested) => {
      const blocks = native(op, (wasm) => wasm.blocks(op, call.run, call.inputs));
      let nest = call.value;
      for (let done = 0; done < order; done += 1) nest = mapped(nest, () => nested(call.inputs));
      return call.hasAux ? [filled(nest, blocks), call.aux] : filled(nest, blocks);
    })) as Derivative;
}

/**
 * The function that gives the Jacobian of `f` in one batched backward pass, which suits few results. A block has the axes of
 * its result, then those of its argument. The options are those of `grad`.
 */
export const jacrev = derivative("jacrev", 1);

/** Another name for `jacrev`. */
export const jacobian = derivative("jacobian", 1);

/** As `jacrev`, in one batched forward pass, which suits few inputs. */
export const jacfwd = derivative("jacfwd", 1);

/** The function that gives the second derivatives of `f`: the Jacobian of its Jacobian, nested as that would be. */
export const hessian = derivative("hessian", 2);

/** `f`, of which a gradient keeps only the inputs, and computes the rest again. Arguments that are no arrays pass as they are. */
export function checkpoint<Arguments extends unknown[] = NDArray[], Result = NDArray>(
  f: (...given: Arguments) => Result,
): (...given: Arguments) => Result {
  checkFunction("checkpoint", f);
  return (...given) => {
    const isArray = (leaf: unknown) => leaf instanceof NDArray;
    const ofArrays = (...arrays: unknown[]) =>
      f(...(mapped(given, (leaf) => (isArray(leaf) ? arrays.shift() : leaf)) as Arguments));
    const call = new Call("checkpoint", ofArrays, partsOf(given).filter(isArray));
    const results = native("checkpoint", (wasm) => wasm.checkpoint(call.run, call.inputs));
    return filled(call.value, results) as Result;
  };
}
