//! Sorts an operand into its layout class.

use super::budgets::{FEW_ROWS, SHORT_AXIS};
use super::{Capabilities, Place, Tuning};
use crate::kernel::Lanes;
use crate::layout::{Layout, PerAxis, Run};

/// How a port sees its tensors: the axes behind its outer, row and column index, and the size of its block.
#[derive(Clone, Copy)]
pub struct Window<'a> {
    pub groups: [&'a [usize]; 3],
    pub block: [usize; 2],
}

impl Window<'_> {
    /// The strided runs behind each index; none where the index makes no difference.
    pub fn runs(&self, layout: &Layout) -> [PerAxis<Run>; 3] {
        self.groups.map(|axes| {
            let runs = layout.runs(axes.iter().copied());
            if runs.iter().all(|run| run.stride == 0) { PerAxis::new() } else { runs }
        })
    }

    /// How a block's rows, and its columns, lie at `place`, and whether the columns may straddle two runs. For a write,
    /// `written_bytes` is the size of its buffer.
    pub fn class(
        &self,
        place: &Place,
        runs: &[PerAxis<Run>; 3],
        written_bytes: Option<u64>,
        device: &Capabilities,
    ) -> ([Lanes; 2], bool) {
        let (mut lanes, mut straddles) = ([Lanes::Apart; 2], false);
        for side in [1, 0] {
            lanes[side] = self.aligned(side, place, runs, written_bytes, device);
            if lanes[side] == Lanes::Apart && device.tuning == Tuning::Gpu && place.slot.is_some() {
                let (shifted, crosses) = self.unaligned(side, place, &runs[side + 1], written_bytes.is_some());
                (lanes[side], straddles) = (shifted, straddles || crosses);
            }
        }
        // A view whose elements overlap can have neighbours both ways.
        if lanes[1].width() > 1 && lanes[0].width() > 1 {
            lanes[0] = Lanes::Apart;
        }
        (lanes, straddles)
    }

    fn aligned(
        &self,
        side: usize,
        place: &Place,
        runs: &[PerAxis<Run>; 3],
        written_bytes: Option<u64>,
        device: &Capabilities,
    ) -> Lanes {
        let (offset, element) = (place.layout.offset(), place.dtype.size_in_bytes());
        let (own_runs, extent) = (&runs[side + 1], self.block[side]);
        let repeats = own_runs.last().is_none_or(|run| run.stride == 0 && run.size.is_multiple_of(extent));
        let size = match own_runs.last() {
            _ if repeats && written_bytes.is_none() => return Lanes::Same,
            Some(&Run { size, stride: 1 }) if place.slot.is_some() => size,
            _ => return Lanes::Apart,
        };
        // A last vector that is only partly used may read whatever follows it, but write only the buffer's padding.
        let one_row = runs.iter().flatten().count() == 1;
        let end = place.dtype.bytes_for(offset as usize + size);
        let harmless = written_bytes.is_none_or(|bytes| one_row && end == bytes);
        let may_overhang = own_runs.len() == 1 && harmless;
        let fits = |width: usize| {
            let steps = runs.iter().flatten().map(|run| run.stride).chain([offset]);
            // Only the vector's own stride of 1 may be misaligned.
            let aligned = steps.filter(|step| step % width as i64 != 0).count() == 1;
            aligned && (may_overhang || size.is_multiple_of(width)) && width * element >= 4
        };
        // Each further width is one more class of layouts to compile for, so the shortest are left out, and on a GPU,
        // which shifts instead, all but the widest.
        let widest = extent.min(16 * device.widening() / element);
        let narrowest = if device.tuning == Tuning::Gpu { widest } else { widest.min(4).min(16 / element) };
        let mut widths = [32, 16, 8, 4, 2].into_iter().filter(|width| (narrowest..=widest).contains(width));
        widths.find(|&width| fits(width)).map_or(Lanes::Apart, Lanes::Vector)
    }

    fn unaligned(&self, side: usize, place: &Place, runs: &[Run], is_written: bool) -> (Lanes, bool) {
        let (extent, element) = (self.block[side], place.dtype.size_in_bytes());
        let width = extent.min(16 / element);
        let (lanes, covered, size) = match runs.last() {
            // Whole words need no shift to be stored, and a GPU merges neighbouring stores.
            Some(&Run { size, stride: 1 }) if !is_written || element < 4 => (Lanes::Shifted(width), width, size),
            Some(&Run { size, stride: -1 }) if !is_written => (Lanes::Reversed(width), width, size),
            Some(&Run { size, stride: 0 }) if !is_written => (Lanes::Same, extent, size),
            _ => return (Lanes::Apart, false),
        };
        let straddles = runs.len() > 1 && !size.is_multiple_of(covered);
        let is_small = size <= SHORT_AXIS && place.layout.len() <= FEW_ROWS * size;
        let may_straddle = side == 1 && !is_written && size > covered && !is_small;
        let is_vector = covered > 1 && covered * element >= 4;
        if is_vector && (may_straddle || !straddles) { (lanes, straddles) } else { (Lanes::Apart, false) }
    }
}
