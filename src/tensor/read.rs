//! Getting values out.

use super::Tensor;
use crate::dtype::Element;
#[cfg(not(target_family = "wasm"))]
use crate::error::named;
use crate::error::{Result, ensure, error};
use crate::runtime::Readback;

/// Defines a read as a blocking call for native targets, and its `_async` twin for all.
macro_rules! read {
    ($(#[$doc:meta])* fn $name:ident, $twin:ident $(<$element:ident>)? -> $output:ty = $start:ident;) => {
        $(#[$doc])*
        #[cfg(not(target_family = "wasm"))]
        pub fn $name$(<$element: Element>)?(&self) -> Result<$output> {
            named(stringify!($name), || self.wait_for(Self::$start))
        }

        #[doc = concat!("[`", stringify!($name), "`](Self::", stringify!($name), ") without blocking, on every target.")]
        ///
        /// The read starts with this call. The future borrows nothing, and completes on any executor.
        ///
        /// # Errors
        ///
        /// As its blocking twin.
        pub fn $twin$(<$element: Element>)?(&self) -> impl Future<Output = Result<$output>> + use<$($element)?> {
            let read = self.future_of(Self::$start);
            async { read.await.map_err(|error| error.during(stringify!($twin))) }
        }
    };
}

/// # Reading
///
/// A read runs whatever the tensor still waits for. It reports a failure of any work that the values depend on, such
/// as an index out of range or a lost device, and never returns stale data. The blocking calls exist on native only.
///
/// ```
/// # use wgtensor::prelude::*;
/// # pollster::block_on(async {
/// let gpu = Device::request().await?;
/// let x = Tensor::arange(&gpu, 0..3, DType::U8)?;
/// let (all, total) = (x.to_vec_async::<u8>(), x.sum(..).to_scalar_async::<u64>()); // both are under way
/// assert_eq!((all.await?, total.await?), (x.to_bytes_async().await?, 3));
/// # Ok::<(), wgtensor::Error>(()) })?;
/// # Ok::<(), wgtensor::Error>(())
/// ```
impl Tensor {
    read! {
        /// The elements in row-major order.
        #[doc = example!([1, 2], "neg()", i32: [-1, -2])]
        /// # Errors
        ///
        /// If `T` is of another dtype, the tensor is too large to store, or work that it depends on failed.
        fn to_vec, to_vec_async<T> -> Vec<T> = read_vec;
    }

    read! {
        /// The one element, of a tensor of any rank.
        ///
        /// ```
        /// # use wgtensor::prelude::*;
        /// # let gpu = Device::new()?;
        /// assert_eq!(Tensor::ones(&gpu, [5], DType::F32).sum(..).to_scalar::<f32>()?, 5.0);
        /// # Ok::<(), wgtensor::Error>(())
        /// ```
        ///
        /// # Errors
        ///
        /// If there is not exactly one element, `T` is of another dtype, or work that it depends on failed.
        fn to_scalar, to_scalar_async<T> -> T = read_scalar;
    }

    read! {
        /// The elements' bytes, little-endian and in row-major order. A bool is one byte, 0 or 1.
        ///
        /// ```
        /// # use wgtensor::prelude::*;
        /// # let gpu = Device::new()?;
        /// assert_eq!(Tensor::ones(&gpu, [1], DType::BF16).to_bytes()?, [0x80, 0x3f]);
        /// # Ok::<(), wgtensor::Error>(())
        /// ```
        ///
        /// # Errors
        ///
        /// If the tensor is too large to store, or work that it depends on failed.
        fn to_bytes, to_bytes_async -> Vec<u8> = read_bytes;
    }

    /// Does a read on behalf of a public call, whose name its errors are still open to.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn wait_for<T>(&self, read: fn(&Self) -> Result<Readback<T>>) -> Result<T> {
        self.engine().runtime.wait_for(read(self)?)
    }

    /// The same without blocking.
    pub(crate) fn future_of<T>(
        &self,
        read: fn(&Self) -> Result<Readback<T>>,
    ) -> impl Future<Output = Result<T>> + use<T> {
        self.engine().runtime.future_of(read(self))
    }

    pub(crate) fn read_vec<T: Element>(&self) -> Result<Readback<Vec<T>>> {
        self.check_element::<T>()?;
        self.engine().read(&self.view, elements)
    }

    pub(super) fn read_scalar<T: Element>(&self) -> Result<Readback<T>> {
        self.check_element::<T>()?;
        ensure!(self.len() == 1, Shape, "shape {:?} has {} elements, not one", self.shape(), self.len());
        self.engine().read(&self.view, |_, bytes, _| Ok(T::from_element_bytes(bytes)))
    }

    pub(crate) fn read_bytes(&self) -> Result<Readback<Vec<u8>>> {
        self.engine().read(&self.view, elements)
    }

    fn check_element<T: Element>(&self) -> Result<()> {
        let (dtype, asked) = (self.dtype(), T::DTYPE);
        ensure!(dtype == asked, DType, "the tensor is {dtype}, but {asked} was asked for; `cast` it first");
        Ok(())
    }
}

fn elements<T: Element>(so_far: Option<Vec<T>>, bytes: &[u8], total: u64) -> Result<Vec<T>> {
    let (mut elements, chunks) = (so_far.unwrap_or_default(), bytes.chunks_exact(size_of::<T>()));
    let len = usize::try_from(total / size_of::<T>() as u64).unwrap_or(usize::MAX);
    elements
        .try_reserve_exact(len - elements.len())
        .map_err(|_| error!(OutOfMemory, "the host refused {total} bytes"))?;
    // One copy is as fast in a debug build as in any other, where a loop is a hundred times slower.
    match T::in_place(bytes) {
        Some(all) => elements.extend_from_slice(all),
        None => elements.extend(chunks.map(T::from_element_bytes)),
    }
    Ok(elements)
}
