//! Values that are evenly spaced between two ends, or whose logarithms are.

use crate::Operand;
use crate::dtype::{Kind, Scalar};
use crate::error::{Result, composed, ensure, error};
use crate::layout::{PerAxis, broadcast_shapes};
use crate::prelude::*;
use crate::tensor::operand::Value;

/// # Evenly spaced values
///
/// Each gives `count` values from `first` to `last`, both included, along a new first axis. The ends are scalars or
/// tensors, and broadcast. As in NumPy, the values are computed in `f64` or `c128`.
///
/// It is an error if the result is past the limits, or an end is complex where `dtype` is a real float or an int.
impl Tensor {
    /// Evenly spaced values, rounded down for an int dtype. The steps are even also where they are subnormal or the span
    /// overflows, and between an infinite end and the other each value is their sum.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// assert_eq!(Tensor::linspace(&gpu, 0.0, 1.0, 3, DType::F32).to_vec::<f32>()?, [0.0, 0.5, 1.0]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [As above](Self#evenly-spaced-values).
    pub fn linspace(
        device: &Device,
        first: impl Into<Operand>,
        last: impl Into<Operand>,
        count: usize,
        dtype: DType,
    ) -> Result<Self> {
        let ends = [first.into().0?, last.into().0?];
        composed("linspace", || {
            let values = linear(device, ends, count)?;
            values.dtype().check_cast(dtype)?;
            if dtype.kind() == Kind::Int { values.floor()? } else { values }.converted(dtype)
        })
    }

    /// `base` to the power of each value of [`linspace`](Self::linspace). It broadcasts with the ends.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// assert_eq!(Tensor::logspace(&gpu, 0, 2, 3, 10, DType::F32).to_vec::<f32>()?, [1.0, 10.0, 100.0]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [As above](Self#evenly-spaced-values).
    pub fn logspace(
        device: &Device,
        first: impl Into<Operand>,
        last: impl Into<Operand>,
        count: usize,
        base: impl Into<Operand>,
        dtype: DType,
    ) -> Result<Self> {
        let (ends, base) = ([first.into().0?, last.into().0?], base.into().0?);
        composed("logspace", || powers(device, ends, count, base)?.converted(dtype))
    }

    /// A geometric progression, whose ends are exact. Between real ends of opposite signs it is NaN, unless `dtype` is
    /// complex; then it takes the shorter way round 0.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// assert_eq!(Tensor::geomspace(&gpu, -1, -9, 3, DType::F32).to_vec::<f32>()?, [-1.0, -3.0, -9.0]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [As above](Self#evenly-spaced-values), and if an end is 0. For a tensor, reading the result is the error.
    pub fn geomspace(
        device: &Device,
        first: impl Into<Operand>,
        last: impl Into<Operand>,
        count: usize,
        dtype: DType,
    ) -> Result<Self> {
        let ends = [first.into().0?, last.into().0?];
        composed("geomspace", || geometric(device, ends, count, dtype))
    }
}

/// In `f64` or `c128`.
fn linear(device: &Device, ends: [Value; 2], count: usize) -> Result<Tensor> {
    if let [Value::Scalar(first), Value::Scalar(last)] = ends {
        let [(first, first_im), (last, last_im)] = [first, last].map(parts_of);
        let real = between_scalars(device, first, last, count);
        if first_im.or(last_im).is_none() {
            return real;
        }
        return Tensor::complex(real, between_scalars(device, first_im.unwrap_or(0.0), last_im.unwrap_or(0.0), count));
    }
    let [first, last] = widened(device, ends, DType::F64)?;
    if first.dtype() == DType::F64 {
        return between_tensors(&first, &last, count);
    }
    let real = between_tensors(&first.real()?, &last.real()?, count);
    Tensor::complex(real, between_tensors(&first.imag()?, &last.imag()?, count))
}

fn powers(device: &Device, ends: [Value; 2], count: usize, base: Value) -> Result<Tensor> {
    let [base] = widened(device, [base], DType::F64)?;
    let mut exponents = linear(device, ends, count)?;
    while exponents.rank() <= base.rank() {
        exponents = exponents.unsqueeze(1)?;
    }
    base.pow(exponents)
}

fn geometric(device: &Device, ends: [Value; 2], count: usize, dtype: DType) -> Result<Tensor> {
    const HAS_ZERO: &str = "a geometric progression cannot start or end at 0";
    let is_zero = |end: &Value| matches!(*end, Value::Scalar(end) if matches!(parts_of(end), (0.0, None | Some(0.0))));
    ensure!(!ends.iter().any(is_zero), Value, "{HAS_ZERO}");
    let has_tensor = ends.iter().any(|end| matches!(end, Value::Tensor(_)));
    let [first, last] = widened(device, ends, if dtype.kind() == Kind::Complex { DType::C128 } else { DType::F64 })?;
    // Turned so that it starts on the positive real axis, the logarithm's branch cut is as far away as can be.
    let direction = first.sign()?;
    let [from, to] = [&first, &last].map(|end| end.div(&direction).log10().map(Value::Tensor));
    let values = powers(device, [from?, to?], count, Value::Scalar(Scalar::Int(10))).mul(direction)?;
    let values = with_ends(&values, &first, &last).cast(dtype)?;
    if has_tensor {
        return values.unless(&first.eq(0).bitwise_or(last.eq(0))?, "geomspace", |_| error!(Value, "{HAS_ZERO}"));
    }
    Ok(values)
}

/// In one shape and dtype, which is at least `lowest`.
fn widened<const N: usize>(device: &Device, values: [Value; N], lowest: DType) -> Result<[Tensor; N]> {
    let (mut shape, mut dtype) = (PerAxis::new(), lowest);
    for value in &values {
        match value {
            Value::Scalar(scalar) => dtype = dtype.promote_scalar(scalar.kind(), DType::F64),
            Value::Tensor(tensor) => {
                (shape, dtype) = (broadcast_shapes(&shape, tensor.shape())?, dtype.promote(tensor.dtype())?);
            }
        }
    }
    let all = values.into_iter().map(|value| Tensor::filled(device, &shape, value.into(), dtype));
    let all = all.collect::<Result<Vec<_>>>()?;
    Ok(std::array::from_fn(|at| all[at].clone()))
}

fn with_ends(values: &Tensor, first: &Tensor, last: &Tensor) -> Result<Tensor> {
    let indices = values.indices_along(0)?;
    indices.eq(0).select(first, indices.eq(values.shape()[0].saturating_sub(1)).select(last, values))
}

fn between_tensors(first: &Tensor, last: &Tensor, count: usize) -> Result<Tensor> {
    let shape = [&[count], first.shape()].concat();
    // At this scale the span does not overflow, and the step is not subnormal.
    let power = first.abs().maximum(last.abs()).frexp()?.1;
    let (from, to) = (first.ldexp(power.neg())?, last.ldexp(power.neg())?);
    let step = to.sub(&from).div(count.saturating_sub(1).max(1))?;
    let values = first.broadcast_to(shape)?.indices_along(0).cast(DType::F64).mul(&step).add(from).ldexp(power);
    with_ends(&step.is_finite().select(values, first.add(last))?, first, last)
}

fn between_scalars(device: &Device, first: f64, last: f64, count: usize) -> Result<Tensor> {
    /// From this step on, no value between the ends is subnormal, which hardware may flush.
    const SMALL_STEP: f64 = f64::MIN_POSITIVE / (f64::EPSILON * f64::EPSILON);
    /// 2^256, which lifts any step above that.
    const LIFT: f64 = f64::from_bits((1023 + 256) << 52);

    let (indices, steps) = (Tensor::indices(device, count)?, count.saturating_sub(1).max(1));
    let step = |scale: f64| (last * scale - first * scale) / steps as f64;
    let scaled = |scale: f64| indices.converted(DType::F64)?.mul(step(scale))?.add(first * scale);
    let constant = |value: f64| Tensor::filled(device, &[count], value.into(), DType::F64);
    let is_ordinary = (SMALL_STEP..f64::INFINITY).contains(&step(1.0).abs()) && !first.is_subnormal();
    let values = if is_ordinary {
        scaled(1.0)?
    } else {
        let between = if !(first.is_finite() && last.is_finite()) {
            constant(first + last)?
        } else if first == last {
            constant(last)?
        } else {
            let scale = if step(1.0).abs() < SMALL_STEP { LIFT } else { 0.25 };
            // Unlike a product, a quotient keeps subnormals on every adapter.
            scaled(scale)?.div(scale)?
        };
        indices.eq(0)?.select(first, between)?
    };
    indices.eq(steps)?.select(last, values)
}

/// The real part of a scalar, and any imaginary one.
fn parts_of(end: Scalar) -> (f64, Option<f64>) {
    match end {
        Scalar::Bool(flag) => (flag.into(), None),
        Scalar::Int(int) => (int as f64, None),
        Scalar::Float(float) => (float, None),
        Scalar::Complex(re, im) => (re, Some(im)),
    }
}
