//! The arguments that have to be tensors.

use std::borrow::Borrow;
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

/// An item of a list of tensors: `Tensor`, whatever else is `Borrow<Tensor>`, or a `Result<Tensor>`. The first `Err` becomes
/// the op's result. This trait is sealed.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let x = Tensor::ones(&gpu, 3, DType::F32)?;
/// assert_eq!(Tensor::stack(&[x.cos(), x.sin()], -1).shape()?, [3, 2]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no tensor",
    label = "pass a list of `&Tensor`, of `Tensor` or of `Result<Tensor>`"
)]
pub trait AsTensor: sealed::ListItem {}

impl<T: Borrow<Tensor>> AsTensor for T {}
impl AsTensor for Result<Tensor> {}

/// The tensors of a list, or its first error.
pub(crate) fn listed(list: &[impl AsTensor]) -> Result<Vec<&Tensor>> {
    list.iter().map(sealed::ListItem::listed_tensor).collect()
}

/// The tensor of an option: a `&Tensor`, an `Option` of one, a `Tensor` or a `Result<Tensor>`. An `Err` becomes the result of
/// the op that gets the option. `Form` is inferred. This trait is sealed.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let x = Tensor::eye(&gpu, 2, DType::F32)?;
/// wgtensor::assert_close!(x.scaled_dot_product_attention(&x, &x, Attention::default().mask(x.gt(0))), x);
/// # Ok::<(), wgtensor::Error>(())
/// ```
pub trait OptionalTensor<Form>: sealed::TensorOption<Form> {}

impl<Form, T: sealed::TensorOption<Form>> OptionalTensor<Form> for T {}

mod sealed {
    use super::{Borrow, Deref, Result, Tensor};

    pub trait ListItem {
        #[doc(hidden)]
        fn listed_tensor(&self) -> Result<&Tensor>;
    }

    impl<T: Borrow<Tensor>> ListItem for T {
        fn listed_tensor(&self) -> Result<&Tensor> {
            Ok(self.borrow())
        }
    }

    impl ListItem for Result<Tensor> {
        fn listed_tensor(&self) -> Result<&Tensor> {
            self.as_ref().map_err(Clone::clone)
        }
    }

    /// Without `Form` the impls would overlap, since `std` might one day turn a `Result` into an `Option`.
    pub trait TensorOption<Form> {
        #[doc(hidden)]
        fn tensor_option(self) -> Option<Result<Tensor>>;
    }

    impl<'t, T: Into<Option<&'t Tensor>>> TensorOption<&'t Tensor> for T {
        fn tensor_option(self) -> Option<Result<Tensor>> {
            self.into().cloned().map(Ok)
        }
    }

    impl TensorOption<Self> for Tensor {
        fn tensor_option(self) -> Option<Result<Tensor>> {
            Some(Ok(self))
        }
    }

    impl TensorOption<Self> for Result<Tensor> {
        fn tensor_option(self) -> Option<Result<Tensor>> {
            Some(self)
        }
    }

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
