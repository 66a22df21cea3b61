// Heat spreads from a ring and a grid of spots over a cold plate.
import * as np from "wgtensor";

const n = 160;
const axis = np.linspace(-1, 1, n, { dtype: "float32" });
const [x, y] = np.meshgrid(axis, axis);
const ring = np.abs(np.hypot(x, y).sub(0.45)).lt(0.07);
const waves = np.sin(x.mul(3 * Math.PI)).mul(np.sin(y.mul(2 * Math.PI)));
const plate = ring.logicalOr(waves.gt(0.8)).astype("float32");

// Slices are views, as in NumPy.
const inner = plate.get("1:-1, 1:-1");
const [up, down] = [plate.get(":-2, 1:-1"), plate.get("2:, 1:-1")];
const [left, right] = [plate.get("1:-1, :-2"), plate.get("1:-1, 2:")];

function step() {
  const around = up.add(down).add(left).add(right);
  inner.addAssign(around.sub(inner.mul(4)).mul(0.2));
  plate.eval();
}

// Red glows first, then green, then blue.
const glow = np.array([0, 0.7, 1.5], { dtype: "float32" });
const colours = () => plate.get("..., None").mul(3).sub(glow);

for (let frame = 0; frame < 100; frame++) {
  // A scope frees the arrays that were made in it.
  for (let turn = 0; turn < 2; turn++) np.scope(step);
  const picture = np.scope(colours);
  await show("Temperature", picture);
  picture.dispose();
}
console.log("The hottest point is now at", plate.max());
