//! Getting values out.

use super::Tensor;
use crate::dtype::Element;
#[cfg(not(target_family = "wasm"))]
use crate::error::named;
use crate::error::{Result, ensure, error};
use crate::runtime::Collect;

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
    /// The elements in row-major order.
    #[doc = example!([1, 2], "neg()", i32: [-1, -2])]
    /// # Errors
    ///
    /// If `T` is of another dtype, the tensor is too large to store, or work that it depends on failed.
    #[cfg(not(target_family = "wasm"))]
    pub fn to_vec<T: Element>(&self) -> Result<Vec<T>> {
        named("to_vec", || self.wait_for(Self::collect_vec))
    }

    #[doc = twin!("to_vec")]
    pub fn to_vec_async<T: Element>(&self) -> impl Future<Output = Result<Vec<T>>> + use<T> {
        let read = self.future_of(Self::collect_vec);
        async { read.await.map_err(|error| error.during("to_vec_async")) }
    }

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
    #[cfg(not(target_family = "wasm"))]
    pub fn to_scalar<T: Element>(&self) -> Result<T> {
        named("to_scalar", || self.wait_for(Self::collect_scalar))
    }

    #[doc = twin!("to_scalar")]
    pub fn to_scalar_async<T: Element>(&self) -> impl Future<Output = Result<T>> + use<T> {
        let read = self.future_of(Self::collect_scalar);
        async { read.await.map_err(|error| error.during("to_scalar_async")) }
    }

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
    #[cfg(not(target_family = "wasm"))]
    #[doc(alias = "asarray")]
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        named("to_bytes", || self.wait_for(Self::collect_bytes))
    }

    #[doc = twin!("to_bytes")]
    pub fn to_bytes_async(&self) -> impl Future<Output = Result<Vec<u8>>> + use<> {
        let read = self.future_of(Self::collect_bytes);
        async { read.await.map_err(|error| error.during("to_bytes_async")) }
    }

    /// Does a read on behalf of a public call, whose name its errors are still open to.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn wait_for<T: Send + 'static>(&self, collect: fn(&Self) -> Result<Collect<T>>) -> Result<T> {
        self.engine().runtime.wait_for(self.engine().read(&self.view, collect(self)?)?)
    }

    /// The same without blocking.
    pub(crate) fn future_of<T: Send + 'static>(
        &self,
        collect: fn(&Self) -> Result<Collect<T>>,
    ) -> impl Future<Output = Result<T>> + use<T> {
        let read = collect(self).map(|collect| self.device.read_async(&self.view, collect));
        async { read?.await }
    }

    pub(crate) fn collect_vec<T: Element>(&self) -> Result<Collect<Vec<T>>> {
        self.check_element::<T>()?;
        Ok(elements)
    }

    pub(crate) fn collect_scalar<T: Element>(&self) -> Result<Collect<T>> {
        self.check_element::<T>()?;
        ensure!(self.len() == 1, Shape, "shape {:?} has {} elements, not one", self.shape(), self.len());
        Ok(|_, bytes, _| Ok(T::from_element_bytes(bytes)))
    }

    pub(crate) fn collect_bytes(&self) -> Result<Collect<Vec<u8>>> {
        Ok(elements)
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
