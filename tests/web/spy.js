// Runs before a page's own scripts. It watches WebGPU from outside, and makes it fail on request.

/** @type {Map<GPUBuffer, number>} */
const liveBuffers = new Map();
/** @type {Set<GPUDevice>} */
const devices = new Set();
let refusesNextBuffer = false;
let refusesNextDevice = false;
let maps = 0;
/** @type {string[]} */
const unknownLimits = [];

Object.assign(globalThis, {
  spy: {
    /** The bytes of all buffers that were created and not destroyed. */
    liveBytes: () => [...liveBuffers.values()].reduce((total, size) => total + size, 0),
    refuseNextBuffer: () => {
      refusesNextBuffer = true;
    },
    refuseNextDevice: () => {
      refusesNextDevice = true;
    },
    /** Acts as a browser from before this limit was named. */
    forgetLimit: (/** @type {string} */ name) => {
      Reflect.deleteProperty(GPUSupportedLimits.prototype, name);
      unknownLimits.push(name);
    },
    /** Acts as a browser without this feature of WebGPU or of WGSL. */
    forgetFeature: (/** @type {string} */ name) => {
      for (const { prototype } of [GPUSupportedFeatures, WGSLLanguageFeatures]) {
        const { has, values } = prototype;
        prototype.has = function (feature) {
          return feature !== name && has.call(this, feature);
        };
        prototype.values = function () {
          return new Set([...values.call(this)].filter((feature) => feature !== name)).values();
        };
      }
    },
    /** Makes the software adapter pass for a GPU. */
    poseAsGpu: () => {
      Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });
    },
    /** How many times a buffer was mapped. */
    maps: () => maps,
    destroyDevices: () => {
      for (const device of devices) device.destroy();
    },
  },
});

if (globalThis.GPUDevice) {
  const { createBuffer, popErrorScope } = GPUDevice.prototype;
  const { destroy, mapAsync } = GPUBuffer.prototype;
  const { requestDevice } = GPUAdapter.prototype;

  GPUAdapter.prototype.requestDevice = function (descriptor) {
    const refuses = refusesNextDevice || unknownLimits.some((name) => name in (descriptor?.requiredLimits ?? {}));
    refusesNextDevice = false;
    return refuses
      ? Promise.reject(new DOMException("refused", "OperationError"))
      : requestDevice.call(this, descriptor);
  };

  GPUDevice.prototype.createBuffer = function (descriptor) {
    devices.add(this);
    // SwiftShader really runs out of memory on the largest buffer that it offers.
    const refused = { size: this.limits.maxBufferSize, usage: GPUBufferUsage.STORAGE };
    const buffer = createBuffer.call(this, refusesNextBuffer ? refused : descriptor);
    if (!refusesNextBuffer) liveBuffers.set(buffer, descriptor.size);
    refusesNextBuffer = false;
    return buffer;
  };

  GPUBuffer.prototype.destroy = function () {
    liveBuffers.delete(this);
    return destroy.call(this);
  };

  GPUBuffer.prototype.mapAsync = function (...parameters) {
    maps += 1;
    return mapAsync.apply(this, parameters);
  };

  // Chromium logs only the errors that no scope captures.
  GPUDevice.prototype.popErrorScope = async function () {
    const error = await popErrorScope.call(this);
    if (error) console.warn(`captured: ${error.message}`);
    return error;
  };
}
