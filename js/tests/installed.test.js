// The packed file in an empty project of Node's. tests/web has it in pages and workers.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { examples } from "./manual.js";
import "./support.js";

const at = (path) => fileURLToPath(new URL(path, import.meta.url));

const project = mkdtempSync(join(tmpdir(), "wgtensor-"));
after(() => rmSync(project, { recursive: true }));

// A program that does not end by itself fails here.
const run = (program, ...given) => execFileSync(program, given, { cwd: project, encoding: "utf8", timeout: 300_000 });
const write = (name, text) => writeFileSync(join(project, name), text);

write("package.json", '{ "type": "module" }');
// scripts/build-web has built it.
const packed = run("npm", "pack", "--ignore-scripts", "--silent", at("..")).trim();
run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${packed}`);

const manual = examples("js");

test("without the package `webgpu`, `init` says to install that", () => {
  write("bare.js", manual[0].code);
  const { status, stderr } = spawnSync(process.execPath, ["bare.js"], { cwd: project, encoding: "utf8" });
  assert.equal(status, 1);
  assert.match(stderr, /WgtensorError: init: .*npm install webgpu/);
});

test("the manual's examples print what they say, and Node exits", () => {
  symlinkSync(at("../../node_modules/webgpu"), join(project, "node_modules/webgpu"));
  write("manual.js", manual.map(({ code }) => code).join(""));
  assert.deepEqual(
    run(process.execPath, "manual.js").trimEnd().split("\n"),
    manual.flatMap(({ printed }) => printed),
  );
});

test("without an adapter, `init` says what to install", () => {
  const env = { ...process.env, VK_ICD_FILENAMES: join(project, "none.json") };
  const { stderr } = spawnSync(process.execPath, ["bare.js"], { cwd: project, encoding: "utf8", env });
  assert.match(stderr, /WgtensorError: init: WebGPU found no adapter.*SwiftShader/);
});

test("programs pass `tsc --strict`, with the types of a browser or only of Node, and `using` frees", () => {
  write("first.ts", manual[0].code);
  copyFileSync(at("typed.ts"), join(project, "typed.ts"));
  const tsc = (...options) => {
    const common = ["--strict", "--target", "es2022", "--module", "nodenext", "first.ts", "typed.ts"];
    const { status, stdout } = spawnSync(at("../../node_modules/.bin/tsc"), [...common, ...options], { cwd: project });
    assert.equal(status, 0, String(stdout));
  };
  tsc("--noEmit", "--lib", "es2022", "--types", "node", "--typeRoots", at("../../node_modules/@types"));
  tsc();
  assert.equal(run(process.execPath, "typed.js"), "false\ntrue 2\n");
});

test("its version is the crate's, and its own page shows the manual's first lines", () => {
  const installed = (name) => readFileSync(join(project, "node_modules/wgtensor", name), "utf8");
  const [, version] = readFileSync(at("../../Cargo.toml"), "utf8").match(/^version = "(.*)"/m);
  assert.equal(JSON.parse(installed("package.json")).version, version);
  const bare = (code) => code.replace(/ \/\/ .*/g, "");
  assert.ok(bare(manual[0].code).startsWith(bare(installed("README.md").match(/```js\n([^`]*)/)[1])));
});
