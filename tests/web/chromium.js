// Starts Chromium, and opens pages that may log no complaint.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { serve } from "../../examples/web/serve.js";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

function findChromium() {
  const onPath = NAMES.flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)));
  const found = process.env.CHROMIUM || onPath.find(existsSync);
  if (!found) throw new Error(`none of ${NAMES.join(", ")} is on PATH; install one, or set CHROMIUM to its path`);
  return found;
}

/** Without these, headless Chromium loses a device as soon as that draws to a canvas. */
const PRESENTING = ["--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-angle=swiftshader"];

/** Tint then clears workgroup memory in a loop. SwiftShader's own unrolled way takes seconds to compile. */
const QUICK_COMPILES = "--disable-dawn-features=use_vulkan_zero_initialize_workgroup_memory_extension";

/**
 * @param {object} options
 * @param {boolean} [options.presents] Whether WebGPU is to draw to canvases.
 * @param {boolean} [options.isTimed] Whether kernels have to run as they would for a user.
 */
export function launch({ presents = false, isTimed = false } = {}) {
  return chromium.launch({
    executablePath: findChromium(),
    // Playwright passes --no-sandbox unless told otherwise. Only root needs it.
    chromiumSandbox: process.getuid?.() !== 0,
    args: [
      "--enable-unsafe-webgpu",
      "--use-webgpu-adapter=swiftshader",
      // On a busy machine, the watchdog takes a long compile for a hang.
      "--disable-gpu-watchdog",
      "--disable-quic",
      ...(isTimed ? [] : [QUICK_COMPILES]),
      ...(presents ? PRESENTING : []),
    ],
  });
}

/**
 * @typedef {object} Visit
 * @property {string} path From the repository's root, or the address of a server that the test started.
 * @property {boolean} [spied] Whether spy.js runs first.
 * @property {RegExp} [expected] Complaints that are no failure.
 * @property {BrowserContextOptions} [screen]
 * @property {() => void} [before] Runs in the page before its own scripts.
 */

/**
 * Opens a page and calls `use` with it.
 * It fails at the first exception, warning or error in the page, which includes every WebGPU validation message.
 * @template T
 * @param {Browser} browser
 * @param {Visit} visit
 * @param {(page: Page) => Promise<T>} use
 * @returns {Promise<T>}
 */
export async function withPage(browser, { path, spied = true, expected, screen, before }, use) {
  const page = await browser.newPage(screen);
  const server = await serve(ROOT);
  try {
    page.setDefaultTimeout(300_000);
    /** @type {Promise<never>} */
    const complaint = new Promise((_, reject) => {
      page.on("pageerror", reject);
      page.on("console", (message) => {
        const isComplaint = ["warning", "error"].includes(message.type()) && !expected?.test(message.text());
        if (isComplaint) reject(new Error(message.text()));
      });
    });
    if (spied) await page.addInitScript({ path: join(ROOT, "tests/web/spy.js") });
    if (before) await page.addInitScript(before);
    return await Promise.race([complaint, page.goto(new URL(path, server.url).href).then(() => use(page))]);
  } finally {
    server.close();
    await page.close();
  }
}
