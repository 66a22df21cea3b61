//! What an operand can be.

use wgtensor::half::f16;
use wgtensor::num_complex::Complex64;
use wgtensor::prelude::*;
use wgtensor::{Kind, Operand, Result};

use crate::Array;
use crate::promotion::{default_of, result_type};

/// A number on the host.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    /// A bool.
    Bool(bool),
    /// An int.
    Int(i128),
    /// An int past 128 bits, rounded.
    Huge(f64),
    /// A float.
    Float(f64),
    /// A real and an imaginary part.
    Complex(f64, f64),
}

/// An operand.
#[derive(Clone)]
pub enum Value {
    /// An array, or a scalar on the device.
    Array(Array),
    /// A plain number of the host's language, which has a kind but no width.
    Weak(Number),
    /// A number that promotes as an array of this dtype does.
    Typed(Number, DType),
}

impl Number {
    pub(crate) fn kind(self) -> Kind {
        match self {
            Self::Bool(_) => Kind::Bool,
            Self::Int(_) | Self::Huge(_) => Kind::Int,
            Self::Float(_) => Kind::Float,
            Self::Complex(..) => Kind::Complex,
        }
    }

    /// Its real part, rounded.
    pub(crate) fn real(self) -> f64 {
        match self {
            Self::Bool(flag) => f64::from(u8::from(flag)),
            Self::Int(int) => int as f64,
            Self::Huge(real) | Self::Float(real) | Self::Complex(real, _) => real,
        }
    }

    pub(crate) fn is_nonzero(self) -> bool {
        self.real() != 0.0 || matches!(self, Self::Complex(_, imaginary) if imaginary != 0.0)
    }

    /// As the tensor crate takes it beside a tensor of `dtype`, whose kind is no lower.
    pub fn beside(self, dtype: DType) -> Result<Operand> {
        Ok(match self {
            Self::Huge(real) if dtype.kind() == Kind::Int || real.is_infinite() => {
                return Err(error!(Overflow, "an int of more than 128 bits is too large for {dtype}"));
            }
            Self::Complex(real, imaginary) => Complex64::new(real, imaginary).into(),
            // The tensor crate would hold it as `f32`.
            _ if dtype == DType::F16 => f16::from_f64(self.real()).into(),
            Self::Bool(flag) => flag.into(),
            Self::Int(int) => int.into(),
            Self::Huge(real) | Self::Float(real) => real.into(),
        })
    }
}

impl Value {
    /// Its dtype, unless it is weak.
    pub fn strong_dtype(&self) -> Option<DType> {
        match self {
            Self::Array(array) => Some(array.dtype()),
            Self::Weak(_) => None,
            Self::Typed(_, dtype) => Some(*dtype),
        }
    }

    /// The dtype of the array that it makes alone.
    pub fn dtype(&self) -> DType {
        match self {
            Self::Array(array) => array.dtype(),
            Self::Weak(Number::Int(int)) if *int > i64::MAX.into() => DType::U64,
            Self::Weak(number) => default_of(number.kind()),
            Self::Typed(_, dtype) => *dtype,
        }
    }

    /// The dtype that `values` promote to.
    pub fn common_dtype<'v>(values: impl IntoIterator<Item = &'v Self, IntoIter: Clone>) -> DType {
        let values = values.into_iter();
        let weak =
            values.clone().filter(|value| value.strong_dtype().is_none()).map(|value| value.dtype().kind()).max();
        result_type(values.filter_map(Self::strong_dtype), weak.unwrap_or(Kind::Bool))
    }

    pub(crate) fn number(&self) -> Option<Number> {
        match self {
            Self::Array(_) => None,
            Self::Weak(number) | Self::Typed(number, _) => Some(*number),
        }
    }

    /// Its values as they are now.
    pub fn tensor(&self, device: &Device) -> Result<Tensor> {
        self.cast(device, self.dtype())
    }

    /// The same in `dtype`. A weak int has to fit that.
    pub fn cast(&self, device: &Device, dtype: DType) -> Result<Tensor> {
        match self {
            Self::Array(array) => cast(array.tensor()?, dtype),
            Self::Weak(number) => Tensor::full(device, (), number.beside(dtype)?, dtype),
            Self::Typed(number, own) => cast(Tensor::full(device, (), number.beside(*own)?, *own)?, dtype),
        }
    }

    /// The same for an op on `dtype`, which takes a number as it is.
    pub(crate) fn operand(&self, device: &Device, dtype: DType) -> Result<Operand> {
        match self.number() {
            Some(number) => number.beside(dtype),
            None => Ok(self.cast(device, dtype)?.into()),
        }
    }

    /// As an operand of the tensor crate, which then promotes by its own rules.
    pub fn plain(&self, device: &Device) -> Result<Operand> {
        match self {
            Self::Weak(number) => number.beside(DType::F64),
            _ => Ok(self.tensor(device)?.into()),
        }
    }

    /// As an element of `dtype` takes it. For ints, a float has to be finite, and it and a weak int have to fit.
    pub fn assigned(&self, device: &Device, dtype: DType) -> Result<Tensor> {
        match self.number() {
            Some(Number::Float(float)) if dtype.kind() == Kind::Int => {
                ensure!(!float.is_nan(), Value, "NaN cannot become {dtype}");
                ensure!(float.abs() < 1e30, Overflow, "{float:e} does not fit {dtype}");
                Tensor::full(device, (), float as i128, dtype)
            }
            _ => self.cast(device, dtype),
        }
    }
}

pub fn cast(x: Tensor, dtype: DType) -> Result<Tensor> {
    if x.dtype() == dtype { Ok(x) } else { x.cast(dtype) }
}

impl From<Array> for Value {
    fn from(array: Array) -> Self {
        Self::Array(array)
    }
}

impl From<Tensor> for Value {
    fn from(tensor: Tensor) -> Self {
        Array::new(tensor).into()
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Self::Weak(number)
    }
}
