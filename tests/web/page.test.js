// Drives the page of examples/web as a visitor would.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, withPage } from "./chromium.js";

/** @import { Locator, Page } from "playwright-core" */

const browser = await launch();
after(() => browser.close());

const PAGE = "examples/web/site/";
const PHONE = { viewport: { width: 340, height: 430 } };
const CLIPBOARD = ["clipboard-read", "clipboard-write"];
const WITHOUT_WEBGPU = {
  "no WebGPU": () => Reflect.deleteProperty(Navigator.prototype, "gpu"),
  "no adapter": () => Object.assign(GPU.prototype, { requestAdapter: async () => null }),
};

/**
 * Waits for the drawing to end, and gives its colours row by row.
 * @param {Page} page
 */
async function picture(page) {
  await page.locator("#position:not(:empty)").waitFor();
  await page.getByText("Drawing").waitFor({ state: "hidden" });
  return page.locator("canvas").evaluate((/** @type {HTMLCanvasElement} */ canvas) => {
    const row = (/** @type {number} */ y) => canvas.getContext("2d")?.getImageData(0, y, canvas.width, 1).data ?? [];
    return Array.from({ length: canvas.height }, (_, y) => [...new Uint32Array(Uint8Array.from(row(y)).buffer)]);
  });
}

/**
 * The share of pixels whose colour is not that of their left neighbour.
 * @param {number[][]} rows
 */
function detail(rows) {
  const changes = rows.flatMap((row) => row.slice(1).map((colour, x) => colour !== row[x]));
  return changes.filter(Boolean).length / changes.length;
}

/**
 * @param {Page} page
 * @param {string} name
 */
const press = (page, name) => page.getByRole("button", { name }).click();

/**
 * @param {Locator} part
 * @param {Awaited<ReturnType<Locator["boundingBox"]>>} frame
 */
async function assertWithin(part, frame) {
  const box = await part.boundingBox();
  assert.ok(box && frame, `${part} is not shown`);
  const across = box.x >= frame.x && box.x + box.width <= frame.x + frame.width;
  const down = box.y >= frame.y && box.y + box.height <= frame.y + frame.height;
  assert.ok(across && down, `${part} at ${JSON.stringify(box)} leaves ${JSON.stringify(frame)}`);
}

test("the explorer draws the set, follows the mouse, and shows what c128 adds", () =>
  withPage(browser, { path: PAGE, screen: PHONE }, async (page) => {
    const home = await picture(page);
    assert.match(await page.locator("#adapter").innerText(), /swiftshader/i);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
    assert.deepEqual(home, home.toReversed(), "the set is symmetric about the real axis");
    const middle = home[home.length / 2];
    assert.notEqual(middle[middle.length / 2], home[0][0]);

    const position = () => page.locator("#position").innerText();
    assert.equal(await position(), "-0.650 + 0.000i, zoom 1×");
    await page.locator("canvas").scrollIntoViewIfNeeded();
    const box = await page.locator("canvas").boundingBox();
    assert.ok(box);
    await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
    await page.mouse.wheel(0, -200);
    await page.getByText("zoom 2×").waitFor();
    await page.mouse.down();
    await page.mouse.move(box.x + box.width / 2 - box.height / 2, box.y + box.height * 0.75, { steps: 4 });
    await page.mouse.up();
    const [re, im] = (await position()).split(" + ").map(Number.parseFloat);
    assert.ok(Math.hypot(re, im - 0.325) < 0.02, `half a view right and a quarter up is not ${await position()}`);

    await press(page, "Deep zoom");
    const deep = await picture(page);
    const half = deep[0].length / 2;
    const [c64, c128] = [0, half].map((left) => detail(deep.map((row) => row.slice(left, left + half))));
    assert.ok(c64 < 0.15 && c128 > 0.5, `detail of ${c64} in c64 and of ${c128} in c128`);

    // Nothing of an abandoned drawing may land in the next.
    await page.getByLabel("c128").check();
    await page.waitForFunction(() => Number(document.querySelector("#drawn")?.getAttribute("value")) > 0);
    await page.getByLabel("c64").check();
    assert.match(await page.locator("#hint").innerText(), /c64 has run out of digits/);
    await press(page, "Whole set");
    assert.deepEqual(await picture(page), home);
  }));

test("the first screen explains the page and says that it is drawing, on a small phone either way up", async () => {
  for (const viewport of [
    { width: 667, height: 375 },
    { width: 320, height: 568 },
  ]) {
    await withPage(browser, { path: PAGE, screen: { viewport } }, async (page) => {
      const screen = { x: 0, y: 0, ...viewport };
      const about = page.getByText(/Rust crate of tensor ops.*c64 is two f32.*c128 is\s+two f64/s);
      await press(page, "Deep zoom");
      await page.getByLabel("c128").check();
      await page.evaluate(() => scrollTo(0, 0));
      const drawing = page.getByText("Drawing");
      for (const part of [about, page.getByRole("link", { name: "docs" }), drawing]) await assertWithin(part, screen);
      await assertWithin(drawing, await page.locator("canvas").boundingBox());
      const card = await page.locator(".explorer").boundingBox();
      for (const control of await page.locator(".toolbar :is(button, label)").all()) await assertWithin(control, card);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
    });
  }
});

test("the docs open from the page, and every link and picture in them is there", () =>
  withPage(browser, { path: PAGE, before: WITHOUT_WEBGPU["no WebGPU"] }, async (page) => {
    await page.getByRole("link", { name: "docs" }).click();
    await page.getByRole("link", { name: "browser.md" }).first().click();
    await page.getByRole("heading", { name: "In a browser" }).waitFor();
    const addresses = new Set([page.url(), new URL("../README.html", page.url()).href]);
    for (const address of addresses) {
      assert.ok((await page.goto(address))?.ok(), address);
      const found = await page.evaluate(() => [
        ...[...document.links].filter(({ host }) => host === location.host).map(({ href }) => href.split("#")[0]),
        ...[...document.images].map(({ src }) => src),
      ]);
      for (const next of found) {
        if (next.endsWith(".html")) addresses.add(next);
        else assert.ok((await page.request.get(next)).ok(), next);
      }
    }
    assert.ok(addresses.size > 5);
  }));

test("the picture takes the focus and keys", () =>
  withPage(browser, { path: PAGE, screen: PHONE }, async (page) => {
    await page.getByRole("button", { name: "Zoom in" }).focus();
    await page.keyboard.press("Tab");
    const scrolled = await page.evaluate(() => scrollY);
    for (const [key, position] of [
      ["ArrowRight", "-0.260 + 0.000i, zoom 1×"],
      ["ArrowUp", "-0.260 + 0.390i, zoom 1×"],
      ["+", "-0.260 + 0.390i, zoom 2×"],
      ["ArrowLeft", "-0.455 + 0.390i, zoom 2×"],
      ["ArrowDown", "-0.455 + 0.195i, zoom 2×"],
      ["Control+-", "-0.455 + 0.195i, zoom 2×"],
      ["-", "-0.455 + 0.195i, zoom 1×"],
    ]) {
      await page.keyboard.press(key);
      assert.equal(await page.locator("#position").innerText(), position, key);
    }
    assert.equal(await page.evaluate(() => scrollY), scrolled);
  }));

test("resizing keeps the old picture until the new one is drawn", () =>
  withPage(browser, { path: PAGE, screen: PHONE }, async (page) => {
    const old = await picture(page);
    // The canvas is looked at whenever the drawing reports, the first time just after the resize.
    const seen = await page.locator("canvas").evaluateHandle((/** @type {HTMLCanvasElement} */ canvas) => {
      const first = canvas.toDataURL();
      /** @type {{ isOld: boolean, isBlank: boolean }[]} */
      const seen = [];
      new MutationObserver(() => {
        const corner = canvas.getContext("2d")?.getImageData(0, 0, 1, 1).data[3];
        seen.push({ isOld: canvas.toDataURL() === first, isBlank: corner === 0 });
      }).observe(document.querySelector("#drawn") ?? canvas, { attributeFilter: ["value"] });
      return seen;
    });
    await page.setViewportSize({ ...PHONE.viewport, width: 380 });
    await page.waitForFunction((width) => document.querySelector("canvas")?.width === width, old[0].length + 40);
    const wider = await picture(page);
    const cropped = wider.map((row) => row.slice(20, -20));
    assert.deepEqual(cropped, old);
    const states = await seen.evaluate((seen) => seen.splice(0));
    assert.ok(states.length > 2 && states.slice(0, -1).every(({ isOld }) => isOld), JSON.stringify(states));

    // An unfinished picture is not blanked either.
    await page.evaluate(() => {
      document.querySelector("canvas")?.dispatchEvent(new KeyboardEvent("keydown", { key: "+" }));
      document.body.style.width = "360px";
    });
    await page.waitForFunction((width) => document.querySelector("canvas")?.width === width, old[0].length + 20);
    assert.ok(await seen.evaluate((seen) => seen.length > 1 && seen.every(({ isBlank }) => !isBlank)));
  }));

test("a stopped check keeps its results, and the report can be copied", () =>
  withPage(browser, { path: PAGE, screen: { ...PHONE, permissions: CLIPBOARD } }, async (page) => {
    await press(page, "Check my GPU");
    await page.getByText(/^([2-9]|\d\d+) of \d+: /).waitFor();
    await press(page, "Stop");
    const status = await page.locator("#check-status").innerText();
    const done = status.match(/^Stopped after ([1-9]\d*) of \d+ cases\. \1 of \1 cases passed\.$/)?.[1];
    assert.ok(done, status);

    await press(page, "Copy");
    await page.getByText("Copied.").waitFor();
    const copied = await page.evaluate(() => navigator.clipboard.readText());
    assert.match(copied, new RegExp(`^# wgtensor.*${done} of ${done} cases passed.*Stopped after ${done} of`, "s"));

    await page.evaluate(() => Object.assign(navigator.clipboard, { writeText: () => Promise.reject() }) && undefined);
    await press(page, "Copy");
    await page.getByText("Copy the selected text").waitFor();
    assert.equal(await page.evaluate(() => String(getSelection())), copied);
  }));

test("the check and the benchmark report, and can be stopped", () =>
  withPage(browser, { path: `${PAGE}?cases=f32+exp`, screen: PHONE }, async (page) => {
    await press(page, "Measure bandwidth");
    await press(page, "Stop");
    assert.equal(await page.locator("#bandwidth-status").innerText(), "Stopped.");

    await press(page, "Check my GPU");
    await page.getByText(/^1 of \d+: op f32/).waitFor();
    await page.getByText("The report, as Markdown").click();
    assert.match(await page.locator("#check-status").innerText(), /^([1-9]\d*) of \1 cases passed\.$/);
    assert.match(await page.locator("#check-report").innerText(), /Adapter: .*swiftshader.*\| `exp` \| \d/is);

    await press(page, "Measure bandwidth");
    await page.getByText("Measured on").waitFor();
    const rows = await page.locator("#bandwidth-rows tr").allInnerTexts();
    assert.deepEqual(
      rows.map((row) => row.match(/^(.+)\t\d+\.\d\d\t\d+\.\d\d$/)?.[1]),
      ["add", "fused chain", "row sum"],
    );
  }));

for (const [lack, before] of Object.entries(WITHOUT_WEBGPU)) {
  test(`with ${lack}, the page says what to do`, () =>
    withPage(browser, { path: PAGE, before }, async (page) => {
      await page.getByRole("alert").waitFor();
      assert.match((await page.getByRole("alert").textContent()) ?? "", /HTTPS.*offers no WebGPU adapter/s);
      assert.ok(await page.locator("canvas").isHidden());
    }));
}
