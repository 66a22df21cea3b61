//! Random numbers: the generator, and its normal, exponential and Bernoulli draws.

/// A doc example that checks a draw from the seed 0.
macro_rules! draw_example {
    ($($line:literal),+) => {
        concat!(
            "\n```\n# use wgtensor::{Rng, prelude::*};\n# let gpu = Device::new()?;\n# let mut rng = Rng::new(&gpu, 0);\n",
            $($line, "\n",)+
            "# Ok::<(), wgtensor::Error>(())\n```"
        )
    };
}

mod integers;
mod picks;
mod stream;
mod uniform;

use stream::Stream;

use crate::dtype::{Kind, Scalar};
use crate::error::{Result, composed, ensure, error};
use crate::layout::{Shape, sizes};
use crate::tensor::operand::Value;
use crate::tensor::{Operand, Tensor};
use crate::{DType, Device};

/// A generator of random tensors, named after NumPy's `Generator`.
///
/// Draws are lazy and fuse like elementwise ops, so those that feed a reduction take no memory. A call fixes its values,
/// whenever they are computed, and one that fails leaves the generator as it was. A clone repeats the same draws.
///
/// The generator is Philox4x64-10, with the seed as its key. Each draw starts at a fresh block of 256 bits. The values of
/// [`random`](Self::random), [`uniform`](Self::uniform) and [`integers`](Self::integers) are the same on every GPU and
/// in every later release, except where a step of `uniform` is subnormal. It is not for cryptography.
///
/// ```
/// use wgtensor::Rng;
/// use wgtensor::prelude::*;
///
/// let gpu = Device::new()?;
/// let mut rng = Rng::new(&gpu, 42);
/// let (x, y) = (rng.random([100_000], DType::F32)?, rng.random([100_000], DType::F32)?);
/// let pi = x.square().add(y.square()).lt(1).mean(..).mul(4).to_scalar::<f32>()?; // neither x nor y is stored
/// assert!((pi - std::f32::consts::PI).abs() < 0.02);
/// # Ok::<(), wgtensor::Error>(())
/// ```
///
/// # Errors
///
/// A parameter such as `low` or `std` is a real scalar, or a real tensor that broadcasts to the shape of the draw. Beside
/// the errors that it lists, a draw refuses any other, a dtype of the wrong kind, and a shape past the limits. A bad value in a
/// tensor is an error when the draw is read.
#[derive(Clone, Debug)]
pub struct Rng(Stream);

impl Rng {
    /// A generator on `device`. The seed's 128 bits, in two's complement, are the key.
    #[doc = draw_example!(
        "let first = Rng::new(&gpu, 7).random([4], DType::F32).to_vec::<f32>()?;",
        "assert_eq!(Rng::new(&gpu, 7).random([4], DType::F32).to_vec::<f32>()?, first);"
    )]
    pub fn new(device: &Device, seed: impl Into<i128>) -> Self {
        let key = seed.into().cast_unsigned();
        Self(Stream::new(device, [key as u64, (key >> 64) as u64]))
    }

    /// A new generator that is independent of this one and of all others spawned from either. It follows from the seed
    /// and the number of earlier calls, and changes none of this one's draws.
    #[doc = draw_example!(
        "let (mut a, mut b) = (rng.spawn(), rng.spawn());",
        "assert!(a.random([4], DType::F32).ne(b.random([4], DType::F32)).all(..).to_scalar::<bool>()?);"
    )]
    #[must_use]
    pub fn spawn(&mut self) -> Self {
        Self(self.0.child())
    }

    /// Normal floats of mean 0 and standard deviation 1. They are finite: within 6.7 of 0, or 9.5 in `f64`.
    #[doc = draw_example!(
        "let spread = rng.standard_normal([10_000], DType::F32).std(.., 0).to_scalar::<f32>()?;",
        "assert!((spread - 1.0).abs() < 0.05);"
    )]
    /// # Errors
    ///
    /// [As any draw](Self#errors).
    pub fn standard_normal(&mut self, shape: impl Shape, dtype: DType) -> Result<Tensor> {
        let shape = &sizes("standard_normal", shape)?[..];
        self.drawing("standard_normal", &[], |stream| {
            stream.floats("normal", 2, shape, computed_in(dtype)?)?.converted(dtype)
        })
    }

    /// `mean + std * standard_normal`, which for a narrow float is computed in `f32`.
    #[doc = draw_example!(
        "let heights = rng.normal(170, 8, [10_000], DType::F32)?;",
        "assert!((heights.mean(..).to_scalar::<f32>()? - 170.0).abs() < 0.5);"
    )]
    /// # Errors
    ///
    /// If `std` is negative; and [as any draw](Self#errors).
    pub fn normal(
        &mut self,
        mean: impl Into<Operand>,
        std: impl Into<Operand>,
        shape: impl Shape,
        dtype: DType,
    ) -> Result<Tensor> {
        let shape = &sizes("normal", shape)?[..];
        let (mean, std) = (mean.into(), std.into());
        self.drawing("normal", &[&mean, &std], |stream| {
            let std = not_negative("normal", "a standard deviation", &std)?;
            let standard = stream.floats("normal", 2, shape, computed_in(dtype)?)?;
            let [std, mean] = [&std, &mean].map(|given| parameter(given, &standard, standard.dtype()));
            standard.mul_add(std?, mean?)?.converted(dtype)
        })
    }

    /// Exponential floats whose mean is `scale`. They are at most 23 times that, or 45 in `f64`.
    #[doc = draw_example!(
        "let waits = rng.exponential(3, [10_000], DType::F32)?;",
        "assert!((waits.mean(..).to_scalar::<f32>()? - 3.0).abs() < 0.2);"
    )]
    /// # Errors
    ///
    /// If `scale` is negative; and [as any draw](Self#errors).
    pub fn exponential(&mut self, scale: impl Into<Operand>, shape: impl Shape, dtype: DType) -> Result<Tensor> {
        let shape = &sizes("exponential", shape)?[..];
        let scale = scale.into();
        self.drawing("exponential", &[&scale], |stream| {
            let scale = not_negative("exponential", "a scale", &scale)?;
            let standard = stream.floats("open", 1, shape, computed_in(dtype)?)?.log()?.neg()?;
            standard.mul(parameter(&scale, &standard, standard.dtype())?)?.converted(dtype)
        })
    }

    /// Bools that are true with probability `p`: never for 0, and always for 1. `p` counts to 2⁻³¹ and the digits of
    /// `f32`, or where it is a tensor of `f64` to 2⁻⁶³ and its own.
    #[doc = draw_example!(
        "let x = Tensor::ones(&gpu, [1000], DType::F32)?;",
        "let dropped_out = rng.bernoulli(0.9, x.shape()).select(&x / 0.9, 0);",
        "assert!((dropped_out.mean(..).to_scalar::<f32>()? - 1.0).abs() < 0.05);"
    )]
    /// # Errors
    ///
    /// If `p` is outside 0 to 1; and [as any draw](Self#errors).
    pub fn bernoulli(&mut self, p: impl Into<Operand>, shape: impl Shape) -> Result<Tensor> {
        let shape = &sizes("bernoulli", shape)?[..];
        let p = p.into();
        self.drawing("bernoulli", &[&p], |stream| {
            if let Some(p) = number(&p) {
                ensure!((0.0..=1.0).contains(&p), Value, "a probability is from 0 to 1, not {p:?}");
            }
            let is_bad = |p: &Tensor| p.ge(0)?.bitwise_and(p.le(1))?.logical_not();
            let p = checked("bernoulli", &p, is_bad, "a probability is not from 0 to 1".into())?;
            let is_wide = matches!(&p.0, Ok(Value::Tensor(p)) if p.dtype() == DType::F64);
            let open = stream.floats("open", 1, shape, if is_wide { DType::F64 } else { DType::F32 })?;
            open.lt(parameter(&p, &open, open.dtype())?)
        })
    }

    /// Runs the body of the draw `op`, which moves the generator on only if it succeeds.
    fn drawing(
        &mut self,
        op: &'static str,
        operands: &[&Operand],
        body: impl FnOnce(&mut Stream) -> Result<Tensor>,
    ) -> Result<Tensor> {
        operands.iter().try_for_each(|operand| operand.check(op))?;
        let mut stream = self.0.clone();
        let drawn = composed(op, || body(&mut stream))?;
        self.0 = stream;
        Ok(drawn)
    }
}

/// The float in which those of `dtype` are drawn.
fn computed_in(dtype: DType) -> Result<DType> {
    ensure!(dtype.is_float(), DType, "not defined for {dtype}, only for float dtypes");
    Ok(dtype.computed_in())
}

/// `value` in the shape of `drawn`.
fn parameter(value: &Operand, drawn: &Tensor, dtype: DType) -> Result<Tensor> {
    let is_complex = match &value.0 {
        Ok(Value::Tensor(tensor)) => tensor.dtype().kind() == Kind::Complex,
        other => matches!(other, Ok(Value::Scalar(Scalar::Complex(..)))),
    };
    ensure!(!is_complex, DType, "a parameter has to be real, not complex");
    Tensor::filled(&drawn.device, drawn.shape(), value.clone(), dtype)
}

/// The value of a real scalar.
fn number(value: &Operand) -> Option<f64> {
    match value.0 {
        Ok(Value::Scalar(Scalar::Bool(flag))) => Some(flag.into()),
        Ok(Value::Scalar(Scalar::Int(int))) => Some(int as f64),
        Ok(Value::Scalar(Scalar::Float(float))) => Some(float),
        _ => None,
    }
}

fn not_negative(op: &'static str, what: &str, value: &Operand) -> Result<Operand> {
    if let Some(negative) = number(value).filter(|&value| value < 0.0) {
        return Err(error!(Value, "{what} cannot be {negative:?}"));
    }
    checked(op, value, |value| value.lt(0), format!("{what} is negative"))
}

/// `value`, which spoils what is drawn with it if it is a real tensor with an element that `is_bad`.
fn checked(
    op: &'static str,
    value: &Operand,
    is_bad: impl FnOnce(&Tensor) -> Result<Tensor>,
    refusal: String,
) -> Result<Operand> {
    match &value.0 {
        Ok(Value::Tensor(tensor)) if tensor.dtype().kind() < Kind::Complex => {
            Ok(unless_any(op, tensor, &is_bad(tensor)?, refusal)?.into())
        }
        _ => Ok(value.clone()),
    }
}

/// The check goes through one flag, so that `values` still fuse into the draw, and their gradient does too.
fn unless_any(op: &'static str, values: &Tensor, is_bad: &Tensor, refusal: String) -> Result<Tensor> {
    let any = is_bad.any(..)?;
    any.unless(&any, op, move |_| error!(Value, "{refusal}"))?.select(values.zeros_like(), values)
}
