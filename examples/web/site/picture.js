// Draws the Mandelbrot set from coarse to fine, in batches so small that the page never waits long for one.

/** @import { Gpu } from "./pkg/wasm.js" */

/** @typedef {{ re: number, im: number, span: number }} View The centre, and the length of the shorter side. */
/** @typedef {"c64" | "c128" | "both"} Precision */
/** @typedef {{ x: number, y: number, size: number }} Cell A square that takes the colour of its first pixel. */

const COARSEST = 16;
const BATCH = { least: 1 << 13, most: 1 << 17, aimedMs: 400 };
const INSIDE = [8, 9, 20];
const PALETTE = [
  [13, 16, 48],
  [38, 70, 160],
  [70, 170, 220],
  [240, 248, 245],
  [255, 180, 70],
  [200, 65, 70],
  [80, 24, 90],
];

/**
 * Paints `view`, and yields the share of the pixels that are final. From the first time on, all of `image` is covered.
 * `signal` ends it early but never before that, so that a gesture which goes on and on still gets coarse pictures.
 * @param {Gpu} gpu
 * @param {ImageData} image
 * @param {View} view
 * @param {Precision} precision
 * @param {AbortSignal} signal
 */
export async function* draw(gpu, image, view, precision, signal) {
  const { width, height } = image;
  const pixel = view.span / Math.min(width, height);
  const limit = Math.round(200 + 25 * Math.max(-Math.log2(view.span), 0));
  const border = { c64: width, both: Math.round(width / 2), c128: 0 }[precision];
  const parts = [
    { dtype: "c64", left: 0, right: border, batch: BATCH.least },
    { dtype: "c128", left: border, right: width, batch: BATCH.least },
  ];
  let done = 0;
  for (let size = COARSEST; size >= 1; size /= 2) {
    const stop = size === COARSEST ? new AbortController().signal : signal;
    for (const part of parts) {
      const waiting = newCells(part.left, part.right, height, size);
      for (let cells = take(waiting, part.batch); cells.length > 0; cells = take(waiting, part.batch)) {
        if (stop.aborted) return;
        const points = new Float64Array(2 * cells.length);
        cells.forEach(({ x, y }, at) => {
          points[2 * at] = view.re + (x + 0.5 - width / 2) * pixel;
          points[2 * at + 1] = view.im - (y + 0.5 - height / 2) * pixel;
        });
        const start = performance.now();
        const times = await gpu.escapeTimes(points, part.dtype, limit, stop);
        if (stop.aborted) return;
        const fitting = (cells.length * BATCH.aimedMs) / (performance.now() - start);
        part.batch = Math.max(Math.min(fitting, 2 * part.batch, BATCH.most), BATCH.least);
        for (const [at, cell] of cells.entries()) paint(image, cell, part.right, colour(times[at]));
        done += cells.length;
        if (size < COARSEST) yield done / (width * height);
      }
    }
    if (size === COARSEST) yield done / (width * height);
  }
}

/**
 * The cells of `size` whose first pixel no coarser pass has computed.
 * @param {number} left
 * @param {number} right
 * @param {number} height
 * @param {number} size
 * @returns {Generator<Cell, void>}
 */
function* newCells(left, right, height, size) {
  for (let y = 0; y < height; y += size) {
    for (let x = left; x < right; x += size) {
      if (size === COARSEST || ((x - left) | y) & size) yield { x, y, size };
    }
  }
}

/**
 * @param {Generator<Cell, void>} waiting
 * @param {number} count
 */
function take(waiting, count) {
  const cells = [];
  while (cells.length < count) {
    const next = waiting.next();
    if (next.done) break;
    cells.push(next.value);
  }
  return cells;
}

/**
 * @param {ImageData} image
 * @param {Cell} cell
 * @param {number} right The first column that is not to be painted.
 * @param {number[]} rgb
 */
function paint({ data, width, height }, { x, y, size }, right, rgb) {
  for (let row = y; row < Math.min(y + size, height); row++) {
    for (let column = x; column < Math.min(x + size, right); column++) {
      const at = 4 * (row * width + column);
      data.set(rgb, at);
      data[at + 3] = 255;
    }
  }
}

/** @param {number} time */
function colour(time) {
  if (Number.isNaN(time)) return INSIDE;
  const position = 1.1 * Math.max(Math.sqrt(time) - 1.6, 0);
  const [from, to] = [0, 1].map((next) => PALETTE[(Math.floor(position) + next) % PALETTE.length]);
  return from.map((level, channel) => level + (to[channel] - level) * (position % 1));
}
