// Runs a program's text as a module, and finds the line of an error in it.

import { parse } from "acorn";
import * as np from "wgtensor";

/** @import { ImportDeclaration } from "acorn" */

/** An error that was found before the program ran. */
class SourceError extends SyntaxError {
  /**
   * @param {string} message
   * @param {number | undefined} line
   */
  constructor(message, line) {
    super(message);
    this.line = line;
  }
}

/** @param {string} source */
export async function runProgram(source) {
  let code = source;
  for (const node of statements(source).toReversed()) {
    if (node.type !== "ImportDeclaration") continue;
    const lineBreaks = source.slice(node.start, node.end).replace(/./g, "");
    code = code.slice(0, node.start) + bindings(node) + lineBreaks + code.slice(node.end);
  }
  await import(/* @vite-ignore */ URL.createObjectURL(new Blob([code], { type: "text/javascript" })));
}

/**
 * The program's innermost line that `error` passed through, if it has a stack.
 * @param {unknown} error
 */
export function lineOf(error) {
  if (error instanceof SourceError) return error.line;
  const found = error instanceof Error && error.stack?.match(/blob:\S+?:(\d+):\d+\)?$/m);
  return found ? Number(found[1]) : undefined;
}

/**
 * Browsers do not tell on which line an imported module fails to parse.
 * @param {string} source
 */
function statements(source) {
  try {
    return parse(source, { ecmaVersion: "latest", sourceType: "module", locations: true }).body;
  } catch (error) {
    const { message, loc } = /** @type {Error & { loc?: { line: number } }} */ (error);
    throw new SourceError(message.replace(/ \(\d+:\d+\)$/, ""), loc?.line);
  }
}

/**
 * Declarations that stand for an import of the package. Workers have no import maps.
 * @param {ImportDeclaration} node
 */
function bindings({ source, specifiers, loc }) {
  const line = loc?.start.line;
  if (source.value !== "wgtensor") throw new SourceError(`only "wgtensor" can be imported, not ${source.raw}`, line);
  const declarations = specifiers.map((specifier) => {
    if (specifier.type === "ImportNamespaceSpecifier") return `const ${specifier.local.name} = globalThis.np;`;
    const imported = specifier.type === "ImportSpecifier" ? specifier.imported : { value: "default" };
    const name = "name" in imported ? imported.name : String(imported.value);
    if (!(name in np)) throw new SourceError(`wgtensor has no export named "${name}"`, line);
    return `const ${specifier.local.name} = globalThis.np.${name};`;
  });
  return declarations.join(" ");
}
