//! Products with quantised weights.

use wgtensor::DType::{self, F16, F32, F64};
use wgtensor::{Quantized, QuantizedFormat, Result};

use crate::case::{Case, Level};
use crate::reference::{Array, Element, Real, Want};
use crate::samples;
use crate::trial::Trial;

pub fn cases() -> Vec<Case> {
    let products = [
        (QuantizedFormat::Q4_0, F32, 1, Level::Sample),
        (QuantizedFormat::Q8_0, F16, 7, Level::Broad),
        (QuantizedFormat::Q4_0, F64, 2, Level::Full),
        (QuantizedFormat::Q4_0, F32, 35, Level::Broad),
        (QuantizedFormat::Q8_0, F16, 66, Level::Broad),
        (QuantizedFormat::Q8_0, F64, 33, Level::Full),
    ];
    let case = |(format, dtype, rows, level)| {
        let name = format!("quantized {format} {dtype}{}", if rows > 32 { " tiles" } else { "" });
        Case::new(name, level, move |trial| product(trial, format, dtype, rows))
    };
    products.map(case).into()
}

/// Any codes, with scales of either sign and a block of zeros.
fn product(trial: &mut Trial, format: QuantizedFormat, dtype: DType, rows: usize) -> Result<()> {
    const SHAPE: [usize; 2] = [37, 19 * 32];
    let (mut bytes, mut weights) = (Vec::new(), Vec::new());
    for block in 0..SHAPE[0] * SHAPE[1] / 32 {
        let scale = Element::from_float(F16, if block == 3 { 0.0 } else { (trial.rng.f64() - 0.5) / 16.0 });
        let codes: Vec<u8> =
            (0..if format == QuantizedFormat::Q8_0 { 32 } else { 16 }).map(|_| trial.rng.u8(..)).collect();
        let step = |at: usize| match format {
            QuantizedFormat::Q8_0 => codes[at].cast_signed(),
            _ => (codes[at % 16] >> (at / 16 * 4) & 15).cast_signed() - 8,
        };
        weights.extend((0..32).map(|at| f64::from(step(at)) * scale.parts()[0]));
        bytes.extend((scale.bits as u16).to_le_bytes().into_iter().chain(codes));
    }
    let (quantized, x) = (
        Quantized::from_bytes(&trial.gpu, &bytes, SHAPE, format)?,
        samples::everyday(&mut trial.rng, dtype, &[rows, SHAPE[1]]),
    );
    trial.expect_values("dequantize", quantized.dequantize()?, Array::from_floats(F32, &weights).reshape(&SHAPE));
    trial.expect("linear", trial.upload(&x)?.linear(&quantized)?, (dtype, &[rows, SHAPE[0]]), move || {
        let want = |x: &[f64], weights: &[f64]| {
            let terms = || x.iter().zip(weights).map(|(a, b)| a * b);
            Want::within(8.0 + (SHAPE[1] as f64).sqrt(), Real::Double(terms().sum()), terms().map(f64::abs).sum())
        };
        let x: Vec<f64> = x.elements.iter().map(|element| element.parts()[0]).collect();
        x.chunks(SHAPE[1]).flat_map(|x| weights.chunks(SHAPE[1]).map(move |row| want(x, row))).collect()
    });
    Ok(())
}
