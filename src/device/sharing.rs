//! Sharing a wgpu device with the rest of a program.

use super::{Device, DeviceBuilder};
use crate::error::{Result, ensure, named};
use crate::runtime::Gpu;

/// # Sharing with wgpu
///
/// These need the feature `wgpu-31`.
///
/// ```
/// use wgtensor::{Device, wgpu};
///
/// let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
/// let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
/// let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
///
/// let gpu = Device::from_wgpu(device.clone(), queue.clone())?;
/// assert_eq!((gpu.wgpu_device(), gpu.wgpu_queue()), (&device, &queue));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Device {
    /// Runs tensors on a device that you opened, within the limits and features that you asked for.
    ///
    /// Its error and device-lost handlers stay yours, and no error of this crate's reaches them. This crate submits to the
    /// queue and polls the device, so your own wgpu callbacks may run inside its calls, or on its polling thread. They may
    /// queue ops and start reads, but should not block on one.
    ///
    /// # Errors
    ///
    /// If `queue` is not that of `device`, or a limit is too low for compute kernels. wgpu's downlevel defaults are enough.
    /// With a foreign queue for a device whose own was dropped, wgpu panics: that is caught where panics unwind.
    pub fn from_wgpu(device: wgpu::Device, queue: wgpu::Queue) -> Result<Self> {
        Self::builder().build_from_wgpu(device, queue)
    }

    /// The wgpu device that the tensors are on. Once it is destroyed, every read that has not returned is an error.
    pub fn wgpu_device(&self) -> &wgpu::Device {
        &self.engine().runtime.gpu().device
    }

    /// Its queue.
    pub fn wgpu_queue(&self) -> &wgpu::Queue {
        &self.engine().runtime.gpu().queue
    }
}

impl DeviceBuilder {
    /// [`Device::from_wgpu`] with these options. Those that choose an adapter have no effect.
    ///
    /// ```
    /// # use wgtensor::Device;
    /// # let other = Device::new()?;
    /// # let (device, queue) = (other.wgpu_device().clone(), other.wgpu_queue().clone());
    /// let gpu = Device::builder().pool_limit(16 << 20).build_from_wgpu(device, queue)?;
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As `Device::from_wgpu`.
    pub fn build_from_wgpu(self, device: wgpu::Device, queue: wgpu::Queue) -> Result<Device> {
        named("from_wgpu", || {
            // wgpu panics here when the device's own queue is gone, in which case this is another.
            let own_queue = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| device.queue()));
            ensure!(own_queue.is_ok_and(|own| own == queue), DeviceMismatch, "the queue belongs to another device");
            self.build_on(Gpu::borrowed(device, queue))
        })
    }
}
