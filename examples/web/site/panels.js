// The conformance check and the benchmark. Each runs in a worker, where the CPU reference cannot hold up the page.

import { element } from "./dom.js";

/** @import { News, Task } from "./worker.js" */

export function startPanels() {
  const options = new URLSearchParams(location.search);

  const progress = element("check-progress", HTMLProgressElement);
  const details = element("check-details", HTMLElement);
  startPanel({ name: "check", filter: options.get("cases") ?? "" }, [progress, details], ({ share, report }) => {
    if (share !== undefined) Object.assign(progress, { value: share, hidden: false });
    if (report === undefined) return;
    element("check-report", HTMLElement).textContent = report;
    details.hidden = false;
  });

  const table = element("bandwidth-table", HTMLElement);
  const rows = element("bandwidth-rows", HTMLTableSectionElement);
  startPanel({ name: "bandwidth" }, [table], ({ timings }) => {
    if (!timings) return;
    rows.replaceChildren();
    for (const { name, ms, bytes } of timings) {
      const row = rows.insertRow();
      for (const text of [name, ms.toFixed(2), (bytes / ms / 1e6).toFixed(2)]) row.insertCell().textContent = text;
    }
    table.hidden = false;
  });
}

/**
 * Has the button of `task` start it, and stop it while it runs.
 * @param {Task} task
 * @param {HTMLElement[]} results What the last run left on the page.
 * @param {(news: News) => void} show
 */
function startPanel(task, results, show) {
  const button = element(task.name, HTMLElement);
  const status = element(`${task.name}-status`, HTMLElement);
  const title = button.textContent;

  function start() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    /** @param {string} text */
    const stop = (text) => {
      worker.terminate();
      status.textContent = text;
      Object.assign(button, { textContent: title, onclick: start });
    };
    worker.onmessage = (/** @type {MessageEvent<News>} */ { data }) => {
      status.textContent = data.status;
      show(data);
      if (data.isLast) stop(data.status);
    };
    worker.onerror = (event) => stop(`It could not run: ${event.message ?? "the worker did not load"}`);
    worker.postMessage(task);
    for (const result of results) result.hidden = true;
    status.textContent = "Starting…";
    Object.assign(button, { textContent: "Stop", onclick: () => stop("Stopped.") });
  }

  button.onclick = start;
}
