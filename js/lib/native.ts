// The one way into the wasm module, which may not be loaded yet.

import { translated, WgtensorError } from "./errors.js";
import * as wasm from "./generated/wasm.js";

let isOpen = false;

export function markOpen(): void {
  isOpen = true;
}

/** @internal */
export function loaded(op: string): typeof wasm {
  if (!isOpen) throw new WgtensorError("Uninitialized", op, "call `await init()` first");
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
