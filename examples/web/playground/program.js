// Runs a program's text as a module, and finds the line of an error in it.

import { parse } from "acorn";
import * as np from "wgtensor";

/** @import { ImportDeclaration, Token } from "acorn" */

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

/**
 * What the `throw` on each line threw last. A value that is no `Error` has no stack to tell.
 * @type {unknown[]}
 */
const thrownByLine = [];

/** @param {string} source */
export async function runProgram(source) {
  const { imports, throws } = analyse(source);
  // No edit moves a line.
  const edits = [
    ...imports.map((node) => ({
      ...node,
      text: bindings(node) + source.slice(node.start, node.end).replace(/./g, ""),
    })),
    ...throws.map((token) => ({ ...token, text: `throw globalThis.thrownByLine[${token.loc?.start.line}] = ` })),
  ];
  let code = source;
  for (const { start, end, text } of edits.sort((a, b) => b.start - a.start)) {
    code = code.slice(0, start) + text + code.slice(end);
  }
  Object.assign(globalThis, { thrownByLine });
  await import(/* @vite-ignore */ URL.createObjectURL(new Blob([code], { type: "text/javascript" })));
}

/**
 * The program's innermost line that `error` passed through, if that is known.
 * @param {unknown} error
 */
export function lineOf(error) {
  if (error instanceof SourceError) return error.line;
  const found = error instanceof Error && error.stack?.match(/blob:\S+?:(\d+):\d+\)?$/m);
  const line = found ? Number(found[1]) : thrownByLine.indexOf(error);
  return line > 0 ? line : undefined;
}

/**
 * It finds syntax errors too, since browsers do not tell on which line an imported module has one.
 * @param {string} source
 */
function analyse(source) {
  try {
    /** @type {Token[]} */
    const tokens = [];
    const { body } = parse(source, { ecmaVersion: "latest", sourceType: "module", locations: true, onToken: tokens });
    return {
      imports: body.filter((node) => node.type === "ImportDeclaration"),
      throws: tokens.filter(({ type }) => type.keyword === "throw"),
    };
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
