//! Householder reflections: reducing matrices with them, and applying them afterwards.
//!
//! Reflections are kept as `[matrices, count, len + 1]`, in the form that `linalg/reflector.wgsl` describes.

use std::ops::Range;

use super::{ENTRIES, Teams, capacity, check_bindable, sides, slot};
use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::kernel::Strategy;
use crate::plan::{Call, Capabilities, Expression, Place, Plan, Routine, THREAD_TRIPS};

static REFLECTOR: Strategy = in_teams!("linalg/reflector", "linalg/householder");
static REFLECT: Strategy = in_teams!("linalg/reflect");
static SMALL_QR: Strategy = in_teams!("linalg/small_qr", "linalg/householder");

/// The entries of a line for each lane of its team.
const ENTRIES_PER_LANE: usize = 16;
/// Finding a reflection takes three passes over its line.
const MOST_PER_LANE: usize = 1 << 14;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    /// `Q* A` is upper triangular.
    Triangular,
    /// `Q* A Q` is zero under its first subdiagonal, which is real.
    Hessenberg,
    /// The same for a Hermitian matrix. What lies above the diagonal is left unfinished.
    Tridiagonal,
    /// `Q* A conj(P)` is real and upper bidiagonal, for a matrix that is not wide.
    Bidiagonal,
}

/// Gives the reduced matrices, the reflections whose product is Q, and for a bidiagonal form those of P.
#[derive(Hash)]
pub struct Reduce {
    pub name: &'static str,
    pub form: Form,
}

impl Reduce {
    /// Refuses matrices that are too large to be reduced, or to be reflected.
    pub fn check(device: &Capabilities, dtype: DType, [matrices, rows, cols]: [usize; 3]) -> Result<()> {
        let limit = device.threads() * MOST_PER_LANE;
        ensure!(rows <= limit, Limit, "a matrix's side of {rows} is past this device's limit of {limit}");
        check_bindable(device, dtype, &[matrices, rows + 1, cols])
    }
}

impl Routine for Reduce {
    fn name(&self) -> &'static str {
        self.name
    }

    fn plan(&self, plan: &mut Plan, Call { operands, targets, .. }: Call) -> Result<()> {
        let (work, left, [_, rows, cols]) = (&targets[0], &targets[1], sides(&targets[0]));
        plan.map(&operands[0].values, work);
        let is_similarity = matches!(self.form, Form::Hessenberg | Form::Tridiagonal);
        for k in 0..sides(left)[1] {
            plan.find_reflection(work, Lines::columns(work, k..k + 1), k + usize::from(is_similarity), left, k);
            plan.reflect(work, Lines::columns(work, k + 1..cols), left, k..k + 1, Action::Adjoint);
            if is_similarity {
                let top = if self.form == Form::Tridiagonal { k + 1 } else { 0 };
                plan.reflect(work, Lines::rows(work, top..rows), left, k..k + 1, Action::Transpose);
            } else if self.form == Form::Bidiagonal && k + 1 < cols {
                plan.find_reflection(work, Lines::rows(work, k..k + 1), k + 1, &targets[2], k);
                plan.reflect(work, Lines::rows(work, k + 1..rows), &targets[2], k..k + 1, Action::Adjoint);
            }
        }
        Ok(())
    }
}

/// Q times its first operand. The second is all of a [`Reduce`]'s reflections, as that stored them.
#[derive(Hash)]
pub struct Reflect {
    pub name: &'static str,
}

impl Routine for Reflect {
    fn name(&self) -> &'static str {
        self.name
    }

    fn plan(&self, plan: &mut Plan, Call { operands, targets, .. }: Call) -> Result<()> {
        let (work, reflections) = (&targets[0], &operands[1].values.inputs[0]);
        plan.map(&operands[0].values, work);
        let (lines, count) = (Lines::columns(work, 0..sides(work)[2]), sides(reflections)[1]);
        let turn_trips = 2 * lines.len.div_ceil(lines.teams(plan.device, 1).size) + 16;
        let turns = (THREAD_TRIPS as usize / turn_trips).max(1);
        for first in (0..count).step_by(turns).rev() {
            plan.reflect(work, lines, reflections, first..count.min(first + turns), Action::Itself);
        }
        Ok(())
    }
}

/// Gives R and Q, in one launch.
#[derive(Hash)]
pub struct SmallQr {
    pub name: &'static str,
}

impl SmallQr {
    pub fn suits(device: &Capabilities, dtype: DType, rows: usize, cols: usize) -> bool {
        rows.saturating_mul(rows + cols) <= capacity(device, dtype)
    }
}

impl Routine for SmallQr {
    fn name(&self) -> &'static str {
        self.name
    }

    fn plan(&self, plan: &mut Plan, Call { operands, targets, .. }: Call) -> Result<()> {
        let (a, dtype) = (&operands[0].values, targets[0].dtype);
        let (rows, cols, capacity) = (a.shape[1], a.shape[2], capacity(plan.device, dtype));
        let teams = Teams::holding(plan.device, dtype, a.shape[0], rows * (cols + rows), (cols + rows) / 2);
        let work = plan.work_of(dtype, 6 * rows * rows.min(cols));
        plan.with_teams(&SMALL_QR, dtype, teams)
            .number("Capacity", capacity)
            .param("rows", rows)
            .param("cols", cols)
            .reads("a", a, ENTRIES)
            .also_writes("q", &targets[1], ENTRIES)
            .writes(&Expression::product(dtype), &targets[0], ENTRIES)
            .finish(teams.groups(), work);
        Ok(())
    }
}

/// What of a reflection multiplies each line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    Itself,
    Adjoint,
    /// On rows, that is the reflection from the right.
    Transpose,
}

/// Some rows or columns of a row-major matrix.
#[derive(Clone, Copy)]
struct Lines {
    count: usize,
    len: usize,
    start: usize,
    /// From one entry to the next, and from one line to the next.
    stride: usize,
    line_stride: usize,
}

impl Lines {
    fn rows(matrices: &Place, which: Range<usize>) -> Self {
        let [_, _, cols] = sides(matrices);
        Self { count: which.len(), len: cols, start: which.start * cols, stride: 1, line_stride: cols }
    }

    fn columns(matrices: &Place, which: Range<usize>) -> Self {
        let [_, rows, cols] = sides(matrices);
        Self { count: which.len(), len: rows, start: which.start, stride: cols, line_stride: 1 }
    }

    fn teams(&self, device: &Capabilities, matrices: usize) -> Teams {
        let teams = Teams::new(device, matrices * self.count, self.len / ENTRIES_PER_LANE);
        Teams { are_interleaved: self.count > 1 && self.stride > 1, ..teams }
    }
}

impl Plan<'_> {
    /// Clears `line` after its entry `head`, and stores how as reflection `number`.
    fn find_reflection(&mut self, work: &Place, line: Lines, head: usize, reflections: &Place, number: usize) {
        let (dtype, [matrices, rows, cols]) = (work.dtype, sides(work));
        let teams = line.teams(self.device, matrices);
        let thread_work = self.work_of(dtype, 3 * line.len / teams.size + 16);
        self.with_teams(&REFLECTOR, dtype, teams)
            .own(slot(work), true)
            .own(slot(reflections), true)
            .param("size", rows * cols)
            .param("start", line.start)
            .param("stride", line.stride)
            .param("len", line.len)
            .param("head", head)
            .param("count", sides(reflections)[1])
            .param("number", number)
            .moving(dtype.bytes_for(3 * matrices * line.len))
            .finish(teams.groups(), thread_work);
    }

    /// Applies the reflections `numbers` to `lines`, the last one first.
    fn reflect(&mut self, work: &Place, lines: Lines, reflections: &Place, numbers: Range<usize>, action: Action) {
        if lines.count == 0 {
            return;
        }
        let (dtype, [matrices, rows, cols]) = (work.dtype, sides(work));
        let (teams, len) = (lines.teams(self.device, matrices), lines.len - numbers.start);
        let thread_work = self.work_of(dtype, numbers.len() * (2 * len / teams.size + 8));
        self.with_teams(&REFLECT, dtype, teams)
            .own(slot(work), true)
            .own(slot(reflections), false)
            .param("size", rows * cols)
            .param("start", lines.start)
            .param("stride", lines.stride)
            .param("line_stride", lines.line_stride)
            .param("lines", lines.count)
            .param("len", lines.len)
            .param("count", sides(reflections)[1])
            .param("number", numbers.end - 1)
            .param("turns", numbers.len())
            .param("conjugates_v", (action == Action::Transpose).into())
            .param("conjugates_tau", (action == Action::Adjoint).into())
            .moving(dtype.bytes_for((2 * teams.units + matrices * numbers.len()) * len))
            .finish(teams.groups(), thread_work);
    }
}
