//! New tensors.

pub mod grid;
pub mod masks;
pub mod ranges;
mod spaced;
pub mod windows;

use std::borrow::Cow;
use std::ops::Range;

use crate::Device;
use crate::dtype::{DType, Element, Kind, Scalar};
use crate::error::{Result, ensure, named};
use crate::graph::View;
use crate::layout::{Int, Shape, checked_len, sizes, too_many_elements};
use crate::tensor::operand::Value;
use crate::tensor::{Operand, Tensor};

/// # Creation
///
/// Every one of these returns an error for a rank past 32 or more than 2³¹ elements. Only `from_slice` and
/// `from_bytes` take memory at once; the others are lazy, and fuse into what uses them.
impl Tensor {
    /// A copy of `data`, which holds the elements in row-major order.
    ///
    /// ```
    /// # use wgtensor::{DType, Device, Tensor};
    /// # let gpu = Device::new()?;
    /// let x = Tensor::from_slice(&gpu, &[1_i16, 2, 3, 4, 5, 6], [2, 3])?;
    /// assert_eq!((x.dtype(), x.shape()), (DType::I16, &[2, 3][..]));
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `data` does not fill `shape` exactly, or does not fit the device.
    pub fn from_slice<T: Element>(device: &Device, data: &[T], shape: impl Shape) -> Result<Self> {
        let shape = &sizes("from_slice", shape)?[..];
        named("from_slice", || {
            let given = data.len();
            let len = checked_len(shape)?;
            ensure!(given == len, Shape, "shape {shape:?} has {len} elements, but {given} were given");
            Ok(Self::on(device, device.engine().upload(T::to_element_bytes(data), T::DTYPE, shape)?))
        })
    }

    /// A copy of `bytes`, which hold the elements little-endian and in row-major order. Every bit is kept, except that
    /// any nonzero byte is the bool 1.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// let x = Tensor::from_bytes(&gpu, &[0x38, 0x7e], [2], DType::F8E4M3)?;
    /// assert_eq!(x.cast(DType::F32).to_vec::<f32>()?, [1.0, 448.0]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `bytes` do not fill `shape` exactly, or do not fit the device.
    #[doc(alias = "asarray")]
    pub fn from_bytes(device: &Device, bytes: &[u8], shape: impl Shape, dtype: DType) -> Result<Self> {
        let shape = &sizes("from_bytes", shape)?[..];
        named("from_bytes", || Self::uploaded(device, bytes, shape, dtype))
    }

    /// `from_bytes`, for use within another op.
    pub(crate) fn uploaded(device: &Device, bytes: &[u8], shape: &[usize], dtype: DType) -> Result<Self> {
        let (needed, given) = (device.engine().capabilities.stored_bytes(dtype, shape)?, bytes.len());
        ensure!(given as u64 == needed, Shape, "{dtype} {shape:?} takes {needed} bytes, but {given} were given");
        let mut bytes = Cow::Borrowed(bytes);
        if dtype == DType::Bool && bytes.iter().any(|&byte| byte > 1) {
            bytes.to_mut().iter_mut().for_each(|byte| *byte = u8::from(*byte != 0));
        }
        Ok(Self::on(device, device.engine().upload(&bytes, dtype, shape)?))
    }

    /// Zeros, or `false`.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// assert_eq!(Tensor::zeros(&gpu, [2], DType::I64).to_vec::<i64>()?, [0, 0]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `shape` is past the limits.
    pub fn zeros(device: &Device, shape: impl Shape, dtype: DType) -> Result<Self> {
        let shape = &sizes("zeros", shape)?[..];
        named("zeros", || Self::filled(device, shape, 0.into(), dtype))
    }

    /// Ones, or `true`.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// assert_eq!(Tensor::ones(&gpu, [2], DType::F32).to_vec::<f32>()?, [1.0, 1.0]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `shape` is past the limits.
    pub fn ones(device: &Device, shape: impl Shape, dtype: DType) -> Result<Self> {
        let shape = &sizes("ones", shape)?[..];
        named("ones", || Self::filled(device, shape, 1.into(), dtype))
    }

    /// `value`, [cast](Self::cast) to `dtype` and broadcast to `shape`.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// assert_eq!(Tensor::full(&gpu, [2], 7, DType::U8).to_vec::<u8>()?, [7, 7]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `value` is an int that does not fit an int dtype, or cannot be cast or broadcast.
    pub fn full(device: &Device, shape: impl Shape, value: impl Into<Operand>, dtype: DType) -> Result<Self> {
        let shape = &sizes("full", shape)?[..];
        named("full", || Self::filled(device, shape, value.into(), dtype))
    }

    /// [`zeros`](Self::zeros) of this tensor's shape and dtype, on its device.
    #[doc = example!([7_u8, 8], "zeros_like()", u8: [0, 0])]
    /// # Errors
    ///
    /// [As any op](Self#errors).
    pub fn zeros_like(&self) -> Result<Self> {
        named("zeros_like", || Self::filled(&self.device, self.shape(), 0.into(), self.dtype()))
    }

    /// [`ones`](Self::ones) of this tensor's shape and dtype, on its device.
    #[doc = example!([7_u8, 8], "ones_like()", u8: [1, 1])]
    /// # Errors
    ///
    /// [As any op](Self#errors).
    pub fn ones_like(&self) -> Result<Self> {
        named("ones_like", || Self::filled(&self.device, self.shape(), 1.into(), self.dtype()))
    }

    /// [`full`](Self::full) of this tensor's shape and dtype, on its device.
    #[doc = example!([7_u8, 8], "full_like(2.5)", u8: [2, 2])]
    /// # Errors
    ///
    /// As `full`.
    pub fn full_like(&self, value: impl Into<Operand>) -> Result<Self> {
        named("full_like", || Self::filled(&self.device, self.shape(), value.into(), self.dtype()))
    }

    /// The ints of `range`, each [cast](Self::cast) to `dtype`. A range that does not ascend gives an empty tensor.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// assert_eq!(Tensor::arange(&gpu, -1..2, DType::F32).to_vec::<f32>()?, [-1.0, 0.0, 1.0]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `dtype` is an int that does not hold them all.
    pub fn arange<T: Int>(device: &Device, range: Range<T>, dtype: DType) -> Result<Self> {
        named("arange", || {
            let (start, end) = (range.start.widen(), range.end.widen());
            let len = usize::try_from((end - start).max(0))
                .map_err(|_| too_many_elements(format_args!("the size of {start}..{end}")))?;
            if len > 0 && dtype.kind() == Kind::Int {
                Scalar::Int(start).to(dtype).and(Scalar::Int(end - 1).to(dtype))?;
            }
            let wide = if start.max(end) > i64::MAX.into() { DType::U64 } else { DType::I64 };
            Self::indices(device, len)?.converted(wide)?.add(start)?.converted(dtype)
        })
    }

    /// The identity matrix of `n` rows.
    ///
    /// ```
    /// # use wgtensor::prelude::*;
    /// # let gpu = Device::new()?;
    /// assert_eq!(Tensor::eye(&gpu, 2, DType::I32).to_vec::<i32>()?, [1, 0, 0, 1]);
    /// # Ok::<(), wgtensor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `n * n` is past the limits.
    pub fn eye(device: &Device, n: usize, dtype: DType) -> Result<Self> {
        named("eye", || {
            checked_len(&[n, n])?;
            let indices = Self::indices(device, n)?;
            indices.unsqueeze(1)?.eq(&indices)?.converted(dtype)
        })
    }

    /// `full`, for use within another op.
    pub(crate) fn filled(device: &Device, shape: &[usize], value: Operand, dtype: DType) -> Result<Self> {
        checked_len(shape)?;
        match value.0? {
            Value::Scalar(scalar) => Ok(Self::on(device, View::constant(scalar.to(dtype)?, shape))),
            Value::Tensor(tensor) => {
                device.check_same(&tensor.device)?;
                let tensor = tensor.converted(dtype)?;
                Ok(tensor.with_layout(tensor.layout().broadcast_to(shape)?))
            }
        }
    }

    /// `0..len` as `u32`.
    pub(crate) fn indices(device: &Device, len: usize) -> Result<Self> {
        Ok(Self::on(device, View::indices(checked_len(&[len])?)))
    }

    /// The `u32` indices of one of its axes, in a shape that broadcasts along the others.
    pub(crate) fn indices_along(&self, axis: usize) -> Result<Self> {
        let indices = Self::indices(&self.device, self.shape()[axis])?;
        Ok(indices.with_layout(indices.layout().repeat_at(1, &vec![1; self.rank() - 1 - axis])))
    }

    pub(crate) fn on(device: &Device, view: View) -> Self {
        Self { device: device.clone(), view, unrounded: None }
    }
}
