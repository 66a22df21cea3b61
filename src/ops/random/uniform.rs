//! Evenly spread floats, whose values are promised never to change.

use super::parameter::{Site, number, unless_any};
use super::{Operand, Rng, Tensor, computed_in};
use crate::DType;
use crate::dtype::narrow::Format;
use crate::error::{Result, ensure};
use crate::layout::{Shape, sizes};
use crate::ops::elementwise::UNCHANGED;

impl Rng {
    /// Floats from 0 to below 1, evenly spread.
    ///
    /// In `f32` and `f64` they are those of `numpy.random.Generator(Philox(key=seed)).random`, bit for bit, as long as
    /// the earlier draws were multiples of 8 long. A narrower float is the `f32` rounded down, so it is never 1.
    #[doc = draw_example!("assert_eq!(rng.random([2], DType::F64).to_vec::<f64>()?, [0.011546754286331562, 0.24154919656271812]);")]
    /// # Errors
    ///
    /// [As any draw](Self#errors).
    pub fn random(&mut self, shape: impl Shape, dtype: DType) -> Result<Tensor> {
        let shape = &sizes("random", shape)?[..];
        self.drawing("random", &[], |stream| rounded_down(stream.floats("unit", 1, shape, computed_in(dtype)?)?, dtype))
    }

    /// Floats from `low` to below `high`, evenly spread: `low + (high - low) * random`, with both bounds first cast to
    /// `dtype`. Where that rounds to `high`, it is `low`. A narrower float is the `f32` rounded down.
    #[doc = draw_example!(
        "let x = rng.uniform(-1, 1, [1000], DType::BF16)?;",
        "assert!(x.ge(-1).logical_and(x.lt(1)).all(..).to_scalar::<bool>()?);"
    )]
    /// # Errors
    ///
    /// If a scalar bound is past the finite values of `dtype`, or `high - low` is negative or overflows;
    /// and [as any draw](Self#errors).
    pub fn uniform(
        &mut self,
        low: impl Into<Operand>,
        high: impl Into<Operand>,
        shape: impl Shape,
        dtype: DType,
    ) -> Result<Tensor> {
        let shape = &sizes("uniform", shape)?[..];
        let (low, high) = (low.into(), high.into());
        self.drawing("uniform", &[&low, &high], |stream| {
            let wide = computed_in(dtype)?;
            for bound in [&low, &high].into_iter().filter_map(number) {
                let fits = bound.abs() <= largest(dtype);
                ensure!(fits, Value, "the bound {bound:?} is no finite value of {dtype}");
            }
            let are_scalars = number(&low).is_some() && number(&high).is_some();
            if let (Some(low), Some(high)) = (number(&low), number(&high)) {
                let is_range = (0.0..=largest(wide)).contains(&(high - low));
                ensure!(is_range, Value, "{low:?} to {high:?} is no finite range of {wide}");
            }
            let unit = stream.floats("unit", 1, shape, wide)?;
            let site = Site { op: "uniform", device: &stream.device, shape };
            let bound = |given: &Operand| site.values_of(given.clone(), dtype)?.converted(wide);
            let (low, high) = (bound(&low)?, bound(&high)?);
            let mut span = high.sub(&low)?;
            if !are_scalars {
                let is_bad = span.lt(0)?.bitwise_or(span.is_finite()?.logical_not())?;
                span = unless_any("uniform", &span, &is_bad, format!("two bounds are no finite range of {dtype}"))?;
            }
            // Not `mul_add`, which is free to round once or twice.
            let values = unit.mul(span)?.add(&low)?;
            rounded_down(values.eq(high)?.select(low, &values)?, dtype)
        })
    }
}

fn largest(dtype: DType) -> f64 {
    match Format::of(dtype) {
        Some(format) => format.largest(),
        None if dtype == DType::F32 => f32::MAX.into(),
        None => f64::MAX,
    }
}

/// The greatest values of `dtype` that are no larger. Each then stands for all up to the next, so the spread stays even.
fn rounded_down(values: Tensor, dtype: DType) -> Result<Tensor> {
    let Some(format) = Format::of(dtype) else { return Ok(values) };
    // The subnormals of `bf16` are those of `f32`, so dropping bits rounds them too.
    let subnormal_step = (dtype != DType::BF16).then(|| format.smallest());
    // A gradient passes through, as it does through a cast.
    let rounded = UNCHANGED.of(&[&values], |values| {
        let values = match subnormal_step {
            Some(step) => values[0].mul(step.recip())?.floor()?.mul(step)?,
            None => values[0].clone(),
        };
        let (bits, dropped) = (values.bitcast(DType::U32)?, u32::MAX >> (9 + format.mantissa_bits));
        values.lt(0)?.select(bits.add(dropped), &bits)?.bitwise_and(!dropped)?.bitcast(DType::F32)
    });
    rounded?.converted(dtype)
}
