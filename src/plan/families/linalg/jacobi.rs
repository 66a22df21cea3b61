//! Eigenvalues and singular values of small matrices, in one launch.

use super::{ENTRIES, TRANSPOSED, Teams, capacity};
use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::Strategy;
use crate::plan::window::Window;
use crate::plan::{Call, Capabilities, Expression, Family, Plan, Routine, THREAD_TRIPS};

static JACOBI: Strategy = in_teams!("linalg/jacobi");

const SWEEPS: usize = 24;
const USUAL_SWEEPS: usize = 8;
/// Completing a basis relies on this.
const MOST_ROWS: usize = 64;

/// Gives the values as `[matrices, cols]`. Any further results are the eigenvectors, or else Vh and U. The matrix may not
/// be wide.
#[derive(Hash)]
pub struct Jacobi {
    pub name: &'static str,
    pub is_hermitian: bool,
    pub rows: usize,
    pub cols: usize,
    /// The columns of U.
    pub left_cols: usize,
}

impl Jacobi {
    pub fn hermitian(name: &'static str, side: usize) -> Self {
        Self { name, is_hermitian: true, rows: side, cols: side, left_cols: side }
    }

    pub fn suits(&self, device: &Capabilities, dtype: DType) -> bool {
        self.rows <= MOST_ROWS
            && self.left_cols * self.pitch() <= capacity(device, dtype)
            && self.most_trips() <= THREAD_TRIPS as usize
    }

    /// It is odd, so that the columns start in different banks.
    fn pitch(&self) -> usize {
        (self.rows + self.cols + 1) | 1
    }

    fn most_trips(&self) -> usize {
        let Self { rows, cols, left_cols, .. } = *self;
        let (round, completing) = match self.is_hermitian {
            true => (3 * cols + 8, 0),
            false => (4 * rows + cols + 12, rows * ((2 * left_cols + 1) * (2 * rows + 3) + 2 * rows + 4)),
        };
        SWEEPS * (cols | 1) * round + completing + 16 * (rows + cols) * left_cols.div_ceil(cols)
    }
}

impl Routine for Jacobi {
    fn name(&self) -> &'static str {
        self.name
    }

    fn family(&self) -> Family<'_> {
        Family::Matrices
    }

    fn plan(&self, plan: &mut Plan, Call { operands, targets, .. }: Call) -> Result<()> {
        let (dtype, matrices) = (operands[0].values.program.dtype(), targets[0].layout.shape()[0]);
        let has_vectors = targets.len() > 1;
        let teams = Teams::holding(plan.device, dtype, matrices, self.left_cols * self.pitch(), self.cols.div_ceil(2));
        // As for a product, only the arithmetic counts: a rotation's own, its three sums and its two columns.
        let terms = USUAL_SWEEPS * self.cols * (30 + 6 * self.rows + 3 * self.cols * usize::from(has_vectors));
        let work = terms as u64 * u64::from(plan.weigh(dtype, &["accumulate"]).code);
        let capacity = capacity(plan.device, dtype);
        let draft = plan
            .with_teams(&JACOBI, dtype, teams)
            .flag("Hermitian", self.is_hermitian)
            .flag("Vectors", has_vectors)
            .number("Capacity", capacity)
            .param("rows", self.rows)
            .param("cols", self.cols)
            .param("left_cols", self.left_cols)
            .param("pitch", self.pitch())
            .param("sweeps", SWEEPS)
            .reads("a", &operands[0].values, ENTRIES)
            .also_writes("values", &targets[0], Window { groups: [&[0], &[], &[1]], block: [1, 1] });
        let unchanged = Expression::product(dtype);
        let draft = match &targets[1..] {
            [right, left] => draft.also_writes("left", left, ENTRIES).writes(&unchanged, right, TRANSPOSED),
            [vectors] => draft.writes(&unchanged, vectors, ENTRIES),
            _ => draft,
        };
        draft.finish(teams.groups(), work);
        Ok(())
    }
}
