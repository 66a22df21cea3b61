//! Convolutions of 128 channels of 56 x 56. `benches/compare.py` does those of the same names in PyTorch.

use wgtensor::prelude::*;

use crate::{Bench, Result};

const CHANNELS: usize = 128;
const SIDE: usize = 56;

impl Bench {
    /// Each beside its yardstick: the matrix product of the same size, or an op that moves the same bytes.
    pub fn convolutions(&self) -> Result<()> {
        let gpu = &self.rig.gpu;
        let images = if gpu.info().is_software { 1 } else { 32 };
        let (inner, windows) = (9 * CHANNELS, images * SIDE * SIDE);
        let scattered = |shape: &[usize], dtype| {
            let counted = Tensor::arange(gpu, 0..shape.iter().product::<usize>(), DType::U32);
            counted.mul(0x9e37_79b9_u32).div(f64::from(1 << 30)).sub(2.0).cast(dtype).reshape(shape).eval()
        };
        let time =
            |work: &dyn Fn() -> wgtensor::Result<Tensor>| self.time_each(&self.rig, || Ok(work().eval().map(drop)?));
        println!("\n| Convolution | Images | ms | Yardstick | ms | Ratio | GFLOP/s |\n|---|--:|--:|---|--:|--:|--:|");
        for (name, dtype, groups) in
            [("3 x 3", DType::F32, 1), ("3 x 3, f16", DType::F16, 1), ("3 x 3, depthwise", DType::F32, CHANNELS)]
        {
            let x = scattered(&[images, CHANNELS, SIDE, SIDE], dtype)?;
            let w = scattered(&[CHANNELS, CHANNELS / groups, 3, 3], dtype)?;
            // All images unfolded would be too large for some devices, so one matrix stands for each.
            let unfolded = scattered(&[inner, SIDE * SIDE], dtype).broadcast_to([images, inner, SIDE * SIDE])?;
            let filters = scattered(&[images, CHANNELS, inner], dtype)?;
            let conv = || x.conv2d(&w, None, Conv::default().padding(1).groups(groups));
            let plain = || if groups == 1 { filters.matmul(&unfolded) } else { x.add(1.0) };
            let [ours, theirs] = self.race([&|| time(&conv), &|| time(&plain)])?;
            let yardstick = if groups == 1 { "matmul" } else { "add, scalar" };
            let (ratio, rate) = (ours / theirs, (2 * w.len() * windows) as f64 / ours / 1e9);
            println!(
                "| {name} | {images} | {:.3} | {yardstick} | {:.3} | {ratio:.2} | {rate:.1} |",
                ours * 1e3,
                theirs * 1e3
            );
        }
        Ok(())
    }
}
