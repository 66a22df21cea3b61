//! Running lazy work ahead of a read, and looking at its kernels.

use super::{Params, Tensor};
use crate::error::{Result, named};

/// # Lazy work
impl Tensor {
    /// Queues the work for this tensor now, without waiting for it, and returns the tensor.
    ///
    /// No program needs this for its results or its memory. Use it to time work, or to compute once what many later
    /// expressions share. Small work is gathered into batches, which a read or
    /// [`synchronize`](crate::Device::synchronize) sends off at the latest.
    #[doc = example!([1, 2], "square().eval()", i32: [1, 4])]
    /// # Errors
    ///
    /// If the tensor is too large to store, or the device is out of memory or lost.
    pub fn eval(&self) -> Result<Self> {
        named("eval", || self.moved_to(self.engine().eval([&self.view])?.swap_remove(0)))
    }

    /// [`eval`](Self::eval) for all the tensors of an array, a `Vec` or other [`Params`], which are planned together: what
    /// they share is computed once, and results of one shape with inputs in common are one kernel.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// let x = Tensor::from_slice(&gpu, &[1.0_f32, 4.0], [2])?;
    /// let [root, double] = Tensor::eval_all([x.sqrt()?, x.mul(2)?])?;
    /// assert_eq!(gpu.stats().dispatches, 1);
    /// assert_eq!((root.to_vec::<f32>()?, double.to_vec::<f32>()?), (vec![1.0, 2.0], vec![2.0, 8.0]));
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As `eval`, and if the tensors are on two devices.
    #[doc(alias = "eval")]
    pub fn eval_all<T: Params>(mut tensors: T) -> Result<T> {
        named("eval_all", || Self::eval_in_place(tensors.tensors_mut()))?;
        Ok(tensors)
    }

    fn eval_in_place(all: Vec<&mut Self>) -> Result<()> {
        let Some(device) = all.first().map(|first| first.device.clone()) else { return Ok(()) };
        all.iter().try_for_each(|tensor| device.check_same(&tensor.device))?;
        let views = device.engine().eval(all.iter().map(|tensor| &tensor.view))?;
        all.into_iter().zip(views).try_for_each(|(tensor, view)| tensor.moved_to(view).map(|stored| *tensor = stored))
    }

    /// The WGSL that computes this tensor from stored ones, to read. Its form may change in any release. With the
    /// default feature `source`.
    ///
    /// A tensor that is stored already gives the kernel that would copy it.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// let x = Tensor::from_slice(&gpu, &[1.0_f32, 2.0], [2])?;
    /// assert!((&x + 1.0).tanh().source()?.contains("F32_tanh"));
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the tensor, or something beneath it that cannot be fused, is too large to store.
    #[cfg(feature = "source")]
    pub fn source(&self) -> Result<String> {
        named("source", || Ok(self.engine().sources(&self.view)?.join("\n// The next kernel:\n\n")))
    }
}
