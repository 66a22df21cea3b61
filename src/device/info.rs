//! What a device reports of itself.

use std::fmt;

use crate::text::Joined;

/// The adapter behind a [`Device`](crate::Device). `Display` gives one line for a log.
///
/// ```
/// # let gpu = wgtensor::Device::new()?;
/// let info = gpu.info();
/// if info.is_software {
///     println!("{} runs on the CPU", info.name);
/// }
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// The adapter's name, as far as a browser reveals it.
    pub name: String,
    /// `vulkan`, `metal`, `dx12`, `gl` or `webgpu`.
    pub backend: String,
    /// The driver's name and version, where it gives them.
    pub driver: String,
    /// Whether the adapter runs on the CPU.
    pub is_software: bool,
    /// The set of kernels that it runs.
    pub tuning: crate::Tuning,
    /// Whether f64 arithmetic uses the adapter's own. Otherwise it runs on integers.
    pub hardware_f64: bool,
    /// Whether `f16` ops use the GPU's matrix units, and if not, why.
    pub matrix_units: crate::MatrixUnits,
    /// Whether the device was opened in [baseline mode](crate::DeviceBuilder::baseline).
    pub baseline: bool,
    /// The most bytes that one stored tensor may take.
    pub max_tensor_bytes: u64,
}

impl fmt::Display for DeviceInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_usual = self.is_software == (self.tuning == crate::Tuning::Software);
        let tuning = if is_usual { String::new() } else { format!("{} tuning", self.tuning) };
        let details = [self.backend.as_str(), &self.driver, if self.baseline { "baseline" } else { "" }, &tuning];
        let details: Vec<_> = details.into_iter().filter(|detail| !detail.is_empty()).collect();
        write!(f, "{} [{}]", self.name, details.joined(", "))
    }
}

/// A device's counters, from [`Device::stats`](crate::Device::stats).
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let x = Tensor::from_slice(&gpu, &[1.0_f32, 2.0], [2])?;
/// (&x * &x + &x).sqrt().eval()?;
/// assert_eq!(gpu.stats().dispatches, 1); // three ops, one kernel
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Kernel dispatches queued since the device was opened.
    pub dispatches: u64,
    /// Kernels compiled since the device was opened.
    pub pipelines: u64,
    /// Batches of work handed to the driver since the device was opened. Each read and `synchronize` is at least one.
    pub submits: u64,
    /// Reads of values since the device was opened, with those of the counts that ops such as `nonzero` wait for.
    pub reads: u64,
    /// The bytes of the buffers held now, by tensors, pending work and the pool.
    pub bytes_allocated: u64,
    /// The bytes of the stored tensors that are held now, by the program or by lazy results. Each is rounded up to a
    /// multiple of 64.
    pub bytes_live: u64,
    /// The bytes that kernels and copies on the device have read and written since it was opened, counted from their
    /// shapes. Uploads and reads do not count.
    pub bytes_moved: u64,
}
