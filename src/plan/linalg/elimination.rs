//! LU, Cholesky and substitution. A large matrix is halved again and again, so that most of the work is products.

use std::ops::Range;

use super::{ALIGNMENT, ENTRIES, Teams, bad_matrix, block, capacity, check_bindable, sides, slot};
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::kernel::{Strategy, strategy};
use crate::layout::Layout;
use crate::plan::draft::Draft;
use crate::plan::{Call, Capabilities, Expression, Place, Plan, Routine, Slot, THREAD_TRIPS};

static ELIMINATE: Strategy = in_teams!("linalg/eliminate");
static UPDATE: Strategy = strategy!("linalg/update", "linalg/scalars");

/// The most columns in a panel with pivots, all of which one workgroup has to search and update.
const PANEL: usize = 8;
/// The side of a triangle, and the right-hand sides, that one team takes.
const TRIANGLE: usize = 32;
/// The entries of a block for each lane of its team.
const ENTRIES_PER_LANE: usize = 8;
/// So many keep a GPU busy with smaller teams, which leave fewer lanes idle.
const MANY_MATRICES: usize = 1 << 10;
/// A product with at most this many terms in all, or in each sum, gains nothing from matmul's second launch.
const SMALL_PRODUCT: usize = 1 << 18;
const SHORT_SUM: usize = 16;

/// The part of a matrix that [`Tensor::solve_triangular`](crate::Tensor::solve_triangular) reads.
///
/// ```
/// # use wgtensor::{Triangle, prelude::*};
/// # let gpu = Device::new()?;
/// let a = Tensor::full(&gpu, [2, 2], 3, DType::F32)?;
/// let b = Tensor::ones(&gpu, [2], DType::F32)?;
/// assert_eq!(a.solve_triangular(&b, Triangle::UnitLower).to_vec::<f32>()?, [1.0, -2.0]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Triangle {
    /// The diagonal and what lies under it.
    Lower,
    /// The diagonal and what lies above it.
    Upper,
    /// What lies under the diagonal, which is taken to be ones.
    UnitLower,
    /// What lies above the diagonal, which is taken to be ones.
    UnitUpper,
}

impl Triangle {
    pub(crate) fn is_upper(self) -> bool {
        matches!(self, Self::Upper | Self::UnitUpper)
    }

    pub(crate) fn has_unit_diagonal(self) -> bool {
        matches!(self, Self::UnitLower | Self::UnitUpper)
    }

    pub(crate) fn transposed(self) -> Self {
        match self {
            Self::Lower => Self::Upper,
            Self::Upper => Self::Lower,
            Self::UnitLower => Self::UnitUpper,
            Self::UnitUpper => Self::UnitLower,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Job {
    /// Gives L and U in one matrix. Its second result is `u32`: where each row came from, then the count of swaps.
    Lu,
    /// Gives the upper factor, of the upper triangle. Under it are zeros only if the matrix is small.
    Cholesky,
    /// These take right-hand sides as a second operand.
    Solve,
    Triangular(Triangle),
}

#[derive(Hash)]
pub struct Elimination {
    pub name: &'static str,
    pub job: Job,
    /// The axes that the matrices stand for, by which an error names one.
    pub batch: Vec<usize>,
}

impl Elimination {
    /// Whether matrices of `rows` and `cols`, right-hand sides included, take one launch.
    pub fn is_small(device: &Capabilities, dtype: DType, rows: usize, cols: usize) -> bool {
        rows.saturating_mul(cols) < capacity(device, dtype)
    }

    /// Refuses what is too large, given the shape of the matrices and the number of right-hand sides.
    pub fn check(&self, device: &Capabilities, dtype: DType, shape: [usize; 3], extra: usize) -> Result<()> {
        let [matrices, rows, cols] = shape;
        if self.job == Job::Lu {
            check_bindable(device, DType::U32, &[matrices, rows + 1])?;
        }
        if Self::is_small(device, dtype, rows, cols + extra) {
            return Ok(());
        }
        let pitch = pitch_for(cols, extra);
        let has_pivots = matches!(self.job, Job::Lu | Job::Solve);
        let (size, limit) = (4 * rows + pitch, device.threads() * (THREAD_TRIPS as usize - 100));
        ensure!(
            !has_pivots || size <= limit,
            Limit,
            "4 times its {rows} rows and its {} columns come to more than this device's limit of {limit}",
            cols + extra
        );
        check_bindable(device, dtype, &[matrices, rows, pitch])
    }
}

fn pitch_for(cols: usize, extra: usize) -> usize {
    cols.next_multiple_of(ALIGNMENT) + extra.next_multiple_of(ALIGNMENT)
}

impl Routine for Elimination {
    fn name(&self) -> &'static str {
        self.name
    }

    fn plan(&self, plan: &mut Plan, Call { operands, targets, .. }: Call) -> Result<()> {
        let (a, b) = (&operands[0].values, operands.get(1).map(|b| &b.values));
        let (target, [matrices, rows, width]) = (&targets[0], sides(&targets[0]));
        let (cols, extra) = (a.shape[2], b.map_or(0, |_| width));
        let report = if self.job == Job::Lu { slot(&targets[1]) } else { plan.add_fault() };
        if Self::is_small(plan.device, target.dtype, rows, cols + extra) {
            plan.eliminate_small(self.job, a, b, target, report);
            return Ok(());
        }

        let work = plan.add_matrices(target.dtype, [matrices, rows, pitch_for(cols, extra)])?;
        let left = cols.next_multiple_of(ALIGNMENT);
        let (own, right_sides) = (block(&work, 0..rows, 0..cols), block(&work, 0..rows, left..left + extra));
        plan.map(a, &own);
        b.into_iter().for_each(|b| plan.map(b, &right_sides));

        let (steps, right) = (rows.min(cols), left..left + extra);
        let mut blocks = Blocks { plan, job: self.job, work, report, products: None };
        match self.job {
            Job::Cholesky => blocks.factor(0..steps)?,
            Job::Lu => {
                blocks.factor(0..steps)?;
                blocks.substitute(0..steps, steps..cols, Triangle::UnitLower)?;
            }
            Job::Solve => {
                blocks.factor(0..steps)?;
                blocks.substitute(0..steps, right.clone(), Triangle::UnitLower)?;
                blocks.substitute(0..steps, right, Triangle::Upper)?;
            }
            Job::Triangular(triangle) => blocks.substitute(0..steps, right, triangle)?,
        }
        plan.map(&Expression::of(if b.is_some() { right_sides } else { own }), target);
        Ok(())
    }

    fn explain_fault(&self, report: [u32; 3]) -> Result<()> {
        let what = if self.job == Job::Cholesky { "is not positive definite" } else { "is singular" };
        Err(bad_matrix(self.name, &self.batch, report, what))
    }
}

/// What one launch of `linalg/eliminate.wgsl` does, in its words.
struct Steps {
    first: usize,
    factor_steps: usize,
    solve_steps: usize,
    triangle: Triangle,
    bottom: usize,
    sides: Range<usize>,
    chunk: usize,
}

impl Steps {
    fn chunks(&self) -> usize {
        self.sides.len().div_ceil(self.chunk).max(1)
    }

    fn describe<'p, 'd>(&self, draft: Draft<'p, 'd>, job: Job, [rows, cols]: [usize; 2]) -> Draft<'p, 'd> {
        let job = match job {
            Job::Lu => "Lu",
            Job::Cholesky => "Cholesky",
            Job::Solve | Job::Triangular(_) => "Solve",
        };
        draft
            .name("Job", job)
            .param("rows", rows)
            .param("cols", cols)
            .param("first", self.first)
            .param("factor_steps", self.factor_steps)
            .param("solve_steps", self.solve_steps)
            .param("upward", self.triangle.is_upper().into())
            .param("unit_diagonal", self.triangle.has_unit_diagonal().into())
            .param("bottom", self.bottom)
            .param("left", self.sides.start)
            .param("right", self.sides.end)
            .param("chunk", self.chunk)
            .param("chunks", self.chunks())
    }
}

impl Plan<'_> {
    fn eliminate_small(&mut self, job: Job, a: &Expression, b: Option<&Expression>, target: &Place, report: Slot) {
        let (dtype, [matrices, rows, width]) = (target.dtype, sides(target));
        let cols = a.shape[2] + b.map_or(0, |_| width);
        let (factor_steps, solve_steps, triangle) = match job {
            Job::Lu | Job::Cholesky => (rows.min(cols), 0, Triangle::Upper),
            Job::Solve => (rows, rows, Triangle::Upper),
            Job::Triangular(triangle) => (0, rows, triangle),
        };
        let steps =
            Steps { first: 0, factor_steps, solve_steps, triangle, bottom: rows, sides: a.shape[2]..cols, chunk: cols };
        let lanes = rows * cols / if matrices < MANY_MATRICES { ENTRIES_PER_LANE } else { 2 * ENTRIES_PER_LANE };
        let teams = Teams::holding(self.device, dtype, matrices, (rows * cols) | 1, lanes);
        let work = self.work_of(dtype, (factor_steps + solve_steps) * (rows * cols / teams.size + 8));
        let capacity = capacity(self.device, dtype);
        let mut draft = steps
            .describe(self.with_teams(&ELIMINATE, dtype, teams), job, [rows, cols])
            .flag("Small", true)
            .number("Capacity", capacity)
            .own(report, true)
            .reads("a", a, ENTRIES);
        if let Some(b) = b {
            draft = draft.reads("b", b, ENTRIES);
        }
        draft.writes(&Expression::product(dtype), target, ENTRIES).finish(teams.groups(), work);
    }
}

/// Plans the launches for large matrices, which lie in `work` with their right-hand sides.
struct Blocks<'p, 'd> {
    plan: &'p mut Plan<'d>,
    job: Job,
    work: Place,
    /// The order of the rows, or the fault.
    report: Slot,
    /// Where matmul leaves its products. It grows to hold the largest.
    products: Option<Slot>,
}

/// Cuts where the first part is a power of two, so that the blocks of any size are aligned and alike.
fn halves(whole: &Range<usize>) -> [Range<usize>; 2] {
    let middle = whole.start + whole.len().next_power_of_two() / 2;
    [whole.start..middle, middle..whole.end]
}

impl Blocks<'_, '_> {
    /// Factors the columns `pivots`, which are up to date with all columns before them.
    fn factor(&mut self, pivots: Range<usize>) -> Result<()> {
        let [_, rows, pitch] = sides(&self.work);
        let (bottom, lower) = match self.job {
            Job::Cholesky => (pivots.end, Triangle::Lower),
            _ => (rows, Triangle::UnitLower),
        };
        // A step searches, divides and updates the panel, and swaps whole rows. The first also numbers the rows.
        let step_trips = ((pivots.len() + 3) * (bottom - pivots.start) + pitch) / self.plan.device.threads() + 32;
        let is_panel = match self.job {
            Job::Cholesky => pivots.len() <= TRIANGLE,
            _ => pivots.len() == 1 || pivots.len() <= PANEL && pivots.len() * step_trips <= THREAD_TRIPS as usize,
        };
        if is_panel {
            let (first, factor_steps, sides) = (pivots.start, pivots.len(), pivots.end..pivots.end);
            let steps = Steps { first, factor_steps, solve_steps: 0, triangle: lower, bottom, sides, chunk: 1 };
            let swapped = if self.job == Job::Cholesky { 0 } else { pitch };
            self.launch(&steps, (bottom - first) * factor_steps + swapped);
            return Ok(());
        }
        let [earlier, later] = halves(&pivots);
        self.factor(earlier.clone())?;
        self.substitute(earlier.clone(), later.clone(), lower)?;
        self.update(later.start..bottom, later.clone(), earlier)?;
        self.factor(later)
    }

    /// Solves for the block of `rows` and `cols`, with a triangle of the square block at `rows`.
    fn substitute(&mut self, rows: Range<usize>, cols: Range<usize>, triangle: Triangle) -> Result<()> {
        if cols.is_empty() {
            return Ok(());
        }
        if rows.len() <= TRIANGLE {
            let (first, solve_steps, chunk) = (rows.start, rows.len(), cols.len().min(TRIANGLE));
            let steps = Steps { first, factor_steps: 0, solve_steps, triangle, bottom: rows.end, sides: cols, chunk };
            self.launch(&steps, solve_steps * chunk);
            return Ok(());
        }
        let [top, bottom] = halves(&rows);
        let [earlier, later] = if triangle.is_upper() { [bottom, top] } else { [top, bottom] };
        self.substitute(earlier.clone(), cols.clone(), triangle)?;
        self.update(later.clone(), cols.clone(), earlier)?;
        self.substitute(later, cols, triangle)
    }

    /// `entries` is the most that a team changes in one step.
    fn launch(&mut self, steps: &Steps, entries: usize) {
        let (dtype, [matrices, rows, pitch]) = (self.work.dtype, sides(&self.work));
        let teams = Teams::new(self.plan.device, matrices * steps.chunks(), entries / ENTRIES_PER_LANE);
        let work = self.plan.work_of(dtype, (steps.factor_steps + steps.solve_steps) * (entries / teams.size + 8));
        steps
            .describe(self.plan.with_teams(&ELIMINATE, dtype, teams), self.job, [rows, pitch])
            .flag("Small", false)
            .own(slot(&self.work), true)
            .own(self.report, true)
            .moving(dtype.bytes_for(2 * teams.units * entries))
            .finish(teams.groups(), work);
    }

    /// Subtracts from the block of `rows` and `cols` the product of the blocks that share `inner` with those.
    fn update(&mut self, rows: Range<usize>, cols: Range<usize>, inner: Range<usize>) -> Result<()> {
        let (dtype, [matrices, height, pitch]) = (self.work.dtype, sides(&self.work));
        let (terms, entries) = (inner.len(), matrices * rows.len() * cols.len());
        let is_small = terms <= SHORT_SUM || terms <= 4 * TRIANGLE && rows.len() * cols.len() * terms <= SMALL_PRODUCT;
        // The columns up to the next aligned one are only padding, or their products are left unused.
        let padded = if cols.len() == 1 { 1 } else { cols.len().next_multiple_of(ALIGNMENT) };
        let products = (!is_small).then(|| *self.products.get_or_insert_with(|| self.plan.add_slot(0)));
        if let Some(products) = products {
            let layout = Layout::contiguous(&[matrices, rows.len(), padded]);
            self.plan.slots[products] = self.plan.slots[products].max(dtype.bytes_for(layout.len()));
            let a = block(&self.work, rows.clone(), inner.clone());
            let b = block(&self.work, inner.clone(), cols.start..cols.start + padded);
            self.plan.multiply_blocks(&a, &b, &Place { slot: Some(products), dtype, layout })?;
        }
        let (threads, work) = (self.plan.device.threads(), self.plan.work_of(dtype, if is_small { terms } else { 1 }));
        let draft = self.plan.on_matrices(&UPDATE, dtype, threads).flag("Given", !is_small).own(slot(&self.work), true);
        products
            .into_iter()
            .fold(draft, |draft, products| draft.own(products, false))
            .param("matrices", matrices)
            .param("rows", height)
            .param("pitch", pitch)
            .param("top", rows.start)
            .param("height", rows.len())
            .param("left", cols.start)
            .param("width", cols.len())
            .param("first", inner.start)
            .param("end", inner.end)
            .param("product_pitch", padded)
            .moving(dtype.bytes_for(3 * entries))
            .finish(entries.div_ceil(threads), work);
        Ok(())
    }
}
