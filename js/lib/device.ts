// Opening the GPU, and when its work runs.

import { NDArray, started } from "./array.js";
import { binder } from "./calls.js";
import { describe, translated, WgtensorError } from "./errors.js";
import instantiate, * as wasm from "./generated/wasm.js";
import { host } from "./host.js";
import { markOpen, native } from "./native.js";
import { lender, realm, type Source, sourceOf } from "./realm.js";
import { queue, resourcesIn, resumed } from "./scope.js";
import type { Loose, Platform } from "./types.js";

/** WebGPU's `GPUDevice`. */
export type Device = Platform<"GPUDevice", Loose>;

/** What `init` takes. */
export interface InitOptions {
  /** A device of yours to run on, within the limits and features that you asked for. */
  device?: Device;
  /** Prefers an integrated GPU to a discrete one. */
  lowPower?: boolean;
  /** Uses no optional feature, and only WebGPU's default limits. */
  baseline?: boolean;
  /** The most bytes that are held in all. A call that needs more fails as on a full device. */
  memoryLimit?: number;
  /** The most bytes of unused buffers that are kept for reuse. */
  poolLimit?: number;
  /** The address, bytes or compiled module of the package's wasm file, where that is not beside its JavaScript. */
  wasm?: string | object;
}

/** What `init` gives. */
export interface DeviceInfo {
  /** The device, for work of your own. */
  device: Device;
  /** The adapter's name, as far as the browser tells it. */
  name: string;
  /** Whether the adapter is a program on the CPU. */
  isSoftware: boolean;
  /** The most bytes that one stored array can have. */
  maxArrayBytes: number;
}

/** What the device has done so far, and the memory that it holds now. */
export interface Stats {
  dispatches: number;
  pipelines: number;
  submits: number;
  reads: number;
  /** With the pool of unused buffers. */
  bytesAllocated: number;
  bytesLive: number;
  bytesMoved: number;
}

const isNode = Boolean((globalThis as { process?: { versions?: { node?: string } } }).process?.versions?.node);

/** A module that only Node has, so bundlers must leave it alone. */
const ofNode = (name: string) => import(/* @vite-ignore */ /* webpackIgnore: true */ name);

let loading: Promise<void> | undefined;

async function load(given: InitOptions["wasm"]): Promise<void> {
  const own = new URL("./generated/wasm_bg.wasm", import.meta.url);
  try {
    const source =
      given ?? (isNode && own.protocol === "file:" ? await (await ofNode("node:fs/promises")).readFile(own) : own);
    await instantiate({ module_or_path: source });
  } catch (cause) {
    loading = undefined;
    const advice = "serve the package's wasm file beside its JavaScript, or give its address as the option `wasm`";
    throw new WgtensorError("Driver", "init", `${given ?? own} could not be loaded (${cause}); ${advice}`, { cause });
  }
  wasm.connect(host);
}

/** Dawn's instance has to outlive its devices. */
let dawn: Source | undefined;

async function platformGpu(): Promise<Source> {
  if (globalThis.navigator?.gpu) return globalThis.navigator.gpu;
  if (!isNode) {
    const advice = "Use a current Chrome, Edge, Firefox or Safari, and serve the page from HTTPS or localhost";
    throw new WgtensorError("NoAdapter", "init", `there is no WebGPU here. ${advice}`);
  }
  try {
    dawn ??= (await ofNode("webgpu")).create([]) as Source;
    return dawn;
  } catch (cause) {
    throw new WgtensorError(
      "NoAdapter",
      "init",
      'Node gets WebGPU from the package "webgpu": run `npm install webgpu`',
      { cause },
    );
  }
}

const NO_ADAPTER_IN_NODE =
  "WebGPU found no adapter. Install your GPU's driver. Without a GPU, set VK_ICD_FILENAMES to SwiftShader's " +
  "vk_swiftshader_icd.json, which comes with Chromium";

const bindOptions = binder("init", {
  positional: {},
  keywords: { device: null, lowPower: false, baseline: false, memoryLimit: null, poolLimit: null, wasm: null },
});

function check({ device, lowPower, baseline, memoryLimit, poolLimit }: InitOptions): void {
  const demand = (name: string, given: unknown, fits: boolean, wanted: string) => {
    if (given == null || fits) return;
    throw new WgtensorError("Value", "init", `\`${name}\` has to be ${wanted}, not ${describe(given)}`);
  };
  demand("device", device, typeof device?.createComputePipeline === "function", "a GPUDevice");
  for (const [name, flag] of Object.entries({ lowPower, baseline }))
    demand(name, flag, typeof flag === "boolean", "true or false");
  for (const [name, bytes] of Object.entries({ memoryLimit, poolLimit })) {
    demand(name, bytes, typeof bytes === "number" && bytes >= 0, "a number of bytes");
  }
}

let opened: { info: DeviceInfo; options: InitOptions } | undefined;

async function isInUse(options: InitOptions): Promise<boolean> {
  const asked = Object.entries(options).filter(([name, value]) => name !== "wasm" && value != null);
  const had: Record<string, unknown> = { ...opened?.options, device: opened?.info.device };
  if (!opened || asked.some(([name, value]) => had[name] !== value)) return false;
  return synchronize().then(
    () => true,
    () => false,
  );
}

async function open(options: InitOptions): Promise<DeviceInfo> {
  if (opened && (await isInUse(options))) return opened.info;
  const { device, lowPower = false, baseline = false, poolLimit, memoryLimit } = options;
  loading ??= load(options.wasm);
  const [source] = await Promise.all([device ? sourceOf(device) : platformGpu(), loading]);
  realm.navigator.gpu = source;
  const info = await wasm.open(lowPower, baseline, poolLimit, memoryLimit).catch(async (caught) => {
    const hasNone = source === dawn && !(await source.requestAdapter());
    throw hasNone ? new WgtensorError("NoAdapter", "init", NO_ADAPTER_IN_NODE) : translated(caught, "init");
  });
  realm.navigator.gpu = sourceOf(lender);
  await wasm.openLender();
  markOpen();
  opened = { info: { device: wasm.gpuDevice(), ...info }, options };
  return opened.info;
}

let lastInit: Promise<unknown> = Promise.resolve();

/**
 * Loads the package and opens the best GPU, or takes your `device`. Await it before any other call.
 *
 * A second call keeps the device, unless that was lost or other options are given. Arrays stay on the one that made them.
 */
export async function init(options?: InitOptions): Promise<DeviceInfo> {
  bindOptions([options]);
  check(options ?? {});
  const opening = lastInit.then(() => open({ ...options }));
  lastInit = opening.catch(() => {});
  return opening;
}

/** Plans arrays together and queues their work, without waiting for it. They may be in lists, maps and objects. */
function evaluate(...arrays: unknown[]): void {
  const stray = arrays.findIndex((each) => Object(each) !== each || each instanceof Promise);
  if (stray >= 0) throw new WgtensorError("Value", "eval", `it takes arrays, not ${describe(arrays[stray])}`);
  queue(resourcesIn(arrays).filter((each) => each instanceof NDArray));
}

export { evaluate as eval };

/** Waits until the GPU has done all that was queued. Elementwise ops and products stay lazy until they are read or `eval`ed. */
export function synchronize(): Promise<void> {
  return started(() => {
    const done = native("synchronize", (wasm) => wasm.synchronize());
    return resumed("synchronize", done, () => {});
  });
}

/** The device's counters. */
export function stats(): Stats {
  return native("stats", (wasm) => wasm.stats());
}

/** A table of the kernels that run until `body` is done. Ops are lazy, so that has to read or `eval` its results. */
export async function profile(body: () => unknown): Promise<string> {
  if (typeof body !== "function")
    throw new WgtensorError("Value", "profile", `it takes a function, not ${describe(body)}`);
  const profiler = native("profile", (wasm) => new wasm.Profiler());
  try {
    await body();
  } catch (caught) {
    profiler.free();
    throw caught;
  }
  return resumed("profile", profiler.finish(), (table) => table);
}
