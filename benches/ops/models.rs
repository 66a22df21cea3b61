//! The parts of language models, and a step of training. `benches/compare.py` does those of the same names.

use wgtensor::prelude::*;
use wgtensor::{Attention, Quantized, QuantizedFormat, Rng};

use crate::{Bench, Contender, Result};

const HEAD_SIZE: usize = 64;

/// The loss of a transformer's layer, from its input, and a weight and a bias for each of two norms and four products.
fn layer(inputs: &[Tensor]) -> wgtensor::Result<Tensor> {
    let (x, [batch, len, _]) = (&inputs[0], inputs[0].dims()?);
    let norm = |x: &Tensor, at: usize| x.layer_norm(-1, 1e-5).mul(&inputs[at]).add(&inputs[at + 1]);
    let dense = |x: wgtensor::Result<Tensor>, at: usize| x.linear(&inputs[at]).add(&inputs[at + 1]);
    let heads = dense(norm(x, 1), 5).reshape((batch, len, 3, -1, HEAD_SIZE));
    let heads = heads.permute([2, 0, 3, 1, 4]).unstack(0)?;
    let mixed = heads[0].scaled_dot_product_attention(&heads[1], &heads[2], Attention::default().causal(true));
    let x = dense(mixed.transpose(1, 2).flatten(2, 3), 7).add(x)?;
    dense(dense(norm(&x, 3), 9).gelu(), 11).add(x).square().mean(..)
}

impl Bench {
    pub fn models(&self) -> Result<()> {
        let (gpu, is_software) = (&self.rig.gpu, self.rig.gpu.info().is_software);
        let mut rng = Rng::new(gpu, 0);
        let mut drawn = |shape: &[usize]| rng.normal(0, 0.05, shape, DType::F32).eval();
        let time = |work: &dyn Fn() -> wgtensor::Result<Vec<Tensor>>| {
            self.time_each(&self.rig, || Ok(Tensor::eval_all(work()?).map(drop)?))
        };
        println!("\n| Part of a model | Size | ms | Yardstick | ms | Ratio | Dispatches | Its own |");
        println!("|---|--:|--:|---|--:|--:|--:|--:|");
        let row = |name: &str, size: usize, yardstick: &str, contenders: [Contender; 2]| {
            let [ours, theirs] = self.race(contenders)?.map(|seconds| seconds * 1e3);
            let [many, few] = contenders.map(|contender| {
                let before = gpu.stats().dispatches;
                contender().map(|_| (gpu.stats().dispatches - before) / self.repeats as u64)
            });
            let (ratio, many, few) = (ours / theirs, many?, few?);
            println!("| {name} | {size} | {ours:.3} | {yardstick} | {theirs:.3} | {ratio:.2} | {many} | {few} |");
            Result::Ok(())
        };

        let side = if is_software { 4096 } else { 8192 };
        let (weights, vector) = (Quantized::new(&drawn(&[side, side])?, QuantizedFormat::Q4_0)?, drawn(&[side])?);
        // A copy moves each byte twice, and a block of 32 weights takes 18 bytes.
        let copy = self.rig.copier((side * side / 32 * 18 / 2) as u64);
        let product = || time(&|| Ok(vec![vector.linear(&weights)?]));
        row("q4_0 matrix times vector", side, "a copy", [&product, &|| self.time_each(&self.rig, &copy)])?;

        let (prompt, decoded) = (drawn(&[side / 16, side])?, weights.dequantize().eval()?);
        let product = || time(&|| Ok(vec![prompt.linear(&weights)?]));
        let plain = || time(&|| Ok(vec![prompt.linear(&decoded)?]));
        row("q4_0 matrix times many rows", side, "f32 weights", [&product, &plain])?;

        // Its size is the length, of which each head has 64.
        let len = if is_software { 512 } else { 2048 };
        let x = drawn(&[len / 64, len, HEAD_SIZE])?;
        let fused = || time(&|| Ok(vec![x.scaled_dot_product_attention(&x, &x, Attention::default())?]));
        let mixed = |x: Tensor| x.matmul(&x.t()?).mul(0.125).softmax(-1).matmul(&x);
        let head_by_head = || time(&|| x.unstack(0)?.into_iter().map(mixed).collect());
        row("attention", len, "two products a head", [&fused, &head_by_head])?;

        // Each workgroup runs long here, so a dispatch that is cut for the watchdog may have too few to fill the GPU.
        let keys = drawn(&[2, 16 * len, HEAD_SIZE])?;
        let queries = keys.narrow(1, 0, len * len / 512)?;
        let long = || time(&|| Ok(vec![queries.scaled_dot_product_attention(&keys, &keys, Attention::default())?]));
        row("attention over many keys", 16 * len, "attention", [&long, &fused])?;

        let width = if is_software { 128 } else { 1024 };
        let mut inputs = vec![drawn(&[8, width / 2, width])?];
        for _ in 0..4 {
            inputs.push(drawn(&[width])?);
        }
        for shape in [[3, 1], [1, 1], [4, 1], [1, 4]] {
            inputs.extend([drawn(&shape.map(|times| times * width))?, drawn(&[shape[0] * width])?]);
        }
        let both = || wgtensor::value_and_grad(layer, &inputs).map(|(loss, slopes)| [slopes, vec![loss]].concat());
        let forward = || time(&|| Ok(vec![layer(&inputs)?]));
        row("value and gradient of a layer", width, "its value", [&|| time(&both), &forward])
    }
}
