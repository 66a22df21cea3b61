// Images, canvases and buffers, in Chromium.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, withPage } from "../../tests/web/chromium.js";
import { examples } from "./manual.js";

const browser = await launch({ presents: true });
after(() => browser.close());

/** What `work` gives in a page, which has the package as `np` and a way to see a canvas as `shown`. */
const inPage = (work, argument) =>
  withPage(browser, { path: "tests/web/index.html", expected: /willReadFrequently/ }, async (page) => {
    await page.evaluate(async () => {
      globalThis.np = await import("/js/dist/index.js");
      globalThis.info = await np.init();
      globalThis.shown = (canvas) => {
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
        copy.drawImage(canvas, 0, 0);
        return [...copy.getImageData(0, 0, canvas.width, canvas.height).data];
      };
    });
    return page.evaluate(work, argument);
  });

test("every kind of image comes in, at a width that needs padding", async () => {
  const pixels = Array.from({ length: 65 * 2 * 4 }, (_, at) => (at % 4 === 3 ? 255 : at % 251));
  const results = await inPage(async (pixels) => {
    const data = new ImageData(new Uint8ClampedArray(pixels), 65, 2);
    const canvas = Object.assign(document.createElement("canvas"), { width: 65, height: 2 });
    canvas.getContext("2d").putImageData(data, 0, 0);
    const [image, frame] = [new Image(5, 5), new VideoFrame(canvas, { timestamp: 0 })];
    image.src = canvas.toDataURL();
    await image.decode();
    const arrays = [data, canvas, await createImageBitmap(data), image, frame].map((source) => np.fromImage(source));
    frame.close();
    return Promise.all(arrays.map(async (x) => [String(x), [...(await x.data())]]));
  }, pixels);
  assert.deepEqual(results, Array(5).fill(["NDArray(uint8 [2, 65, 4])", pixels]));
});

test("an array is drawn without a read, to a canvas of WebGPU or of 2D", async () => {
  const { pictures, reads } = await inPage(async () => {
    const [own, flat] = [document.createElement("canvas"), new OffscreenCanvas(1, 1).getContext("2d").canvas];
    const arrays = [
      np.array([[-1], [0.5], [7], [Number.NaN]], "float32"),
      np.array([[[1, 2, 300]]], "int32"),
      np.array([[[255, 0, 255, 51]]], "uint8"),
      np.array([[[true], [false]]]),
    ];
    const pictures = [];
    for (const canvas of [own, flat]) {
      for (const x of arrays) {
        await np.toCanvas(x, canvas);
        pictures.push([canvas.height, canvas.width, ...shown(canvas)].join(" "));
      }
    }
    return { pictures, reads: np.stats().reads };
  });
  const expected = [
    "4 1 0 0 0 255 128 128 128 255 255 255 255 255 0 0 0 255",
    "1 1 1 2 255 255",
    "1 1 255 0 255 51",
    "1 2 255 255 255 255 0 0 0 255",
  ];
  assert.deepEqual(pictures, [...expected, ...expected]);
  assert.equal(reads, 0);
});

test("a bad picture, canvas or image is a clear error, and a page's own device shares its buffers", async () => {
  const { messages, values } = await inPage(async () => {
    const [canvas, x] = [document.createElement("canvas"), np.ones([1, 1], "float32")];
    const calls = [
      () => np.toCanvas(np.ones([2, 2, 2]), canvas),
      () => np.toCanvas(np.ones([1, 10_000]), canvas),
      () => np.toCanvas(canvas, x),
      () => np.toCanvas(x, null),
      () => np.fromImage(new Image()),
    ];
    const messages = await Promise.all(calls.map((call) => Promise.try(call).catch(({ message }) => message)));
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    await np.init({ device });
    const buffer = device.createBuffer({ size: 8, usage: GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST });
    device.queue.writeBuffer(buffer, 0, new Int32Array([3, 4]));
    await np.copyToGPUBuffer(np.fromGPUBuffer(buffer, 2, "int32").neg(), buffer);
    return { messages, values: await np.fromGPUBuffer(buffer, 2, "int32").toArray() };
  });
  const expected = [
    /channels, not shape \[2, 2, 2\]/,
    /10000 by 1 pixels/,
    /takes an array/,
    /takes a canvas/,
    /has loaded/,
  ];
  for (const [at, message] of messages.entries())
    assert.match(message, new RegExp(`^(toCanvas|fromImage): .*${expected[at].source}`));
  assert.deepEqual(values, [-3, -4]);
});

test("the manual's examples for a browser print what they say", async () => {
  const [{ code, printed }] = examples("js browser");
  const lines = await inPage(async (code) => {
    const lines = [];
    await new (async () => {}).constructor("console", code)({ log: (line) => lines.push(line) });
    return lines;
  }, code);
  assert.deepEqual(lines, printed);
});

test("without WebGPU, `init` says what to do", async () => {
  const before = () => delete Navigator.prototype.gpu;
  const { kind, message } = await withPage(browser, { path: "tests/web/index.html", before }, (page) =>
    page.evaluate(async () =>
      (await import("/js/dist/index.js")).init().catch(({ kind, message }) => ({ kind, message })),
    ),
  );
  assert.equal(kind, "NoAdapter");
  assert.match(message, /^init: .*Use a current Chrome.*HTTPS or localhost/);
});
