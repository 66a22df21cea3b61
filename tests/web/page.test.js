// Drives the page of examples/web as a visitor would.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, withPage } from "./chromium.js";

/** @import { Page } from "playwright-core" */

const browser = await launch();
after(() => browser.close());

const PAGE = "examples/web/site/";
const PHONE = { viewport: { width: 340, height: 430 } };

/**
 * Waits for the drawing to end, and gives its colours row by row.
 * @param {Page} page
 */
async function picture(page) {
  await page.locator("#position:not(:empty)").waitFor();
  await page.locator("#drawn").waitFor({ state: "hidden" });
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

const WITHOUT_WEBGPU = {
  "no WebGPU": () => Reflect.deleteProperty(Navigator.prototype, "gpu"),
  "no adapter": () => Object.assign(GPU.prototype, { requestAdapter: async () => null }),
};

for (const [lack, before] of Object.entries(WITHOUT_WEBGPU)) {
  test(`with ${lack}, the page says what to do`, () =>
    withPage(browser, { path: PAGE, before }, async (page) => {
      await page.getByRole("alert").waitFor();
      assert.match((await page.getByRole("alert").textContent()) ?? "", /HTTPS.*offers no WebGPU adapter/s);
      assert.ok(await page.locator("canvas").isHidden());
    }));
}
