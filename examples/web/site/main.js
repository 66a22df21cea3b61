import { element } from "./dom.js";
import { startExplorer } from "./explorer.js";
import { startPanels } from "./panels.js";
import init, { Gpu } from "./pkg/wasm.js";

const adapter = element("adapter", HTMLElement);
await init();
try {
  const gpu = await Gpu.request();
  adapter.textContent = gpu.isSoftware ? `${gpu.name} (runs on the CPU)` : gpu.name;
  element("tools", HTMLElement).hidden = false;
  startExplorer(gpu);
  startPanels();
} catch (error) {
  adapter.textContent = "No adapter";
  element("no-webgpu", HTMLElement).hidden = false;
  element("no-webgpu-reason", HTMLElement).textContent = String(error);
}
