//! Reductions by reflections from both sides, in panels. `linalg/reduction_step.wgsl` describes a step.

use super::{ALIGNMENT, LINE_WORK, Teams, block, check_bindable, sides, slot, transposed, tuned};
use crate::error::Result;
use crate::kernel::Strategy;
use crate::layout::Layout;
use crate::plan::draft::Draft;
use crate::plan::{Call, Capabilities, Expression, Family, Place, Plan, Room, Routine};

static PRODUCTS: Strategy = in_teams!("linalg/reduction_products", "linalg/householder");
static STEP: Strategy = in_teams!("linalg/reduction_step");

/// The columns that are cleared before one product brings the rest up to date. Each adds two terms to it.
const PANEL: usize = 16;
/// The entries of a line for each lane of its team, on a GPU and on a software adapter, where barriers are dear.
const ENTRIES_PER_LANE: [usize; 2] = [16, 1024];
/// The lanes that share the terms of one index, likewise.
const TERM_LANES: [usize; 2] = [8, 1];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    /// `Q* A Q` is zero under its first subdiagonal, which is real.
    Hessenberg,
    /// The same for a Hermitian matrix. Only the diagonal and that subdiagonal are finished.
    Tridiagonal,
    /// `Q* A conj(P)` is real and upper bidiagonal, for a matrix that is not wide. Only the diagonal is finished.
    Bidiagonal,
}

/// Gives the transposes of the reduced matrices, and the reflections whose product is Q. For a bidiagonal form it goes
/// on with matrices that have the superdiagonal, and the reflections of P. The largest entry has to be near 1.
#[derive(Hash)]
pub struct Condense {
    pub name: &'static str,
    pub form: Form,
}

/// What the reflections from the left, or those from the right, work on.
struct ReflectedSide {
    /// The matrices, with the columns or rows that are reflected as their rows, so that those are read in order.
    lines: Place,
    /// The factors of the terms that go with the entries of a line, and under them the vectors of a step.
    panel: Place,
    reflections: Place,
}

/// One reflection.
#[derive(Clone, Copy)]
struct Column<'a> {
    form: Form,
    near: &'a ReflectedSide,
    far_panel: &'a Place,
    is_from_right: bool,
    number: usize,
    head: usize,
    first_line: usize,
    terms: usize,
}

impl Routine for Condense {
    fn name(&self) -> &'static str {
        self.name
    }

    fn family(&self) -> Family<'_> {
        Family::Matrices
    }

    fn operand_room(&self, _: usize, _: &Capabilities, bindings: usize) -> Option<Room> {
        Some(Room::elementwise(bindings))
    }

    fn plan(&self, plan: &mut Plan, Call { operands, targets, .. }: Call) -> Result<()> {
        let (form, dtype, [matrices, cols, rows]) = (self.form, targets[0].dtype, sides(&targets[0]));
        plan.map(&operands[0].values.clone().viewed(|layout| layout.pick([0, 2, 1])), &targets[0]);
        let count = sides(&targets[1])[1];
        if count == 0 {
            return Ok(());
        }
        // A large batch of small matrices may leave room only for narrower panels.
        let fits = |&width: &usize| check_bindable(plan.device, dtype, &[matrices, panel_size(width, rows)]).is_ok();
        let width = (1..=PANEL.min(count)).rev().find(fits).unwrap_or(1);
        let mut add_panel = || {
            let (size, pitch) = (panel_size(width, rows), panel_pitch(rows));
            let axes = [(matrices, size as i64), (2 * width + 2, pitch as i64), (pitch, 1)];
            Result::<_>::Ok(Place { layout: Layout::new(axes, 0), ..plan.add_matrices(dtype, [matrices, 1, size])? })
        };
        let left = ReflectedSide { lines: targets[0].clone(), panel: add_panel()?, reflections: targets[1].clone() };
        let panel = add_panel()?;
        let (lines, reflections) = match form {
            Form::Bidiagonal => (targets[2].clone(), targets[3].clone()),
            Form::Hessenberg => (plan.add_matrices(dtype, [matrices, rows, cols])?, targets[1].clone()),
            Form::Tridiagonal => (targets[0].clone(), targets[1].clone()),
        };
        let right = ReflectedSide { lines, panel, reflections };

        let x = |number: usize| {
            let row = 2 * width + x_turn(form, number);
            block(&left.panel, row..row + 1, 0..rows)
        };
        plan.map(&Expression::of(block(&left.lines, 0..1, 0..rows)), &x(0));
        for first in (0..count).step_by(width) {
            // Only a Hessenberg form keeps changing the rows above a panel.
            let top = if form == Form::Hessenberg { 0 } else { first };
            let rest = block(&left.lines, first..cols, top..rows);
            if first > 0 {
                let across = transposed(&block(&right.panel, 0..2 * width, first..cols));
                plan.subtract_product(&across, &block(&left.panel, 0..2 * width, top..rows), &rest)?;
            }
            if form != Form::Tridiagonal {
                plan.map(&Expression::of(transposed(&rest)), &block(&right.lines, top..rows, first..cols));
            }
            for number in first..count.min(first + width) {
                let (terms, next) = (2 * (number - first), number + 1);
                let head = if form == Form::Bidiagonal { number } else { next };
                let (near, far_panel) = (&left, &right.panel);
                let step =
                    Column { form, near, far_panel, is_from_right: false, number, head, first_line: next, terms };
                step.take(plan);
                if form != Form::Tridiagonal && next < cols {
                    let first_line = if form == Form::Hessenberg { 0 } else { next };
                    let (near, far_panel, terms) = (&right, &left.panel, terms + 1);
                    Column { near, far_panel, is_from_right: true, head: next, first_line, terms, ..step }.take(plan);
                }
            }
        }
        if count < cols {
            plan.map(&Expression::of(x(count)), &block(&left.lines, count..cols, 0..rows));
        }
        Ok(())
    }
}

fn panel_pitch(len: usize) -> usize {
    if len <= PANEL { len } else { len.next_multiple_of(ALIGNMENT) }
}

/// Two rows for each column and two for vectors, then a product for each term and the three numbers of a reflection.
fn panel_size(width: usize, len: usize) -> usize {
    let size = (2 * width + 2) * (panel_pitch(len) + 1);
    if len <= PANEL { size } else { size.next_multiple_of(ALIGNMENT) }
}

/// Which of a panel's two vectors is the `x` of a step. With one side only, they take turns.
fn x_turn(form: Form, number: usize) -> usize {
    if form == Form::Tridiagonal { number % 2 } else { 0 }
}

impl Column<'_> {
    fn take(&self, plan: &mut Plan) {
        let (dtype, [matrices, lines, len]) = (self.near.lines.dtype, sides(&self.near.lines));
        let tail = len - self.head - 1;
        let products = matrices * (lines - self.first_line + self.terms + 1);
        let teams = Teams::new(plan.device, products, tail / tuned(plan.device, ENTRIES_PER_LANE));
        let entries = tail.div_ceil(teams.size);
        let work = plan.streaming_work(dtype, entries + teams.size.ilog2() as usize / 2, entries);
        self.bound(plan.with_teams(&PRODUCTS, dtype, teams), false)
            .moving(dtype.bytes_for(products * tail))
            .finish(teams.groups(), work);

        let (is_hermitian, threads) = (self.form == Form::Tridiagonal, plan.device.threads());
        let size = tuned(plan.device, TERM_LANES);
        // A whole workgroup sums for one Hermitian matrix.
        let indices = len.max(lines).next_multiple_of(if is_hermitian { threads / size } else { 1 });
        let teams = Teams { units: matrices * indices, threads, size, are_interleaved: true };
        let terms = 2 * self.terms.div_ceil(size);
        let terms = if is_hermitian { 2 * terms + len.div_ceil(threads) } else { terms };
        // The entries at the head lie a line apart.
        let work = plan.streaming_work(dtype, terms + 16, terms) + LINE_WORK / size as u64;
        let (is_repeated, [_, count, pitch]) = (self.form == Form::Hessenberg, sides(&self.near.reflections));
        self.bound(plan.with_teams(&STEP, dtype, teams), true)
            .own(slot(&self.near.reflections), true)
            .flag("Hermitian", is_hermitian)
            .param("indices", indices)
            .param("next_x", self.vector(x_turn(self.form, self.number + 1)))
            .param("repeats", (is_repeated && !self.is_from_right).into())
            .param("is_kept", (!is_repeated || !self.is_from_right).into())
            .param("number", self.number)
            .param("count", count)
            .param("pitch", pitch)
            .moving(dtype.bytes_for(teams.units * (self.terms + 8)))
            .finish(teams.groups(), work);
    }

    /// Where a panel's first or second vector starts, or with 2 what follows them.
    fn vector(&self, which: usize) -> usize {
        let [_, rows, pitch] = sides(&self.near.panel);
        (rows - 2 + which) * pitch
    }

    /// `draft` with what both kernels have.
    fn bound<'p, 'd>(&self, draft: Draft<'p, 'd>, writes: bool) -> Draft<'p, 'd> {
        let [_, lines, len] = sides(&self.near.lines);
        draft
            .own(slot(&self.near.lines), writes)
            .own(slot(&self.near.panel), writes)
            .own(slot(self.far_panel), true)
            .param("lines", lines)
            .param("len", len)
            .param("first_line", self.first_line)
            .param("head", self.head)
            .param("terms", self.terms)
            .param("panel_size", self.near.panel.layout.strides()[0] as usize)
            .param("panel_pitch", sides(&self.near.panel)[2])
            .param("x", self.vector(x_turn(self.form, self.number)))
            .param("by_lines", self.vector(1))
            .param("by_terms", self.vector(2))
    }
}
