// The npm package. It fuses by itself.

import * as np from "wgtensor";
import { LEARNING_RATE, STENCIL_STEPS } from "./works.js";

/** @import { Contender, Operand, Work } from "./works.js" */

/** @param {np.NDArray} u */
function relax(u) {
  const around = u.get(":-2, 1:-1").add(u.get("2:, 1:-1")).add(u.get("1:-1, :-2")).add(u.get("1:-1, 2:"));
  return np.pad(around.mul(0.25), 1).eval();
}

const slopes = np.grad((/** @type {np.NDArray[]} */ [first, second], x, y) =>
  np.square(np.matmul(np.nn.relu(np.matmul(x, first)), second).sub(y)).mean(),
);

/** @type {Record<Work, (...operands: np.NDArray[]) => np.NDArray[]>} */
const EXPRESSIONS = {
  add: (a, b) => [a.add(b)],
  chain(a, b) {
    const inner = np.nn.relu(a.mul(b).add(a)).mul(0.5).sub(b);
    return [np.abs(inner).mul(a).add(1)];
  },
  rowSum: (a) => [a.sum({ axis: 1 })],
  matmul: (a, b) => [np.matmul(a, b)],
  fft: (z) => [np.fft.fft(z)],
  sort: (a) => [np.sort(a)],
  stencil(start) {
    let u = start;
    for (let step = 0; step < STENCIL_STEPS; step++) {
      const next = np.scope(() => relax(u));
      if (u !== start) u.dispose();
      u = next;
    }
    return [u];
  },
  gradientStep(first, second, x, y) {
    const weights = [first, second];
    return slopes(weights, x, y).map((slope, at) => weights[at].sub(slope.mul(LEARNING_RATE)));
  },
};

/** @param {Operand} operand */
function upload({ shape, real, imag }) {
  const array = np.array(real, { dtype: imag ? "complex64" : "float32" });
  if (imag) array.imag.set("...", imag);
  return array.reshape(shape).eval();
}

/** @returns {Promise<Contender>} */
export async function open() {
  await np.init();
  return (work, operands) => {
    const arrays = np.scope(() => operands.map(upload));
    const compute = () => EXPRESSIONS[work](...arrays);
    const parts = () => compute().flatMap((each) => (each.dtype === "complex64" ? [each.real, each.imag] : [each]));
    return {
      run() {
        np.scope(() => np.eval(compute()));
        return np.synchronize();
      },
      results: () =>
        Promise.all(np.scope(() => parts().map((part) => /** @type {Promise<Float32Array>} */ (part.data())))),
      dispose: () => np.dispose(arrays),
    };
  };
}
