//! Running lazy work ahead of a read, and looking at its kernels.

use super::Tensor;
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
        named("eval", || Ok(self.with_view(self.engine().eval(&self.view)?)))
    }

    /// The WGSL that computes this tensor from stored ones, to read. Its form may change in any release. With the
    /// default feature `source`.
    ///
    /// A tensor that is stored already, as the result of a reduction is, gives the kernel that would copy it.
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
    /// If the tensor is too large to store, or an operand that cannot be fused could not be computed.
    #[cfg(feature = "source")]
    pub fn source(&self) -> Result<String> {
        named("source", || Ok(self.engine().sources(&self.view)?.join("\n// The next kernel:\n\n")))
    }
}
