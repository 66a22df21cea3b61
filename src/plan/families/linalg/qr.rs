//! Householder QR.

use std::ops::Range;

use super::householder::Blocks;
use super::{ENTRIES, LINE_WORK, Teams, block, capacity, sides, slot, tuned};
use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::Strategy;
use crate::plan::budgets::ENOUGH_THREADS;
use crate::plan::{Call, Capabilities, Expression, Family, Place, Plan, Room, Routine};

static SMALL_QR: Strategy = in_teams!("linalg/small_qr", "linalg/householder");
static QR_PANEL: Strategy = in_teams!("linalg/qr_panel", "linalg/householder");

/// The columns that are cleared one by one, before products apply their reflections to the rest.
const PANEL: usize = 32;
/// The fewest rows that are worth a workgroup, on a GPU and on a software adapter.
const FEWEST_ROWS: [usize; 2] = [64, 1024];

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

    fn family(&self) -> Family<'_> {
        Family::Matrices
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

/// Gives R in the matrix's shape, and the reflections whose product is Q.
#[derive(Hash)]
pub struct BlockedQr {
    pub name: &'static str,
}

impl Routine for BlockedQr {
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
        let (work, reflections) = (&targets[0], &targets[1]);
        let ([matrices, rows, cols], count) = (sides(work), sides(reflections)[1]);
        plan.map(&operands[0].values, work);

        // Each workgroup adds up the sums of all the splits, so there are far fewer splits than rows in one.
        let fewest = tuned(plan.device, FEWEST_ROWS);
        let useful = (ENOUGH_THREADS / plan.device.threads()).div_ceil(matrices).max(rows.isqrt() / 64);
        let split_rows = (2 * rows.isqrt()).max(fewest).max(rows.div_ceil(useful)).next_power_of_two();
        let records = [matrices, rows.div_ceil(split_rows) + 1, cols.min(PANEL) + 1];
        let records = [plan.add_matrices(work.dtype, records)?, plan.add_matrices(work.dtype, records)?];
        let mut blocks = None;
        if cols > PANEL {
            let side = count.min(PANEL);
            blocks.insert(Blocks::new(plan, reflections, rows, [side; 2], cols - PANEL)?).is_adjoint = true;
        }
        for first in (0..count).step_by(PANEL) {
            let (columns, numbers) = (first..cols.min(first + PANEL), first..count.min(first + PANEL));
            let panel = QrPanel { work, reflections, records: &records, columns, split_rows };
            (first..=numbers.end).for_each(|next| panel.advance(plan, next));
            if let Some(blocks) = blocks.as_ref().filter(|_| panel.columns.end < cols) {
                blocks.prepare(plan, numbers.clone(), first)?;
                blocks.apply(plan, numbers, &block(work, first..rows, panel.columns.end..cols))?;
            }
        }
        Ok(())
    }
}

struct QrPanel<'a> {
    work: &'a Place,
    reflections: &'a Place,
    /// What one launch leaves for the next, in turns.
    records: &'a [Place; 2],
    columns: Range<usize>,
    split_rows: usize,
}

impl QrPanel<'_> {
    /// Clears the column before `next`, if the panel has one, and readies `next`.
    fn advance(&self, plan: &mut Plan, next: usize) {
        let (dtype, [matrices, rows, cols], threads) = (self.work.dtype, sides(self.work), plan.device.threads());
        let (height, width) = (rows - self.columns.start, self.columns.end - next);
        let (splits, split_rows) = (height.div_ceil(self.split_rows), self.split_rows.min(height));
        let team_count = width.next_power_of_two();
        let teams =
            Teams { units: matrices * splits * team_count, threads, size: threads / team_count, are_interleaved: true };
        let (entries, sums) = (split_rows.div_ceil(teams.size), splits.div_ceil(teams.size));
        // The rows of a tile lie apart, so each takes a cache line to read and to write.
        let work = plan.streaming_work(dtype, 2 * (entries + sums) + 32, 2 * entries + 5 * sums)
            + 2 * LINE_WORK * split_rows.div_ceil(threads) as u64;
        let [_, count, pitch] = sides(self.reflections);
        plan.with_teams(&QR_PANEL, dtype, teams)
            .own(slot(self.work), true)
            .own(slot(self.reflections), true)
            .own(slot(&self.records[next % 2]), false)
            .own(slot(&self.records[1 - next % 2]), true)
            .param("rows", rows)
            .param("cols", cols)
            .param("first", self.columns.start)
            .param("end", self.columns.end)
            .param("next", next)
            .param("splits", splits)
            .param("split_rows", split_rows)
            .param("headroom", rows.ilog2() as usize / 2)
            .param("count", count)
            .param("pitch", pitch)
            .moving(dtype.bytes_for(matrices * height * (2 * width + 3)))
            .finish(teams.groups(), work);
    }
}
