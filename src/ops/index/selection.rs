//! Keeping the elements that a mask marks, and the ops that are made of that.

use crate::IntoTensor;
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::layout::{Int, checked_len, resolve_axis};
use crate::op::Kinds;
use crate::ops::order::search::Side;
use crate::plan::Reducer;
use crate::sync::BoxedFuture;
use crate::tensor::Tensor;
#[cfg(not(target_family = "wasm"))]
use crate::tensor::data_dependent::after_count;
use crate::tensor::data_dependent::after_count_async;

/// # Shapes that depend on the values
///
/// These take every dtype. Each waits for one count, and for none of the data, so it has an `_async` twin. Beside the errors
/// that it lists, it reports a failure of the work that this count depends on.
impl Tensor {
    /// The `i64` indices of the elements that are not zero, in row-major order: a vector for each axis.
    #[doc = example!([0, 5, 6, 0] in [2, 2], "nonzero()?[1]", i64: [1, 0])]
    /// # Errors
    ///
    /// If the rank is 0.
    #[cfg(not(target_family = "wasm"))]
    pub fn nonzero(&self) -> Result<Vec<Self>> {
        after_count("nonzero", self.start_nonzero())
    }

    #[doc = twin!("nonzero")]
    pub fn nonzero_async(&self) -> impl Future<Output = Result<Vec<Self>>> + use<> {
        after_count_async("nonzero_async", self.start_nonzero())
    }

    /// NumPy's `x[mask]`: the entries where `mask` is true, along one axis that stands in place of the first few.
    #[doc = example!([1, 5, 2, 7], "mask_select(&x.gt(2)?)", i32: [5, 7])]
    /// # Errors
    ///
    /// Unless `mask` is bool, and has the shape of this tensor's first axes.
    #[cfg(not(target_family = "wasm"))]
    #[doc(alias = "indexing")]
    pub fn mask_select(&self, mask: impl IntoTensor) -> Result<Self> {
        let mask = &mask.into_tensor()?;
        after_count("mask_select", self.start_mask_select(mask))
    }

    #[doc = twin!("mask_select")]
    pub fn mask_select_async(&self, mask: impl IntoTensor) -> BoxedFuture<Result<Self>> {
        let started =
            mask.into_tensor().map(|mask| after_count_async("mask_select_async", self.start_mask_select(&mask)));
        Box::pin(async { started?.await })
    }

    /// As [`repeat`](Self::repeat), with a count for each entry of `axis`, or one for all.
    #[doc = example!([2, 0, 1], "repeat_by(&x, 0)", i32: [2, 2, 1])]
    /// # Errors
    ///
    /// If `axis` is out of range, or `counts` are not ints, are negative or do not broadcast to the axis.
    #[cfg(not(target_family = "wasm"))]
    #[doc(alias = "repeat")]
    pub fn repeat_by<A: Int>(&self, counts: impl IntoTensor, axis: A) -> Result<Self> {
        let counts = &counts.into_tensor()?;
        after_count("repeat_by", self.start_repeat(counts, axis.widen()))
    }

    #[doc = twin!("repeat_by")]
    pub fn repeat_by_async<A: Int>(&self, counts: impl IntoTensor, axis: A) -> BoxedFuture<Result<Self>> {
        let started = counts
            .into_tensor()
            .map(|counts| after_count_async("repeat_by_async", self.start_repeat(&counts, axis.widen())));
        Box::pin(async { started?.await })
    }

    fn start_nonzero(&self) -> Result<(Self, impl FnOnce(i64) -> Result<Vec<Self>> + use<>)> {
        ensure!(self.rank() > 0, Shape, "shape [] has no indices");
        let (marks, shape) = (CountedMask::new("nonzero", self)?, self.shape().to_vec());
        Ok((marks.total()?, move |count| {
            let mut outer = marks.positions(count)?;
            let mut indices = Vec::new();
            for &size in shape[1..].iter().rev() {
                let size = size.clamp(1, 1 << 31);
                indices.push(outer.remainder(size)?);
                outer = outer.floor_div(size)?;
            }
            [outer].into_iter().chain(indices.into_iter().rev()).map(|index| index.converted(DType::I64)).collect()
        }))
    }

    fn start_mask_select(&self, mask: &Self) -> Result<(Self, impl FnOnce(i64) -> Result<Self> + use<>)> {
        let (shape, given) = (self.shape(), mask.shape());
        self.device.check_same(&mask.device)?;
        ensure!(mask.dtype() == DType::Bool, DType, "the mask has to be bool, not {}", mask.dtype());
        ensure!(shape.starts_with(given), Index, "a mask of shape {given:?} does not fit shape {shape:?}");
        let (marks, x, rank) = (CountedMask::new("mask_select", mask)?, self.clone(), mask.rank());
        Ok((marks.total()?, move |count| marks.entries_of(&x, rank, count)))
    }

    fn start_repeat(&self, counts: &Self, axis: i128) -> Result<(Self, impl FnOnce(i64) -> Result<Self> + use<>)> {
        let x = if self.rank() == 0 { self.with_new_axis(0)? } else { self.clone() };
        let axis = resolve_axis(axis, x.rank(), x.shape())?;
        counts.admitted(Kinds::BOOL_AND_INTS)?;
        // Past this a count is refused anyway, and up to it no sum overflows.
        let counts = counts.saturated(DType::I64)?.minimum(u32::MAX)?;
        let counts = Self::filled(&x.device, &[x.shape()[axis]], counts.into(), DType::I64)?;
        let total = if counts.is_empty() { counts.sum(..)? } else { counts.unless_negative(counts.sum(..)?)? };
        Ok((total, move |total: i64| {
            ensure!(total >= 0, Value, "a count cannot be {total}");
            let mut shape = x.shape().to_vec();
            shape[axis] = usize::try_from(total).unwrap_or(usize::MAX);
            checked_len(&shape)?;
            let ends = counts.converted(DType::U32)?.scan_to("repeat_by", Reducer::SUM, 0, DType::U32, DType::U32)?;
            let places = Self::indices(&x.device, shape[axis])?;
            x.take(&ends.ranks_of("repeat_by", &places, Side::Right, DType::U32)?, axis)
        }))
    }
}

/// A flattened mask, and its running count as `u32`.
pub struct CountedMask {
    name: &'static str,
    mask: Tensor,
    pub running: Tensor,
}

impl CountedMask {
    pub fn new(name: &'static str, mask: &Tensor) -> Result<Self> {
        let mask = mask.converted(DType::Bool)?.reshape(mask.len())?;
        Ok(Self { name, running: mask.scan_to(name, Reducer::SUM, 0, DType::U32, DType::U32)?, mask })
    }

    pub fn total(&self) -> Result<Tensor> {
        if self.mask.is_empty() { self.mask.sum(..) } else { self.running.narrow(0, -1, 1)?.converted(DType::I64) }
    }

    /// The `count` marked entries of the first `rank` axes of `x`.
    ///
    /// Each entry is sent to the place of the number of marks before it. The last that comes to a place is the marked one.
    pub fn entries_of(&self, x: &Tensor, rank: usize, count: i64) -> Result<Tensor> {
        let shape = [&[count as usize], &x.shape()[rank..]].concat();
        let unplaced = Tensor::filled(&x.device, &shape, 0.into(), x.dtype())?;
        unplaced.placed(self.name, 0..1, &self.running.sub(&self.mask)?, x, None)
    }

    pub fn positions(&self, count: i64) -> Result<Tensor> {
        self.entries_of(&Tensor::indices(&self.mask.device, self.mask.len())?, 1, count)
    }
}
