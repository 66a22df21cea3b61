// Images in, and arrays to a canvas. Neither passes through the host.

import { type NDArray, started } from "./array.js";
import { COPY_DST, COPY_SRC, copyOut, fromGPUBuffer, gpuDevice, within } from "./buffers.js";
import { describe, WgtensorError } from "./errors.js";
import { array } from "./generated/numpy.js";
import { native } from "./native.js";
import { resumed } from "./scope.js";
import type { Platform } from "./types.js";
import { arrayHandle } from "./ufunc.js";

/** A canvas of a page or a worker. */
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

/** `within` names the function. */
const refusal = (text: string, cause?: unknown) => new WgtensorError("Value", "", text, { cause });

function checkSize(device: GPUDevice, width: number, height: number): void {
  const { maxTextureDimension2D: side, maxBufferSize } = device.limits;
  if (Math.max(width, height) <= side && 4 * (width + ROW_PIXELS) * height <= maxBufferSize) return;
  throw new WgtensorError("TooLarge", "", `${width} by ${height} pixels are past the device's ${side} a side`);
}

/** Not every browser copies video to a texture, but each draws it. */
function still(video: CanvasImageSource, width: number, height: number): OffscreenCanvas {
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d")?.drawImage(video, 0, 0, width, height);
  return canvas;
}

function copied(image: ImageBitmap & Partial<VideoFrame & HTMLVideoElement & HTMLImageElement>): NDArray {
  const videoWidth = image.displayWidth ?? image.videoWidth;
  const width = videoWidth ?? image.naturalWidth ?? image.width;
  const height = image.displayHeight ?? image.videoHeight ?? image.naturalHeight ?? image.height;
  const isReady = width > 0 && height > 0 && image.complete !== false && (image.readyState ?? 2) >= 2;
  if (!isReady) throw refusal(`it takes an image that has loaded and is not closed, not ${describe(image)}`);
  const [device, size, padded] = [gpuDevice(""), [width, height], Math.ceil(width / ROW_PIXELS) * ROW_PIXELS];
  checkSize(device, width, height);
  const usage = TEXTURE_COPY_SRC | TEXTURE_COPY_DST | RENDER_ATTACHMENT;
  const texture = device.createTexture({ size, format: "rgba8unorm", usage });
  const buffer = device.createBuffer({ size: 4 * padded * height, usage: COPY_SRC | COPY_DST });
  try {
    try {
      const source = videoWidth ? still(image, width, height) : image;
      device.queue.copyExternalImageToTexture({ source }, { texture }, size);
    } catch (cause) {
      throw refusal(`the browser refused the image: ${cause}`, cause);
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
    if (Object(image) !== image) throw refusal(`it takes an image, not ${describe(image)}`);
    return "data" in image ? array(image.data).reshape([image.height, image.width, 4]) : copied(image as ImageBitmap);
  });
}

/** Submits the copy of `pixels` to a context of WebGPU. */
function present(pixels: NDArray, context: GPUCanvasContext, hasAlpha: boolean): Promise<unknown> {
  const device = gpuDevice("");
  const buffer = device.createBuffer({ size: pixels.nbytes, usage: COPY_SRC | COPY_DST });
  try {
    const done = copyOut("", pixels, buffer, 0);
    const usage = TEXTURE_COPY_DST | RENDER_ATTACHMENT;
    context.configure({ device, format: "rgba8unorm", usage, alphaMode: hasAlpha ? "premultiplied" : "opaque" });
    const [encoder, texture] = [device.createCommandEncoder(), context.getCurrentTexture()];
    encoder.copyBufferToTexture({ buffer, bytesPerRow: pixels.strides[0] }, { texture }, [
      texture.width,
      texture.height,
    ]);
    device.queue.submit([encoder.finish()]);
    return done;
  } finally {
    buffer.destroy();
  }
}

/** What a 2D canvas gets its picture by way of. */
let relay: OffscreenCanvas | undefined;

function draw(x: NDArray, canvas: OffscreenCanvas): Promise<unknown> {
  const pixels: NDArray = native("", (wasm) => wasm.pixels(arrayHandle("", x)));
  const [height, width, channels] = x.shape;
  checkSize(gpuDevice(""), width, height);
  const [own, flat] = [canvas?.getContext?.("webgpu"), canvas?.getContext?.("2d")];
  if (!own && !flat) throw refusal(`it takes a canvas that has no WebGL context, not ${describe(canvas)}`);
  if (flat) relay ??= new OffscreenCanvas(width, height);
  const target = (flat && relay) || canvas;
  for (const each of [canvas, target]) {
    if (each.width !== width || each.height !== height) Object.assign(each, { width, height });
  }
  const done = present(pixels, target.getContext("webgpu") as GPUCanvasContext, channels === 4);
  flat?.clearRect(0, 0, width, height);
  flat?.drawImage(target, 0, 0);
  return done;
}

/**
 * Draws an array of shape `[height, width]` in grey, or one with 1, 3 (RGB) or 4 (RGBA) channels in a third axis. Ints run
 * from 0 to 255, and floats and bools from 0 to 1. The canvas gets the array's size.
 *
 * The call submits all the work. The promise tells whether the values were right.
 */
export function toCanvas(x: NDArray, canvas: Canvas): Promise<void> {
  return started(() => {
    // In a list, or the scope would last until the GPU is done.
    const [done] = within("toCanvas", () => [draw(x, canvas as OffscreenCanvas)]);
    return resumed("toCanvas", done, () => {});
  });
}
