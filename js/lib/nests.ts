// A nest is an array, `null`, or a list or plain object of nests. A number serves as an array.

import { NDArray } from "./array.js";
import { describe, isPlainObject, WgtensorError } from "./errors.js";

const isBranch = (nest: unknown): nest is Record<string, unknown> => Array.isArray(nest) || isPlainObject(nest);

const isLeaf = (nest: unknown) => nest instanceof NDArray || typeof nest === "number" || ArrayBuffer.isView(nest);

export function mapped(nest: unknown, change: (leaf: unknown) => unknown): unknown {
  if (nest == null) return nest;
  if (!isBranch(nest)) return change(nest);
  const parts = Object.entries(nest).map(([key, part]) => [key, mapped(part, change)]);
  // A list may have names too, as the result of `svd` does.
  return Object.assign(Array.isArray(nest) ? [] : {}, Object.fromEntries(parts));
}

/** The same nesting with other leaves. */
export function filled(nest: unknown, leaves: unknown[]): unknown {
  let at = 0;
  return mapped(nest, () => leaves[at++]);
}

/** Its leaves, whatever they are. */
export function partsOf(nest: unknown): unknown[] {
  const parts: unknown[] = [];
  mapped(nest, (leaf) => parts.push(leaf));
  return parts;
}

/** The same, which have to be arrays. */
export function leavesOf(op: string, nest: unknown): unknown[] {
  return partsOf(nest).map((part) => {
    if (isLeaf(part)) return part;
    const given = part instanceof Promise ? "a Promise, since the function cannot be async" : describe(part);
    throw new WgtensorError("Value", op, `it takes arrays in lists and plain objects, not ${given}`);
  });
}

/** For each leaf of `like`, the part of `given` in its place. One that `standsForAll` serves every leaf beneath that. */
export function inPlacesOf(
  op: string,
  what: string,
  given: unknown,
  like: unknown,
  standsForAll: (part: unknown) => boolean,
): unknown[] {
  if (like == null) return [];
  if (standsForAll(given)) {
    return isBranch(like)
      ? Object.values(like).flatMap((part) => inPlacesOf(op, what, given, part, standsForAll))
      : [given];
  }
  const keys = isBranch(like) ? Object.keys(like) : undefined;
  if (!keys || !isBranch(given) || Object.keys(given).length !== keys.length || !keys.every((key) => key in given)) {
    const nesting = (nest: unknown) => JSON.stringify(mapped(nest, () => "*"));
    throw new WgtensorError(
      "Value",
      op,
      `${what} are nested as ${nesting(given)}, which does not fit ${nesting(like)}`,
    );
  }
  return keys.flatMap((key) => inPlacesOf(op, what, given[key], (like as typeof given)[key], standsForAll));
}

/** The arrays of `given`, in the order in which `like` has its own. */
export function alike(op: string, what: string, given: unknown, like: unknown): unknown[] {
  const leaves = inPlacesOf(op, what, given, like, isLeaf);
  if (leaves.length !== leavesOf(op, given).length) throw new WgtensorError("Value", op, `${what} lack some arrays`);
  return leaves;
}
