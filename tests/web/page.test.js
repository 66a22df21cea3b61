// Drives the page of examples/web as a visitor would. playground.test.js has its top.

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
  await page.locator("#picture").scrollIntoViewIfNeeded();
  await page.getByText("Drawing").waitFor({ state: "hidden" });
  return page.locator("#picture").evaluate((/** @type {HTMLCanvasElement} */ canvas) => {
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
const press = (page, name) => page.locator("#tools").getByRole("button", { name }).click();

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
    await page.locator("#picture").scrollIntoViewIfNeeded();
    const box = await page.locator("#picture").boundingBox();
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

test("the first screen explains the page, and the explorer says that it is drawing, on a small phone either way up", async () => {
  for (const viewport of [
    { width: 667, height: 375 },
    { width: 320, height: 568 },
  ]) {
    await withPage(browser, { path: PAGE, screen: { viewport } }, async (page) => {
      const screen = { x: 0, y: 0, ...viewport };
      const [about, docs] = [page.getByText("answers on every GPU"), page.getByRole("link", { name: "docs" })];
      for (const part of [about, docs, page.getByRole("button", { name: "Run" })]) await assertWithin(part, screen);
      await press(page, "Deep zoom");
      await page.getByLabel("c128").check();
      await page.getByRole("link", { name: "the Mandelbrot set" }).click();
      const drawing = page.getByText("Drawing");
      const dtypes = page.getByText(/c64 is two f32.*c128 is two f64/);
      for (const part of [dtypes, drawing]) await assertWithin(part, screen);
      await assertWithin(drawing, await page.locator("#picture").boundingBox());
      const card = await page.locator(".explorer").boundingBox();
      for (const control of await page.locator(".explorer .toolbar :is(button, label)").all())
        await assertWithin(control, card);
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

    await page.goto(new URL("files.html", [...addresses][0]).href);
    await page.getByRole("navigation", { name: "On this page" }).getByRole("link", { name: "Saving" }).click();
    assert.equal(await page.locator(":target").innerText(), "Saving");
    const pages = page.getByRole("navigation", { name: "Pages" });
    assert.equal(await pages.getByRole("link").count(), addresses.size);
    assert.equal(await pages.locator("[aria-current]").innerText(), "Files and arrays");
    await pages.getByRole("link", { name: "example page" }).click();
    await page.getByRole("link", { name: "Read the docs" }).waitFor();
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

test("the keys need no click on the picture, and leave the keyboard's choice of precision alone", () =>
  withPage(browser, { path: PAGE, screen: PHONE }, async (page) => {
    const position = page.locator("#position:not(:empty)");
    await position.waitFor();
    await page.locator("#picture").scrollIntoViewIfNeeded();
    await page.keyboard.press("+");
    assert.equal(await position.innerText(), "-0.650 + 0.000i, zoom 2×");
    await page.getByLabel("c64").click();
    await page.keyboard.press("ArrowRight");
    assert.equal(await position.innerText(), "-0.455 + 0.000i, zoom 2×");
    await page.getByLabel("c64").focus();
    await page.keyboard.press("ArrowRight");
    assert.ok(await page.getByLabel("Side by side").isChecked());
    assert.equal(await position.innerText(), "-0.455 + 0.000i, zoom 2×");
  }));

test("a gesture that goes on gets coarse pictures, and never an empty one", () =>
  withPage(browser, { path: PAGE, screen: PHONE }, async (page) => {
    await picture(page);
    for (const gesture of ["ArrowLeft", "-", "wheel"]) {
      await press(page, "Whole set");
      const emptyPixels = await page
        .locator("#picture")
        .evaluate(async (/** @type {HTMLCanvasElement} */ canvas, key) => {
          const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
          let [pictures, empty] = [0, 0];
          context.putImageData = (/** @type {ImageData} */ image) => {
            pictures += 1;
            CanvasRenderingContext2D.prototype.putImageData.call(context, image, 0, 0, 0, 0, image.width, image.height);
          };
          for (let events = 0; events < 30 || pictures < 3; events++) {
            const isWheel = key === "wheel";
            canvas.dispatchEvent(
              isWheel ? new WheelEvent(key, { deltaY: 100 }) : new KeyboardEvent("keydown", { key }),
            );
            const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
            empty += data.filter((level, at) => at % 4 === 3 && level < 255).length;
            if (events > 3000) throw new Error(`${key} got ${pictures} pictures`);
            await new Promise((resolve) => setTimeout(resolve, 20));
          }
          return empty;
        }, gesture);
      assert.equal(emptyPixels, 0, gesture);
    }
  }));

test("after a lost device the page says what to do, and draws again", () =>
  withPage(browser, { path: PAGE, screen: PHONE, expected: /lost|destroyed/i }, async (page) => {
    const home = await picture(page);
    await page.evaluate("spy.destroyDevices()");
    await press(page, "Whole set");
    await page.getByRole("alert").getByText("reload the page").waitFor();
    await assertWithin(page.getByRole("button", { name: "Try again" }), await page.locator("#picture").boundingBox());
    await page
      .locator("#picture")
      .evaluate((/** @type {HTMLCanvasElement} */ canvas) => canvas.getContext("2d")?.reset());
    await press(page, "Try again");
    assert.deepEqual(await picture(page), home);
    assert.equal(await page.getByRole("alert").count(), 0);
  }));

test("if the program does not load, the page says what to do", () =>
  withPage(browser, { path: PAGE, before: WITHOUT_WEBGPU["no WebGPU"], expected: /404/ }, async (page) => {
    for (const file of ["pkg/wasm_bg.wasm", "pkg/wasm.js"]) {
      await page.getByRole("alert").waitFor();
      await page.route(`**/${file}`, (route) => route.fulfill({ status: 404 }));
      await page.reload();
      await page.getByRole("alert").getByText("reload the page").waitFor();
      assert.equal(await page.locator("#adapter").innerText(), "Not loaded");
    }
  }));

test("resizing keeps the old picture until the new one is drawn", () =>
  withPage(browser, { path: PAGE, screen: PHONE }, async (page) => {
    const old = await picture(page);
    // The canvas is looked at whenever the drawing reports, the first time just after the resize.
    const seen = await page.locator("#picture").evaluateHandle((/** @type {HTMLCanvasElement} */ canvas) => {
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
    await page.waitForFunction(
      (width) => document.querySelector("#picture")?.getAttribute("width") === String(width),
      old[0].length + 40,
    );
    const wider = await picture(page);
    const cropped = wider.map((row) => row.slice(20, -20));
    assert.deepEqual(cropped, old);
    const states = await seen.evaluate((seen) => seen.splice(0));
    assert.ok(states.length > 2 && states.slice(0, -1).every(({ isOld }) => isOld), JSON.stringify(states));

    // An unfinished picture is not blanked either.
    await page.evaluate(() => {
      document.querySelector("#picture")?.dispatchEvent(new KeyboardEvent("keydown", { key: "+" }));
      document.body.style.width = "360px";
    });
    await page.waitForFunction(
      (width) => document.querySelector("#picture")?.getAttribute("width") === String(width),
      old[0].length + 20,
    );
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
    assert.doesNotMatch(copied, /Filtered/);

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
    assert.match(await page.locator("#check-status").innerText(), /^([1-9]\d*) of \1 cases passed\. Filtered.*f32 exp/);
    const report = await page.locator("#check-report").innerText();
    assert.match(report, /Adapter: .*swiftshader.*Filtered.*match `f32 exp`.*\| `exp` \| \d/is);

    // The picture is far from finished when the measurement starts, and has to wait for it.
    await press(page, "Deep zoom");
    await press(page, "Measure bandwidth");
    await page.getByText("Timing").waitFor();
    const submits = await page.evaluateHandle(() => {
      /** @type {string[]} */
      const during = [];
      const { submit } = GPUQueue.prototype;
      GPUQueue.prototype.submit = function (commands) {
        during.push(document.querySelector("#bandwidth-status")?.textContent ?? "");
        return submit.call(this, commands);
      };
      return during;
    });
    for (const name of ["Check my GPU", "Run"]) assert.ok(await page.getByRole("button", { name }).isDisabled());
    await page.locator("#picture").scrollIntoViewIfNeeded();
    await page.keyboard.press("+");
    await page.getByText("Measured on").waitFor();
    await page.waitForFunction((during) => during.length > 0, submits);
    assert.match(await submits.evaluate(([first]) => first), /^Measured on/);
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
      assert.ok(await page.locator("#picture").isHidden());
    }));
}
