//! The eigensystems of complex Hessenberg matrices whose largest entry is near 1.

use super::{ENTRIES, Teams, bad_matrix, check_bindable, sides, slot};
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::kernel::{Strategy, strategy};
use crate::plan::{Call, Capabilities, Family, Plan, Routine, THREAD_TRIPS};

static SCHUR: Strategy = in_teams!("linalg/schur");
static EIGENVECTORS: Strategy = strategy!("linalg/eigenvectors", "linalg/scalars");

/// One sweep of a larger matrix could pass a thread's loop trips.
const MOST_SIDE: usize = 1024;

/// The workgroup memory through which threads pass entries. Each takes room for four.
const PASSING_BYTES: usize = 8 << 10;
/// Finding the block for a sweep takes a diagonal entry on either side of a lane's own.
const FEWEST_LANES: usize = 4;

/// Makes the square at the bottom of each matrix triangular, and rotates the columns of the rows above it too. Without
/// such rows, only the diagonal is finished.
#[derive(Hash)]
pub struct Schur {
    pub name: &'static str,
    /// The axes that the matrices stand for, by which an error names one.
    pub batch: Vec<usize>,
}

impl Schur {
    pub fn check(device: &Capabilities, dtype: DType, shape @ [_, _, side]: [usize; 3]) -> Result<()> {
        ensure!(side <= MOST_SIDE, Limit, "a matrix's side of {side} is past the limit of {MOST_SIDE}");
        check_bindable(device, dtype, &shape)
    }
}

impl Routine for Schur {
    fn name(&self) -> &'static str {
        self.name
    }

    fn family(&self) -> Family<'_> {
        Family::Schur(self)
    }

    fn plan(&self, plan: &mut Plan, Call { operands, targets, .. }: Call) -> Result<()> {
        let (work, dtype, [matrices, rows, side]) = (&targets[0], targets[0].dtype, sides(&targets[0]));
        plan.map(&operands[0].values, work);
        let threads = plan.device.threads().min(PASSING_BYTES / (4 * dtype.size_in_bytes()));
        let size = side.next_power_of_two().clamp(FEWEST_LANES, threads);
        let (fault, teams) = (plan.add_fault(), Teams { units: matrices, threads, size, are_interleaved: false });
        // An eigenvalue takes two or three sweeps. The first of a defective matrix can take dozens.
        let sweeps = 10 * side + 120;
        let sweep_trips = side * (rows.div_ceil(teams.size) + 11) + 48;
        let each_launch = (THREAD_TRIPS as usize / sweep_trips).max(1);
        for first in (0..sweeps).step_by(each_launch) {
            let end = sweeps.min(first + each_launch);
            let thread_work = plan.work_of(dtype, 2 * (end - first) * sweep_trips);
            plan.with_teams(&SCHUR, dtype, teams)
                .own(slot(work), true)
                .own(fault, true)
                .param("rows", rows)
                .param("side", side)
                .param("first_sweep", first)
                .param("end_sweep", end)
                .param("sweeps", sweeps)
                .finish(teams.groups(), thread_work);
        }
        Ok(())
    }

    fn explain_fault(&self, report: [u32; 3]) -> Result<()> {
        Err(bad_matrix(self.name, &self.batch, report, "has eigenvalues that did not converge"))
    }
}

/// The eigenvectors of upper triangular matrices, as columns of any length.
#[derive(Hash)]
pub struct Eigenvectors {
    pub name: &'static str,
}

impl Routine for Eigenvectors {
    fn name(&self) -> &'static str {
        self.name
    }

    fn family(&self) -> Family<'_> {
        Family::Matrices
    }

    fn plan(&self, plan: &mut Plan, Call { operands, targets, .. }: Call) -> Result<()> {
        let (dtype, [matrices, side, _], threads) = (targets[0].dtype, sides(&targets[0]), plan.device.threads());
        let each_launch = THREAD_TRIPS as usize / (2 * side + 4);
        for top in (0..side).step_by(each_launch).rev() {
            let bottom = side.min(top + each_launch);
            let work = plan.work_of(dtype, (bottom - top) * side);
            plan.on_matrices(&EIGENVECTORS, dtype, threads)
                .own(slot(&targets[0]), true)
                .param("matrices", matrices)
                .param("side", side)
                .param("top", top)
                .param("bottom", bottom)
                .reads("a", &operands[0].values, ENTRIES)
                .finish((matrices * side).div_ceil(threads), work);
        }
        Ok(())
    }
}
