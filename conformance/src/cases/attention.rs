//! Attention against its definition.

use wgtensor::DType::{self, Bool, F16, F32, F64};
use wgtensor::{Attention, Result, Tensor};

use crate::case::{Case, Level};
use crate::reference::{Array, Element, Real, Want};
use crate::trial::Trial;

#[derive(Clone, Copy)]
struct Variant {
    dtype: DType,
    /// Of the queries, and of the keys and values.
    heads: [usize; 2],
    rows: usize,
    keys: usize,
    /// Of a key, and of a value.
    sizes: [usize; 2],
    mask: Option<DType>,
    is_causal: bool,
    /// What the queries and the keys are multiplied by.
    gain: f64,
    is_backwards: bool,
}

const PLAIN: Variant = Variant {
    dtype: F32,
    heads: [4, 2],
    rows: 67,
    keys: 131,
    sizes: [22, 10],
    mask: None,
    is_causal: false,
    gain: 1.0,
    is_backwards: false,
};

pub fn cases() -> Vec<Case> {
    let one_head = Variant { heads: [1, 1], sizes: [4, 4], ..PLAIN };
    let backwards = Variant { is_backwards: true, ..PLAIN };
    let variants = [
        ("f32 gradient causal masked", Level::Sample, Variant { is_causal: true, mask: Some(Bool), ..backwards }),
        ("f32 gradient wide", Level::Full, Variant { rows: 130, keys: 3, sizes: [68, 72], ..backwards }),
        ("f32 tiles causal masked", Level::Sample, Variant { is_causal: true, mask: Some(Bool), ..PLAIN }),
        (
            "f16 tiles huge scores",
            Level::Full,
            Variant { dtype: F16, rows: 9, keys: 50, sizes: [64, 68], gain: 100.0, ..PLAIN },
        ),
        ("f16 tiles causal", Level::Full, Variant { dtype: F16, heads: [2, 1], is_causal: true, ..PLAIN }),
        ("f32 tiles wide", Level::Full, Variant { rows: 9, sizes: [4, 132], ..one_head }),
        ("f32 tiles long", Level::Full, Variant { rows: 8, keys: 8200, mask: Some(F32), ..one_head }),
        ("f32 single masked", Level::Sample, Variant { rows: 2, keys: 300, mask: Some(Bool), ..PLAIN }),
        ("f16 single long", Level::Broad, Variant { dtype: F16, rows: 1, keys: 1001, sizes: [8, 256], ..one_head }),
        ("f64 single causal", Level::Broad, Variant { dtype: F64, rows: 9, keys: 7, is_causal: true, ..PLAIN }),
    ];
    let case =
        |(name, level, variant)| Case::new(format!("attention {name}"), level, move |trial| attention(trial, variant));
    variants.map(case).into()
}

fn numbers(array: &Array) -> Vec<f64> {
    array.elements.iter().map(|element| element.parts()[0]).collect()
}

/// A mask hides all of the second query's keys, and all but the last of the first's.
fn attention(trial: &mut Trial, variant: Variant) -> Result<()> {
    let Variant { dtype, heads: [heads, key_heads], rows, keys, sizes: [depth, width], is_causal, gain, .. } = variant;
    let mut draw = |shape: [usize; 3], gain: f64| {
        Array::from_fn(dtype, &shape, |_| Element::from_float(dtype, gain * (4.0 * trial.rng.f64() - 2.0)))
    };
    let operands =
        [draw([heads, rows, depth], gain), draw([key_heads, keys, depth], gain), draw([key_heads, keys, width], 1.0)];
    let added: Vec<f64> = (0..rows * keys)
        .map(|at| match variant.mask {
            Some(_) if at + 1 != keys && (at < 2 * keys || trial.rng.u8(..4) == 0) => f64::NEG_INFINITY,
            Some(F32) => f64::from(trial.rng.i8(-4..4)),
            _ => 0.0,
        })
        .collect();
    let mut options = Attention::default().causal(is_causal);
    if let Some(mask) = variant.mask {
        let entry = |&term: &f64| Element::from_float(mask, if mask == Bool { term.exp() } else { term });
        options = options.mask(&trial.upload(&Array::vector(mask, added.iter().map(entry)).reshape(&[rows, keys]))?);
    }
    let inputs = operands.iter().map(|array| trial.upload(array)).collect::<Result<Vec<_>>>()?;
    let attended = |x: &[Tensor]| x[0].scaled_dot_product_attention(&x[1], &x[2], options);
    let problem = Problem { variant, operands: operands.each_ref().map(numbers), added };
    if !variant.is_backwards {
        trial.expect("attention", attended(&inputs)?, (dtype, &[heads, rows, width]), move || {
            let results = (0..heads * rows).flat_map(|query| problem.result(query));
            results.map(|sum| Want::within(64.0, Real::Double(sum), 2.0)).collect()
        });
        return Ok(());
    }
    let cotangent = Array::from_fn(dtype, &[heads, rows, width], |_| Element::from_float(dtype, trial.rng.f64() - 0.5));
    let gradients = wgtensor::vjp(attended, &inputs)?.1.apply(trial.upload(&cotangent)?)?;
    let all = gradients.iter().map(|gradient| gradient.reshape(-1)).collect::<Result<Vec<_>>>()?;
    trial.expect("gradients", Tensor::concat(&all, 0)?, (dtype, &[all.iter().map(Tensor::len).sum()]), move || {
        let slopes = problem.gradients(&numbers(&cotangent)).concat();
        slopes.into_iter().map(|slope| Want::within(64.0, Real::Double(slope), 1.0 + slope.abs())).collect()
    });
    Ok(())
}

/// The operands on the host. A query is numbered across all heads, and so is a key.
struct Problem {
    variant: Variant,
    operands: [Vec<f64>; 3],
    added: Vec<f64>,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Problem {
    /// The keys that a query sees, each with its weight.
    fn weights(&self, query: usize) -> Vec<(usize, f64)> {
        let Variant { heads: [heads, key_heads], rows, keys, sizes: [depth, _], is_causal, .. } = self.variant;
        let (first, row) = (query / rows / (heads / key_heads) * keys, query % rows);
        let score = |seen: usize| {
            let product = dot(&self.operands[0][query * depth..][..depth], &self.operands[1][(first + seen) * depth..]);
            product / (depth as f64).sqrt() + self.added[row * keys + seen]
        };
        let scores: Vec<f64> = (0..if is_causal { keys.min(row + 1) } else { keys }).map(score).collect();
        let peak = scores.iter().copied().fold(f64::MIN, f64::max);
        let total = scores.iter().map(|score| (score - peak).exp()).sum::<f64>().max(1.0);
        (first..).zip(scores.iter().map(|score| (score - peak).exp() / total)).collect()
    }

    fn result(&self, query: usize) -> Vec<f64> {
        let (weights, width) = (self.weights(query), self.variant.sizes[1]);
        (0..width)
            .map(|col| weights.iter().map(|(key, weight)| weight * self.operands[2][key * width + col]).sum())
            .collect()
    }

    fn gradients(&self, cotangent: &[f64]) -> [Vec<f64>; 3] {
        let ([queries, keys, values], [depth, width]) = (&self.operands, self.variant.sizes);
        let mut sums = self.operands.each_ref().map(|operand| vec![0.0; operand.len()]);
        for (query, by_result) in cotangent.chunks(width).enumerate() {
            let mean = dot(by_result, &self.result(query));
            for (key, weight) in self.weights(query) {
                let by_product = weight * (dot(by_result, &values[key * width..]) - mean) / (depth as f64).sqrt();
                for at in 0..depth {
                    sums[0][query * depth + at] += by_product * keys[key * depth + at];
                    sums[1][key * depth + at] += by_product * queries[query * depth + at];
                }
                (0..width).for_each(|at| sums[2][key * width + at] += weight * by_result[at]);
            }
        }
        sums
    }
}
