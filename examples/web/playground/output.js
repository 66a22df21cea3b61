// What a program printed, showed and plotted, as elements of the page.

import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";

/** @import { Item } from "./display.js" */
/** @import { Lines } from "./figures.js" */

const LINE_COLOURS = ["--call", "--accent", "--string", "--keyword"];

export class Output {
  #parent;
  /** @type {Map<number, HTMLElement>} */
  #slots = new Map();
  /** @type {Map<number, uPlot>} */
  #plots = new Map();
  #isFollowing = false;

  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.#parent = parent;
    const fit = () => {
      for (const plot of this.#plots.values()) plot.setSize(plotSize(plot.root));
    };
    new ResizeObserver(fit).observe(parent);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", fit);
  }

  clear() {
    for (const plot of this.#plots.values()) plot.destroy();
    this.#plots.clear();
    this.#slots.clear();
    this.#parent.replaceChildren();
  }

  /**
   * Appends an item, or puts it in the place of the slot's last one.
   * @param {number} slot
   * @param {Item} item
   */
  put(slot, item) {
    this.#follow();
    const box = this.#slots.get(slot) ?? this.#parent.appendChild(frame(item));
    this.#slots.set(slot, box);
    if ("text" in item) box.textContent = item.text;
    else if ("picture" in item) paint(box, item.picture);
    else if ("lines" in item) this.#plot(slot, box, item);
  }

  /** Keeps the end in sight, unless the visitor has scrolled away from it. Layout is read once a frame. */
  #follow() {
    if (this.#isFollowing) return;
    const box = this.#parent;
    const isAtEnd = box.scrollTop + box.clientHeight > box.scrollHeight - 8;
    this.#isFollowing = true;
    requestAnimationFrame(() => {
      this.#isFollowing = false;
      if (isAtEnd) box.scrollTop = box.scrollHeight;
    });
  }

  /**
   * @param {number} slot
   * @param {HTMLElement} figure
   * @param {Lines} item
   */
  #plot(slot, figure, { x, lines }) {
    const data = /** @type {uPlot.AlignedData} */ ([x, ...lines.map(({ y }) => y)]);
    const labels = lines.map(({ label, hasDots }) => [label, hasDots]).join();
    const old = this.#plots.get(slot);
    if (old && figure.dataset.labels === labels) return old.setData(data);
    old?.destroy();
    figure.dataset.labels = labels;
    const axis = { stroke: colour("--quiet"), grid: { stroke: colour("--line"), width: 1 }, ticks: { show: false } };
    const series = lines.map(({ label, hasDots }, at) => {
      const stroke = colour(LINE_COLOURS[at % LINE_COLOURS.length]);
      return { label, stroke, width: hasDots ? 0 : 2, points: { show: hasDots, size: 4, fill: stroke } };
    });
    const options = {
      ...plotSize(figure),
      scales: { x: { time: false } },
      axes: [{ ...axis, size: 28 }, axis],
      series: [{ label: "x" }, ...series],
    };
    this.#plots.set(slot, new uPlot(options, data, figure));
  }
}

/** @param {Item} item The first of its slot. */
function frame(item) {
  if (!("title" in item)) return document.createElement("pre");
  const figure = document.createElement("figure");
  figure.className = item.kind;
  figure.appendChild(document.createElement("figcaption")).textContent = item.title;
  if (item.kind === "picture") {
    Object.assign(figure.appendChild(document.createElement("canvas")), { role: "img", ariaLabel: item.title });
  }
  return figure;
}

/**
 * @param {HTMLElement} figure
 * @param {ImageData} picture
 */
function paint(figure, picture) {
  const canvas = /** @type {HTMLCanvasElement} */ (figure.querySelector("canvas"));
  Object.assign(canvas, { width: picture.width, height: picture.height });
  canvas.classList.toggle("coarse", picture.width < canvas.clientWidth / 4);
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(picture, 0, 0);
}

/** @param {HTMLElement} inside */
function plotSize(inside) {
  const width = inside.closest("figure")?.clientWidth ?? 0;
  return { width, height: Math.max(Math.round(width / 3), 170) };
}

/**
 * Looked up at each drawing, to follow the colour scheme.
 * @param {string} name
 */
const colour = (name) => () => getComputedStyle(document.documentElement).getPropertyValue(name);
