//! The arguments of elementwise ops.

use half::{bf16, f16};
use num_complex::Complex;

use super::Tensor;
use crate::dtype::Scalar;
use crate::error::{Result, error};

/// An argument of an elementwise op: `&Tensor`, `Tensor`, a `Result<Tensor>` or a reference to one, or a Rust
/// scalar.
///
/// A scalar has a kind (bool, int, float or complex) but no width: it takes the tensor's dtype unless its kind is
/// higher, by the rules of [promotion](Tensor#promotion). Beside a float narrower than `f32` it is held as `f32`,
/// except in comparisons. An `Err` becomes the op's result, so nested calls need one `?`.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let x = Tensor::from_slice(&gpu, &[1_u8, 2], [2])?;
/// assert_eq!(x.add(x.square()).to_vec::<u8>()?, [2, 6]);
/// assert_eq!(x.add(1_i64)?.dtype(), DType::U8);
/// assert_eq!(x.add(0.5)?.dtype(), DType::F32);
/// assert!(x.add(256).is_err());
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Operand(pub(super) Result<Value>);

#[derive(Clone, Debug)]
pub enum Value {
    Tensor(Tensor),
    Scalar(Scalar),
}

impl Operand {
    /// The error that it holds, if any, as `op` would return it.
    pub(super) fn check(&self, op: &'static str) -> Result<()> {
        self.0.as_ref().map(drop).map_err(|error| error.clone().during(op))
    }
}

impl From<Tensor> for Operand {
    fn from(tensor: Tensor) -> Self {
        Ok(tensor).into()
    }
}

impl From<&Tensor> for Operand {
    fn from(tensor: &Tensor) -> Self {
        tensor.clone().into()
    }
}

impl From<Result<Tensor>> for Operand {
    fn from(tensor: Result<Tensor>) -> Self {
        Self(tensor.map(Value::Tensor))
    }
}

impl From<&Result<Tensor>> for Operand {
    fn from(tensor: &Result<Tensor>) -> Self {
        tensor.clone().into()
    }
}

impl From<u128> for Operand {
    fn from(int: u128) -> Self {
        i128::try_from(int).map_or_else(|_| Self(Err(error!(Value, "{int} does not fit any int dtype"))), Self::from)
    }
}

macro_rules! scalars {
    ($($($type:ty),+ => |$value:ident| $scalar:expr;)*) => {$($(
        impl From<$type> for Operand {
            #[allow(clippy::useless_conversion)] // one row serves `f64` and the narrower floats
            fn from($value: $type) -> Self {
                Self(Ok(Value::Scalar($scalar)))
            }
        }
    )+)*};
}

scalars! {
    bool => |flag| Scalar::Bool(flag);
    i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, usize => |int| Scalar::Int(int as i128);
    f16, bf16, f32 => |float| Scalar::Float(float.into());
    f64 => |float| Scalar::Float(float);
    Complex<f32> => |complex| Scalar::Complex(complex.re.into(), complex.im.into());
    Complex<f64> => |complex| Scalar::Complex(complex.re, complex.im);
}
