// The playground's controls. Each run gets a worker of its own, so ending the worker stops any loop and frees all.

import { element } from "../site/dom.js";
import { loadDraft, saveDraft } from "./drafts.js";
import { Editor } from "./editor.js";
import { Output } from "./output.js";
import { drawScene } from "./scene.js";
import "./style.css";

/** @import { Failure, Message, Task } from "./runner.js" */

/** @type {Record<string, string>} */
const SOURCES = import.meta.glob("./programs/*.js", { query: "?raw", import: "default", eager: true });
/** A phone's photo would take hundreds of megabytes as floats. */
const LONGEST_IMAGE_SIDE = 2048;

const runButton = element("run", HTMLButtonElement);
const stopButton = element("stop", HTMLButtonElement);
const state = element("run-state", HTMLElement);
const cost = element("run-cost", HTMLElement);
const errorBox = element("run-error", HTMLElement);
const outputBox = element("output", HTMLElement);
const fileInput = element("image-file", HTMLInputElement);
const choices = [...element("programs", HTMLElement).querySelectorAll("input")];

const chosen = () => choices.find((choice) => choice.checked)?.value ?? "";
const example = () => SOURCES[`./programs/${chosen()}.js`];

const output = new Output(outputBox);
const editor = new Editor(element("editor", HTMLElement), {
  onRun: () => runButton.click(),
  onChange: (text) => saveDraft(chosen(), text === example() ? null : text),
});
let image = drawScene();
/** @type {Worker | undefined} It outlives its program's last line, since promises and timers may still print. */
let worker;
/** @type {number | undefined} */
let clock;

function open() {
  clear();
  editor.open(chosen(), loadDraft(chosen()) ?? example());
}

function clear() {
  end("Ready");
  cost.textContent = "";
  errorBox.hidden = true;
  editor.clearError();
  output.clear();
  outputBox.classList.remove("used");
}

function run() {
  clear();
  outputBox.classList.add("used");
  setState("Starting…", true);
  // On a phone the output lies beneath the editor.
  if (!editor.hasFocus) element("results", HTMLElement).scrollIntoView({ block: "nearest" });
  worker = new Worker(new URL("runner.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => receive(data);
  worker.onerror = ({ message }) => fail({ text: message ?? "The runner did not load. Reload the page." });
  worker.postMessage(/** @satisfies {Task} */ ({ source: editor.text, image }));
}

/** @param {Message} message */
function receive(message) {
  showCost(message);
  if (message.type === "started") setState("Running…", true);
  else if (message.type === "finished") setState("Finished", false);
  else if (message.type === "failed") fail(message.failure);
  else {
    output.put(message.slot, message.item);
    stopButton.disabled = false;
    const sender = worker;
    if ("picture" in message.item || "lines" in message.item) requestAnimationFrame(() => sender?.postMessage(null));
  }
  // A busy program sends nothing, but its time goes on.
  clearInterval(clock);
  if (state.textContent !== "Running…") return;
  const began = performance.now() - message.ms;
  clock = window.setInterval(() => showCost({ ...message, ms: performance.now() - began }), 100);
}

/** @param {Message} message */
function showCost({ ms, dispatches }) {
  const time = ms < 1000 ? `${ms.toFixed(0)} ms` : `${(ms / 1000).toFixed(1)} s`;
  cost.textContent = `${time} · ${dispatches.toLocaleString("en")} ${dispatches === 1 ? "dispatch" : "dispatches"}`;
}

/**
 * @param {string} text
 * @param {boolean} canStop
 */
function setState(text, canStop) {
  state.textContent = text;
  if (!canStop && document.activeElement === stopButton) runButton.focus();
  stopButton.disabled = !canStop;
}

/** @param {string} text */
function end(text) {
  worker?.terminate();
  worker = undefined;
  clearInterval(clock);
  setState(text, false);
}

/** @param {Failure} failure */
function fail({ text, line }) {
  end("Failed");
  element("error-text", HTMLElement).textContent = text;
  const link = element("error-line", HTMLElement);
  link.hidden = line === undefined;
  errorBox.hidden = false;
  if (line === undefined) return;
  Object.assign(link, { textContent: `Line ${line}`, onclick: () => editor.goTo(line) });
  editor.markError(line, text);
}

/** @param {File} file */
async function useImage(file) {
  try {
    const whole = await createImageBitmap(file);
    const scale = Math.min(LONGEST_IMAGE_SIDE / Math.max(whole.width, whole.height), 1);
    const [resizeWidth, resizeHeight] = [whole.width, whole.height].map((side) => Math.ceil(side * scale));
    image = await createImageBitmap(whole, { resizeWidth, resizeHeight, resizeQuality: "high" });
  } catch {
    clear();
    return fail({ text: `This browser cannot read ${file.name} as an image. Try a PNG or a JPEG.` });
  }
  if (!/\bimage\b/.test(editor.text)) choices.find(({ value }) => value === "filter")?.click();
  runButton.click();
}

runButton.onclick = run;
stopButton.onclick = () => {
  end("Stopped");
  // The count is that of the worker's last message.
  cost.textContent = cost.textContent.replace("· ", "· at least ");
};
element("playground", HTMLElement).onkeydown = ({ key, defaultPrevented }) => {
  if (key === "Escape" && !defaultPrevented) stopButton.click();
};
element("reset", HTMLElement).onclick = () => {
  clear();
  editor.text = example();
};
element("choose-image", HTMLElement).onclick = () => fileInput.click();
fileInput.onchange = () => {
  for (const file of fileInput.files ?? []) useImage(file);
  fileInput.value = "";
};
for (const choice of choices) choice.onchange = open;
open();
