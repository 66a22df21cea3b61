import { withPage } from "./chromium.js";

/** @typedef {import("playwright-core").JSHandle<typeof import("./pkg/wasm.js")>} Rust */

/**
 * Calls `use` with the exports of src/, loaded into a fresh page.
 * @template T
 * @param {import("playwright-core").Browser} browser
 * @param {(rust: Rust) => Promise<T>} use
 * @param {RegExp} [expected] Complaints of the browser that are no failure.
 */
export function withRust(browser, use, expected) {
  return withPage(browser, { path: "tests/web/", expected }, async (page) => {
    const rust = await page.evaluateHandle(async () => {
      const module = await import("./pkg/wasm.js");
      await module.default();
      return module;
    });
    return use(rust);
  });
}
