//! Centres ints before they become floats, so that their deviations keep their digits.

use crate::dtype::{DType, Kind};
use crate::error::Result;
use crate::layout::{PerAxis, keepdims};
use crate::op::Kinds;
use crate::tensor::Tensor;

/// An element lies at most sqrt(n) deviations from the mean. Up to this n, measuring from any costs at most 32 ULP.
const FEW: usize = 4096;

impl Tensor {
    /// Ints that have more digits than a float, as floats that are measured from a value amid those along `axes`. Any
    /// other dtype stays as it is.
    pub(crate) fn centred(&self, axes: &[usize]) -> Result<Self> {
        let (dtype, float) = (self.dtype(), self.admitted(Kinds::FLOAT_VALUED_AND_COMPLEX)?);
        if dtype.kind() != Kind::Int || dtype.size_in_bytes() < float.size_in_bytes() || self.is_empty() {
            return Ok(self.clone());
        }
        // The floats lie in the order of the ints, so that a reduction of them reads those as they lie.
        let order = self.layout().by_stride(0..self.rank());
        let mut places: PerAxis<usize> = (0..self.rank()).collect();
        places.sort_by_key(|&place| order[place]);
        let axes: PerAxis<usize> = axes.iter().map(|&axis| places[axis]).collect();
        self.with_layout(self.layout().pick(order)).measured_from_the_middle(&axes, float)?.permute(&places[..])
    }

    fn measured_from_the_middle(&self, axes: &[usize], float: DType) -> Result<Self> {
        let unsigned = if self.dtype().size_in_bytes() == 4 { DType::U32 } else { DType::U64 };
        let measured_from = |pivot: &Self| {
            let is_below = self.lt(pivot)?;
            let distance = is_below.select(pivot.sub(self), self.sub(pivot))?.converted(unsigned)?.converted(float)?;
            is_below.select(distance.neg(), &distance)
        };
        let first =
            self.with_layout(axes.iter().fold(self.layout().clone(), |layout, &axis| layout.narrow(axis, 0, 1, 1)));
        if self.len() / first.len() <= FEW {
            return measured_from(&first);
        }
        // Stopping just short of the mean keeps its rounding from leaving the dtype's range.
        let mean = measured_from(&first)?.mean(keepdims(axes))?;
        let step = mean.abs()?.mul(1.0 - 1.0 / 65_536.0)?.converted(unsigned)?.converted(self.dtype())?;
        measured_from(&mean.lt(0)?.select(first.sub(&step), first.add(&step))?)
    }
}
