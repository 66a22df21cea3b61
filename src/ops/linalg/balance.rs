//! Permuting and scaling a square matrix, which keeps its eigenvalues and lets them be found with more digits.

use super::Tensor;
use crate::dtype::DType;
use crate::error::Result;
use crate::keepdims;
use crate::plan::families::linalg::{Balance, BlockOffsets, SIZE_FRACTION};

/// Stands for the exponent of zero.
const NO_EXPONENT: i32 = -(1 << 28);
/// Rows are sorted by their size in steps of this many halvings, of which there are so many.
const GRADE: i32 = 3;
const GRADES: i32 = 1024;

/// Finite matrices, permuted to be block upper triangular with blocks as small as can be, and the powers of two that balance
/// each block.
pub(super) struct Balanced {
    permuted: Tensor,
    /// Where each row went, as `[matrices, side]`.
    places: Tensor,
    /// Whether an entry lies in one of the blocks on the diagonal.
    is_inside: Tensor,
    /// Row `i` is divided by two to the power of `exponents[i]`, and column `i` multiplied. It is `[matrices, side, 1]`.
    exponents: Tensor,
    /// In the same shape, the exponent of the largest entry in each row's block once that is balanced.
    block_tops: Tensor,
}

impl Balanced {
    pub(super) fn new(name: &'static str, a: &Tensor) -> Result<Self> {
        let ([matrices, side, _], keys) = (a.dims()?, a.block_keys()?.unsqueeze(2)?);
        let within_blocks = |keys: &Tensor| keys.eq(keys.transposed());
        let is_inside = within_blocks(&keys)?;
        let sizes = is_inside.select(a.sizes()?, 0)?;
        let [state] = sizes.apply(Balance { name }, [], [(DType::I32, &[matrices, side, 2])])?;
        let exponents = state.part(2, 0, 1).contiguous()?;
        let balanced = a.exponents_after(&exponents.transposed()?.sub(&exponents)?)?;
        let row_tops = is_inside.select(balanced, NO_EXPONENT)?.max(keepdims(2))?;
        let block_tops = is_inside.select(row_tops.transposed(), NO_EXPONENT)?.max(keepdims(2))?;

        // Small eigenvalues keep their digits where the large rows come first. Rows of about one size keep their order,
        // and so do those of a Hessenberg matrix, which loses none in being reduced.
        let is_hessenberg = sizes.tril(-2)?.max(keepdims([1, 2]))?.eq(0)?;
        let grades = is_hessenberg.select(0, block_tops.sub(row_tops)?.floor_div(GRADE)?.minimum(GRADES - 1))?;
        let order = keys.mul(GRADES)?.add(grades)?.without_axes(&[2]).argsort(1, false)?;
        let in_order = |of_rows: Tensor| of_rows.take_along_axis(&order.unsqueeze(2)?, 1);
        Ok(Self {
            permuted: a.permuted_by(&order)?,
            places: order.argsort(1, false)?,
            is_inside: within_blocks(&in_order(keys)?)?,
            exponents: in_order(exponents)?,
            block_tops: in_order(block_tops)?,
        })
    }

    /// What the exponent of each entry gains.
    fn gains(&self) -> Result<Tensor> {
        self.exponents.transposed()?.sub(&self.exponents)
    }

    /// The balanced blocks alone, which have all the eigenvalues. Each is scaled so that its largest entry has the exponent `top`.
    pub(super) fn blocks(&self, top: i32) -> Result<Tensor> {
        self.is_inside.select(self.permuted.times_power(&self.gains()?.sub(self.block_tops.sub(top))?), 0)
    }

    /// The eigenvalues of the matrices, from a `triangle` whose blocks are similar to [`blocks`](Self::blocks) with a `top` of 0.
    pub(super) fn values(&self, triangle: &Tensor) -> Result<Tensor> {
        let found = triangle.diagonal(0, 1, 2)?.times_power(&self.block_tops.without_axes(&[2]))?;
        let is_alone = self.is_inside.converted(DType::F32)?.sum(2)?.eq(1)?;
        let own = self.permuted.diagonal(0, 1, 2)?.converted(found.dtype())?;
        is_alone.select(own, found)?.take_along_axis(&self.places, 1)
    }

    /// The same blocks, scaled against each other so that the entries outside them do not grow past all others. Those
    /// would leave the eigenvalues no range in the Schur form.
    pub(super) fn with_bounded_couplings(self, name: &'static str) -> Result<Self> {
        let given = self.permuted.exponents_after(&self.exponents.full_like(0)?)?;
        let limit = self.is_inside.select(&self.block_tops, given)?.max(keepdims([1, 2]))?;
        let excess = self.is_inside.select(i32::MIN, self.permuted.exponents_after(&self.gains()?)?.sub(limit)?)?;
        let [halvings] = excess.apply(BlockOffsets { name }, [], [(DType::I32, self.exponents.shape())])?;
        Ok(Self { exponents: self.exponents.sub(halvings)?, ..self })
    }

    /// The Schur form of the whole balanced matrices, scaled to about 1, from that of the blocks and its `basis`.
    pub(super) fn schur_form(&self, triangle: &Tensor, basis: &Tensor) -> Result<Tensor> {
        let top = self.permuted.exponents_after(&self.gains()?)?.max(keepdims([1, 2]))?;
        let outside = self.is_inside.select(0, self.permuted.times_power(&self.gains()?.sub(&top)?))?;
        let rotated = basis.conjugated()?.transposed()?.matmul(&outside.converted(basis.dtype())?.matmul(basis)?)?;
        self.is_inside.select(triangle.times_power(&self.block_tops.sub(&top)?), rotated)
    }

    /// The eigenvectors of the matrices, of length 1, from `vectors` of the balanced ones.
    pub(super) fn vectors(&self, vectors: &Tensor) -> Result<Tensor> {
        let tops = vectors.exponents_after(&self.exponents)?.max(keepdims(1))?;
        let scaled = vectors.times_power(&self.exponents.sub(tops)?)?;
        scaled.times_real(&scaled.norm_sqr()?.sum(keepdims(1))?.rsqrt()?)?.permuted_by(&self.places)
    }
}

/// The unsigned dtype as wide as the parts of `dtype`, the bits of their fraction, and the bias of their exponent.
fn float_format(dtype: DType) -> (DType, u32, i32) {
    if dtype.part() == DType::F32 { (DType::U32, 23, 127) } else { (DType::U64, 52, 1023) }
}

impl Tensor {
    /// Numbers whose order makes the matrices block upper triangular, and which are equal within a block.
    ///
    /// Row `i` reaches row `j` if a chain of entries other than zero leads there. Rows that reach each other form a
    /// block, and a row reaches more than any that has to follow it.
    fn block_keys(&self) -> Result<Self> {
        let side = self.shape()[1];
        let mut reach =
            self.sizes()?.gt(0)?.bitwise_or(Self::eye(&self.device, side, DType::Bool))?.converted(DType::F32)?;
        for _ in 0..(side - 1).next_power_of_two().ilog2() {
            reach = reach.matmul(&reach)?.minimum(1)?;
        }
        let columns = Self::indices(&self.device, side)?.converted(DType::F32)?;
        let first_of_block = reach.mul(reach.transposed())?.gt(0)?.select(columns, f64::INFINITY)?.min(2)?;
        first_of_block.sub(reach.sum(2)?.mul(side as f64))?.converted(DType::I32)
    }

    /// With its rows, and its columns, taken in `order`.
    fn permuted_by(&self, order: &Self) -> Result<Self> {
        let [matrices, side, _] = self.dims()?;
        let places = order.unsqueeze(2)?.mul(side as i64)?.add(order.unsqueeze(1))?.reshape([matrices, side * side])?;
        self.reshape([matrices, side * side])?.take_along_axis(&places, 1)?.reshape([matrices, side, side])
    }

    /// The leading bits of each magnitude, in `i32`. Only zero gives 0.
    fn sizes(&self) -> Result<Self> {
        let (unsigned, fraction, _) = float_format(self.dtype());
        let bits = self.larger_part()?.bitcast(unsigned)?;
        bits.shift_right(fraction - SIZE_FRACTION)?.maximum(bits.minimum(1))?.converted(DType::I32)
    }

    /// The exponent that each entry would have after these `gains`.
    fn exponents_after(&self, gains: &Self) -> Result<Self> {
        let (sizes, (_, _, bias)) = (self.sizes()?, float_format(self.dtype()));
        sizes.gt(0)?.select(sizes.shift_right(SIZE_FRACTION)?.sub(bias)?.add(gains), NO_EXPONENT)
    }

    /// Times two to the power of `exponents`. That may be past the dtype's range, so it takes two factors.
    fn times_power(&self, exponents: &Self) -> Result<Self> {
        let (unsigned, fraction, bias) = float_format(self.dtype());
        let power = |of: &Self| of.add(bias)?.converted(unsigned)?.shift_left(fraction)?.bitcast(self.dtype().part());
        let whole = exponents.clamp(2 - 2 * bias, 2 * bias)?;
        let half = whole.shift_right(1)?;
        self.times_real(&power(&half)?)?.times_real(&power(&whole.sub(&half)?)?)
    }
}
