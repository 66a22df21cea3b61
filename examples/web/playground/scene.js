// The picture that programs get until the visitor chooses one.

const [WIDTH, HEIGHT] = [480, 320];
const RIDGES = ["#b0568a", "#733c78", "#3c285c", "#1a1838"];

/** Hills at sunset. */
export function drawScene() {
  const canvas = new OffscreenCanvas(WIDTH, HEIGHT);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  const sky = pen.createLinearGradient(0, 0, 0, HEIGHT * 0.65);
  sky.addColorStop(0, "#33408c");
  sky.addColorStop(0.6, "#ee7b6c");
  sky.addColorStop(1, "#ffcf7d");
  pen.fillStyle = sky;
  pen.fillRect(0, 0, WIDTH, HEIGHT);
  pen.fillStyle = "#fff3c9";
  pen.arc(WIDTH * 0.68, HEIGHT * 0.42, 48, 0, 2 * Math.PI);
  pen.fill();
  for (const [at, colour] of RIDGES.entries()) {
    pen.beginPath();
    pen.moveTo(0, HEIGHT);
    for (let x = 0; x <= WIDTH; x += 4) {
      const rise = 18 * Math.sin(x / 67 + 2.3 * at) + 8 * Math.sin(x / 23 + 5 * at) + 2 * Math.sin(x / 7 + at);
      pen.lineTo(x, HEIGHT * (0.56 + 0.11 * at) - rise);
    }
    pen.lineTo(WIDTH, HEIGHT);
    pen.fillStyle = colour;
    pen.fill();
  }
  return canvas.transferToImageBitmap();
}
