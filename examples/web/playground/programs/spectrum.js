// Two tones are lost in noise, and a Fourier transform finds them.
import * as np from "wgtensor";

const [n, rate] = [2048, 1024];
const time = np.arange(n, { dtype: "float32" }).div(rate);
const angle = time.mul(2 * Math.PI);
const tones = np.sin(angle.mul(50)).add(np.sin(angle.mul(120)).mul(0.6));
const rng = np.random.defaultRng(1);
const noise = rng.standardNormal(n, { dtype: "float32" });
const signal = tones.add(noise.mul(1.5));

const amplitude = np.abs(np.fft.rfft(signal)).mul(2 / n);
const hertz = np.fft.rfftfreq(n, 1 / rate);

await plot("The first quarter of a second", time.get(":256"), {
  signal: signal.get(":256"),
  tones: tones.get(":256"),
});
await plot("Spectrum, by frequency in Hz", hertz, { amplitude });

// The length of this depends on the values, so it is awaited.
const peaks = await hertz.get(amplitude.gt(0.4));
console.log("Peaks at", peaks, "Hz");
