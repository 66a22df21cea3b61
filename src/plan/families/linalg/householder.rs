//! Householder reflections, and products with many of them at once.
//!
//! A reflection is `I - tau v v*`. Those of a matrix are kept as rows: all `len` entries of `v`, then `tau`, padded to
//! [`Reflect::pitch`]. The `v` of reflection `k` is zero before its entry `k`.

use std::ops::Range;

use super::{ALIGNMENT, LINE_WORK, Teams, block, check_bindable, sides, slot, transposed, tuned};
use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::{Strategy, strategy};
use crate::layout::Layout;
use crate::op;
use crate::plan::{Call, Capabilities, Expression, Family, Place, Plan, Room, Routine};

static REFLECT: Strategy = strategy!("linalg/reflect", "linalg/scalars");
static BLOCK_FACTOR: Strategy = in_teams!("linalg/block_factor");

/// The most reflections that are applied together.
const BLOCK: usize = 128;
/// Columns up to this length take one launch for all their reflections, and no products: on a GPU, and on a software
/// adapter, where those take longer to compile than they save.
const SHORT_COLUMN: [usize; 2] = [32, 160];

/// Q times its first operand. The second is all the reflections whose product is Q, as they were stored.
#[derive(Hash)]
pub struct Reflect {
    pub name: &'static str,
    /// Whether the first operand is part of the identity, of which a reflection leaves the columns before its own alone.
    pub is_of_identity: bool,
}

impl Reflect {
    pub fn pitch(len: usize) -> usize {
        if len <= SHORT_COLUMN[0] { len + 1 } else { (len + 1).next_multiple_of(ALIGNMENT) }
    }

    /// Refuses matrices, or `count` reflections of their columns, that are too large to be changed in place.
    pub fn check(device: &Capabilities, dtype: DType, shape: [usize; 3], count: usize) -> Result<()> {
        check_bindable(device, dtype, &shape)?;
        check_bindable(device, dtype, &[shape[0], count, Self::pitch(shape[1])])
    }
}

impl Routine for Reflect {
    fn name(&self) -> &'static str {
        self.name
    }

    fn family(&self) -> Family<'_> {
        Family::Reflect(self)
    }

    fn operand_room(&self, operand: usize, _: &Capabilities, bindings: usize) -> Option<Room> {
        (operand == 0).then(|| Room::elementwise(bindings))
    }

    fn plan(&self, plan: &mut Plan, Call { operands, targets, .. }: Call) -> Result<()> {
        let (work, reflections) = (&targets[0], &operands[1].values.inputs[0]);
        let ([_, len, cols], count) = (sides(work), sides(reflections)[1]);
        plan.map(&operands[0].values, work);
        if len <= tuned(plan.device, SHORT_COLUMN) {
            plan.reflect_columns(work, reflections);
            return Ok(());
        }
        let side = count.min(BLOCK).min(plan.device.threads());
        let blocks = Blocks::new(plan, reflections, len, [count, side], cols)?;
        let whole = count - count % side;
        blocks.prepare(plan, 0..whole, 0)?;
        blocks.prepare(plan, whole..count, 0)?;
        for first in (0..count).step_by(side).rev() {
            let left = if self.is_of_identity { first } else { 0 };
            blocks.apply(plan, first..count.min(first + side), &block(work, first..len, left..cols))?;
        }
        Ok(())
    }
}

/// Applies reflections a block at a time, in the compact WY form `I - V T V*`. Its scratch serves every block.
pub(super) struct Blocks<'a> {
    reflections: &'a Place,
    len: usize,
    /// The reflections in a block.
    side: usize,
    /// Whether it applies the adjoint of each block.
    pub is_adjoint: bool,
    /// Reflection `k` has row `k`, modulo their rows, in these three: V*, `V* V` and T.
    conjugates: Option<Place>,
    products: Place,
    factors: Place,
    /// `V* X`, and T times that.
    overlaps: Place,
    weights: Place,
}

impl<'a> Blocks<'a> {
    /// With room for `held` reflections at once in blocks of `side`, and for matrices of up to `cols` columns.
    pub fn new(
        plan: &mut Plan,
        reflections: &'a Place,
        len: usize,
        [held, side]: [usize; 2],
        cols: usize,
    ) -> Result<Self> {
        let (dtype, [matrices, _, pitch]) = (reflections.dtype, sides(reflections));
        let square = [matrices, held, side.next_multiple_of(ALIGNMENT)];
        let wide = [matrices, side, if cols < ALIGNMENT { cols } else { cols.next_multiple_of(ALIGNMENT) }];
        Ok(Self {
            reflections,
            len,
            side,
            is_adjoint: false,
            conjugates: (dtype != dtype.part())
                .then(|| plan.add_tensor(dtype, &[matrices, held, pitch]))
                .transpose()?,
            products: plan.add_matrices(dtype, square)?,
            factors: plan.add_matrices(dtype, square)?,
            overlaps: plan.add_tensor(dtype, &wide)?,
            weights: plan.add_tensor(dtype, &wide)?,
        })
    }

    fn held_rows(&self, numbers: &Range<usize>) -> Range<usize> {
        let first = numbers.start % sides(&self.factors)[1];
        first..first + numbers.len()
    }

    /// The reflections `numbers` as rows from their entry `top` on, and their conjugates.
    fn vectors(&self, numbers: &Range<usize>, top: usize) -> [Place; 2] {
        let own = block(self.reflections, numbers.clone(), top..self.len);
        let conjugates = self.conjugates.as_ref().map(|all| block(all, self.held_rows(numbers), top..self.len));
        [own.clone(), conjugates.unwrap_or(own)]
    }

    /// Finds T for `numbers`, which are whole blocks or one short one, and zero before their entry `top`.
    pub fn prepare(&self, plan: &mut Plan, numbers: Range<usize>, top: usize) -> Result<()> {
        if numbers.is_empty() {
            return Ok(());
        }
        let (dtype, [matrices, count, pitch]) = (self.reflections.dtype, sides(self.reflections));
        let (side, rows) = (self.side.min(numbers.len()), self.held_rows(&numbers));
        let (blocks, [vectors, conjugates]) = (numbers.len() / side, self.vectors(&numbers, top));
        if self.conjugates.is_some() {
            plan.map(&plan.applied(op::CONJ, Expression::of(vectors.clone()), &[0]), &conjugates);
        }
        let in_blocks = |place: &Place| {
            let (strides, across) = (place.layout.strides(), sides(place)[2]);
            let axes =
                [(matrices, strides[0]), (blocks, side as i64 * strides[1]), (side, strides[1]), (across, strides[2])];
            Place { layout: Layout::new(axes, place.layout.offset()), ..*place }
        };
        let products = in_blocks(&block(&self.products, rows.clone(), 0..side));
        plan.multiply_blocks(&in_blocks(&conjugates), &transposed(&in_blocks(&vectors)), &products)?;

        let (teams, [_, held, factor_pitch]) =
            (Teams::new(plan.device, matrices * numbers.len(), side), sides(&self.factors));
        let work = plan.streaming_work(dtype, side / 2 + 1, side / 2) + LINE_WORK;
        plan.with_teams(&BLOCK_FACTOR, dtype, teams)
            .own(slot(self.reflections), false)
            .own(slot(&self.products), false)
            .own(slot(&self.factors), true)
            .param("side", side)
            .param("blocks", blocks)
            .param("size", held * factor_pitch)
            .param("first_row", rows.start)
            .param("factor_pitch", factor_pitch)
            .param("count", count)
            .param("first", numbers.start)
            .param("pitch", pitch)
            .param("len", self.len)
            .param("is_adjoint", self.is_adjoint.into())
            .moving(dtype.bytes_for(2 * teams.units * side))
            .finish(teams.groups(), work);
        Ok(())
    }

    /// Applies the prepared block `numbers` to `target`, which has the rows from the first of them on.
    pub fn apply(&self, plan: &mut Plan, numbers: Range<usize>, target: &Place) -> Result<()> {
        let [vectors, conjugates] = self.vectors(&numbers, numbers.start);
        let [overlaps, weights] =
            [&self.overlaps, &self.weights].map(|all| block(all, 0..numbers.len(), 0..sides(target)[2]));
        plan.multiply_blocks(&conjugates, target, &overlaps)?;
        plan.multiply_blocks(&block(&self.factors, self.held_rows(&numbers), 0..numbers.len()), &overlaps, &weights)?;
        plan.subtract_product(&transposed(&vectors), &weights, target)
    }
}

impl Plan<'_> {
    fn reflect_columns(&mut self, work: &Place, reflections: &Place) {
        let (dtype, [matrices, len, cols], [_, count, pitch]) = (work.dtype, sides(work), sides(reflections));
        let (threads, terms) = (self.device.threads(), count * (2 * len - count + 1));
        let thread_work = self.streaming_work(dtype, terms, 2 * terms);
        self.on_matrices(&REFLECT, dtype, threads)
            .own(slot(work), true)
            .own(slot(reflections), false)
            .param("matrices", matrices)
            .param("len", len)
            .param("cols", cols)
            .param("count", count)
            .param("pitch", pitch)
            .finish((matrices * cols).div_ceil(threads), thread_work);
    }
}
