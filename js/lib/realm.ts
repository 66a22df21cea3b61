// The globals that the wasm module sees: the build has its JavaScript import these in place of the real ones.
//
// wgpu looks for a window's `navigator.gpu`, and takes no device or buffer that it did not ask for. Here it finds whichever
// it is to have, in Node too, and nothing global is changed for that.

/** What wgpu uses of a `GPU`. */
export interface Source {
  wgslLanguageFeatures?: unknown;
  requestAdapter(options?: object): Promise<unknown>;
}

export const realm = { Window: true, navigator: { gpu: undefined as Source | undefined } };

/** Node's classes are no globals, so an error is known by the name of its own. */
const errorClass = (name: string) => ({ [Symbol.hasInstance]: (error: object) => error.constructor.name === name });

export const GPUValidationError = errorClass("GPUValidationError");
export const GPUInternalError = errorClass("GPUInternalError");
export const GPUOutOfMemoryError = errorClass("GPUOutOfMemoryError");

/** A source whose one adapter gives this device, whatever it is asked for. */
export function sourceOf(device: { limits?: object; features?: object; adapterInfo?: object }): Source {
  const { limits, features, adapterInfo: info } = device;
  return {
    wgslLanguageFeatures: globalThis.navigator?.gpu?.wgslLanguageFeatures,
    requestAdapter: async () => ({ limits, features, info, requestDevice: async () => device }),
  };
}

let lent: unknown;

/** The device through which wgpu borrows buffers. See src/buffers.rs. */
export const lender = { limits: {}, queue: {}, createBuffer: () => lent };

export function lending<T>(buffer: unknown, body: () => T): T {
  lent = buffer;
  try {
    return body();
  } finally {
    lent = undefined;
  }
}
