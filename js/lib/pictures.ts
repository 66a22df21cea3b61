// Images in, and arrays to a canvas. Neither passes through the host.

import { type NDArray, started } from "./array.js";
import { COPY_DST, COPY_SRC, copyOut, fromGPUBuffer, gpuDevice, within } from "./buffers.js";
import { describe, WgtensorError } from "./errors.js";
import { array } from "./generated/numpy.js";
import { native } from "./native.js";
import { resumed } from "./scope.js";
import type { Platform } from "./types.js";
import { arrayHandle } from "./ufunc.js";

/** A canvas that has no context yet, or one of WebGPU. */
export type Canvas = Platform<"HTMLCanvasElement"> | Platform<"OffscreenCanvas">;

/** What `fromImage` takes. */
export type ImageSource =
  | { data: Uint8ClampedArray | Uint8Array; width: number; height: number }
  | Canvas
  | Platform<"ImageData">
  | Platform<"ImageBitmap">
  | Platform<"HTMLImageElement">
  | Platform<"HTMLVideoElement">
  | Platform<"VideoFrame">;

/** Flags of a texture's usage. */
const [TEXTURE_COPY_SRC, TEXTURE_COPY_DST, RENDER_ATTACHMENT] = [1, 2, 16];

/** A copy between a buffer and a texture takes rows of a multiple of 256 bytes. */
const ROW_PIXELS = 64;

function checkSize(device: GPUDevice, width: number, height: number): void {
  const { maxTextureDimension2D: side, maxBufferSize } = device.limits;
  if (Math.max(width, height) <= side && 4 * (width + ROW_PIXELS) * height <= maxBufferSize) return;
  throw new WgtensorError(
    "TooLarge",
    "",
    `${width} by ${height} pixels are past the device's limits, of ${side} a side`,
  );
}

function copied(image: Record<string, number>): NDArray {
  const width = image.displayWidth ?? image.videoWidth ?? image.naturalWidth ?? image.width;
  const height = image.displayHeight ?? image.videoHeight ?? image.naturalHeight ?? image.height;
  if (!(width > 0 && height > 0)) {
    throw new WgtensorError("Value", "", `it takes an image that has loaded and is not closed, not ${describe(image)}`);
  }
  const [device, size, padded] = [gpuDevice(""), [width, height], Math.ceil(width / ROW_PIXELS) * ROW_PIXELS];
  checkSize(device, width, height);
  const usage = TEXTURE_COPY_SRC | TEXTURE_COPY_DST | RENDER_ATTACHMENT;
  const texture = device.createTexture({ size, format: "rgba8unorm", usage });
  const buffer = device.createBuffer({ size: 4 * padded * height, usage: COPY_SRC | COPY_DST });
  try {
    try {
      device.queue.copyExternalImageToTexture({ source: image as unknown as ImageBitmap }, { texture }, size);
    } catch (cause) {
      throw new WgtensorError("Value", "", `the browser refused the image: ${cause}`, { cause });
    }
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 4 * padded }, size);
    device.queue.submit([encoder.finish()]);
    return fromGPUBuffer(buffer, [height, padded, 4], "uint8").get(`:, :${width}`).copy();
  } finally {
    texture.destroy();
    buffer.destroy();
  }
}

/** The pixels of an image, a canvas, a bitmap or a video's frame: `uint8` of shape `[height, width, 4]`, for RGBA. */
export function fromImage(image: ImageSource): NDArray {
  return within("fromImage", () => {
    if (Object(image) !== image) throw new WgtensorError("Value", "", `it takes an image, not ${describe(image)}`);
    if (!("data" in image)) return copied(image as unknown as Record<string, number>);
    return array(image.data).reshape([image.height, image.width, 4]);
  });
}

/**
 * Draws an array of shape `[height, width]` in grey, or one with 1, 3 (RGB) or 4 (RGBA) channels in a third axis. Ints run
 * from 0 to 255, and floats and bools from 0 to 1. The canvas gets the array's size.
 *
 * The call submits all the work. The promise tells whether the values were right.
 */
export function toCanvas(x: NDArray, canvas: Canvas): Promise<void> {
  const draw = () => {
    const pixels: NDArray = native("", (wasm) => wasm.pixels(arrayHandle("", x)));
    const [device, [height, width, channels]] = [gpuDevice(""), x.shape];
    checkSize(device, width, height);
    const context = (canvas as OffscreenCanvas)?.getContext?.("webgpu") as GPUCanvasContext | null;
    if (!context)
      throw new WgtensorError(
        "Value",
        "",
        `it takes a canvas that has no 2D or WebGL context, not ${describe(canvas)}`,
      );
    const buffer = device.createBuffer({ size: pixels.nbytes, usage: COPY_SRC | COPY_DST });
    try {
      const done = copyOut("", pixels, buffer, 0);
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      const [usage, alphaMode] = [
        TEXTURE_COPY_DST | RENDER_ATTACHMENT,
        channels === 4 ? "premultiplied" : "opaque",
      ] as const;
      context.configure({ device, format: "rgba8unorm", usage, alphaMode });
      const [encoder, texture] = [device.createCommandEncoder(), context.getCurrentTexture()];
      encoder.copyBufferToTexture({ buffer, bytesPerRow: pixels.strides[0] }, { texture }, [width, height]);
      device.queue.submit([encoder.finish()]);
      // In an object, or the scope would last until the GPU is done.
      return { done };
    } finally {
      buffer.destroy();
    }
  };
  return started(() => resumed("toCanvas", within("toCanvas", draw).done, () => {}));
}
