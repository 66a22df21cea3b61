// The program of examples/web-minimal, which docs/browser.md walks through.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { launch, ROOT, withPage } from "./chromium.js";

const browser = await launch();
after(() => browser.close());

const FOLDER = join(ROOT, "examples/web-minimal");

test("the minimal program shows its sum", () =>
  withPage(browser, { path: "examples/web-minimal/" }, async (page) => {
    assert.equal(await page.locator("output:not(:empty)").textContent(), "11,22,33");
  }));

test("it is at most 300 KB of gzipped wasm", (context) => {
  const wasm = readFileSync(join(FOLDER, "pkg/wasm_bg.wasm"));
  const gzipped = gzipSync(wasm).length;
  context.diagnostic(`${wasm.length} bytes, ${gzipped} gzipped`);
  assert.ok(gzipped <= 300_000, `${gzipped} bytes`);
});

test("naga is not linked into it", () => {
  const built = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "wasm32-unknown-unknown/web");
  const module = new WebAssembly.Module(readFileSync(join(built, "wgtensor_web_minimal.wasm")));
  const symbols = Buffer.from(WebAssembly.Module.customSections(module, "name")[0]).toString();
  // A mangled name spells each crate with its length before it.
  assert.ok(symbols.includes("4wgpu"), "the symbols of linked crates are there to be found");
  assert.ok(!symbols.includes("4naga"));
});

test("the guide shows that very program", () => {
  const guide = readFileSync(join(ROOT, "docs/browser.md"), "utf8");
  for (const file of ["src/lib.rs", "index.html"]) {
    assert.ok(guide.includes(readFileSync(join(FOLDER, file), "utf8")), `docs/browser.md differs from ${file}`);
  }
});
