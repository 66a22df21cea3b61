// Values as text, for `console.log`.

import { NDArray } from "wgtensor";

/** @typedef {string | Promise<string>} Part An array's text comes later, but is of its values at the call. */

const [DEEPEST, MOST_ENTRIES, LONGEST_STRING] = [4, 100, 20_000];

/**
 * @param {unknown[]} values
 * @returns {Part[]}
 */
export const format = (values) =>
  joined(
    values.map((value) => (typeof value === "string" ? [shortened(value)] : parts(value, 0))),
    " ",
  );

/**
 * @param {unknown} value
 * @param {number} depth
 * @returns {Part[]}
 */
function parts(value, depth) {
  if (value instanceof NDArray) return [value.disposed ? String(value) : value.toText()];
  if (value instanceof Promise) return ["Promise (await it to print its value)"];
  if (typeof value === "string") return [JSON.stringify(shortened(value))];
  if (typeof value === "bigint") return [`${value}n`];
  if (typeof value === "function") return [`function ${value.name}`];
  if (typeof value !== "object" || value === null) return [Object.is(value, -0) ? "-0" : String(value)];
  if ([Error, Date, RegExp].some((kind) => value instanceof kind)) return [String(value)];
  if (depth === DEEPEST) return ["…"];
  const isList = Symbol.iterator in value && ("length" in value || "size" in value);
  /** @type {Part[][]} */
  const entries = [];
  for (const entry of isList ? /** @type {Iterable<unknown>} */ (value) : Object.keys(value)) {
    if (entries.length === MOST_ENTRIES) {
      entries.push(["…"]);
      break;
    }
    const inner = parts(isList ? entry : Reflect.get(value, String(entry)), depth + 1);
    entries.push(isList ? inner : [`${entry}: `, ...inner]);
  }
  const name = value.constructor?.name ?? "Object";
  const prefix = ["Array", "Object"].includes(name) ? "" : `${name} `;
  return [prefix, isList ? "[" : "{ ", ...joined(entries, ", "), isList ? "]" : " }"];
}

/**
 * @param {Part[][]} lists
 * @param {string} separator
 */
const joined = (lists, separator) => lists.flatMap((list, at) => (at > 0 ? [separator, ...list] : list));

/** @param {string} text */
const shortened = (text) => (text.length > LONGEST_STRING ? `${text.slice(0, LONGEST_STRING)}…` : text);
