//! The arguments that have to be tensors.

use std::ops::Deref;

use super::Tensor;
use crate::error::Result;

/// An argument that has to be a tensor: `&Tensor`, `Tensor`, a `Result<Tensor>`, or a reference to a pointer to a tensor. An
/// `Err` becomes the op's result, as for an [`Operand`](crate::Operand). This trait is sealed.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let w = Tensor::ones(&gpu, (2, 3), DType::F32)?;
/// assert_eq!(w.matmul(w.t()).matmul(&w).shape()?, [2, 3]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no tensor",
    label = "pass a `&Tensor`, a `Tensor`, or a `Result<Tensor>` with no `&` before it"
)]
pub trait IntoTensor: sealed::TensorArgument {
    #[doc(hidden)]
    fn into_tensor(self) -> Result<Tensor>;
}

impl IntoTensor for Tensor {
    fn into_tensor(self) -> Result<Tensor> {
        Ok(self)
    }
}

impl IntoTensor for Result<Tensor> {
    fn into_tensor(self) -> Result<Tensor> {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<P: sealed::Pointee> IntoTensor for &P {
    fn into_tensor(self) -> Result<Tensor> {
        Ok(self.tensor().clone())
    }
}

#[diagnostic::do_not_recommend]
impl<P: sealed::Pointee> IntoTensor for &mut P {
    fn into_tensor(self) -> Result<Tensor> {
        (&*self).into_tensor()
    }
}

mod sealed {
    use super::{Deref, Result, Tensor};

    pub trait TensorArgument {}

    impl TensorArgument for Tensor {}
    impl TensorArgument for Result<Tensor> {}
    impl<P> TensorArgument for &P {}
    impl<P> TensorArgument for &mut P {}

    /// What Rust would turn into a `&Tensor` where a parameter has that type.
    pub trait Pointee {
        fn tensor(&self) -> &Tensor;
    }

    impl Pointee for Tensor {
        fn tensor(&self) -> &Tensor {
            self
        }
    }

    impl<P: Deref<Target: Pointee + Sized>> Pointee for P {
        fn tensor(&self) -> &Tensor {
            P::Target::tensor(self)
        }
    }
}
