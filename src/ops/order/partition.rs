//! Putting a few ranks in their places.

use crate::dtype::DType;
use crate::error::{Result, composed, ensure};
use crate::layout::{Int, IntList};
use crate::plan::Sorted;
use crate::tensor::Tensor;

/// # Partitions
///
/// These take every dtype, in the order of [`sort`](Self::sort). `ranks` is one or a list, and counts from the end when
/// negative. Where all are within a sixteenth of one end of a long axis, it is not sorted.
impl Tensor {
    /// The values along `axis`, with those of `ranks` where a sort would put them, none larger before and none smaller after.
    #[doc = example!([7, 3, 9, 5], "partition(1, 0)?.narrow(0, 1, 1)", i32: [5])]
    /// # Errors
    ///
    /// If `axis` or a rank is out of range.
    pub fn partition(&self, ranks: impl IntList, axis: impl Int) -> Result<Self> {
        composed("partition", || self.partitioned("partition", &ranks.widen_all(), self.axis(axis)?, Sorted::Values))
    }

    /// The `i64` indices along `axis` that give a [`partition`](Self::partition).
    #[doc = example!([7, 3, 9, 5], "argpartition(1, 0)?.narrow(0, 1, 1)", i64: [3])]
    /// # Errors
    ///
    /// If `axis` or a rank is out of range.
    pub fn argpartition(&self, ranks: impl IntList, axis: impl Int) -> Result<Self> {
        let name = "argpartition";
        composed(name, || self.partitioned(name, &ranks.widen_all(), self.axis(axis)?, Sorted::Indices))
    }

    fn partitioned(&self, name: &'static str, ranks: &[i128], axis: usize, gives: Sorted) -> Result<Self> {
        let (rows, shape) = (self.moveaxis(axis, -1)?, self.shape());
        let (len, mut from_start, mut from_end) = (shape[axis] as i128, 1, 1);
        for &rank in ranks.iter().filter(|_| !self.is_empty()) {
            ensure!(
                (-len..len).contains(&rank),
                Value,
                "rank {rank} is out of range for axis {axis} of shape {shape:?}"
            );
            from_start = from_start.max(rank.rem_euclid(len) + 1);
            from_end = from_end.max(len - rank.rem_euclid(len));
        }
        let k = from_start.min(from_end) as usize;
        if self.is_empty() || !rows.selects(k) {
            return self.sorted_along(axis, self.whole_sort(name, gives, false));
        }
        let source = match gives {
            Sorted::Values => rows.clone(),
            _ => Self::filled(&self.device, rows.shape(), rows.indices_along(rows.rank() - 1).into(), DType::I64)?,
        };
        let moved = if from_start <= from_end {
            source.with_first(name, &rows.first_indices(name, k, false)?)?
        } else {
            let chosen = rows.first_indices(name, k, true)?.neg()?.add(len - 1)?;
            source.flip(-1)?.with_first(name, &chosen)?.flip(-1)?
        };
        moved.moveaxis(-1, axis)
    }

    /// Each row with its `chosen` elements at the start. Those that they displace go to the places that they leave.
    fn with_first(&self, name: &'static str, chosen: &Self) -> Result<Self> {
        let (last, chosen) = (self.rank() - 1, chosen.converted(DType::U32)?);
        let k = chosen.shape()[last];
        let flags = Self::filled(&self.device, &[&self.shape()[..last], &[k + 1]].concat(), 0.into(), DType::U32)?;
        let is_chosen = flags.put_along(name, &chosen.minimum(k)?, last, 1.into(), None)?.part(last, 0, k);
        // Both lists end with the chosen places at the start, which are then overwritten.
        let (displaced, vacated) = (is_chosen.argsort(last, false)?, chosen.sort(last, true)?);
        let sources = Self::concat(&[displaced, chosen.clone()], last)?;
        let start = Self::indices(&self.device, k)?.broadcast_to(chosen.shape())?;
        let places = Self::concat(&[vacated, start], last)?;
        self.put_along(name, &places, last, self.take_along_axis(sources, last).into(), None)
    }
}
