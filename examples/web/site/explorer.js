// The Mandelbrot explorer's state and controls. Every change abandons the drawing under way and starts another.

import { element } from "./dom.js";
import { onGestures } from "./gestures.js";
import { draw } from "./picture.js";

/** @import { Gpu } from "./pkg/wasm.js" */
/** @import { Precision, View } from "./picture.js" */

/** @type {View} */
const HOME = { re: -0.65, im: 0, span: 2.6 };
/**
 * Some tens of f32 values wide, around a point of the boundary whose neighbours escape in few steps.
 * @type {View}
 */
const DEEP = { re: -0.562202621523037, im: 0.642817149072775, span: 1.2e-6 };
const SPANS = { least: 1e-13, most: 8 };
/** A drawing waits this long, so that a gesture does not queue one for each of its events. */
const SETTLE_MS = 60;

/** @param {Gpu} gpu */
export function startExplorer(gpu) {
  const canvas = element("picture", HTMLCanvasElement);
  const progress = element("drawn", HTMLProgressElement);
  const hint = element("hint", HTMLElement);
  const choices = [...element("precision", HTMLElement).querySelectorAll("input")];
  // A canvas in main memory can be painted without waiting for the busy GPU.
  const context = canvas.getContext("2d", { willReadFrequently: true });
  let view = HOME;
  let drawing = new AbortController();

  /** @param {View} next */
  function show(next) {
    if (!context) return;
    drawing.abort();
    drawing = new AbortController();
    const { signal } = drawing;
    preview(context, view, next);
    view = next;
    const precision = /** @type {Precision} */ (choices.find((choice) => choice.checked)?.value);
    element("halves", HTMLElement).hidden = precision !== "both";
    element("position", HTMLElement).textContent = describe(view);
    hint.textContent = advise(view, precision, canvas);
    Object.assign(progress, { value: 0, hidden: false });
    setTimeout(async () => {
      try {
        for await (const share of draw(gpu, context, next, precision, signal)) progress.value = share;
        if (!signal.aborted) progress.hidden = true;
      } catch (error) {
        hint.textContent = String(error);
      }
    }, SETTLE_MS);
  }

  /** @type {import("./gestures.js").Gesture} */
  function move(from, to, zoom) {
    const span = Math.min(Math.max(view.span / zoom, SPANS.least), SPANS.most);
    const re = view.re + from.x * view.span - to.x * span;
    show({ re, im: view.im - from.y * view.span + to.y * span, span });
  }

  const centre = { x: 0, y: 0 };
  onGestures(canvas, move);
  element("zoom-in", HTMLElement).onclick = () => move(centre, centre, 3);
  element("zoom-out", HTMLElement).onclick = () => move(centre, centre, 1 / 3);
  element("go-home", HTMLElement).onclick = () => show(HOME);
  element("go-deep", HTMLElement).onclick = () => {
    for (const choice of choices) choice.checked = choice.value === "both";
    show(DEEP);
  };
  for (const choice of choices) choice.onchange = () => show(view);
  new ResizeObserver(() => {
    const density = gpu.isSoftware ? 1 : Math.min(devicePixelRatio, 2);
    canvas.width = Math.max(Math.round(canvas.clientWidth * density), 1);
    canvas.height = Math.max(Math.round(canvas.clientHeight * density), 1);
    show(view);
  }).observe(canvas);
}

/**
 * Moves and scales the picture of `shown` to where it lies in `next`, which answers a gesture at once.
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
  context.globalCompositeOperation = "copy";
  context.drawImage(context.canvas, left, top, width * scale, height * scale);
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
  if (gapOfF32 < span / Math.min(width, height)) return "Drag to move. Scroll or pinch to zoom.";
  if (precision === "c64") return "c64 has run out of digits at this depth. Try c128.";
  return "WebGPU has no f64, so wgtensor builds it from integer ops.";
}
