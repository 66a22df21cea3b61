// The Mandelbrot explorer's state and controls. Every change cuts the drawing under way short, and another follows.

import { element } from "./dom.js";
import { CENTRE, onGestures } from "./gestures.js";
import { draw } from "./picture.js";
import { Gpu } from "./pkg/wasm.js";

/** @import { Precision, View } from "./picture.js" */

/** @typedef {{ width: number, height: number }} Size */

/** @type {View} */
const HOME = { re: -0.65, im: 0, span: 2.6 };
/**
 * Some tens of f32 values wide, around a point of the boundary whose neighbours escape in few steps.
 * @type {View}
 */
const DEEP = { re: -0.562202621523037, im: 0.642817149072775, span: 1.2e-6 };
const SPANS = { least: 1e-13, most: 8 };
/** The centre stays near the set, since far from it there is nothing to see or to steer by. */
const CENTRES = { re: { least: -2.25, most: 0.75 }, im: { least: -1.25, most: 1.25 } };
/** After its coarse picture a drawing waits this long, in which a gesture that goes on ends it at no cost. */
const SETTLE_MS = 60;

/** @typedef {ReturnType<typeof startExplorer>} Explorer */

/** @param {Gpu} firstGpu */
export function startExplorer(firstGpu) {
  const canvas = element("picture", HTMLCanvasElement);
  const progress = element("drawn", HTMLProgressElement);
  const notice = element("drawing", HTMLElement);
  const paused = element("paused", HTMLElement);
  const failure = element("failure", HTMLElement);
  const hint = element("hint", HTMLElement);
  const choices = [...element("precision", HTMLElement).querySelectorAll("input")];
  const context = contextOf(canvas);
  const { isSoftware } = firstGpu;
  /** @type {Gpu | undefined} There is none from a failure until the next drawing. */
  let gpu = firstGpu;
  let view = HOME;
  /** @type {CanvasRenderingContext2D | undefined} Where the next drawing goes. */
  let waiting;
  /** @type {Promise<void> | undefined} */
  let running;
  let isPaused = false;
  let isInSight = false;
  let drawing = new AbortController();
  let isFinished = false;

  /** @param {View} next */
  function show(next) {
    const size = wantedSize();
    if (size.width !== canvas.width || size.height !== canvas.height) replace(context, canvas, size);
    preview(context, view, next);
    view = next;
    isFinished = false;
    drawOn(context);
  }

  /** @param {CanvasRenderingContext2D} target The page's canvas, or one that takes its place when it is finished. */
  function drawOn(target) {
    drawing.abort();
    waiting = target;
    element("halves", HTMLElement).hidden = precision() !== "both";
    element("position", HTMLElement).textContent = describe(view);
    hint.textContent = advise(view, precision(), target.canvas);
    progress.value = 0;
    run();
  }

  function run() {
    notice.hidden = isPaused || !(waiting || running);
    if (running || isPaused || !isInSight || !waiting) return;
    const target = waiting;
    waiting = undefined;
    drawing = new AbortController();
    failure.hidden = true;
    running = paint(target, drawing.signal)
      .catch(fail)
      .then(() => {
        running = undefined;
        run();
      });
  }

  /**
   * @param {CanvasRenderingContext2D} target
   * @param {AbortSignal} signal
   */
  async function paint(target, signal) {
    const { canvas: sheet } = target;
    const [painted, image] = [view, target.createImageData(sheet.width, sheet.height)];
    gpu ??= await Gpu.request();
    let isCoarse = true;
    for await (const share of draw(gpu, image, painted, precision(), signal)) {
      if (image.width === sheet.width && image.height === sheet.height) {
        target.putImageData(image, 0, 0);
        if (painted !== view) preview(target, painted, view);
      }
      if (signal.aborted) break;
      progress.value = share;
      if (isCoarse) await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
      isCoarse = false;
    }
    if (signal.aborted) {
      waiting ??= target;
      return;
    }
    if (target !== context) replace(context, sheet, sheet);
    isFinished = true;
  }

  /** @param {unknown} error */
  function fail(error) {
    gpu?.free();
    gpu = waiting = undefined;
    element("failure-reason", HTMLElement).textContent = String(error);
    failure.hidden = false;
  }

  const precision = () => /** @type {Precision} */ (choices.find((choice) => choice.checked)?.value);

  function wantedSize() {
    const density = isSoftware ? 1 : Math.min(devicePixelRatio, 2);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * density));
    return { width: Math.max(width, 1), height: Math.max(height, 1) };
  }

  /** @type {import("./gestures.js").Gesture} */
  function move(from, to, zoom) {
    const span = clamp(view.span / zoom, SPANS);
    const re = clamp(view.re + from.x * view.span - to.x * span, CENTRES.re);
    show({ re, im: clamp(view.im - from.y * view.span + to.y * span, CENTRES.im), span });
  }

  onGestures(canvas, move);
  element("zoom-in", HTMLElement).onclick = () => move(CENTRE, CENTRE, 3);
  element("zoom-out", HTMLElement).onclick = () => move(CENTRE, CENTRE, 1 / 3);
  element("go-home", HTMLElement).onclick = () => show(HOME);
  element("go-deep", HTMLElement).onclick = () => {
    for (const choice of choices) choice.checked = choice.value === "both";
    show(DEEP);
  };
  element("retry", HTMLElement).onclick = () => show(view);
  for (const choice of choices) {
    choice.onchange = () => show(view);
    // After a click, the arrows should move the picture and not the choice.
    choice.addEventListener("click", ({ detail }) => detail > 0 && canvas.focus({ preventScroll: true }));
  }
  // A finished picture stays, scaled by the style sheet, until the one of the new size is finished too.
  new ResizeObserver(() => (isFinished ? drawOn(blank(wantedSize())) : show(view))).observe(canvas);
  // No drawing starts out of sight, where it would only slow the playground.
  new IntersectionObserver((entries) => {
    isInSight = entries[entries.length - 1].isIntersecting;
    run();
  }).observe(canvas);

  return {
    /**
     * Stops or resumes drawing. A pause resolves once the GPU is left alone.
     * @param {boolean} pauses
     */
    async setPaused(pauses) {
      isPaused = pauses;
      paused.hidden = !pauses;
      if (pauses) drawing.abort();
      run();
      await running;
    },
  };
}

/**
 * @param {number} value
 * @param {{ least: number, most: number }} bounds
 */
function clamp(value, { least, most }) {
  return Math.min(Math.max(value, least), most);
}

/** @param {HTMLCanvasElement} canvas */
function contextOf(canvas) {
  // A canvas in main memory can be painted without waiting for the busy GPU.
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("the browser refused a canvas");
  return context;
}

/** @param {Size} size */
function blank({ width, height }) {
  return contextOf(Object.assign(document.createElement("canvas"), { width, height }));
}

/**
 * Gives a canvas another size, which clears it, and covers it with `picture`, which may be that same canvas.
 * @param {CanvasRenderingContext2D} context
 * @param {HTMLCanvasElement} picture
 * @param {Size} size
 */
function replace(context, picture, { width, height }) {
  const copy = blank({ width, height });
  const scale = Math.max(width / picture.width, height / picture.height);
  const [across, down] = [picture.width * scale, picture.height * scale];
  copy.drawImage(picture, (width - across) / 2, (height - down) / 2, across, down);
  Object.assign(context.canvas, { width, height });
  context.drawImage(copy.canvas, 0, 0);
}

/**
 * Moves and scales the picture of `shown` to where it lies in `next`, which answers a gesture at once.
 * What it no longer covers gets a blur of its colours until the next coarse picture.
 * @param {CanvasRenderingContext2D} context
 * @param {View} shown
 * @param {View} next
 */
function preview(context, shown, next) {
  const { width, height } = context.canvas;
  const pixels = Math.min(width, height) / next.span;
  const scale = shown.span / next.span;
  const left = (shown.re - next.re) * pixels + (width * (1 - scale)) / 2;
  const top = (next.im - shown.im) * pixels + (height * (1 - scale)) / 2;
  const blur = blank({ width: 2, height: 2 });
  blur.drawImage(context.canvas, 0, 0, 2, 2);
  context.globalCompositeOperation = "copy";
  context.drawImage(context.canvas, left, top, width * scale, height * scale);
  context.globalCompositeOperation = "destination-over";
  context.drawImage(blur.canvas, 0, 0, width, height);
}

/** @param {View} view */
function describe({ re, im, span }) {
  const digits = Math.max(Math.ceil(3 - Math.log10(span)), 3);
  const zoom = (HOME.span / span).toLocaleString("en", { maximumSignificantDigits: 2, notation: "compact" });
  return `${re.toFixed(digits)} ${im < 0 ? "-" : "+"} ${Math.abs(im).toFixed(digits)}i, zoom ${zoom}×`;
}

/**
 * @param {View} view
 * @param {Precision} precision
 * @param {HTMLCanvasElement} canvas
 */
function advise({ re, im, span }, precision, { width, height }) {
  const gapOfF32 = 2 ** (Math.floor(Math.log2(Math.max(Math.abs(re), Math.abs(im)))) - 23);
  if (gapOfF32 < span / Math.min(width, height))
    return "Drag or use the arrows to move. Scroll, pinch, + or − to zoom.";
  if (precision === "c64") return "c64 has run out of digits at this depth. Try c128.";
  return "WebGPU has no f64, so wgtensor builds it from integer ops.";
}
