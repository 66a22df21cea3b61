// What is timed. Each library's file has the same expressions, written as its own users would.

/** @typedef {{ shape: number[], real: Float32Array<ArrayBuffer>, imag?: Float32Array<ArrayBuffer> }} Operand */
/** @typedef {keyof typeof WORKS} Work */
/**
 * @typedef {object} Prepared A work whose operands are on the GPU.
 * @property {() => Promise<void>} run Computes it, and waits for the GPU without reading the results.
 * @property {() => Promise<ArrayLike<number>[]>} results A complex one is two: its real and its imaginary parts.
 * @property {() => void} dispose
 */
/** @typedef {(work: Work, operands: Operand[]) => Prepared} Contender */

export const STENCIL_STEPS = 50;
export const LEARNING_RATE = 1;

export const WORKS = {
  add: { label: "add, 2048 × 2048", operands: () => [noise(1, 2048, 2048), noise(2, 2048, 2048)] },
  chain: { label: "chain of 8 ops, 2048 × 2048", operands: () => [noise(1, 2048, 2048), noise(2, 2048, 2048)] },
  rowSum: { label: "row sum, 2048 × 2048", operands: () => [noise(1, 2048, 2048)] },
  matmul: { label: "matmul, 512 × 512", operands: () => [noise(1, 512, 512), noise(2, 512, 512)] },
  fft: {
    label: "complex FFT, 128 rows of 512",
    operands: () => [{ ...noise(1, 128, 512), imag: noise(2, 128, 512).real }],
  },
  sort: { label: "sort, 2¹⁵ values", operands: () => [noise(1, 2 ** 15)] },
  stencil: { label: `${STENCIL_STEPS} steps of a 5-point stencil, 256 × 256`, operands: () => [noise(1, 256, 256)] },
  gradientStep: {
    label: "gradient step, layers of 256 → 256 → 16, batch of 128",
    operands: () => [noise(1, 256, 256), noise(2, 256, 16), noise(3, 128, 256), noise(4, 128, 16)],
  },
};

/**
 * Values from -1 to 1.
 * @param {number} seed
 * @param {number[]} shape
 * @returns {Operand}
 */
function noise(seed, ...shape) {
  const size = shape.reduce((product, length) => product * length);
  return { shape, real: new Float32Array(size).map((_, at) => Math.sin(seed * at * at)) };
}
