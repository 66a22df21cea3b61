// The array crate's declarations, as the wasm module tells them. src/declarations.rs writes these lists.

import { readFileSync } from "node:fs";

/** @typedef {[string, ...any[]]} Type The name of a variant of the crate's `Type`, and what that holds. */
/** @typedef {{ name: string, type: Type, fallback: string }} Parameter */
/** @typedef {[string, Type, string][]} Parameters */
/** @typedef {[string[], string, Parameters, Parameters, Type]} Row */

/**
 * @typedef {object} Declared
 * @property {string} module
 * @property {[number, number]} place
 * @property {string[]} names
 * @property {string} docs
 * @property {Parameter[]} positional Without the receiver of a method.
 * @property {Parameter[]} keywords
 * @property {Type} output
 */

/**
 * @typedef {object} Ufunc
 * @property {string} module
 * @property {number} place
 * @property {string[]} names
 * @property {string} own The tensor crate's name for it.
 * @property {string[]} operands
 * @property {string} docs
 */

/** @param {string} name */
export const camelCase = (name) => name.replace(/_([a-z\d])/g, (_, next) => next.toUpperCase());

/**
 * Rust's docs with JavaScript's names, and without links.
 * @param {string} docs
 */
const reworded = (docs) =>
  docs
    .replace(/\[([^\]]+)\]\([^)]+\)/g, "$1")
    .replace(/`[^`]+`/g, camelCase)
    .replace(/\s+/g, " ")
    .trim();

/** @param {Parameters} all */
const parameters = (all) =>
  all
    .filter(([, [kind]]) => kind !== "Receiver")
    .map(([name, type, fallback]) => ({ name: camelCase(name), type, fallback }));

/**
 * The first paragraph of an op's docs, in the names of the ufunc's operands.
 * @param {string} docs
 * @param {string[]} theirs
 * @param {string[]} ours
 */
function ufuncDocs(docs, theirs, ours) {
  const renamed = (/** @type {string} */ word) => ours[["self", ...theirs].indexOf(word)] ?? word;
  return reworded(docs.split("\n\n")[0].replace(/`[^`]+`/g, (code) => code.replace(/\w+/g, renamed)));
}

/** @param {URL} folder Where wasm-bindgen wrote the module. */
export async function declarations(folder) {
  const wasm = await import(new URL("wasm.js", folder).href);
  wasm.initSync({ module: readFileSync(new URL("wasm_bg.wasm", folder)) });
  /** @type {[[string, Row[]][], [string, string[], string, string[], string][], string[]]} */
  const [groups, table, dtypes] = wasm.declarations();
  /** @type {Declared[]} */
  const functions = groups.flatMap(([module, rows], group) =>
    rows.map(([names, docs, positional, keywords, output], at) => ({
      module,
      place: [group, at],
      names: names.map(camelCase),
      docs: reworded(docs),
      positional: parameters(positional),
      keywords: parameters(keywords),
      output,
    })),
  );
  /** @type {Ufunc[]} */
  const ufuncs = table.map(([module, names, own, others, docs], place) => {
    const operands = others.length ? ["x1", "x2", "x3"].slice(0, others.length + 1) : ["x"];
    // It borrows the declaration of `negative`.
    const isPositive = names[0] === "positive";
    return {
      module,
      place,
      names: names.map(camelCase),
      own: isPositive ? "positive" : camelCase(own),
      operands,
      docs: isPositive ? "`+x`, which is a copy." : ufuncDocs(docs, others, operands),
    };
  });
  return { functions, ufuncs, dtypes };
}
