//! Random ints.

use super::stream::Stream;
use super::{Operand, Rng, Tensor, Value};
use crate::DType;
use crate::dtype::{Kind, Scalar};
use crate::error::{Result, ensure, error};
use crate::graph::Argument;
use crate::kernel::Law;
use crate::layout::{Shape, sizes};

/// For up to 2^32 values, and for more.
const NARROW: Law = Law { name: "narrow", words: 2, module: None };
const WIDE: Law = Law { name: "wide", words: 4, module: None };

impl Rng {
    /// Ints from `low` to below `high`, of an int dtype or bool. For any range, no value's probability is off by as much
    /// as 2⁻³² of itself.
    ///
    /// `high` may be one past the dtype's largest value, so `0` and `1_u128 << 64` give all of `u64`. A bound that is a
    /// tensor is checked on the GPU: an empty range, or one that the dtype does not hold, makes reading the result an error.
    /// In `i64` and `u64`, such a bound gives other values than the same one as a scalar.
    #[doc = draw_example!("assert_eq!(rng.integers(1, 7, [5], DType::U8).to_vec::<u8>()?, [1, 2, 1, 4, 4]);")]
    /// # Errors
    ///
    /// If a bound is no int, or the range is empty or does not fit `dtype`; and [as any draw](Self#errors).
    pub fn integers(
        &mut self,
        low: impl Into<Operand>,
        high: impl Into<Operand>,
        shape: impl Shape,
        dtype: DType,
    ) -> Result<Tensor> {
        let shape = &sizes("integers", shape)?[..];
        let (low, high) = (low.into(), high.into());
        self.drawing("integers", &[&low, &high], |stream| {
            ensure!(dtype.kind() <= Kind::Int, DType, "not defined for {dtype}, only for bool and int dtypes");
            match [bound(&low, 0, dtype)?, bound(&high, 1, dtype)?] {
                [Bound::Known(first), Bound::Known(last)] => {
                    ensure!(first <= last, Value, "there is no int from {first} to below {}", last + 1);
                    stream.up_to((last - first) as u64, shape)?.add(first as u64)?.converted(dtype)
                }
                bounds => stream.between(bounds, shape, dtype),
            }
        })
    }
}

/// The first or last value of a range.
enum Bound {
    Known(i128),
    /// The values, and where they do not fit the dtype that they were cast to.
    Tensors(Box<[Tensor; 2]>),
}

/// `given - excess`, which has to be a value of `dtype`.
fn bound(given: &Operand, excess: u8, dtype: DType) -> Result<Bound> {
    let bits = if dtype == DType::Bool { 1 } else { 8 * dtype.size_in_bytes() };
    let least: i128 = if dtype.is_signed_int() { -1 << (bits - 1) } else { 0 };
    let most = least + (1 << bits) - 1;
    let allowed = least + i128::from(excess)..=most + i128::from(excess);
    let int = match given.0.clone()? {
        Value::Scalar(Scalar::Bool(flag)) => flag.into(),
        Value::Scalar(Scalar::Int(int)) => int,
        Value::Scalar(_) => return Err(error!(DType, "a bound has to be an int, not a float or complex number")),
        Value::Tensor(tensor) => {
            ensure!(tensor.dtype().kind() <= Kind::Int, DType, "a bound has to be of ints, not {}", tensor.dtype());
            let (wide, [floor, ceiling]) = match tensor.dtype() {
                DType::U64 => (tensor, [0, u64::MAX.into()]),
                _ => (tensor.converted(DType::I64)?, [i64::MIN, i64::MAX].map(i128::from)),
            };
            let is_out = wide.lt(floor.max(*allowed.start()))?.bitwise_or(wide.gt(ceiling.min(*allowed.end())))?;
            return Ok(Bound::Tensors(Box::new([wide.sub(excess)?.converted(dtype)?, is_out])));
        }
    };
    ensure!(
        allowed.contains(&int),
        Value,
        "the bound {int} is out of range for {dtype}, which holds {least} to {most}"
    );
    Ok(Bound::Known(int - i128::from(excess)))
}

impl Stream {
    /// Values of `u64` from 0 to `last`.
    pub(super) fn up_to(&mut self, last: u64, shape: &[usize]) -> Result<Tensor> {
        let law = if last <= u32::MAX.into() { NARROW } else { WIDE };
        self.draw(law, shape, DType::U64, Some(Argument::Constant(Scalar::Int(last.into()).to(DType::U64)?)))
    }

    fn between(&mut self, bounds: [Bound; 2], shape: &[usize], dtype: DType) -> Result<Tensor> {
        let filled = |value: Operand, shape: &[usize], dtype| Tensor::filled(&self.device, shape, value, dtype);
        let [first, last] = bounds.map(|bound| match bound {
            Bound::Known(int) => Ok([filled(int.into(), &[], dtype)?, filled(false.into(), &[], DType::Bool)?]),
            Bound::Tensors(both) => Result::Ok(*both),
        });
        let [[first, first_is_out], [last, last_is_out]] = [first?, last?];
        let is_bad = first.gt(&last)?.bitwise_or(first_is_out)?.bitwise_or(last_is_out)?;
        let refusal = move |_| error!(Value, "a range is empty, or out of range for {dtype}");
        let first = first.converted(DType::U64)?;
        let span = last.converted(DType::U64)?.sub(&first)?.unless(&is_bad, "integers", refusal)?;
        let span = filled(span.into(), shape, DType::U64)?;
        let law = if dtype.size_in_bytes() <= 4 { NARROW } else { WIDE };
        self.draw(law, shape, DType::U64, Some(Argument::View(span.view)))?.add(first)?.converted(dtype)
    }
}
