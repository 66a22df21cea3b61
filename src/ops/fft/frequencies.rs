//! The frequencies of a transform's entries, and their order.

use crate::error::{Result, composed, ensure};
use crate::layout::Axes;
use crate::{DType, Device, Tensor};

/// # Frequencies
impl Tensor {
    /// The frequency of each entry of the [`fft`](Self::fft) of `len` samples that are `spacing` apart: from 0 up, then
    /// the negative ones. They are computed in `f64`.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// assert_eq!(Tensor::fftfreq(&gpu, 4, 0.25, DType::F32).to_vec::<f32>()?, [0.0, 1.0, -2.0, -1.0]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `len` or `spacing` is 0, or `dtype` is no float.
    pub fn fftfreq(device: &Device, len: usize, spacing: f64, dtype: DType) -> Result<Self> {
        composed("fftfreq", || {
            let entries = Self::indices(device, len)?.converted(DType::I64)?;
            entries.lt(len.div_ceil(2))?.select(&entries, entries.sub(len))?.as_frequencies(len, spacing, dtype)
        })
    }

    /// The same for [`rfft`](Self::rfft): `len / 2 + 1` frequencies from 0 up.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// assert_eq!(Tensor::rfftfreq(&gpu, 4, 0.25, DType::F32).to_vec::<f32>()?, [0.0, 1.0, 2.0]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As `fftfreq`.
    pub fn rfftfreq(device: &Device, len: usize, spacing: f64, dtype: DType) -> Result<Self> {
        composed("rfftfreq", || Self::indices(device, len / 2 + 1)?.as_frequencies(len, spacing, dtype))
    }

    /// With the frequency 0 moved to the middle of each of `axes`. It takes every dtype.
    #[doc = example!([0, 1, -1], "fftshift(..)", i32: [-1, 0, 1])]
    /// # Errors
    ///
    /// If an axis is out of range.
    pub fn fftshift(&self, axes: impl Into<Axes>) -> Result<Self> {
        composed("fftshift", || self.rolled_halfway(&axes.into(), 1))
    }

    /// The inverse of [`fftshift`](Self::fftshift), from which it differs on an axis of odd length.
    #[doc = example!([-1, 0, 1], "ifftshift(..)", i32: [0, 1, -1])]
    /// # Errors
    ///
    /// If an axis is out of range.
    pub fn ifftshift(&self, axes: impl Into<Axes>) -> Result<Self> {
        composed("ifftshift", || self.rolled_halfway(&axes.into(), -1))
    }

    fn as_frequencies(&self, len: usize, spacing: f64, dtype: DType) -> Result<Self> {
        ensure!(dtype.is_float(), DType, "not defined for {dtype}, only for float dtypes");
        ensure!(len > 0 && spacing != 0.0, Value, "{len} samples that are {spacing:?} apart have no frequencies");
        self.converted(DType::F64)?.mul((len as f64 * spacing).recip())?.converted(dtype)
    }

    fn rolled_halfway(&self, axes: &Axes, direction: i64) -> Result<Self> {
        let axes = axes.resolve_with_repeats(self.shape())?;
        let shifts: Vec<_> = axes.iter().map(|&axis| direction * (self.shape()[axis] / 2) as i64).collect();
        self.roll(shifts, &axes[..])
    }
}
