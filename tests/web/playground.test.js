// Drives the playground of the example page as a visitor would.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, withPage } from "./chromium.js";

/** @import { Page } from "playwright-core" */

const browser = await launch();
after(() => browser.close());

const PAGE = { path: "examples/web/site/", screen: { viewport: { width: 1000, height: 600 } } };
const PHONE = { ...PAGE, screen: { viewport: { width: 320, height: 568 } } };

/**
 * @param {Page} page
 * @param {string} name
 */
const button = (page, name) => page.locator("#playground").getByRole("button", { name });
/** @param {Page} page */
const editor = (page) => page.getByRole("textbox", { name: "Program" });
/** @param {Page} page */
const printed = (page) => page.locator("#output pre").allTextContents();
/** @param {Page} page */
const ended = (page) => page.locator("#run-state", { hasText: /Finished|Failed|Stopped/ }).innerText();

/**
 * @param {Page} page
 * @param {string} source
 */
async function start(page, source) {
  await editor(page).fill(source);
  await button(page, "Run").click();
}

/** @param {Page} page */
async function assertFinishes(page) {
  assert.equal(await ended(page), "Finished", await page.locator("#results").innerText());
}

/**
 * The RGBA of each pixel, row by row.
 * @param {Page} page
 * @param {string} name
 * @returns {Promise<number[][][]>}
 */
async function picture(page, name) {
  const rows = await page.getByRole("img", { name }).evaluate((/** @type {HTMLCanvasElement} */ canvas) => {
    const pixel = (/** @type {number[]} */ ...[x, y]) => [
      ...(canvas.getContext("2d")?.getImageData(x, y, 1, 1).data ?? []),
    ];
    const row = (/** @type {number} */ y) => Array.from({ length: canvas.width }, (_, x) => pixel(x, y));
    return JSON.stringify(Array.from({ length: canvas.height }, (_, y) => row(y)));
  });
  return JSON.parse(rows);
}

test("the examples find what they look for, and nothing comes from another host", () =>
  withPage(browser, PAGE, async (page) => {
    const origins = new Set();
    page.context().on("request", (request) => origins.add(new URL(request.url()).origin));
    await page.reload();
    /** @param {string} name */
    const numbersOf = async (name) => {
      await page.getByRole("radio", { name }).check();
      await button(page, "Run").click();
      await assertFinishes(page);
      assert.match(await page.locator("#run-cost").innerText(), /^[\d.]+ m?s · [1-9][\d,]* dispatches$/);
      return Array.from((await printed(page)).at(-1)?.match(/\d+\.\d*/g) ?? [], Number);
    };

    // NumPy gives this for the same program.
    const [hottest] = await numbersOf("Heat flow");
    assert.ok(Math.abs(hottest - 0.617431) < 1e-4, `${hottest}`);
    const reds = (await picture(page, "Temperature")).flat().map(([red]) => red);
    assert.deepEqual([reds.length, reds[0], Math.max(...reds)], [160 * 160, 0, 255]);
    assert.equal(await page.locator("#output figure").count(), 1);

    assert.deepEqual(await numbersOf("Spectrum"), [50, 120]);
    assert.deepEqual(await page.locator(".u-label").allTextContents(), ["x", "signal", "tones", "x", "amplitude"]);

    const found = await numbersOf("Curve fit");
    for (const [at, truth] of [2, 0.4, 3].entries()) assert.ok(Math.abs(found[at] - truth) < 0.05, `${found}`);
    assert.equal(await page.locator("#output canvas").count(), 1);
    assert.deepEqual([...origins], [new URL(page.url()).origin]);
  }));

test("the filter takes the visitor's image, and a file that is none is refused", () =>
  withPage(browser, PAGE, async (page) => {
    /** @type {(name: string, buffer: Buffer) => Promise<void>} */
    const choose = async (name, buffer) => {
      const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Image").click()]);
      await chooser.setFiles({ name, mimeType: "image/png", buffer });
    };
    const halfRed = await page.evaluate(() => {
      const canvas = Object.assign(document.createElement("canvas"), { width: 8, height: 5 });
      const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
      pen.fillRect(0, 0, 8, 5);
      pen.fillStyle = "red";
      pen.fillRect(4, 0, 4, 5);
      return canvas.toDataURL().split(",")[1];
    });
    await choose("half.png", Buffer.from(halfRed, "base64"));
    await assertFinishes(page);
    assert.deepEqual(await printed(page), ["8 × 5 pixels"]);
    assert.deepEqual((await picture(page, "Original"))[2].slice(3, 5), [
      [0, 0, 0, 255],
      [255, 0, 0, 255],
    ]);
    const greens = (await picture(page, "Edges")).map((row) => row.map(([, green]) => green));
    assert.deepEqual(greens, Array(3).fill([0, 0, 255, 255, 0, 0]));

    await choose("<b>notes.png", Buffer.from("no picture"));
    await page.getByRole("alert").getByText("cannot read <b>notes.png as an image").waitFor();
  }));

test("output keeps its order, shows arrays as they were at the call, and stays text", () =>
  withPage(browser, PAGE, async (page) => {
    await start(
      page,
      `import { array as make, init } from "wgtensor";
      await init();
      const a = make(new Int32Array([1, 2]));
      console.log("a is", a, { inside: [a, 3n, "b"] });
      show("<i>levels</i>", np.array(new Uint8Array([7, 200])).reshape(1, 2));
      a.addAssign(10);
      console.log("<b>now</b>", a);
      a.dispose();
      const loop = [new Float32Array([0.5])]; loop.push(loop);
      console.log(loop[0], loop.slice(1), a);
      setTimeout(() => console.log("late"), 300);`,
    );
    await assertFinishes(page);
    await page.locator("#output").getByText("late").waitFor();
    assert.deepEqual(await printed(page), [
      'a is [1 2] { inside: [[1 2], 3n, "b"] }',
      "<b>now</b> [11 12]",
      "Float32Array [0.5] [[Float32Array [0.5], [Float32Array [0.5], […, …]]]] NDArray(disposed)",
      "late",
    ]);
    assert.deepEqual(await picture(page, "<i>levels</i>"), [
      [
        [7, 7, 7, 255],
        [200, 200, 200, 255],
      ],
    ]);
    assert.equal(await page.locator("#output > :nth-child(2)").innerText(), "<i>levels</i>");
    assert.match(await page.locator("#run-cost").innerText(), /· 1 dispatch$/);
  }));

test("an error shows with its line, after what was printed before it", () =>
  withPage(browser, PAGE, async (page) => {
    for (const [fault, message] of /** @type {[string, RegExp][]} */ ([
      ["const x = ;", /^SyntaxError: Unexpected token$/],
      ['import { nothing } from "wgtensor";', /no export named "nothing"/],
      ['import "./other.js";', /only "wgtensor" can be imported/],
      ["const f = () => missing;\nf();", /^ReferenceError: missing is not defined/],
      ['throw { throw() { return "text"; } }.throw();', /^text$/],
      ["console.log(np.ones(2).get(np.array([5n])));", /out of range/],
      ["np.ones(2).add(np.ones(3));", /add: .*\[2\].*\[3\]/],
      ["await np.ones(2).get(np.array(new Int32Array([5]))).data();", /out of range/],
      ["setTimeout(() => null.late);\nawait new Promise(() => {});", /^TypeError/],
      ['show("flat", np.ones(3));', /show: .*not NDArray\(float64 \[3\]\)/],
      ['await plot("short", [1, 2], { y: [1] });', /plot: x has 2 values, but y has 1/],
      ['await plot("back", [2, 1], { y: [1, 2] });', /ascending/],
    ])) {
      await start(page, `import * as\n  np from "wgtensor"; console.log(np.array([1]));\n${fault}\n// The end`);
      await page.locator("#run-state", { hasText: "Failed" }).waitFor({ timeout: 60_000 });
      const text = await page.locator("#error-text").innerText();
      assert.match(text, message);
      assert.equal(await page.getByRole("alert").getByRole("button").textContent({ timeout: 5000 }), "Line 3", fault);
      assert.equal((await page.locator(".cm-lintRange-error").allTextContents()).join(""), fault.split("\n")[0]);
      assert.deepEqual((await printed(page)).slice(0, 1), text.startsWith("SyntaxError") ? [] : ["[1.]"], fault);
    }
    await button(page, "Line 3").click();
    await page.keyboard.type("// ");
    await page.keyboard.press("Control+Enter");
    await assertFinishes(page);
    assert.equal(await page.locator(".cm-lintRange-error, #run-error:visible").count(), 0);
  }));

test("an endless loop can be stopped, whatever it does, and the next run works", () =>
  withPage(browser, PAGE, async (page) => {
    for (const [body, last] of [
      ["", "begun"],
      ['console.log("again");', "The rest of the output is left out."],
      ["np.scope(() => x.addAssign(1).eval());", "begun"],
    ]) {
      await start(page, `const x = np.zeros(4, "float32"); console.log("begun"); for (;;) { ${body} }`);
      await page.locator("#output pre:last-child", { hasText: last }).waitFor();
      await button(page, "Stop").click();
      assert.equal(await ended(page), "Stopped");
      assert.match(await page.locator("#run-cost").innerText(), /s · at least \d+ dispatch/);
      while (page.workers().length > 0) await page.workers()[0].waitForEvent("close");
    }
    await start(page, "console.log(np.arange(3))");
    await assertFinishes(page);
    assert.deepEqual(await printed(page), ["[0 1 2]"]);
  }));

test("it works on a small phone by the keyboard alone, and keeps edits", () =>
  withPage(browser, PHONE, async (page) => {
    const { keyboard } = page;
    /** @param {string} selector */
    const tabTo = async (selector, key = "Tab") => {
      for (let presses = 0; (await page.locator(`${selector}:focus`).count()) === 0; presses++) {
        assert.ok(presses < 12, `${key} does not reach ${selector}`);
        await keyboard.press(key);
      }
    };
    await tabTo("[name=program]");
    await keyboard.press("ArrowRight");
    await tabTo(".cm-content");
    assert.match(await editor(page).innerText(), /Sobel/);
    const source = 'await plot("line", [0, 1], { y: [1 + 1, 2 - 1] }); await new Promise(Object)';
    await keyboard.press("Control+a");
    // The explorer has a use for these keys too.
    await page.locator("#picture").scrollIntoViewIfNeeded();
    await keyboard.type(source);
    assert.equal(await editor(page).innerText(), source);
    await tabTo("#output");
    await tabTo("#run", "Shift+Tab");
    await keyboard.press("Enter");
    await page.locator("#output canvas").waitFor();
    for (const part of [page.locator("#output canvas"), button(page, "Stop")]) {
      const box = await part.boundingBox();
      assert.ok(box && box.y >= 0 && box.y + box.height <= 568 && box.x + box.width <= 320, JSON.stringify(box));
    }
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
    await tabTo("#stop");
    await keyboard.press("Escape");
    assert.equal(await ended(page), "Stopped");
    assert.equal(await page.locator("#run:focus").count(), 1);

    await page.reload();
    await page.getByRole("radio", { name: "Image filter" }).check();
    assert.equal(await editor(page).innerText(), source);
    await button(page, "Reset").click();
    assert.match(await editor(page).innerText(), /Sobel/);
    await editor(page).press("Control+z");
    assert.equal(await editor(page).innerText(), source);
  }));

test("without WebGPU, a run says what to do", () =>
  withPage(browser, PAGE, async (page) => {
    await page.route("**/runner.js", async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: `delete WorkerNavigator.prototype.gpu; ${await response.text()}` });
    });
    await button(page, "Run").click();
    assert.equal(await ended(page), "Failed");
    assert.match(await page.getByRole("alert").innerText(), /no WebGPU.*HTTPS/);
  }));
