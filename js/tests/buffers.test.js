// A device and buffers of the user's own, from the package `webgpu`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { create, globals } from "webgpu";
import * as np from "../dist/index.js";
import { assertValues, error } from "./support.js";

const gpu = create([]);
const device = await (await gpu.requestAdapter()).requestDevice();
const { COPY_DST, COPY_SRC, MAP_READ, VERTEX } = globals.GPUBufferUsage;
const info = await np.init({ device });

const buffer = (size, usage = COPY_SRC | COPY_DST) => device.createBuffer({ size, usage });

test("it runs on the device that it is given, and keeps that", async () => {
  assert.equal(info.device, device);
  assert.equal(await np.init({ device }), info);
  assert.equal(await np.init(), info);
  assert.ok(gpu, "Dawn's instance has to outlive the device");
});

test("buffers go both ways with no read", async () => {
  const [source, target] = [buffer(16), buffer(16, COPY_DST | MAP_READ)];
  device.queue.writeBuffer(source, 0, new Float32Array([1, 2, 3, 4]));
  const { reads } = np.stats();
  const x = np.fromGPUBuffer(source, [3], "float32", { offset: 4 });
  source.destroy();
  const copied = np.copyToGPUBuffer(x.get("::-1").mul(2), target, { offset: 4 });
  await Promise.all([copied, target.mapAsync(globals.GPUMapMode.READ)]);
  assert.deepEqual([...new Float32Array(target.getMappedRange())], [0, 8, 6, 4]);
  const made = await np.toGPUBuffer(np.array([1, 2, 3], "uint8"), { usage: VERTEX });
  assert.deepEqual([made.size, made.usage, np.stats().reads], [4, VERTEX | COPY_SRC | COPY_DST, reads]);
  await assertValues(np.fromGPUBuffer(made, { shape: 3, dtype: "uint8" }), [1, 2, 3]);
});

test("a buffer that cannot serve is an error, never zeros", async () => {
  assert.throws(() => np.fromGPUBuffer(buffer(4), 2, "int32"), error("Value", /^fromGPUBuffer: .* the buffer has 4/));
  assert.throws(() => np.fromGPUBuffer(buffer(4, COPY_DST), 1, "int32"), error("Value", /needs COPY_SRC/));
  assert.throws(() => np.fromGPUBuffer(buffer(4), 1), error("Value", /^fromGPUBuffer: `dtype`/));
  assert.throws(() => np.fromGPUBuffer(new ArrayBuffer(4), 1, "int32"), error("Value", /it takes a GPUBuffer/));
  const destroyed = buffer(4);
  destroyed.destroy();
  await assert.rejects(np.fromGPUBuffer(destroyed, 1, "int32").data(), error("Driver", /destroyed/));
  await assert.rejects(
    np.copyToGPUBuffer(np.ones(1, "int32"), destroyed),
    error("Driver", /^copyToGPUBuffer: .*destroyed/),
  );
  await assert.rejects(np.toGPUBuffer(np.ones(1, "int32").take(np.array([3n]))), error("Index", /^take: /));
  await assertValues(np.ones(1, "int32"), [1]);
});
