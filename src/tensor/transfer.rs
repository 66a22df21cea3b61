//! Copies from one device to another.

use super::Tensor;
use crate::Device;
use crate::error::{Result, ensure, named};

/// # Other devices
impl Tensor {
    /// The same values on `device`, by way of the host. On its own device a tensor stays as it is.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// let (first, second) = (Device::new()?, Device::new()?);
    /// let x = Tensor::arange(&first, 0..2, DType::I32).to_device(&second)?;
    /// assert_eq!((x.device(), x.to_vec::<i32>()?), (&second, vec![0, 1]));
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As a [read](Self#reading), and if it does not fit `device` or a gradient is being taken of it.
    #[cfg(not(target_family = "wasm"))]
    pub fn to_device(&self, device: &Device) -> Result<Self> {
        named("to_device", || match self.has_to_leave_for(device)? {
            true => Self::uploaded(device, &self.wait_for(Self::collect_bytes)?, self.shape(), self.dtype()),
            false => Ok(self.clone()),
        })
    }

    #[doc = twin!("to_device")]
    pub fn to_device_async(&self, device: &Device) -> impl Future<Output = Result<Self>> + use<> {
        let read = self.has_to_leave_for(device).map(|leaves| leaves.then(|| self.future_of(Self::collect_bytes)));
        let (tensor, device) = (self.clone(), device.clone());
        async move {
            let Some(read) = named("to_device_async", || read)? else { return Ok(tensor) };
            let bytes = read.await;
            named("to_device_async", || Self::uploaded(&device, &bytes?, tensor.shape(), tensor.dtype()))
        }
    }

    fn has_to_leave_for(&self, device: &Device) -> Result<bool> {
        let leaves = self.device != *device;
        ensure!(!(leaves && self.is_traced()), Value, "no gradient passes between devices; use `stop_gradient` first");
        Ok(leaves)
    }
}
