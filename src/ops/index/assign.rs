//! Writing to a slice.

use crate::dtype::DType;
use crate::error::{Result, named};
use crate::layout::{Layout, Slice};
use crate::plan::Assemble;
use crate::tensor::operand::Value;
use crate::tensor::{Operand, Tensor};

/// # Assigning
impl Tensor {
    /// A copy in which the part that [`slice`](Self::slice) would choose is `value`, broadcast and
    /// [cast](Self::cast) to fit.
    ///
    /// Where nothing else holds this tensor by the time that the result is evaluated, only the part is written, in its
    /// buffer. So write `x = x.slice_assign(..)?`, and any `eval` in a later statement.
    #[doc = example!([1, 2, 3, 4] in [2, 2], "slice_assign(s![.., 0], 0)", i32: [0, 2, 0, 4])]
    /// # Errors
    ///
    /// If `slice` refuses the slices, or `value` does not broadcast to the part or cannot be cast.
    #[doc(alias = "assignment")]
    pub fn slice_assign(&self, slices: impl AsRef<[Slice]>, value: impl Into<Operand>) -> Result<Self> {
        named("slice_assign", || {
            let part = Layout::contiguous(self.shape()).slice(slices.as_ref())?;
            let value = self.assigned(part.shape(), value.into(), self.dtype())?;
            let assemble = Assemble { name: "slice_assign", has_base: true, parts: vec![part] };
            let [updated] = self.apply(assemble, [&value], [(self.dtype(), self.shape())])?;
            Ok(updated)
        })
    }

    /// `value` as it is written to a part of this `shape`. NumPy lets it have more axes, as long as they have size 1.
    pub(crate) fn assigned(&self, shape: &[usize], mut value: Operand, dtype: DType) -> Result<Self> {
        if let Ok(Value::Tensor(tensor)) = &mut value.0 {
            let spare = (0..tensor.rank().saturating_sub(shape.len())).take_while(|&axis| tensor.shape()[axis] == 1);
            *tensor = tensor.without_axes(&spare.collect::<Vec<_>>());
        }
        Self::filled(&self.device, shape, value, dtype)
    }
}
