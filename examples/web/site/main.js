import { element } from "./dom.js";
import { startExplorer } from "./explorer.js";
import { startPanels } from "./panels.js";
import init, { Gpu } from "./pkg/wasm.js";

const adapter = element("adapter", HTMLElement);

/**
 * @param {string} card The id of the one that says what to do.
 * @param {string} badge
 * @param {unknown} error
 */
function giveUp(card, badge, error) {
  adapter.textContent = badge;
  element(card, HTMLElement).hidden = false;
  element(`${card}-reason`, HTMLElement).textContent = String(error);
}

async function start() {
  try {
    const gpu = await Gpu.request();
    adapter.textContent = gpu.isSoftware ? `${gpu.name} (runs on the CPU)` : gpu.name;
    element("tools", HTMLElement).hidden = false;
    startPanels(startExplorer(gpu));
  } catch (error) {
    giveUp("no-webgpu", "No adapter", error);
  }
}

await init().then(start, (error) => giveUp("no-program", "Not loaded", error));
