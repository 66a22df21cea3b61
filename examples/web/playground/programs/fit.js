// Gradient descent fits a damped wave to noisy measurements.
import * as np from "wgtensor";

const t = np.linspace(0, 6, 120, { dtype: "float32" });

/** @param {np.NDArray} parameters */
function wave(parameters) {
  const [height, decay, pace] = parameters;
  const envelope = np.exp(t.mul(decay).mul(-1)).mul(height);
  return envelope.mul(np.cos(t.mul(pace)));
}

const truth = np.array([2, 0.4, 3], { dtype: "float32" });
const rng = np.random.defaultRng(7);
const noise = rng.standardNormal(120, { dtype: "float32" });
const measured = wave(truth).add(noise.mul(0.1));

const slope = np.grad((p) => np.square(wave(p).sub(measured)).mean());
const guess = np.array([1, 1, 2], { dtype: "float32" });

for (let step = 1; step <= 150; step++) {
  // A scope frees the arrays that were made in it.
  np.scope(() => guess.subAssign(slope(guess).mul(0.4)).eval());
  if (step % 5 > 0) continue;
  const lines = { measured, fit: wave(guess) };
  await plot("A damped wave", t, lines, { dots: ["measured"] });
}
console.log("Height, decay and pace");
console.log("true: ", truth);
console.log("found:", guess);
