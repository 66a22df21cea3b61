// The source of each module in lib/generated/.

import { optionsType, overloads, runtime } from "./signatures.js";

/** @import { Declared, Ufunc } from "./declarations.js" */

/** What a module has from the top level too. */
const ALSO_IN = {
  linalg: ["cross", "matmul", "matrixTranspose", "outer", "tensordot", "vecdot"],
  nn: ["hardswish", "oneHot", "relu", "sigmoid", "silu", "tanh"],
};

/** The functions that are no methods: lib/array.ts has its own of these names, or an array is not what they work on. */
const NO_METHODS = new Set(
  "array asarray complex extract geomspace imag linspace logspace partition real reshape sort transpose".split(" "),
);

/** The tensor crate's names of the ops that have a form such as `addAssign`. */
const OPERATORS = "add sub mul div floorDiv remainder pow bitwiseAnd bitwiseOr bitwiseXor shiftLeft shiftRight".split(
  " ",
);

const TYPES = `
import type { NDArray } from "../array.js";
import type { Quantized } from "../quantized.js";
import type { ArrayLike, Key } from "../types.js";
import type { DType } from "./dtypes.js";`;

const comment = (/** @type {string} */ docs) => `/** ${docs.replaceAll("*/", "* /")} */`;

const capitalized = (/** @type {string} */ name) => name[0].toUpperCase() + name.slice(1);

const optionsName = (/** @type {Declared} */ { names }) => `${capitalized(names[0])}Options`;

const optionsAlias = (/** @type {Declared} */ declared) => `type ${optionsName(declared)} = ${optionsType(declared)};`;

/** The members of an interface that declare the method `name`, or without one the calls. */
const members = (/** @type {Declared} */ declared, name = "", skipped = 0) =>
  overloads(declared, optionsName(declared), skipped)
    .map((overload) => `  ${comment(declared.docs)}\n  ${name}${overload};`)
    .join("\n");

/** Under another name in the module, since `var` and the like cannot be those of constants. */
const exported = (/** @type {string} */ name, /** @type {string} */ docs, /** @type {string} */ value) =>
  `${comment(docs)}\nconst $${name} = ${value};\nexport { $${name} as ${name} };`;

const made = (/** @type {Ufunc} */ { place, operands }, /** @type {string} */ name) =>
  `ufunc("${name}", ${place}, ${operands.length})`;

/**
 * @param {{ functions: Declared[], ufuncs: Ufunc[], dtypes: string[] }} declarations
 * @returns {Record<string, string[]>} The paragraphs of each module.
 */
export function modules({ functions, ufuncs: all, dtypes }) {
  const of = (/** @type {string} */ module) => functions.filter((each) => each.module === module);
  const has = (/** @type {string} */ module, /** @type {string} */ name) =>
    of(module).some(({ names }) => names.includes(name));
  // A function of the same name is more than the op, or takes its operands in another order.
  const ufuncs = all.filter(({ module, names }) => !has(module, names[0]));

  /** The top level also has the tensor crate's name for each op. */
  const namesIn = (/** @type {string} */ module, /** @type {Ufunc} */ ufunc) => [
    ...(ufunc.module === module ? ufunc.names : []),
    ...(module === "" && !ufunc.names.includes(ufunc.own) ? [ufunc.own] : []),
  ];

  const namespace = (/** @type {string} */ module) => [
    `${TYPES}\nimport { define } from "../calls.js";`,
    'import { type Binary, type Ternary, type Unary, ufunc } from "../ufunc.js";',
    ...(module in ALSO_IN ? [`export { ${Reflect.get(ALSO_IN, module).join(", ")} } from "./numpy.js";`] : []),
    ...of(module).flatMap((declared) => [
      optionsAlias(declared),
      ...declared.names.map((name) =>
        exported(name, declared.docs, `define("${name}", ${runtime(declared)}) as {\n${members(declared)}\n}`),
      ),
    ]),
    ...ufuncs.flatMap((ufunc) => {
      const type = ["Unary", "Binary", "Ternary"][ufunc.operands.length - 1];
      return namesIn(module, ufunc).map((name) => exported(name, ufunc.docs, `${made(ufunc, name)} as ${type}`));
    }),
  ];

  const takesArray = (/** @type {Declared} */ { positional }) =>
    ["ArrayLike", "Array"].includes(positional[0]?.type[0]);
  const methods = [
    ...of("").filter((declared) => takesArray(declared) && !NO_METHODS.has(declared.names[0])),
    ...of("ndarray").filter(({ names }) => ["flatten", "stopGradient", "view"].includes(names[0])),
  ];
  const ufuncMethods = ufuncs.flatMap((ufunc) =>
    [...new Set([...ufunc.names, ufunc.own])].filter((name) => !has("", name)).map((name) => ({ name, ufunc })),
  );
  const operators = ufuncMethods.filter(({ ufunc }) => OPERATORS.includes(ufunc.own));
  const [call, ...reductions] = of("ufunc");
  const draws = of("random").flatMap((declared) => declared.names.map((name) => ({ name, declared })));

  return {
    numpy: namespace(""),
    ...Object.fromEntries(["fft", "linalg", "ndarray", "nn", "special"].map((module) => [module, namespace(module)])),
    dtypes: [
      `${comment("Every dtype, by its name in NumPy or ml_dtypes.")}\nexport const DTYPES = ${JSON.stringify(dtypes)} as const;`,
      `${comment("The type of an array's elements.")}\nexport type DType = (typeof DTYPES)[number];`,
      ...dtypes.map((name) => `export const ${name} = "${name}";`),
    ],
    methods: [
      `${TYPES}\nimport type { Options } from "./ufunc.js";`,
      ...["numpy", "ndarray", "special"].map((module) => `import * as ${module} from "./${module}.js";`),
      ...methods.map(optionsAlias),
      "export interface Methods {",
      ...methods.flatMap((declared) => declared.names.map((name) => members(declared, name, 1))),
      ...ufuncMethods.map(({ name, ufunc: { docs, operands } }) => {
        const parameters = [...operands.slice(1).map((operand) => `${operand}: ArrayLike`), "options?: Options"];
        return `  ${comment(docs)}\n  ${name}(${parameters.join(", ")}): NDArray;`;
      }),
      ...operators.map(({ name }) => `  ${comment(`\`${name}\` in place.`)}\n  ${name}Assign(x2: ArrayLike): this;`),
      "}",
      "export const METHODS: Record<string, unknown> = {",
      ...methods.flatMap(({ module, names }) => names.map((name) => `  ${name}: ${module || "numpy"}.${name},`)),
      ...ufuncMethods.map(
        ({ name, ufunc }) => `  ${name}: ${namesIn("", ufunc).includes(name) ? "numpy" : "special"}.${name},`,
      ),
      "};",
      `export const ASSIGNMENTS = { ${operators.map(({ name, ufunc }) => `${name}Assign: ${ufunc.place}`).join(", ")} };`,
      `export const STORE: [number, number] = [${of("ndarray").find(({ names }) => names[0] === "store")?.place}];`,
    ],
    ufunc: [
      `${TYPES}\nimport type { Declaration } from "../calls.js";`,
      `${comment(call.docs)}\nexport type Options = ${optionsType(call)};`,
      ...reductions.map(optionsAlias),
      `export interface Reductions {\n${reductions.map((declared) => members(declared, declared.names[0])).join("\n")}\n}`,
      `export const declarations: Record<${of("ufunc")
        .map(({ names }) => `"${names[0]}"`)
        .join(" | ")}, Declaration> = {`,
      ...of("ufunc").map((declared) => `  ${declared.names[0]}: ${runtime(declared)},`),
      "};",
    ],
    draws: [
      `${TYPES}\nimport { drawMethod } from "../calls.js";`,
      ...of("random").map(optionsAlias),
      `export interface Draws {\n${draws.map(({ name, declared }) => members(declared, name)).join("\n")}\n}`,
      "export const DRAWS = {",
      ...draws.map(({ name, declared }) => `  ${name}: drawMethod("${name}", ${runtime(declared)}),`),
      "};",
    ],
    random: [
      'import { sharedDraw } from "../generator.js";\nimport type { Draws } from "./draws.js";',
      ...draws.map(({ name, declared }) => exported(name, declared.docs, `sharedDraw("${name}") as Draws["${name}"]`)),
    ],
  };
}
