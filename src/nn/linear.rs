//! The product with a layer's weights, plain or quantised.

use std::ops::Deref;

use self::sealed::LinearMap;
use super::quantized::Quantized;
use crate::error::{Result, composed, ensure};
use crate::tensor::Tensor;

/// What [`Tensor::linear`] multiplies by: a [`Tensor`], a [`Quantized`], or a pointer to either. This trait is sealed. A
/// model that picks its format at run time can hold each as a `Box<dyn Weights>`.
///
/// ```
/// # use wgtensor::prelude::*;
/// # use wgtensor::{Quantized, QuantizedFormat, Weights};
/// # let gpu = Device::new()?;
/// let w = Tensor::ones(&gpu, [32, 32], DType::F32)?;
/// let layers: [Box<dyn Weights>; 2] = [Box::new(Quantized::new(&w, QuantizedFormat::Q4_0)?), Box::new(w)];
/// let y = Tensor::ones(&gpu, [32], DType::F32).linear(&layers[0]).linear(&layers[1])?;
/// assert_eq!(y.to_vec::<f32>()?, [1024.0; 32]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "weights are a `Tensor` or `Quantized`, not `{Self}`",
    label = "for a `Result`, write `?` after it"
)]
pub trait Weights: sealed::LinearMap {}

impl Weights for Tensor {}
impl Weights for Quantized {}
#[diagnostic::do_not_recommend]
impl<P: Deref<Target: Weights>> Weights for P {}

/// An argument of [`Tensor::linear`]: a reference to [`Weights`], a `Tensor` or a `Result<Tensor>`. This trait is sealed.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let w = Tensor::ones(&Device::new()?, (2, 3), DType::F32)?;
/// assert_eq!(w.linear(&w).linear(w.t()).shape()?, [2, 3]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
pub trait IntoWeights: sealed::WeightsArgument {}

impl<T: sealed::WeightsArgument> IntoWeights for T {}

/// # Linear layers
impl Tensor {
    /// This tensor times the transpose of `weights`, which have a row for each output. Add any bias afterwards: elementwise
    /// ops on the result run in the same kernel.
    ///
    /// With a tensor, this is [`matmul`](Self::matmul), and a vector is one output without an axis. With [`Quantized`] weights
    /// it is float-valued, and has this tensor's dtype.
    #[doc = example!([1, 2, 3, 4] in [2, 2], "linear(&x)", i32: [5, 11, 11, 25])]
    /// # Errors
    ///
    /// Unless the last axes of both have one size, and `weights` have at most two.
    pub fn linear(&self, weights: impl IntoWeights) -> Result<Self> {
        let weights = weights.into_weights()?;
        composed("linear", || {
            let (shape, given) = (self.shape(), weights.sizes());
            let fits = matches!(given.len(), 1 | 2) && shape.last() == given.last();
            ensure!(fits, Shape, "weights of shape {given:?} do not fit shape {shape:?}");
            weights.applied_to(self)
        })
    }
}

mod sealed {
    use super::{Deref, Quantized, Result, Tensor};

    pub trait LinearMap {
        #[doc(hidden)]
        fn sizes(&self) -> Vec<usize>;
        #[doc(hidden)]
        fn applied_to(&self, x: &Tensor) -> Result<Tensor>;
    }

    pub trait WeightsArgument {
        #[doc(hidden)]
        fn into_weights(self) -> Result<impl LinearMap>;
    }

    impl<W: super::Weights + ?Sized> WeightsArgument for &W {
        fn into_weights(self) -> Result<impl LinearMap> {
            Ok(self)
        }
    }

    impl WeightsArgument for Tensor {
        fn into_weights(self) -> Result<impl LinearMap> {
            Ok(self)
        }
    }

    impl WeightsArgument for Result<Tensor> {
        fn into_weights(self) -> Result<impl LinearMap> {
            self
        }
    }

    impl<P: Deref<Target: LinearMap>> LinearMap for P {
        fn sizes(&self) -> Vec<usize> {
            P::Target::sizes(self)
        }

        fn applied_to(&self, x: &Tensor) -> Result<Tensor> {
            P::Target::applied_to(self, x)
        }
    }

    impl LinearMap for Tensor {
        fn sizes(&self) -> Vec<usize> {
            self.shape().into()
        }

        fn applied_to(&self, x: &Tensor) -> Result<Tensor> {
            x.matmul(&self.transpose(0, -1)?)
        }
    }

    impl LinearMap for Quantized {
        fn sizes(&self) -> Vec<usize> {
            self.shape().into()
        }

        fn applied_to(&self, x: &Tensor) -> Result<Tensor> {
            self.product_with(x)
        }
    }
}
