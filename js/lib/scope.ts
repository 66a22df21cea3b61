// Who frees what. Finalisers never run within a synchronous loop, so scopes do it at once.

/// <reference lib="esnext.disposable" preserve="true" />

import { describe, translated, WgtensorError } from "./errors.js";
import { free } from "./generated/wasm.js";
import { catchUp, postpone } from "./native.js";

const forgotten = new FinalizationRegistry(free);

class Scope {
  owned: Resource[] = [];
  isOpen = true;

  constructor(readonly parent: Scope | undefined) {}
}

let current: Scope | undefined;

/** How many calls of `scope` are on the stack. */
let depth = 0;

/** That scope, or the nearest around it that has not ended. */
function open(scope: Scope | undefined): Scope | undefined {
  return !scope || scope.isOpen ? scope : open(scope.parent);
}

/** @internal Its number in the wasm module, which is 0 once it is disposed. */
export let handleOf: (resource: Resource) => number;
let ownerOf: (resource: Resource) => Scope | undefined;
let adopt: (resource: Resource, owner: Scope | undefined) => void;

/** What holds memory on the GPU. */
export class Resource implements Disposable {
  #handle: number;
  #owner: Scope | undefined;

  static {
    handleOf = (resource) => resource.#handle;
    ownerOf = (resource) => resource.#owner;
    adopt = (resource, owner) => {
      resource.#owner = owner;
      if (owner) owner.owned.push(resource);
      else forgotten.register(resource, resource.#handle, resource);
    };
  }

  protected constructor(handle: number) {
    this.#handle = handle;
    adopt(this, current);
  }

  /** Whether it has been freed, after which any use is an error. */
  get disposed(): boolean {
    return this.#handle === 0;
  }

  /** Frees it now. Views of it, results computed from it and reads under way keep their values. */
  dispose(): void {
    if (this.#handle === 0) return;
    if (!this.#owner) forgotten.unregister(this);
    free(this.#handle);
    this.#handle = 0;
    this.#owner = undefined;
  }

  /** The same, for `using`. */
  declare [Symbol.dispose]: () => void;
}

/** Where the language has no such symbol yet, compilers look for this one. */
export const DISPOSE: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for("Symbol.dispose");

Resource.prototype[DISPOSE] = Resource.prototype.dispose;

/** @internal Every resource in arrays, maps, sets, and the fields of objects. */
export function resourcesIn(value: unknown): Resource[] {
  if (value instanceof Resource) return [value];
  const [found, seen] = [[] as Resource[], new Set([value])];
  for (const each of seen) {
    if (each instanceof Resource) found.push(each);
    else if (Object(each) === each && !ArrayBuffer.isView(each)) {
      const parts = each instanceof Map || each instanceof Set ? each.values() : Object.values(each as object);
      for (const part of parts) if (Object(part) === part) seen.add(part);
    }
  }
  return found;
}

function close(scope: Scope, result?: unknown): void {
  scope.isOpen = false;
  for (const kept of resourcesIn(result)) if (ownerOf(kept) === scope) adopt(kept, open(scope));
  for (const resource of scope.owned) if (ownerOf(resource) === scope) resource.dispose();
  scope.owned = [];
}

/**
 * @internal A promise of what `finish` makes of that of the call `op`. Both `finish`, and the code that awaits this very
 * promise, run in the scope of the call.
 */
export function resumed<T, U>(op: string, promise: PromiseLike<T>, finish: (result: T) => U): Promise<U> {
  const [scope, site] = [current, new Error()];
  return new Promise((resolve, reject) => {
    const settle = (outcome: () => U) => {
      // Settling queues the code that awaits it, so that alone runs between the two microtasks around it.
      queueMicrotask(() => {
        current = open(scope);
      });
      current = open(scope);
      try {
        resolve(outcome());
      } catch (caught) {
        reject(translated(caught, op, site));
      }
      current = undefined;
      queueMicrotask(() => {
        current = undefined;
      });
    };
    promise.then(
      (result) => settle(() => finish(result)),
      (caught) =>
        settle(() => {
          throw caught;
        }),
    );
  });
}

/**
 * Calls `body`, and then frees every array that it made, but for those that it returns, alone or in lists, maps and objects.
 *
 * An async function's scope ends with its promise. It goes on after an `await` of one of this package's calls. Arrays that
 * are made after any other `await` are left to the garbage collector.
 */
export function scope<T>(body: () => T): T {
  if (typeof body !== "function")
    throw new WgtensorError("Value", "scope", `it takes a function, not ${describe(body)}`);
  const own = new Scope(current);
  let result: T;
  [current, depth] = [own, depth + 1];
  try {
    result = body();
    if (!(result instanceof Promise)) close(own, result);
  } catch (caught) {
    close(own);
    throw caught;
  } finally {
    [current, depth] = [own.parent, depth - 1];
    catchUp();
  }
  if (!(result instanceof Promise)) return result;
  const failed = (caught: unknown) => {
    close(own);
    throw caught;
  };
  return resumed("scope", result.catch(failed), (value) => {
    close(own, value);
    return value;
  }) as T;
}

/**
 * @internal Queues the work for some arrays. As the last call of a scope, it does so once that has freed its own: a lazy
 * one may hold an array's old values, whose update would then need a copy.
 */
export function queue(arrays: unknown[]): void {
  postpone(arrays);
  if (depth === 0) catchUp();
}

/** Takes arrays out of their scopes, so that they live until they are disposed or forgotten. It returns its argument. */
export function keep<T>(arrays: T): T {
  for (const resource of resourcesIn(arrays)) if (ownerOf(resource)) adopt(resource, undefined);
  return arrays;
}

/** Frees arrays, alone or in lists, maps and objects. */
export function dispose(...arrays: unknown[]): void {
  for (const resource of resourcesIn(arrays)) resource.dispose();
}
