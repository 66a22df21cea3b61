//! The parameters of a law, and the values that they may take.

use super::{Operand, Tensor};
use crate::dtype::{Kind, Scalar};
use crate::error::{Result, ensure, error};
use crate::tensor::operand::Value;
use crate::{DType, Device};

/// The values that a real parameter may take: those from `least` to `most`.
#[derive(Clone, Copy)]
pub struct Domain {
    pub least: f64,
    pub most: f64,
    /// Whether NaN passes, and makes the draw NaN.
    pub admits_nan: bool,
    /// What follows "has to be".
    pub wording: &'static str,
}

pub const ANY: Domain = Domain { least: f64::NEG_INFINITY, most: f64::INFINITY, admits_nan: true, wording: "real" };
pub const NOT_NEGATIVE: Domain = Domain { least: 0.0, wording: "0 or more", ..ANY };
pub const POSITIVE: Domain = Domain { least: 0_f64.next_up(), wording: "above 0", ..ANY };
pub const PROBABILITY: Domain = Domain { least: 0.0, most: 1.0, admits_nan: false, wording: "from 0 to 1" };

/// A parameter that is checked already if it is a scalar, and otherwise spoils what is drawn with it if it is bad.
#[derive(Clone)]
pub struct Parameter<N = f64> {
    /// What errors call it.
    pub name: &'static str,
    /// Its value, if it is a scalar.
    pub number: Option<N>,
    /// In its own shape, which broadcasts to that of the draw.
    pub values: Tensor,
}

impl Parameter {
    /// `given` as the float `dtype`.
    pub fn real(site: Site, name: &'static str, domain: Domain, given: Operand, dtype: DType) -> Result<Self> {
        let Domain { least, most, admits_nan, wording } = domain;
        // Arithmetic may take a subnormal `f32` for 0.
        let is_cramped = dtype == DType::F32 && least == POSITIVE.least;
        let (number, values) = (number(&given), site.values_of(given, dtype)?);
        if let Some(number) = number {
            // As in NumPy, -0 is below 0 except as a probability.
            let is_below = if least == 0.0 && admits_nan { number.is_sign_negative() } else { number < least };
            let is_bad = if number.is_nan() { !admits_nan } else { is_below || number > most };
            ensure!(!is_bad, Value, "{name} has to be {wording}, not {number:?}");
            let is_lost = is_cramped && number.is_finite() && !(number as f32).is_normal();
            ensure!(!is_lost, Value, "{name} is {number:?}, which is out of range for {dtype}");
            let number = if dtype == DType::F32 { f64::from(number as f32) } else { number };
            return Ok(Self { name, number: Some(number), values });
        }
        let least = if is_cramped { f32::MIN_POSITIVE.into() } else { least };
        let is_bad = match admits_nan {
            true if least == ANY.least => return Ok(Self { name, number, values }),
            true => values.lt(least)?,
            false => values.ge(least)?.bitwise_and(values.le(most))?.logical_not()?,
        };
        let values = unless_any(site.op, &values, &is_bad, format!("each element of {name} has to be {wording}"))?;
        Ok(Self { name, number, values })
    }

    /// A function of it, which the host computes for a scalar.
    pub fn map(
        &self,
        of_number: impl FnOnce(f64) -> f64,
        of_values: impl FnOnce(&Tensor) -> Result<Tensor>,
    ) -> Result<Self> {
        let (dtype, number) = (self.values.dtype(), self.number.map(of_number));
        let values = match number {
            Some(number) => Tensor::filled(&self.values.device, &[], number.into(), dtype)?,
            None => of_values(&self.values)?,
        };
        Ok(Self { name: self.name, number, values })
    }
}

impl Parameter<i64> {
    /// `given` as `i64` that are not negative.
    pub fn count(site: Site, name: &'static str, given: Operand) -> Result<Self> {
        let number = match given.0.clone()? {
            Value::Scalar(Scalar::Bool(flag)) => Some(flag.into()),
            Value::Scalar(Scalar::Int(int)) => {
                ensure!(int >= 0, Value, "{name} has to be 0 or more, not {int}");
                i64::try_from(int).ok()
            }
            Value::Scalar(other) => return Err(error!(DType, "{name} has to be an int, not {other}")),
            Value::Tensor(tensor) => {
                ensure!(tensor.dtype().kind() <= Kind::Int, DType, "{name} has to be of ints, not {}", tensor.dtype());
                None
            }
        };
        let mut values = site.values_of(given, DType::I64)?;
        if number.is_none() {
            let refusal = format!("each element of {name} has to be from 0 to below 2^63");
            values = unless_any(site.op, &values, &values.lt(0)?, refusal)?;
        }
        Ok(Self { name, number, values })
    }
}

impl<N> Parameter<N> {
    /// One that was computed on the GPU from others.
    pub fn derived(name: &'static str, values: Tensor) -> Self {
        Self { name, number: None, values }
    }

    /// The same, unless an element `is_bad`.
    pub fn unless_any(self, op: &'static str, is_bad: &Tensor, refusal: &str) -> Result<Self> {
        Ok(Self::derived(self.name, unless_any(op, &self.values, is_bad, refusal.into())?))
    }

    /// Its values, for a draw that is no smooth function of them. The refusal cannot wait for the backward pass, which
    /// would take ints and comparisons for constants.
    pub fn without_gradient(&self) -> Result<&Tensor> {
        let name = self.name;
        ensure!(
            !self.values.is_traced(),
            Value,
            "there is no gradient by {name}; `stop_gradient` takes it as a constant"
        );
        Ok(&self.values)
    }
}

/// The draw that parameters are for.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub op: &'static str,
    pub device: &'a Device,
    pub shape: &'a [usize],
}

impl Site<'_> {
    /// `given` as `dtype` in its own shape, which has to broadcast to that of the draw.
    pub fn values_of(self, given: Operand, dtype: DType) -> Result<Tensor> {
        let (kind, own_shape) = match given.0.clone()? {
            Value::Tensor(tensor) => (tensor.dtype().kind(), tensor.shape().to_vec()),
            Value::Scalar(scalar) => (scalar.kind(), Vec::new()),
        };
        ensure!(kind != Kind::Complex, DType, "a parameter has to be real, not complex");
        let values = Tensor::filled(self.device, &own_shape, given, dtype)?;
        values.layout().broadcast_to(self.shape)?;
        Ok(values)
    }
}

/// The value of a real scalar.
pub fn number(value: &Operand) -> Option<f64> {
    match value.0 {
        Ok(Value::Scalar(Scalar::Bool(flag))) => Some(flag.into()),
        Ok(Value::Scalar(Scalar::Int(int))) => Some(int as f64),
        Ok(Value::Scalar(Scalar::Float(float))) => Some(float),
        _ => None,
    }
}

/// The check goes through one flag, so that `values` still fuse into the draw, and their gradient does too.
pub fn unless_any(op: &'static str, values: &Tensor, is_bad: &Tensor, refusal: String) -> Result<Tensor> {
    let any = is_bad.any(..)?;
    any.unless(&any, op, move |_| error!(Value, "{refusal}"))?.select(values.zeros_like(), values)
}
