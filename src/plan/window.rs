//! Sorts an operand into its layout class.

use super::{Expression, Place};
use crate::dtype::DType;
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

    /// How a block's rows, and its columns, lie at `place`. For a write, `written_bytes` is the size of its buffer.
    pub fn lanes(
        &self,
        place: &Place,
        runs: &[PerAxis<Run>; 3],
        written_bytes: Option<u64>,
        vector_bytes: usize,
    ) -> [Lanes; 2] {
        let (offset, element) = (place.layout.offset(), place.dtype.size_in_bytes());
        [0, 1].map(|side| {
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
            // Each further width is one more class of layouts to compile for, so the shortest are left out.
            let widest = extent.min(vector_bytes / element);
            let narrowest = widest.min(4).min(16 / element);
            let mut widths = [32, 16, 8, 4, 2].into_iter().filter(|width| (narrowest..=widest).contains(width));
            widths.find(|&width| fits(width)).map_or(Lanes::Apart, Lanes::Vector)
        })
    }

    /// Shrinks the block to one element if no input of `x` is read in vectors and it is not needed to fill the words
    /// of a `stored` dtype. Such a block would only make more code, and spread a GPU's neighbouring threads apart.
    pub fn or_single_for(self, x: &Expression, stored: Option<DType>) -> Self {
        let mut lanes = x.inputs.iter().flat_map(|input| self.lanes(input, &self.runs(&input.layout), None, 16));
        let side = usize::from(self.block[0] == 1);
        let fills_words = stored.is_some_and(|dtype| dtype.size_in_bytes() < 4)
            && super::count(&x.shape, self.groups[side + 1]).is_multiple_of(self.block[side]);
        if fills_words || lanes.any(|lanes| matches!(lanes, Lanes::Vector(_))) {
            self
        } else {
            Self { block: [1, 1], ..self }
        }
    }
}
