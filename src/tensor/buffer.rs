//! Copies between tensors and a program's own wgpu buffers.

use std::ops::Range;

use wgpu::BufferUsages;

use super::Tensor;
use crate::error::{Result, ensure, error, named};
use crate::layout::{Shape, sizes};
use crate::runtime::{Status, Storage, words_around};
use crate::{DType, Device};

/// # wgpu buffers
///
/// These need the feature `wgpu-31`. The bytes are laid out as in [`to_bytes`](Self::to_bytes), at any offset, and never
/// leave the GPU. Each call submits its copy and does not wait for it: the copy comes after all that you submitted
/// before the call, and before all that you submit after it.
///
/// ```
/// use wgtensor::prelude::*;
/// use wgtensor::wgpu;
///
/// let gpu = Device::new()?;
/// let buffer = gpu.wgpu_device().create_buffer(&wgpu::BufferDescriptor {
///     label: Some("vertices"),
///     size: 16,
///     usage: wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST,
///     mapped_at_creation: false,
/// });
/// Tensor::arange(&gpu, 1..4, DType::F32).copy_to_buffer(&buffer, 4)?;
/// let back = Tensor::copy_from_buffer(&gpu, &buffer, 0, [2, 2], DType::F32)?;
/// assert_eq!(back.to_vec::<f32>()?, [0.0, 1.0, 2.0, 3.0]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[cfg(feature = "wgpu-31")]
impl Tensor {
    /// A copy of the bytes of `buffer` from `offset` on. Any nonzero byte is the bool 1.
    ///
    /// # Errors
    ///
    /// If `buffer` lacks `COPY_SRC`, is too small, mapped, destroyed or of another device, or the tensor does not fit the
    /// device. A browser reports a mapped, destroyed or foreign buffer late, so there reading the tensor is the error.
    pub fn copy_from_buffer(
        device: &Device,
        buffer: &wgpu::Buffer,
        offset: u64,
        shape: impl Shape,
        dtype: DType,
    ) -> Result<Self> {
        let shape = &sizes("copy_from_buffer", shape)?[..];
        named("copy_from_buffer", || {
            let bytes = checked_range(device, buffer, offset, shape, dtype)?;
            check_usage(buffer, BufferUsages::COPY_SRC, "to be copied from")?;
            Ok(Self::on(device, device.engine().copy_in(buffer, bytes, dtype, shape)?))
        })
    }

    /// Writes the elements to `buffer` at `offset`, and changes no other byte.
    ///
    /// A spoiled tensor is an error, and nothing is written. Where the range check of a recent [`take`](Self::take) is
    /// still open, this call waits for it. A browser cannot wait, so there that is an error too.
    /// [`copy_to_buffer_async`](Self::copy_to_buffer_async) never waits, and reports that later.
    ///
    /// # Errors
    ///
    /// If `buffer` lacks `COPY_DST`, is too small, mapped, destroyed or of another device, or work that the tensor depends
    /// on is known to have failed. Where the bytes do not start and end on multiples of 4, `buffer` needs `COPY_SRC` too.
    pub fn copy_to_buffer(&self, buffer: &wgpu::Buffer, offset: u64) -> Result<()> {
        #[cfg(not(target_family = "wasm"))]
        let before_copy = |status: &Status| self.engine().runtime.wait_for_reports(status);
        #[cfg(target_family = "wasm")]
        let before_copy = |status: &Status| {
            let is_known = self.engine().runtime.gpu().awaited_by(status).is_empty();
            ensure!(is_known, Value, "a browser cannot wait for the tensor's range check: use `copy_to_buffer_async`");
            status.so_far()
        };
        named("copy_to_buffer", || self.copied_to(buffer, offset, before_copy).map(drop))
    }

    /// [`copy_to_buffer`](Self::copy_to_buffer), with a future that says whether the buffer got the right values.
    ///
    /// The copy is submitted by this call. The future borrows nothing, and completes on any executor once the copy is
    /// done.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # use wgtensor::wgpu;
    /// # let gpu = Device::new()?;
    /// # let usage = wgpu::BufferUsages::COPY_DST;
    /// # let descriptor = wgpu::BufferDescriptor { label: None, size: 16, usage, mapped_at_creation: false };
    /// # let buffer = gpu.wgpu_device().create_buffer(&descriptor);
    /// let copied = Tensor::ones(&gpu, [4], DType::F32).copy_to_buffer_async(&buffer, 0);
    /// pollster::block_on(copied)?;
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As `copy_to_buffer`, and also for what is known only later: an index out of range, a lost device, or anything that
    /// a browser refused.
    pub fn copy_to_buffer_async(&self, buffer: &wgpu::Buffer, offset: u64) -> impl Future<Output = Result<()>> + use<> {
        let runtime = &self.engine().runtime;
        let fence = self
            .copied_to(buffer, offset, Status::so_far)
            .and_then(|copied| runtime.read(&copied, 0..0, |_, _, _| Ok(())));
        let done = runtime.future_of(fence);
        async { done.await.map_err(|error| error.during("copy_to_buffer_async")) }
    }

    fn copied_to(
        &self,
        buffer: &wgpu::Buffer,
        offset: u64,
        before_copy: impl FnOnce(&Status) -> Result<()>,
    ) -> Result<Storage> {
        let bytes = checked_range(&self.device, buffer, offset, self.shape(), self.dtype())?;
        check_usage(buffer, BufferUsages::COPY_DST, "to be copied to")?;
        if !bytes.is_empty() && words_around(&bytes) != bytes {
            let purpose = format!("to keep the neighbours of bytes {bytes:?}, which are not whole 4-byte words");
            check_usage(buffer, BufferUsages::COPY_SRC, &purpose)?;
        }
        self.engine().copy_out(&self.view, buffer, offset, before_copy)
    }
}

/// The bytes of `buffer` that such a tensor takes from `offset` on.
fn checked_range(
    device: &Device,
    buffer: &wgpu::Buffer,
    offset: u64,
    shape: &[usize],
    dtype: DType,
) -> Result<Range<u64>> {
    let (len, size) = (device.engine().capabilities.stored_bytes(dtype, shape)?, buffer.size());
    let end = offset.checked_add(len).filter(|&end| end <= size).ok_or_else(|| {
        error!(Value, "{dtype} {shape:?} takes {len} bytes from offset {offset}, but the buffer has {size}")
    })?;
    ensure!(
        len == 0 || end <= size / 4 * 4,
        Value,
        "wgpu copies whole 4-byte words, so the last {} of the buffer's {size} bytes are out of reach",
        size % 4
    );
    Ok(offset..end)
}

fn check_usage(buffer: &wgpu::Buffer, needed: BufferUsages, purpose: &str) -> Result<()> {
    let names = |usage: BufferUsages| usage.iter_names().map(|(name, _)| name).collect::<Vec<_>>().join(" | ");
    let usage = buffer.usage();
    ensure!(usage.contains(needed), Value, "the buffer needs {} {purpose}, but has {}", names(needed), names(usage));
    Ok(())
}
