// Gradients, with JAX's names and arguments.

import { NDArray } from "./array.js";
import { binder } from "./calls.js";
import { describe, isPlainObject, WgtensorError } from "./errors.js";
import { stopGradient as stopped } from "./generated/ndarray.js";
import { asarray } from "./generated/numpy.js";
import { catchUp, native } from "./native.js";
import { alike, filled, leavesOf, mapped } from "./nests.js";
import { DISPOSE, handleOf, Resource } from "./scope.js";
import type { Loose } from "./types.js";

/** Which arguments a gradient is by, and whether the function returns `[result, aux]`. */
export interface GradOptions {
  argnums?: number | readonly number[];
  hasAux?: boolean;
}

/** What may be given for a parameter of this type. */
export type Given<X> = X extends NDArray ? NDArray | number : X;

/** A function that takes a number for an array too. Its last form is the one that a further transformation sees. */
export interface Transformed<X, Others extends unknown[], Result> {
  (x: Given<X>, ...others: Others): Result;
  (x: X, ...others: Others): Result;
}

export type Callable = (...given: Loose[]) => unknown;

/** @internal A call of a user's function on lists of arrays, which keeps what that returned. */
export class Call {
  readonly inputs: unknown[];
  value: unknown;
  aux: unknown;

  constructor(
    readonly op: string,
    readonly function_: Callable,
    readonly primals: unknown[],
    readonly hasAux = false,
  ) {
    this.inputs = leavesOf(op, primals);
  }

  readonly run = (inputs: unknown[]): unknown[] => {
    let value = this.function_(...(filled(this.primals, inputs) as unknown[]));
    if (this.hasAux) {
      if (!Array.isArray(value) || value.length !== 2) {
        throw new WgtensorError(
          "Value",
          this.op,
          `with \`hasAux\` the function has to return a pair, not ${describe(value)}`,
        );
      }
      [value, this.aux] = value;
    }
    const outputs = leavesOf(this.op, value).map((leaf) => (leaf instanceof NDArray ? leaf : asarray(leaf as number)));
    this.value = filled(value, outputs);
    catchUp();
    return outputs;
  };
}

/** @internal */
export function checkFunction(op: string, given: unknown): void {
  if (typeof given !== "function") throw new WgtensorError("Value", op, `it takes a function, not ${describe(given)}`);
}

/**
 * @internal The function that gives `transform` a call of `function_` by the arguments that the options choose, and what
 * nests a list of arrays as those are.
 */
export function byArguments<T>(
  op: string,
  [function_, ...options]: unknown[],
  transform: (call: Call, nested: (arrays: unknown[]) => unknown) => T,
): (...given: unknown[]) => T {
  checkFunction(op, function_);
  const [argnums, hasAux] = binder(op, { positional: { argnums: 0, hasAux: false } })(options);
  const chosen = [argnums].flat() as number[];
  return (...given) => {
    const places = chosen.map((place) => (place < 0 ? place + given.length : place));
    if (new Set(places).size < places.length || !places.every((place) => Number.isInteger(place) && place in given)) {
      throw new WgtensorError(
        "Value",
        op,
        `\`argnums\` of ${argnums} does not name distinct ones of ${given.length} arguments`,
      );
    }
    const ofChosen = (...primals: unknown[]) =>
      (function_ as Callable)(
        ...given.map((own, place) => (places.includes(place) ? primals[places.indexOf(place)] : own)),
      );
    const primals = places.map((place) => given[place]);
    const nested = (arrays: unknown[]) => filled(Array.isArray(argnums) ? primals : primals[0], arrays);
    return transform(new Call(op, ofChosen, primals, Boolean(hasAux)), nested);
  };
}

function slopes(call: Call): unknown[] {
  const ofOneNumber = (inputs: unknown[]) => {
    const outputs = call.run(inputs);
    if (call.value instanceof NDArray && call.value.size === 1) return outputs;
    const given = call.value instanceof NDArray ? `shape [${call.value.shape.join(", ")}]` : describe(call.value);
    throw new WgtensorError(
      "Shape",
      call.op,
      `the function has to return one number, not ${given}; see \`hasAux\` and \`vjp\``,
    );
  };
  return native(call.op, (wasm) => wasm.grad(ofOneNumber, call.inputs));
}

/**
 * The function that gives the gradient of `f` by its first argument, nested as that is. `f` returns one real number, and
 * cannot be async. With `hasAux` it returns `[number, aux]`, and the result is `[gradient, aux]`.
 */
export function grad<X = NDArray, Others extends unknown[] = NDArray[]>(
  f: (x: X, ...others: Others) => NDArray,
): Transformed<X, Others, X>;
export function grad<Arguments extends unknown[] = NDArray[]>(
  f: (...given: Arguments) => unknown,
  options: GradOptions | GradOptions["argnums"],
): (...given: Arguments) => Loose;
export function grad(...given: unknown[]): unknown {
  return byArguments("grad", given, (call, nested) => {
    const gradient = nested(slopes(call));
    return call.hasAux ? [gradient, call.aux] : gradient;
  });
}

/** As `grad`, but the function gives `[value, gradient]`, or with `hasAux` `[[value, aux], gradient]`. */
export function valueAndGrad<X = NDArray, Others extends unknown[] = NDArray[]>(
  f: (x: X, ...others: Others) => NDArray,
): Transformed<X, Others, [NDArray, X]>;
export function valueAndGrad<Arguments extends unknown[] = NDArray[]>(
  f: (...given: Arguments) => unknown,
  options: GradOptions | GradOptions["argnums"],
): (...given: Arguments) => [Loose, Loose];
export function valueAndGrad(...given: unknown[]): unknown {
  return byArguments("valueAndGrad", given, (call, nested) => {
    const gradient = nested(slopes(call));
    return [call.hasAux ? [call.value, call.aux] : call.value, gradient];
  });
}

/** A function from cotangents to gradients. It keeps what was computed on the way, until it is freed as an array is. */
export type Pullback<Y, Primals> = ((cotangents: Given<Y>) => Primals) & { dispose(): void } & Disposable;

class Tape extends Resource {
  static of(handle: number): Tape {
    return new Tape(handle);
  }
}

/**
 * `f(...primals)`, and a function from cotangents nested as that is to a list of gradients, one for each primal.
 * After a last argument `{ hasAux: true }`, `f` returns `[result, aux]`, and `aux` comes third.
 */
export function vjp<Primals extends unknown[], Y, Aux>(
  f: (...primals: Primals) => readonly [Y, Aux],
  ...given: [...Primals, { hasAux: true }]
): [Y, Pullback<Y, Primals>, Aux];
export function vjp<Primals extends unknown[], Y>(
  f: (...primals: Primals) => Y,
  ...primals: Primals
): [Y, Pullback<Y, Primals>];
export function vjp(f: Callable, ...primals: unknown[]): unknown {
  checkFunction("vjp", f);
  const last = primals.at(-1);
  const hasAux = isPlainObject(last) && typeof last.hasAux === "boolean" && (primals.pop() as GradOptions).hasAux;
  const call = new Call("vjp", f, primals, hasAux);
  const tape = Tape.of(native("vjp", (wasm) => wasm.vjp(call.run, call.inputs)));
  // Only their nesting is kept, since the caller may change the lists.
  const [results, inputs] = [call.value, primals].map((nest) => mapped(nest, () => 0));
  const pullBack = (cotangents: unknown) => {
    const given = alike("vjp", "the cotangents", cotangents, results);
    const gradients = native("vjp", (wasm) => wasm.pullBack(handleOf(tape), given));
    return filled(inputs, gradients);
  };
  // As a field, the tape is found by a scope that returns the function.
  const pullback = Object.assign(pullBack, { tape, dispose: () => tape.dispose(), [DISPOSE]: () => tape.dispose() });
  return hasAux ? [call.value, pullback, call.aux] : [call.value, pullback];
}

/** The same arrays, as constants for every gradient that is being taken. */
export function stopGradient<Nest>(x: Nest): Nest {
  return filled(
    x,
    leavesOf("stopGradient", x).map((leaf) => stopped(leaf as NDArray)),
  ) as Nest;
}
