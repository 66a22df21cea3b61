//! Rotary position embeddings.

use wgtensor::DType::{self, BF16, C64, F32, F64, I32, I64};
use wgtensor::{Result, Rope, Tensor};

use super::level;
use crate::case::{Case, Level};
use crate::reference::{Array, Real, Want};
use crate::samples;
use crate::trial::Trial;

const SHAPE: [usize; 3] = [2, 5, 12];
const POSITIONS: [f64; 5] = [0.0, 1.0, -77.0, 4096.5, 1e6];

pub fn cases() -> Vec<Case> {
    let mut cases = vec![Case::new("rope refusals".into(), Level::Sample, refusals)];
    for (dtype, counted_in, interleaved) in [(F32, I32, false), (F32, F32, true), (BF16, I64, true), (F64, I32, false)]
    {
        let name = format!("rope {dtype} at {counted_in} {}", if interleaved { "interleaved" } else { "halves" });
        let level = level((dtype, counted_in) == (F32, I32), dtype == F32);
        cases.push(Case::new(name, level, move |trial| turn(trial, dtype, counted_in, interleaved)));
    }
    cases
}

fn turn(trial: &mut Trial, dtype: DType, counted_in: DType, interleaved: bool) -> Result<()> {
    let x = samples::everyday(&mut trial.rng, dtype, &SHAPE);
    let positions = Array::from_floats(F64, &POSITIONS).cast(counted_in);
    let options = Rope::default().base(500.0).interleaved(interleaved);
    let turned = trial.upload(&x)?.rope(&trial.upload(&positions)?, options)?;
    trial.expect("rope", turned, (dtype, &SHAPE), move || {
        let ([_, rows, len], positions) = (SHAPE, positions.cast(F64));
        let want = |at: usize| {
            let (col, half) = (at % len, len / 2);
            let (pair, other) = if interleaved { (col / 2, col ^ 1) } else { (col % half, (col + half) % len) };
            let angle = positions.elements[at / len % rows].parts()[0] * 500_f64.powf(-(pair as f64) / half as f64);
            let [own, partner] = [at, at - col + other].map(|at| x.elements[at].parts()[0]);
            let value = own * angle.cos() + if other < col { partner } else { -partner } * angle.sin();
            // An f64 angle is itself rounded, here as on the device.
            let bound = if dtype == F64 { 8.0 + 4.0 * angle.abs() } else { 8.0 };
            Want::within(bound, Real::Double(value), own.abs() + partner.abs())
        };
        (0..x.elements.len()).map(want).collect()
    });
    Ok(())
}

fn refusals(trial: &mut Trial) -> Result<()> {
    let (gpu, options) = (trial.gpu.clone(), Rope::default());
    let ones = |shape: &[usize], dtype| Tensor::ones(&gpu, shape, dtype);
    let (x, positions) = (ones(&[2, 4], F32)?, ones(&[2], I32)?);
    trial.expect_refusal(ones(&[2, 3], F32)?.rope(&positions, options), &[&"rope", &"[2, 3]"]);
    trial.expect_refusal(ones(&[], F32)?.rope(&positions, options), &[&"rope", &"[]"]);
    trial.expect_refusal(x.rope(&ones(&[4], I32)?, options), &[&"rope", &"[4]", &"[2, 4]"]);
    trial.expect_refusal(x.rope(&ones(&[2], C64)?, options), &[&"rope", &C64]);
    trial.expect_refusal(x.rope(&positions, options.base(0.0)), &[&"rope", &"base"]);
    Ok(())
}
