// Runs before a page's own scripts. It watches WebGPU from outside, and makes it fail on request.

/** @type {Map<GPUBuffer, number>} */
const liveBuffers = new Map();
/** @type {Set<GPUDevice>} */
const devices = new Set();
let refusesNextBuffer = false;

Object.assign(globalThis, {
  spy: {
    /** The bytes of all buffers that were created and not destroyed. */
    liveBytes: () => [...liveBuffers.values()].reduce((total, size) => total + size, 0),
    refuseNextBuffer: () => {
      refusesNextBuffer = true;
    },
    destroyDevices: () => {
      for (const device of devices) device.destroy();
    },
  },
});

if (globalThis.GPUDevice) {
  const { createBuffer, popErrorScope } = GPUDevice.prototype;
  const { destroy } = GPUBuffer.prototype;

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

  // Chromium logs only the errors that no scope captures.
  GPUDevice.prototype.popErrorScope = async function () {
    const error = await popErrorScope.call(this);
    if (error) console.warn(`captured: ${error.message}`);
    return error;
  };
}
