//! The product with a layer's weights, plain or quantised.

use super::{Quantized, Tensor};
use crate::error::{Result, composed, ensure};

/// What [`Tensor::linear`] multiplies by: a [`Tensor`] or a [`Quantized`]. This trait is sealed.
///
/// ```
/// # use wgtensor::prelude::*;
/// fn layer(x: &Tensor, weights: &impl wgtensor::Weights) -> wgtensor::Result<Tensor> {
///     x.linear(weights).gelu()
/// }
/// # let gpu = Device::new()?;
/// # let x = Tensor::zeros(&gpu, [1, 1], DType::F32)?;
/// # assert_eq!(layer(&x, &x).to_vec::<f32>()?, [0.0]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
pub trait Weights: sealed::Sealed {}

impl Weights for Tensor {}
impl Weights for Quantized {}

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
    pub fn linear(&self, weights: &impl Weights) -> Result<Self> {
        composed("linear", || {
            let (shape, given) = (self.shape(), weights.sizes());
            let fits = matches!(given.len(), 1 | 2) && shape.last() == given.last();
            ensure!(fits, Shape, "weights of shape {given:?} do not fit shape {shape:?}");
            weights.applied_to(self)
        })
    }
}

mod sealed {
    use super::{Quantized, Result, Tensor};

    pub trait Sealed {
        fn sizes(&self) -> Vec<usize>;
        fn applied_to(&self, x: &Tensor) -> Result<Tensor>;
    }

    impl Sealed for Tensor {
        fn sizes(&self) -> Vec<usize> {
            self.shape().into()
        }

        fn applied_to(&self, x: &Tensor) -> Result<Tensor> {
            x.matmul(&self.transpose(0, -1)?)
        }
    }

    impl Sealed for Quantized {
        fn sizes(&self) -> Vec<usize> {
            self.shape().into()
        }

        fn applied_to(&self, x: &Tensor) -> Result<Tensor> {
            self.product_with(x)
        }
    }
}
