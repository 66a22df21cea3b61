//! Conversions from and to `ndarray`'s arrays.

use ndarray::{Array, ArrayRef, Dimension, IxDyn};

use crate::error::{Result, error, named};
use crate::{Device, Element, Tensor};

/// # ndarray
///
/// With the feature `ndarray`, for version 0.17 of that crate, which is re-exported.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// use wgtensor::ndarray::{self, Array2, array};
///
/// let x = Tensor::from_ndarray(&gpu, &array![[1, 2, 3], [4, 5, 6]].t())?;
/// let doubled: Array2<i32> = (&x * 2).to_ndarray()?;
/// assert_eq!(doubled, array![[2, 8], [4, 10], [6, 12]]);
/// assert_eq!(pollster::block_on(x.to_ndarray_async::<i32, ndarray::Ix2>())?[[2, 1]], 6);
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[cfg(feature = "ndarray")]
impl Tensor {
    /// A copy of an array or view, whatever its strides.
    ///
    /// # Errors
    ///
    /// If it does not fit the device.
    pub fn from_ndarray<T: Element, D: Dimension>(device: &Device, array: &ArrayRef<T, D>) -> Result<Self> {
        named("from_ndarray", || {
            // A broadcast view can be far larger than the memory behind it, so this comes before the copy.
            device.engine().capabilities.stored_bytes(T::DTYPE, array.shape())?;
            let packed = array.as_standard_layout();
            let elements = packed.as_slice().ok_or_else(|| error!(Value, "ndarray did not pack the array"))?;
            Self::uploaded(device, T::to_element_bytes(elements), array.shape(), T::DTYPE)
        })
    }

    /// The elements as a row-major array: an `ArrayD`, or one of this tensor's rank.
    ///
    /// # Errors
    ///
    /// If `D` has another rank, and as [`to_vec`](Self::to_vec).
    #[cfg(not(target_family = "wasm"))]
    pub fn to_ndarray<T: Element, D: Dimension>(&self) -> Result<Array<T, D>> {
        named("to_ndarray", || arrange(self.dimension()?, self.wait_for(Self::collect_vec)?))
    }

    /// `to_ndarray` without blocking, on every target. The read starts with this call.
    ///
    /// # Errors
    ///
    /// As its blocking twin.
    pub fn to_ndarray_async<T: Element, D: Dimension>(&self) -> impl Future<Output = Result<Array<T, D>>> + use<T, D> {
        let started = self.dimension().map(|dimension| (dimension, self.future_of(Self::collect_vec)));
        async {
            let (dimension, read) = named("to_ndarray_async", || started)?;
            let elements = read.await;
            named("to_ndarray_async", || arrange(dimension, elements?))
        }
    }

    fn dimension<D: Dimension>(&self) -> Result<D> {
        let (shape, rank) = (self.shape(), D::NDIM.unwrap_or(self.rank()));
        D::from_dimension(&IxDyn(shape)).ok_or_else(|| error!(Shape, "shape {shape:?} does not have rank {rank}"))
    }
}

fn arrange<T, D: Dimension>(dimension: D, elements: Vec<T>) -> Result<Array<T, D>> {
    Array::from_shape_vec(dimension.clone(), elements)
        .map_err(|error| error!(Limit, "ndarray cannot hold shape {dimension:?}: {error}"))
}
