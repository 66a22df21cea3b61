// The conformance check and the benchmark. Each runs in a worker, where the CPU reference cannot hold up the page.

import { element } from "./dom.js";

/** @import { Explorer } from "./explorer.js" */
/** @import { News, Task } from "./worker.js" */

/** @param {Explorer} explorer */
export function startPanels(explorer) {
  const options = new URLSearchParams(location.search);

  const progress = element("check-progress", HTMLProgressElement);
  const result = element("check-result", HTMLElement);
  // Nothing else may use the GPU while it is timed.
  /** @param {boolean} isRunning */
  const onCheck = async (isRunning) => {
    element("bandwidth", HTMLButtonElement).disabled = isRunning;
  };
  /** @param {boolean} isRunning */
  const onBandwidth = (isRunning) => {
    for (const id of ["check", "run"]) element(id, HTMLButtonElement).disabled = isRunning;
    element("stop", HTMLElement).click();
    return explorer.setPaused(isRunning);
  };
  startPanel(
    { name: "check", filter: options.get("cases") ?? "" },
    [progress, result],
    onCheck,
    ({ share, report }) => {
      if (share !== undefined) Object.assign(progress, { value: share, hidden: false });
      if (report === undefined) return;
      element("check-report", HTMLElement).textContent = report;
      element("check-copied", HTMLElement).textContent = "";
      result.hidden = false;
    },
  );
  element("check-copy", HTMLElement).onclick = copyReport;

  const table = element("bandwidth-table", HTMLElement);
  const rows = element("bandwidth-rows", HTMLTableSectionElement);
  startPanel({ name: "bandwidth" }, [table], onBandwidth, ({ timings }) => {
    if (!timings) return;
    rows.replaceChildren();
    for (const { name, ms, bytes } of timings) {
      const row = rows.insertRow();
      for (const text of [name, ms.toFixed(2), (bytes / ms / 1e6).toFixed(2)]) row.insertCell().textContent = text;
    }
    table.hidden = false;
  });
}

async function copyReport() {
  const report = element("check-report", HTMLElement);
  const status = element("check-copied", HTMLElement);
  try {
    await navigator.clipboard.writeText(report.textContent ?? "");
    status.textContent = "Copied.";
  } catch {
    element("check-details", HTMLDetailsElement).open = true;
    getSelection()?.selectAllChildren(report);
    status.textContent = "The browser refused. Copy the selected text.";
  }
}

/**
 * Has the button of `task` start it, and stop it while it runs.
 * @param {Task} task
 * @param {HTMLElement[]} results What the last run left on the page.
 * @param {(isRunning: boolean) => Promise<void>} onChange The task starts once this resolves.
 * @param {(news: News) => void} show
 */
function startPanel(task, results, onChange, show) {
  const button = element(task.name, HTMLElement);
  const status = element(`${task.name}-status`, HTMLElement);
  const title = button.textContent;

  function start() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    /** @type {News} */
    let ifStopped = { status: "Stopped." };
    /** @param {News} news */
    const receive = (news) => {
      status.textContent = news.status;
      show(news);
      ifStopped = news.ifStopped ?? ifStopped;
      if (!news.isLast) return;
      worker.onmessage = null;
      worker.terminate();
      onChange(false);
      Object.assign(button, { textContent: title, onclick: start });
    };
    worker.onmessage = ({ data }) => receive(data);
    worker.onerror = ({ message }) =>
      receive({ ...ifStopped, status: `It could not run: ${message ?? "the worker did not load"}`, isLast: true });
    onChange(true).then(() => worker.postMessage(task));
    for (const result of results) result.hidden = true;
    status.textContent = "Starting…";
    Object.assign(button, { textContent: "Stop", onclick: () => receive({ ...ifStopped, isLast: true }) });
  }

  button.onclick = start;
}
