// Functions with NumPy's arguments: each by place or by name, the names in a last object.

import { isPlainObject, translated, WgtensorError } from "./errors.js";
import { loaded, native } from "./native.js";
import { type Resource, resumed } from "./scope.js";

/** Each parameter with its default, which is `undefined` if it has to be given. */
export interface Signature {
  positional: Record<string, unknown>;
  keywords?: Record<string, unknown>;
  /** Whether the last positional parameter is a list of all further arguments. */
  hasRest?: boolean;
}

/** A function of the array crate. */
export interface Declaration extends Signature {
  /** Its place in that crate's table. */
  place: [number, number];
  /** Whether it always gives a promise. */
  isLater?: boolean;
  /** Whether its one array may go to an `out` that it has no parameter for. */
  isStored?: boolean;
}

/** A function that gives the value of each parameter for a call's arguments. */
export function binder(op: string, { positional, keywords, hasRest }: Signature): (given: unknown[]) => unknown[] {
  const [names, defaults] = [
    Object.keys({ ...positional, ...keywords }),
    Object.values({ ...positional, ...keywords }),
  ];
  const most = Object.keys(positional).length;
  const refusal = (text: string) => new WgtensorError("Value", op, text);
  return (given) => {
    let count = given.length;
    while (count > 0 && given[count - 1] === undefined) count -= 1;
    const last = given[count - 1];
    const options = isPlainObject(last) ? last : undefined;
    if (options) count -= 1;
    const values = defaults.slice();
    if (hasRest) values[most - 1] = given.slice(most - 1, count);
    else if (count > most)
      throw refusal(`it takes ${most} argument${most === 1 ? "" : "s"} before its options, not ${count}`);
    const placed = hasRest ? Math.min(count, most - 1) : count;
    for (let at = 0; at < placed; at += 1) if (given[at] !== undefined) values[at] = given[at];
    for (const name in options) {
      const at = names.indexOf(name);
      if (at < 0 || (hasRest && at === most - 1)) {
        const known = names.filter((_, at) => defaults[at] !== undefined).join(", ");
        throw refusal(`there is no option \`${name}\`${known && `; the options are ${known}`}`);
      }
      if (options[name] === undefined) continue;
      if (at < placed && given[at] !== undefined) throw refusal(`\`${name}\` is given twice`);
      values[at] = options[name];
    }
    return values;
  };
}

/** Writes a result to `out`. */
let store: (op: string, out: unknown, result: unknown) => void;

export function storeWith(place: [number, number]): void {
  store = (op, out, result) => native(op, (wasm) => wasm.call(...place, [out, result]));
}

type Invoke = (values: unknown[], receiver: unknown) => unknown;

function declared(
  op: string,
  declaration: Declaration,
  invoke: Invoke,
): (given: unknown[], receiver?: unknown) => unknown {
  const { isLater, isStored, positional } = declaration;
  const keywords = isStored ? { ...declaration.keywords, out: null } : declaration.keywords;
  const bind = binder(op, { ...declaration, keywords });
  const outAt = Object.keys({ ...positional, ...keywords }).indexOf("out");
  return (given, receiver) => {
    try {
      const values = bind(given);
      const out = outAt < 0 ? null : values[outAt];
      if (isStored) values.pop();
      const result = invoke(values, receiver);
      if (result instanceof Promise) return resumed(op, result, loaded(op).take);
      if (out === null) return result;
      try {
        if (isStored) store(op, out, result);
      } finally {
        (result as Resource).dispose();
      }
      return out;
    } catch (caught) {
      if (isLater) return Promise.reject(translated(caught, op));
      throw translated(caught, op);
    }
  };
}

/** Shows the name in stack traces and consoles. */
export function named<F>(name: string, function_: F): F {
  return Object.defineProperty(function_, "name", { value: name });
}

export function define(op: string, declaration: Declaration): unknown {
  const [group, place] = declaration.place;
  const call = declared(op, declaration, (values) => loaded(op).call(group, place, values));
  return named(op, (...given: unknown[]) => call(given));
}

export type Method<Receiver> = (given: unknown[], receiver: Receiver) => unknown;

/** A method of the ufunc at a place in the array crate's table. */
export function ufuncMethod(op: string, declaration: Declaration): Method<number> {
  const [group, place] = declaration.place;
  return declared(op, declaration, (values, ufunc) => loaded(op).call(group, place, [ufunc, ...values]));
}

/** A method of the generator with a state. */
export function drawMethod(op: string, declaration: Declaration): Method<BigUint64Array> {
  const [group, place] = declaration.place;
  return declared(op, declaration, (values, state) => loaded(op).draw(group, place, state as BigUint64Array, values));
}
