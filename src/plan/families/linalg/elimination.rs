//! LU, Cholesky and substitution. A small matrix takes one launch, and `blocked.rs` plans those of a large one.

use super::blocked::{Blocked, pitch_for};
use super::{ENTRIES, Teams, bad_matrix, capacity, check_bindable, sides, slot};
use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::Strategy;
use crate::layout::Layout;
use crate::plan::{Call, Capabilities, Expression, Family, Place, Plan, Routine, Slot};

static ELIMINATE: Strategy = in_teams!("linalg/eliminate", "linalg/pivots", "linalg/pivot_search");

/// The entries of a matrix for each lane of its team.
const ENTRIES_PER_LANE: usize = 8;
/// So many keep a GPU busy with smaller teams, which leave fewer lanes idle.
const MANY_MATRICES: usize = 1 << 10;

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

impl Job {
    /// What the templates call it.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Lu => "Lu",
            Self::Cholesky => "Cholesky",
            Self::Solve => "Solve",
            Self::Triangular(_) => "Triangular",
        }
    }
}

#[derive(Hash)]
pub struct Elimination {
    pub name: &'static str,
    pub job: Job,
    /// The axes that the matrices stand for, by which an error names one.
    pub batch: Vec<usize>,
    /// In place of an error, a second result has a `u32` for each matrix, which is 0 unless that is bad.
    pub gives_status: bool,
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
        check_bindable(device, dtype, &[matrices, rows, pitch_for(cols, extra)])
    }
}

impl Routine for Elimination {
    fn name(&self) -> &'static str {
        self.name
    }

    fn family(&self) -> Family<'_> {
        Family::Elimination(self)
    }

    fn plan(&self, plan: &mut Plan, Call { operands, targets, .. }: Call) -> Result<()> {
        let (a, b) = (&operands[0].values, operands.get(1).map(|b| &b.values));
        let (target, [matrices, rows, width]) = (&targets[0], sides(&targets[0]));
        let (dtype, cols) = (target.dtype, a.shape[2] + b.map_or(0, |_| width));
        let report = targets.get(1).map_or_else(|| plan.add_fault(), slot);
        if self.gives_status {
            let layout = Layout::contiguous(&[]).repeat_at(0, &[matrices]);
            plan.map(&Expression::of(Place { slot: None, dtype: DType::U32, layout }), &targets[1]);
        }
        if !Self::is_small(plan.device, dtype, rows, cols) {
            return Blocked::eliminate(plan, self.job, (a, b), target, report);
        }
        let lanes = rows * cols / if matrices < MANY_MATRICES { ENTRIES_PER_LANE } else { 2 * ENTRIES_PER_LANE };
        let teams = Teams::holding(plan.device, dtype, matrices, (rows * cols) | 1, lanes);
        plan.eliminate_small(self.job, (a, b), target, report, (teams, capacity(plan.device, dtype)));
        Ok(())
    }

    fn explain_fault(&self, report: [u32; 3]) -> Result<()> {
        let what = if self.job == Job::Cholesky { "is not positive definite" } else { "is singular" };
        Err(bad_matrix(self.name, &self.batch, report, what))
    }
}

impl Plan<'_> {
    /// A plan without a fault reports on each matrix apart.
    pub(super) fn fault_stride(&self) -> usize {
        self.fault.is_none().into()
    }

    /// `report` is the order of the rows, the status or the fault. A workgroup's `teams` have room for `capacity` entries.
    pub(super) fn eliminate_small(
        &mut self,
        job: Job,
        (a, b): (&Expression, Option<&Expression>),
        target: &Place,
        report: Slot,
        (teams, capacity): (Teams, usize),
    ) {
        let (dtype, [_, rows, width]) = (target.dtype, sides(target));
        let cols = a.shape[2] + b.map_or(0, |_| width);
        let (factor_steps, solve_steps, triangle) = match job {
            Job::Lu | Job::Cholesky => (rows.min(cols), 0, Triangle::Upper),
            Job::Solve => (rows, rows, Triangle::Upper),
            Job::Triangular(triangle) => (0, rows, triangle),
        };
        let work = self.work_of(dtype, (factor_steps + solve_steps) * (rows * cols / teams.size + 8));
        let fault_stride = self.fault_stride();
        let mut draft = self
            .with_teams(&ELIMINATE, dtype, teams)
            .param("fault_stride", fault_stride)
            .name("Job", if b.is_some() { Job::Solve } else { job }.name())
            .number("Capacity", capacity)
            .param("rows", rows)
            .param("cols", cols)
            .param("left", a.shape[2])
            .param("factor_steps", factor_steps)
            .param("solve_steps", solve_steps)
            .param("upward", triangle.is_upper().into())
            .param("unit_diagonal", triangle.has_unit_diagonal().into())
            .own(report, true)
            .reads("a", a, ENTRIES);
        if let Some(b) = b {
            draft = draft.reads("b", b, ENTRIES);
        }
        draft.writes(&Expression::product(dtype), target, ENTRIES).finish(teams.groups(), work);
    }
}
