//! The parts that a float is made of, and the floats that are no numbers.

use super::UNCHANGED;
use crate::dtype::{Kind, Scalar};
use crate::error::{Result, composed, error};
use crate::op::{Gives, Kinds, Op};
use crate::tensor::operand::Value;
use crate::tensor::promote::{Operands, apply};
use crate::{Operand, modules};

static EXPONENT: Op = Op {
    module: Some(&modules::exponents),
    ..Op::new("frexp_exponent", Kinds::FLOAT_VALUED, Gives::Always(DType::I32))
};

elementwise! {
    /// # The parts of floats
    ///
    /// These are float-valued and exact, and keep subnormals.
    impl Tensor {
        /// `self` times 2 to the power `exponent`, which is an int and has no say in the dtype.
        pub fn ldexp(exponent) {
            dtypes: FLOAT_VALUED => Same,
            gradient: Share(|p| if p.at == 0 { apply(&op::ldexp, [p.g.into(), p.other.into()]) } else { p.g.zeros_like() }),
            module: exponents,
            composed: scaled,
            numpy: "ldexp",
            example: ([3.0_f32, 0.5], "ldexp(4)", f32: [48.0, 8.0]),
        }

        /// The step from `self` to the next float away from zero, and NaN for an infinity. As in NumPy, the step of an
        /// `f16` is upwards instead.
        pub fn spacing() {
            dtypes: FLOAT_VALUED => Same,
            gradient: Zero,
            composed: step_to_next,
            numpy: "spacing",
            example: ([1.0_f32, -2.0], "spacing()", f32: [f32::EPSILON, -2.0 * f32::EPSILON]),
        }
    }
}

impl Tensor {
    /// A mantissa, whose magnitude is at least 0.5 and below 1, and the `i32` exponent for which
    /// [`ldexp`](Self::ldexp) gives `self` back. Zero, infinity and NaN are their own mantissa, with an exponent of 0.
    #[doc = example!([48.0_f32, -0.25], "frexp()?.1", i32: [6, -1])]
    /// # Errors
    ///
    /// If the dtype is complex.
    pub fn frexp(&self) -> Result<(Self, Self)> {
        composed("frexp", || {
            let exponent = apply(&EXPONENT, [self.into()])?;
            Ok((self.ldexp(exponent.neg())?, exponent))
        })
    }

    /// The fractional part and the whole one, both with the sign of `self`. An infinity is whole.
    #[doc = example!([2.5_f32, -1.25], "modf()?.0", f32: [0.5, -0.25])]
    /// # Errors
    ///
    /// If the dtype is complex.
    pub fn modf(&self) -> Result<(Self, Self)> {
        composed("modf", || {
            let x = self.converted(self.admitted(Kinds::FLOAT_VALUED)?)?;
            let fraction = UNCHANGED.of_unary(&x, |x| {
                // A difference might flush a subnormal.
                x.abs().lt(1).select(x, x.is_inf().select(0, x.sub(x.trunc())).copysign(x))
            });
            Ok((fraction?, x.trunc()?))
        })
    }

    /// With these values in place of NaN and the two infinities, in each part of a complex number. They are real, and are
    /// [cast](Self::cast) to the dtype. Bool and ints stay as they are.
    #[doc = example!([f32::NAN, f32::INFINITY, 2.0], "nan_to_num(0, f32::MAX, f32::MIN)", f32: [0.0, f32::MAX, 2.0])]
    /// # Errors
    ///
    /// If one of them is complex, or does not broadcast to this tensor's shape.
    pub fn nan_to_num(
        &self,
        nan: impl Into<Operand>,
        posinf: impl Into<Operand>,
        neginf: impl Into<Operand>,
    ) -> Result<Self> {
        self.made_finite([nan.into(), posinf.into(), neginf.into()])
    }

    fn made_finite(&self, values: [Operand; 3]) -> Result<Self> {
        values.iter().try_for_each(|value| value.check("nan_to_num"))?;
        if self.dtype().kind() < Kind::Float {
            return Ok(self.clone());
        }
        composed("nan_to_num", || {
            self.each_part(|x| {
                let [nan, above, below] = values.clone().map(|value| x.full_like(value));
                x.is_nan().select(nan, x.is_inf().select(x.signbit().select(below, above), x))
            })
        })
    }
}

fn scaled(op: &'static Op, mut operands: Operands) -> Result<Tensor> {
    composed(op.name, || {
        let exponent = operands.values.remove(1);
        let dtype = op.accepts.admit(operands.promoted(0)?, operands.device.default_float())?;
        let filled = |value: Operand, dtype| Tensor::filled(&operands.device, &operands.shape, value, dtype);
        // Any larger exponent has the same effect.
        let exponent: Operand = match exponent {
            Value::Scalar(Scalar::Bool(flag)) => flag.into(),
            Value::Scalar(Scalar::Int(int)) => int.clamp(i16::MIN.into(), i16::MAX.into()).into(),
            Value::Tensor(ints) if ints.dtype().kind() <= Kind::Int => ints.saturated(DType::I16).into(),
            Value::Scalar(other) => return Err(error!(DType, "the exponent has to be an int, not {other}")),
            Value::Tensor(other) => return Err(error!(DType, "the exponents have to be ints, not {}", other.dtype())),
        };
        let x = filled(operands.values[0].clone().into(), dtype);
        apply(op, [x.into(), filled(exponent, dtype.computed_in()).into()]).cast(dtype)
    })
}

fn step_to_next(op: &'static Op, operands: Operands) -> Result<Tensor> {
    composed(op.name, || {
        let dtype = op.accepts.admit(operands.promoted(0)?, operands.device.default_float())?;
        let x = Tensor::filled(&operands.device, &operands.shape, operands.values[0].clone().into(), dtype);
        let x = x.stop_gradient()?;
        let is_downwards = x.lt(0).bitwise_and(dtype != DType::F16)?;
        // The formats that have no infinity get their largest value.
        let far = is_downwards.select(f32::NEG_INFINITY, f32::INFINITY)?;
        let has_infinity = !matches!(dtype, DType::F8E4M3 | DType::F8E4M3Fnuz);
        let next = x.nextafter(if has_infinity { far.cast(dtype) } else { far.saturating_cast(dtype) })?;
        // The difference is taken near 1, where it is not subnormal.
        let (mantissa, exponent) = x.cast(dtype.computed_in()).frexp()?;
        let step = next.cast(dtype.computed_in()).ldexp(exponent.neg()).sub(mantissa).ldexp(exponent).cast(dtype);
        x.eq(0).select(&next, x.is_inf().select(f64::NAN, step))
    })
}
