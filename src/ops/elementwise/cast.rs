//! Changes of dtype.

use smallvec::smallvec;

use crate::dtype::{DType, Kind};
use crate::error::{CAST, Result, ensure, named};
use crate::graph::Argument;
use crate::kernel::{Function, Step};
use crate::tensor::Tensor;

/// # Casts
impl Tensor {
    /// The values in another dtype.
    ///
    /// | To | Result |
    /// |---|---|
    /// | a float or complex | one rounding to nearest even; overflow gives infinity, or NaN in the e4m3 formats |
    /// | an int, from a float | as Rust's `as`: truncated and saturated, and 0 from NaN |
    /// | an int, from an int | wrapped |
    /// | bool | `!= 0` |
    #[doc = example!([-1.9_f32, 300.0], "cast(DType::I8)", i8: [-1, 127])]
    /// # Errors
    ///
    /// From complex to a float or an int: take [`real`](Self::real) or [`abs`](Self::abs) first.
    #[doc(alias = "astype")]
    pub fn cast(&self, dtype: DType) -> Result<Self> {
        // A view of the values alone, since a cast sees a choice between scalars as rounded.
        named("cast", || self.with_view(self.view.clone()).converted(dtype))
    }

    /// Like [`cast`](Self::cast), but what is too large, infinities and ints included, becomes the largest finite
    /// value of its sign.
    #[doc = example!([-5, 300], "saturating_cast(DType::U8)", u8: [0, 255])]
    /// # Errors
    ///
    /// If either dtype is complex.
    pub fn saturating_cast(&self, dtype: DType) -> Result<Self> {
        named("saturating_cast", || self.saturated(dtype))
    }

    /// The same bits as another dtype.
    #[doc = example!([1.0_f32], "bitcast(DType::U32)", u32: [0x3f80_0000])]
    /// # Errors
    ///
    /// If the dtypes differ in width, or either is bool.
    #[doc(alias = "view")]
    pub fn bitcast(&self, dtype: DType) -> Result<Self> {
        named("bitcast", || {
            let from = self.dtype();
            let (bytes, new_bytes) = (from.size_in_bytes(), dtype.size_in_bytes());
            ensure!(
                from != DType::Bool && dtype != DType::Bool,
                DType,
                "{from} to {dtype}: bool has no bits; use `{CAST}`"
            );
            ensure!(bytes == new_bytes, DType, "{from} has {bytes} bytes but {dtype} has {new_bytes}");
            self.changed(Function::Bitcast, dtype)
        })
    }

    /// `cast`, for use within another op.
    pub(crate) fn converted(&self, dtype: DType) -> Result<Self> {
        self.dtype().check_cast(dtype)?;
        let tensor = self.beside(dtype);
        if dtype == tensor.dtype() { Ok(tensor.clone()) } else { tensor.changed(Function::Cast, dtype) }
    }

    /// The same values as a node of their own, whose layout is row-major.
    pub(crate) fn copied(&self) -> Result<Self> {
        self.moved_to(self.changed(Function::Cast, self.dtype())?.view)
    }

    /// `saturating_cast`, for use within another op.
    pub(crate) fn saturated(&self, dtype: DType) -> Result<Self> {
        let from = self.dtype();
        ensure!(
            from.kind().max(dtype.kind()) != Kind::Complex,
            DType,
            "{from} to {dtype}: complex numbers do not saturate"
        );
        self.changed(Function::SaturatingCast, dtype)
    }

    fn changed(&self, function: Function, dtype: DType) -> Result<Self> {
        let step = Step { function, computed_in: self.dtype(), dtype };
        Ok(self.with_view(self.engine().elementwise(
            step,
            smallvec![Argument::View(self.view.clone())],
            self.shape(),
        )?))
    }
}
