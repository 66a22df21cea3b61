// Reads arrays into pictures and lines. Each read starts within the call, so later writes to an array do not show.

import * as np from "wgtensor";

/** @typedef {{ picture: ImageData }} Picture */
/** @typedef {{ x: number[], lines: { label: string, y: (number | null)[], hasDots: boolean }[] }} Lines */

/**
 * Not by `toCanvas`: the picture has to outlive its worker's device, and a browser with no GPU may be unable to present.
 * @param {np.ArrayLike} pixels
 * @returns {Promise<Picture>}
 */
export async function readPicture(pixels) {
  const fits = (/** @type {number[]} */ [height, width, channels = 1, ...more]) =>
    height > 0 && width > 0 && [1, 3, 4].includes(channels) && more.length === 0;
  const wanted = "show: a picture is real, of shape [height, width] or [height, width, 3 or 4]";
  const { data, shape, dtype } = await read(pixels, fits, wanted);
  const [height, width, channels = 1] = shape;
  const scale = dtype.includes("int") ? 1 : 255;
  const picture = new ImageData(width, height);
  const rgba = picture.data.fill(255);
  for (let at = 0; at < width * height; at++) {
    for (let channel = 0; channel < Math.max(channels, 3); channel++) {
      rgba[4 * at + channel] = scale * Number(data[channels * at + (channel % channels)]);
    }
  }
  return { picture };
}

/**
 * @param {np.ArrayLike} x
 * @param {Record<string, np.ArrayLike>} lines
 * @param {string[]} dots
 * @returns {Promise<Lines>}
 */
export async function readLines(x, lines, dots) {
  if (lines?.constructor !== Object) throw new TypeError("plot: it takes a title, x, and lines as { label: y }");
  const labels = Object.keys(lines);
  const [across, ...ys] = await Promise.all([column("x", x), ...labels.map((label) => column(label, lines[label]))]);
  if (!across.every((value, at) => Number.isFinite(value) && !(value < across[at - 1]))) {
    throw new RangeError("plot: x has to be finite and ascending");
  }
  const series = labels.map((label, at) => {
    const y = ys[at].map((value) => (Number.isFinite(value) ? value : null));
    if (y.length === across.length) return { label, y, hasDots: dots.includes(label) };
    throw new RangeError(`plot: x has ${across.length} values, but ${label} has ${y.length}`);
  });
  return { x: across, lines: series };
}

/**
 * @param {string} label
 * @param {np.ArrayLike} values
 */
async function column(label, values) {
  const { data } = await read(values, ({ length }) => length === 1, `plot: ${label} has to be real and have one axis`);
  return Array.from(/** @type {Iterable<number | bigint>} */ (data), Number);
}

/**
 * @param {np.ArrayLike} values
 * @param {(shape: number[]) => boolean} fits
 * @param {string} wanted
 */
function read(values, fits, wanted) {
  return np.scope(async () => {
    const array = np.asarray(values);
    const { shape, dtype } = array;
    if (!fits(shape) || dtype.startsWith("complex")) throw new TypeError(`${wanted}, not ${array}`);
    return { data: await array.data(), shape, dtype };
  });
}
