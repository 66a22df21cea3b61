//! The arguments of elementwise ops.

use super::Tensor;
use crate::dtype::{Element, Scalar};
use crate::error::{Result, error};

/// An argument of an elementwise op: `&Tensor`, `Tensor`, a `Result<Tensor>` or a reference to one, or a Rust
/// scalar, which may be of a generic `T: Element`.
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
pub struct Operand(pub(crate) Result<Value>);

#[derive(Clone, Debug)]
pub enum Value {
    Tensor(Tensor),
    Scalar(Scalar),
}

impl Operand {
    /// The error that it holds, if any, as `op` would return it.
    pub(crate) fn check(&self, op: &'static str) -> Result<()> {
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
        i128::try_from(int).map_or_else(|_| Self(Err(error!(Overflow, "{int} does not fit any int dtype"))), Self::from)
    }
}

impl<T: Element> From<T> for Operand {
    fn from(element: T) -> Self {
        Self(Ok(Value::Scalar(element.element_scalar())))
    }
}

macro_rules! other_ints {
    ($($type:ty),*) => {$(
        impl From<$type> for Operand {
            fn from(int: $type) -> Self {
                Self(Ok(Value::Scalar(Scalar::Int(int as i128))))
            }
        }
    )*};
}

other_ints!(i128, isize, usize);

#[doc(hidden)]
impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self(Ok(value))
    }
}
