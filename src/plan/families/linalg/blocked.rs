//! Elimination of large matrices, in blocks. Only panels and small triangles have kernels of their own: the rest is products.

use std::ops::Range;

use super::panel::Panel;
use super::{ALIGNMENT, Job, SMALL_THREADS, Teams, Triangle, block, capacity, sides, slot};
use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::{Strategy, strategy};
use crate::plan::budgets::KERNEL_CODE;
use crate::plan::{Capabilities, Expression, Place, Plan, Slot, Tuning};

static SUBSTITUTE: Strategy = strategy!("linalg/substitute", "linalg/scalars", "linalg/pivots");
static UPDATE: Strategy = strategy!("linalg/update", "linalg/scalars");
static ROW_ORDER: Strategy = strategy!("linalg/row_order", "linalg/scalars", "linalg/pivots");

/// The columns of LU that are factored before the rest is updated. With fewer, that product would be bound by memory.
const BLOCK: usize = 128;
/// The side of a triangle in workgroup memory, where that has room for it.
const TRIANGLE: usize = 32;
/// A product with at most this many terms in all, or in each sum, gains nothing from matmul's tiles.
const SMALL_PRODUCT: usize = 1 << 18;
const SHORT_SUM: usize = 16;

/// The length of the rows that hold `cols` entries of a matrix and `extra` of its right-hand sides.
pub fn pitch_for(cols: usize, extra: usize) -> usize {
    cols.next_multiple_of(ALIGNMENT) + extra.next_multiple_of(ALIGNMENT)
}

/// Whether to write out loops of this much `code`, so that their arrays can be registers. A software driver would only take
/// ten times as long to compile them.
pub fn unrolls(device: &Capabilities, code: u32) -> bool {
    device.tuning == Tuning::Gpu && code <= KERNEL_CODE / 2
}

/// Cuts where the first part is a power of two, so that the blocks of any size are aligned and alike.
fn halves(whole: &Range<usize>) -> [Range<usize>; 2] {
    let middle = whole.start + whole.len().next_power_of_two() / 2;
    [whole.start..middle, middle..whole.end]
}

/// Plans the launches for matrices that lie in `work` with their right-hand sides.
pub struct Blocked<'p, 'd> {
    plan: &'p mut Plan<'d>,
    job: Job,
    work: Place,
    /// The order of the rows, or the fault.
    report: Slot,
    /// With pivoting, the row that each pivot came from.
    swaps: Option<Slot>,
    pivots: usize,
    /// The end of the columns that are in use.
    end: usize,
}

impl<'p, 'd> Blocked<'p, 'd> {
    pub fn eliminate(
        plan: &'p mut Plan<'d>,
        job: Job,
        (a, b): (&Expression, Option<&Expression>),
        target: &Place,
        report: Slot,
    ) -> Result<()> {
        let ([matrices, rows, width], cols) = (sides(target), a.shape[2]);
        let work = plan.add_matrices(target.dtype, [matrices, rows, pitch_for(cols, b.map_or(0, |_| width))])?;
        let left = b.map_or(0, |_| cols.next_multiple_of(ALIGNMENT));
        let (pivots, wanted) = (rows.min(cols), left..left + width);
        let results = block(&work, 0..rows, wanted.clone());
        plan.map(a, &block(&work, 0..rows, 0..cols));
        b.into_iter().for_each(|b| plan.map(b, &results));

        let swaps = matches!(job, Job::Lu | Job::Solve).then(|| plan.add_slot(DType::U32.bytes_for(matrices * pivots)));
        let mut blocked = Self { plan, job, work, report, swaps, pivots, end: wanted.end };
        swaps.into_iter().try_for_each(|swaps| blocked.lu(swaps))?;
        match job {
            Job::Cholesky => blocked.cholesky(0..pivots)?,
            Job::Lu => swaps.into_iter().for_each(|swaps| blocked.order_rows(swaps)),
            Job::Solve => blocked.substitute(0..pivots, wanted, Triangle::Upper)?,
            Job::Triangular(triangle) => blocked.substitute(0..pivots, wanted, triangle)?,
        }
        blocked.plan.map(&Expression::of(results), target);
        Ok(())
    }

    fn triangle_side(&self) -> usize {
        if TRIANGLE * TRIANGLE < capacity(self.plan.device, self.work.dtype) { TRIANGLE } else { TRIANGLE / 2 }
    }

    /// Finishes `rows` of the upper factor, which are up to date with all rows above them.
    fn cholesky(&mut self, rows: Range<usize>) -> Result<()> {
        let side = self.triangle_side();
        if rows.len() <= side {
            let corner = block(&self.work, rows.clone(), rows.clone());
            let teams = (Teams::new(self.plan.device, sides(&corner)[0], self.plan.device.threads()), side * side + 1);
            self.plan.eliminate_small(self.job, (&Expression::of(corner.clone()), None), &corner, self.report, teams);
            return self.substitute(rows.clone(), rows.end..self.end, Triangle::Lower);
        }
        let [earlier, later] = halves(&rows);
        self.cholesky(earlier.clone())?;
        self.update(later.clone(), later.start..self.end, earlier)?;
        self.cholesky(later)
    }

    /// Right-hand sides are just more columns, so this also solves with L.
    fn lu(&mut self, swaps: Slot) -> Result<()> {
        let rows = sides(&self.work)[1];
        for first in (0..self.pivots).step_by(BLOCK) {
            let own = first..self.pivots.min(first + BLOCK);
            let right = own.end.next_multiple_of(ALIGNMENT).min(self.end);
            let panel = Panel::new(self.plan, &self.work, rows - first, self.triangle_side());
            for first in own.clone().step_by(panel.width) {
                let cols = first..own.end.min(first + panel.width);
                panel.factor(self.plan, &self.work, cols.clone(), swaps, self.pivots);
                if panel.swaps_its_rows() {
                    self.swap_and_solve(cols.len(), cols.clone(), 0..self.end, right, Triangle::UnitLower);
                } else {
                    self.swap_and_solve(cols.len(), first..first, 0..self.end, 0, Triangle::UnitLower);
                    self.substitute(cols.clone(), cols.end..right, Triangle::UnitLower)?;
                }
                self.update(cols.end..rows, cols.end..right, cols)?;
            }
            self.substitute(own.clone(), right..self.end, Triangle::UnitLower)?;
            self.update(own.end..rows, right..self.end, own)?;
        }
        Ok(())
    }

    fn order_rows(&mut self, swaps: Slot) {
        let ([matrices, rows, _], threads) = (sides(&self.work), self.plan.device.threads());
        let work = self.plan.work_of(DType::U32, self.pivots);
        self.plan
            .on_matrices(&ROW_ORDER, DType::F32, threads)
            .own(swaps, false)
            .own(self.report, true)
            .param("matrices", matrices)
            .param("rows", rows)
            .param("pivots", self.pivots)
            .finish((matrices * (rows + 1)).div_ceil(threads), work);
    }

    /// Solves for the block of `rows` and `cols`, with a triangle of the square block at `rows`.
    fn substitute(&mut self, rows: Range<usize>, cols: Range<usize>, triangle: Triangle) -> Result<()> {
        if cols.is_empty() {
            return Ok(());
        }
        if rows.len() <= self.triangle_side() {
            self.swap_and_solve(0, rows, cols.clone(), cols.end, triangle);
            return Ok(());
        }
        let [top, bottom] = halves(&rows);
        let [earlier, later] = if triangle.is_upper() { [bottom, top] } else { [top, bottom] };
        self.substitute(earlier.clone(), cols.clone(), triangle)?;
        self.update(later.clone(), cols.clone(), earlier)?;
        self.substitute(later, cols, triangle)
    }

    /// One launch of `linalg/substitute.wgsl`, in its words.
    fn swap_and_solve(&mut self, swapped: usize, steps: Range<usize>, cols: Range<usize>, right: usize, of: Triangle) {
        let (dtype, [matrices, rows, pitch], side) = (self.work.dtype, sides(&self.work), self.triangle_side());
        let is_unrolled = unrolls(self.plan.device, side as u32 * self.plan.weigh(dtype, &["accumulate"]).code);
        let chunks = cols.len().div_ceil(SMALL_THREADS);
        let work = self.plan.work_of(dtype, swapped + steps.len() * side / 2);
        let fault_stride = self.plan.fault_stride();
        let draft = self.plan.on_matrices(&SUBSTITUTE, dtype, SMALL_THREADS).barriers(true).own(slot(&self.work), true);
        let draft = self.swaps.into_iter().fold(draft, |draft, swaps| draft.own(swaps, false));
        if self.job == Job::Lu { draft } else { draft.own(self.report, true) }
            .name("Job", self.job.name())
            .number("Side", side)
            .flag("Unrolled", is_unrolled)
            .param("fault_stride", fault_stride)
            .param("rows", rows)
            .param("pitch", pitch)
            .param("pivots", self.pivots)
            .param("first", steps.start)
            .param("steps", steps.len())
            .param("swapped", swapped)
            .param("upward", of.is_upper().into())
            .param("unit_diagonal", of.has_unit_diagonal().into())
            .param("left", cols.start)
            .param("right", right)
            .param("end", cols.end)
            .param("chunks", chunks)
            .moving(dtype.bytes_for(2 * matrices * cols.len() * (swapped + steps.len())))
            .finish(matrices * chunks, work);
    }

    /// Subtracts from the block of `rows` and `cols` the product of the blocks that share `inner` with those.
    fn update(&mut self, rows: Range<usize>, cols: Range<usize>, inner: Range<usize>) -> Result<()> {
        let (dtype, [matrices, height, pitch]) = (self.work.dtype, sides(&self.work));
        let (terms, entries) = (inner.len(), matrices * rows.len() * cols.len());
        if entries == 0 {
            return Ok(());
        }
        if terms > SHORT_SUM && (terms > BLOCK || rows.len() * cols.len() * terms > SMALL_PRODUCT) {
            // The columns up to the next aligned one are only padding.
            let cols = cols.start..if cols.len() == 1 { cols.end } else { cols.end.next_multiple_of(ALIGNMENT) };
            let [a, b, target] = [(&rows, &inner), (&inner, &cols), (&rows, &cols)]
                .map(|(rows, cols)| block(&self.work, rows.clone(), cols.clone()));
            return self.plan.subtract_product(&a, &b, &target);
        }
        let (threads, work) = (self.plan.device.threads(), self.plan.work_of(dtype, terms));
        self.plan
            .on_matrices(&UPDATE, dtype, threads)
            .own(slot(&self.work), true)
            .param("matrices", matrices)
            .param("rows", height)
            .param("pitch", pitch)
            .param("top", rows.start)
            .param("height", rows.len())
            .param("left", cols.start)
            .param("width", cols.len())
            .param("first", inner.start)
            .param("end", inner.end)
            .moving(dtype.bytes_for(3 * entries))
            .finish(entries.div_ceil(threads), work);
        Ok(())
    }
}
