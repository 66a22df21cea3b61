// A program's `console.log`, `show` and `plot`. Each reserves its place in the output at once, and fills it when the
// GPU has the values.

import { readLines, readPicture } from "./figures.js";
import { format } from "./format.js";

/** @import { Lines, Picture } from "./figures.js" */
/** @typedef {{ kind: "picture" | "plot", title: string }} Figure */
/** @typedef {{ text: string } | Figure | Picture | Lines} Item */

/** Without a limit, an endless loop that prints would keep the page too busy to stop it. */
const MOST_SLOTS = 2000;

export class Display {
  #send;
  #slots = 0;
  /** @type {Map<string, number>} */
  #figures = new Map();
  /** @type {Set<Promise<void>>} */
  #pending = new Set();
  /** @type {(() => void)[]} */
  #painting = [];

  /** @param {(slot: number, item: Item) => void} send */
  constructor(send) {
    this.#send = send;
  }

  /** @param {unknown[]} values */
  print = (...values) => {
    if (this.#isFull()) return;
    const slot = this.#slots++;
    const parts = format(values);
    this.#send(slot, { text: parts.map((part) => (typeof part === "string" ? part : "…")).join("") });
    if (parts.every((part) => typeof part === "string")) return;
    this.#track(Promise.all(parts).then((texts) => this.#send(slot, { text: texts.join("") })));
  };

  /** @type {typeof show} */
  show = (title, pixels) => this.#figure({ kind: "picture", title }, () => readPicture(pixels));

  /** @type {typeof plot} */
  plot = (title, x, lines, { dots = [] } = {}) =>
    this.#figure({ kind: "plot", title }, () => readLines(x, lines, dots));

  /** The page answers each figure once it is on the screen, which paces an animation. */
  onPainted = () => this.#painting.shift()?.();

  /** Waits for all that has been asked for. */
  async settled() {
    await Promise.allSettled(this.#pending);
  }

  #isFull() {
    if (this.#slots === MOST_SLOTS) this.#send(this.#slots++, { text: "The rest of the output is left out." });
    return this.#slots > MOST_SLOTS;
  }

  /**
   * @param {Figure} figure
   * @param {() => Promise<Item>} contents
   */
  async #figure(figure, contents) {
    if (typeof figure.title !== "string") throw new TypeError(`the first argument is the ${figure.kind}'s title`);
    const key = `${figure.kind} ${figure.title}`;
    let slot = this.#figures.get(key);
    if (slot === undefined) {
      if (this.#isFull()) return;
      slot = this.#slots++;
      this.#figures.set(key, slot);
      this.#send(slot, figure);
    }
    await this.#track(contents().then((item) => this.#send(slot, item)));
    await new Promise((resolve) => this.#painting.push(() => resolve(undefined)));
  }

  /**
   * Notes work that ends later, and gives its failure the line of the call.
   * @param {Promise<void>} work
   */
  async #track(work) {
    const { stack } = new Error();
    this.#pending.add(work);
    try {
      await work;
    } catch (error) {
      throw error instanceof Error ? Object.assign(error, { stack: `${error.stack}\n${stack}` }) : error;
    } finally {
      this.#pending.delete(work);
    }
  }
}
