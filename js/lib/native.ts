// The one way into the wasm module, which may not be loaded yet.

import { translated, WgtensorError } from "./errors.js";
import * as wasm from "./generated/wasm.js";

let isOpen = false;

export function markOpen(): void {
  isOpen = true;
}

let postponed: number | undefined;

/** Has an `eval` wait for the next call, or for {@link catchUp}. */
export function postpone(arrays: unknown[]): void {
  postponed = native("eval", (wasm) => wasm.evaluation(arrays));
}

export function catchUp(): void {
  const evaluation = postponed;
  postponed = undefined;
  if (evaluation !== undefined) native("eval", (wasm) => wasm.evaluate(evaluation));
}

/** @internal */
export function loaded(op: string): typeof wasm {
  if (!isOpen) throw new WgtensorError("Uninitialized", op, "call `await init()` first");
  catchUp();
  return wasm;
}

/** @internal Runs `body` on behalf of the function `op`. */
export function native<T>(op: string, body: (module: typeof wasm) => T): T {
  try {
    return body(loaded(op));
  } catch (caught) {
    throw translated(caught, op);
  }
}
