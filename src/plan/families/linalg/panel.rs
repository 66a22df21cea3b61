//! LU with partial pivoting of a few columns of a large matrix, from the diagonal down.

use std::ops::Range;

use super::blocked::unrolls;
use super::{SMALL_THREADS, Teams, sides, slot};
use crate::kernel::Strategy;
use crate::plan::budgets::{KERNEL_CODE, lanes_within};
use crate::plan::{Place, Plan, Slot};

static PANEL: Strategy = in_teams!("linalg/panel", "linalg/pivots", "linalg/pivot_search");
static TALL_PANEL: Strategy = in_teams!("linalg/tall_panel", "linalg/pivots", "linalg/pivot_search");

/// The rows that a thread holds at most. Taller panels are spread over many workgroups.
const MOST_ROWS: usize = 16;
/// What a thread holds, which leaves half of the 128 registers that some GPUs have.
const THREAD_BYTES: usize = 256;
/// The bytes of a row. A GPU reads no fewer at once, and a thread also holds the pivot's row.
const ROW_BYTES: Range<usize> = 32..128;
const FEWEST_COLS: usize = 4;
/// The most columns where a thread loops over its rows.
const LOOPED_COLS: usize = 8;
const TALL_COLS: usize = 16;
/// A `Candidate` of `linalg/pivot_search.wgsl`.
const CANDIDATE_BYTES: u64 = 16;

pub struct Panel {
    /// The most columns.
    pub width: usize,
    teams: Teams,
    method: PanelMethod,
}

enum PanelMethod {
    /// One launch, with a workgroup for each matrix. A thread has room for `rows`, and `copies` of the code for one.
    InRegisters { rows: usize, copies: usize },
    /// A launch for each column, with `chunks` workgroups for each matrix.
    Tall { chunks: usize, candidates: Slot },
}

impl Panel {
    /// The way to factor panels of `work` that have up to `height` rows. They are no wider than `widest`.
    pub fn new(plan: &mut Plan, work: &Place, height: usize, widest: usize) -> Self {
        let (dtype, [matrices, all_rows, _]) = (work.dtype, sides(work));
        let threads = all_rows.next_power_of_two().clamp(SMALL_THREADS, plan.device.threads());
        let teams = |units| Teams { units, threads, size: threads, are_interleaved: false };
        let chunks = height.div_ceil(threads);
        if chunks > MOST_ROWS {
            let candidates = plan.add_slot(2 * (matrices * chunks) as u64 * CANDIDATE_BYTES);
            return Self {
                width: TALL_COLS,
                teams: teams(matrices * chunks),
                method: PanelMethod::Tall { chunks, candidates },
            };
        }
        let [step, division] = ["accumulate", "div"].map(|name| plan.weigh(dtype, &[name]).code);
        let rows = chunks.next_power_of_two();
        let width = (THREAD_BYTES / rows).clamp(ROW_BYTES.start, ROW_BYTES.end) / dtype.size_in_bytes();
        let width = width.clamp(FEWEST_COLS, if plan.device.compiles_slowly { LOOPED_COLS } else { widest });
        let (width, method) = if unrolls(plan.device, rows as u32 * (width as u32 * step + division)) {
            (width, PanelMethod::InRegisters { rows, copies: rows })
        } else {
            let width = lanes_within(LOOPED_COLS, FEWEST_COLS, step, KERNEL_CODE / 2);
            (width, PanelMethod::InRegisters { rows: MOST_ROWS, copies: 1 })
        };
        Self { width, teams: teams(matrices), method }
    }

    /// Whether it leaves its own columns with their rows swapped, as it never does the others.
    pub fn swaps_its_rows(&self) -> bool {
        matches!(self.method, PanelMethod::InRegisters { .. })
    }

    /// Factors `cols`. Each matrix has `pivots` entries of `swaps`.
    pub fn factor(&self, plan: &mut Plan, work: &Place, cols: Range<usize>, swaps: Slot, pivots: usize) {
        let (dtype, [matrices, all_rows, pitch]) = (work.dtype, sides(work));
        let (strategy, launches) = match self.method {
            PanelMethod::InRegisters { .. } => (&PANEL, 1),
            PanelMethod::Tall { .. } => (&TALL_PANEL, cols.len() + 1),
        };
        let entries = matrices * (all_rows - cols.start) * cols.len();
        let thread_work =
            plan.work_of(dtype, (entries / (self.teams.units * self.teams.size) + 16) * cols.len() / launches);
        for next in cols.start..cols.start + launches {
            let draft = plan
                .with_teams(strategy, dtype, self.teams)
                .own(slot(work), true)
                .own(swaps, true)
                .param("rows", all_rows)
                .param("pitch", pitch)
                .param("pivots", pivots)
                .param("first", cols.start);
            let draft = match self.method {
                PanelMethod::InRegisters { rows, copies } => draft
                    .number("Rows", rows)
                    .number("Copies", copies)
                    .number("Width", self.width)
                    .param("steps", cols.len()),
                PanelMethod::Tall { chunks, candidates } => {
                    draft.own(candidates, true).param("chunks", chunks).param("next", next).param("end", cols.end)
                }
            };
            draft.moving(dtype.bytes_for(2 * entries)).finish(self.teams.groups(), thread_work);
        }
    }
}
