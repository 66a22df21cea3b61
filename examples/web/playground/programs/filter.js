// Sobel's filter finds edges. Press "Image…" to use a picture of yours.
import * as np from "wgtensor";

const rgb = np.fromImage(image).get("..., :3").astype("float32").div(255);
const grey = rgb.mean({ axis: 2 });

/** @param {np.NDArray} a */
function sobel(a) {
  const smooth = a.get("1:-1").mul(2).add(a.get(":-2")).add(a.get("2:"));
  return smooth.get(":, 2:").sub(smooth.get(":, :-2"));
}
const edges = np.hypot(sobel(grey), sobel(grey.T).T).mul(2).clip(0, 1);

// Seven levels of each colour, with the edges drawn in ink.
const flat = np.round(rgb.get("1:-1, 1:-1").mul(6)).div(6);
const poster = flat.mul(np.subtract(1, edges).get("..., None"));

await show("Original", rgb);
await show("Edges", edges);
await show("Poster", poster);
console.log(`${image.width} × ${image.height} pixels`);
