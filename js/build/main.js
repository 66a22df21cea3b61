// Makes dist/ of lib/ and of the wasm module in pkg/. scripts/build-web runs this.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { declarations } from "./declarations.js";
import { modules } from "./modules.js";

const at = (/** @type {string} */ path) => new URL(`../${path}`, import.meta.url);

/** wasm-bindgen's JavaScript reaches globals by these names, so these imports give it those of lib/realm.ts instead. */
const REALM = `import { realm as globalThis, realm as self, realm as window, realm as global } from "../realm.js";
import { GPUInternalError, GPUOutOfMemoryError, GPUValidationError } from "../realm.js";
`;

for (const folder of ["lib/generated", "dist"]) rmSync(at(folder), { recursive: true, force: true });
mkdirSync(at("lib/generated"));
for (const [name, paragraphs] of Object.entries(modules(await declarations(at("pkg/"))))) {
  const header = "// Written by build/main.js: change the declarations in array/src/namespace/, not this.";
  writeFileSync(at(`lib/generated/${name}.ts`), `${[header, ...paragraphs].join("\n")}\n`);
}
copyFileSync(at("pkg/wasm.d.ts"), at("lib/generated/wasm.d.ts"));

execFileSync("npx", ["--no", "--", "tsc", "--project", "js"], { cwd: fileURLToPath(at("..")), stdio: "inherit" });

// wgpu lists features by `values`, which Node's sets of them lack.
const glue = readFileSync(at("pkg/wasm.js"), "utf8").split("arg0.values()");
assert.equal(glue.length, 2, "wasm-bindgen's JavaScript should call `values` once, for a set of features");
writeFileSync(at("dist/generated/wasm.js"), REALM + glue.join("arg0[Symbol.iterator]()"));
copyFileSync(at("pkg/wasm_bg.wasm"), at("dist/generated/wasm_bg.wasm"));
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(at(`../${licence}`), at(licence));
