// A declaration as TypeScript: the types of its calls, and what lib/calls.ts needs at run time.

import { camelCase } from "./declarations.js";

/** @import { Declared, Parameter, Type } from "./declarations.js" */

/** @type {Record<string, string>} */
const PLAIN = {
  ArrayLike: "ArrayLike",
  Array: "NDArray",
  Int: "number",
  Float: "number",
  Element: "number | bigint",
  Flag: "boolean",
  Text: "string",
  DType: "DType",
  Key: "Key",
  Quantized: "Quantized",
};

/**
 * The options with which a function gives the second of its two types. Without an entry, it is typed as the first.
 * @type {Record<string, string[]>}
 */
const OTHER_RESULTS = {
  average: ["returned: true"],
  logsumexp: ["returnSign: true"],
  polyfit: ["full: true"],
  qr: ['mode: "r"'],
  svd: ["computeUv: false"],
  unique: ["returnIndex: true", "returnInverse: true", "returnCounts: true"],
};

/**
 * @param {Type} type
 * @returns {string}
 */
function input([kind, ...parts]) {
  if (kind === "Choice") return parts.map((name) => `"${name}"`).join(" | ");
  if (kind === "Either") return parts.map(input).join(" | ");
  if (kind === "List") return `ReadonlyArray<${input(parts[0])}>`;
  if (kind === "Rest") return input(parts[0]);
  return kind === "Nothing" ? "null" : PLAIN[kind];
}

/**
 * @param {Type} type
 * @param {number} branch Which of two types to take.
 * @returns {string}
 */
function output([kind, ...parts], branch = 0) {
  const fields = (/** @type {[string, Type][]} */ all) =>
    `{ ${all.map(([name, type]) => `${camelCase(name)}: ${output(type)}`).join("; ")} }`;
  if (kind === "Either") return output(parts[branch]);
  if (kind === "Later") return `Promise<${output(parts[0], branch)}>`;
  if (kind === "List") return `${output(parts[0])}[]`;
  if (kind === "Fields") return fields(parts);
  if (kind === "Record")
    return `[${parts.map(() => "NDArray").join(", ")}] & ${fields(parts.map((name) => [name, ["Array"]]))}`;
  return kind === "Nothing" ? "void" : PLAIN[kind];
}

const isRest = (/** @type {Parameter} */ { type }) => type[0] === "Rest";

/** Whether it gives one array, and leaves an `out` to the binding. */
const isStored = (/** @type {Declared} */ { module, positional, keywords, output }) =>
  output[0] === "Array" && module !== "ndarray" && ![...positional, ...keywords].some(({ name }) => name === "out");

/** @param {Declared} declared */
export function optionsType(declared) {
  const optional = [...declared.positional, ...declared.keywords].filter(({ fallback }) => fallback);
  const fields = optional.map(({ name, type, fallback }) => `/** By default ${fallback}. */ ${name}?: ${input(type)}`);
  return `{ ${[...fields, ...(isStored(declared) ? ["out?: NDArray | null"] : [])].join("; ")} }`;
}

/**
 * Each way to call it, as `(parameters): result`.
 * @param {Declared} declared
 * @param {string} options The name of the type of its options.
 * @param {number} skipped How many parameters a method has been given already.
 */
export function overloads(declared, options, skipped = 0) {
  const positional = declared.positional.slice(skipped);
  const required = positional
    .filter((each) => !each.fallback && !isRest(each))
    .map(({ name, type }) => `${name}: ${input(type)}`);
  const call = (/** @type {string[]} */ others, branch = 0) =>
    `(${[...required, ...others].join(", ")}): ${output(declared.output, branch)}`;
  const rest = positional.find(isRest);
  if (rest) {
    const each = `Array<${input(rest.type)}>`;
    return [call([`...${rest.name}: ${each}`]), call([`...${rest.name}: [...${each}, ${options}]`])];
  }
  const others = (OTHER_RESULTS[declared.names[0]] ?? []).flatMap((option) => {
    const [name, value] = option.split(": ");
    const isFirst = positional[required.length].name === name;
    return [call([`${isFirst ? `${name}: ${value} | ` : "options: "}${options} & { ${option} }`], 1)];
  });
  const optional = positional
    .filter(({ fallback }) => fallback)
    .map(({ name, type }) => `${name}?: ${input(type)} | ${options}`);
  return [...others, call([...optional, `options?: ${options}`])];
}

/** @param {Declared} declared */
export function runtime(declared) {
  const defaults = (/** @type {Parameter[]} */ all) =>
    `{ ${all.map(({ name, fallback }) => `${name}: ${fallback || "undefined"}`).join(", ")} }`;
  const fields = [
    `place: [${declared.place.join(", ")}]`,
    `positional: ${defaults(declared.positional)}`,
    declared.keywords.length > 0 && `keywords: ${defaults(declared.keywords)}`,
    declared.positional.some(isRest) && "hasRest: true",
    declared.output[0] === "Later" && "isLater: true",
    isStored(declared) && "isStored: true",
  ];
  return `{ ${fields.filter(Boolean).join(", ")} }`;
}
