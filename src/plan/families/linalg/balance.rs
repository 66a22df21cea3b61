//! The scales that balance square matrices.

use super::{ENTRIES, Teams, sides, slot};
use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::Strategy;
use crate::plan::{Call, Family, Plan, Routine, THREAD_TRIPS};

static BALANCE: Strategy = in_teams!("linalg/balance");
static BLOCK_OFFSETS: Strategy = in_teams!("linalg/block_offsets");

/// The bits that the size of an entry has after its exponent field.
pub const SIZE_FRACTION: u32 = 16;
/// The entries of a row for each lane of its team.
const ENTRIES_PER_LANE: usize = 4;

/// Takes the sizes of the entries and gives `[matrices, side, 2]`, both in `i32`, as `linalg/balance.wgsl` describes them.
#[derive(Hash)]
pub struct Balance {
    pub name: &'static str,
}

impl Routine for Balance {
    fn name(&self) -> &'static str {
        self.name
    }

    fn family(&self) -> Family<'_> {
        Family::Matrices
    }

    fn plan(&self, plan: &mut Plan, Call { operands, targets, .. }: Call) -> Result<()> {
        let [matrices, side, _] = sides(&targets[0]);
        let teams = Teams::new(plan.device, matrices, side / ENTRIES_PER_LANE);
        // Most matrices take a few. Along a band, a change travels by one row in each.
        let sweeps = 4 * side + 100;
        let sweep_trips = (side + 1) * (side.div_ceil(teams.size) + teams.size.ilog2() as usize + 3);
        let each_launch = (THREAD_TRIPS as usize / sweep_trips).max(1);
        for first in (0..sweeps).step_by(each_launch) {
            let end = sweeps.min(first + each_launch);
            let thread_work = plan.work_of(DType::F32, (end - first) * sweep_trips);
            plan.with_teams(&BALANCE, DType::F32, teams)
                .number("Fraction", SIZE_FRACTION as usize)
                .own(slot(&targets[0]), true)
                .param("side", side)
                .param("first_sweep", first)
                .param("end_sweep", end)
                .reads("sizes", &operands[0].values, ENTRIES)
                .finish(teams.groups(), thread_work);
        }
        Ok(())
    }
}

/// Takes the excess of each entry and gives `[matrices, side, 1]`, both in `i32`, as `linalg/block_offsets.wgsl` describes them.
#[derive(Hash)]
pub struct BlockOffsets {
    pub name: &'static str,
}

impl Routine for BlockOffsets {
    fn name(&self) -> &'static str {
        self.name
    }

    fn family(&self) -> Family<'_> {
        Family::Matrices
    }

    fn plan(&self, plan: &mut Plan, Call { operands, targets, .. }: Call) -> Result<()> {
        let [matrices, side, _] = sides(&targets[0]);
        let teams = Teams::new(plan.device, matrices, side / ENTRIES_PER_LANE);
        let thread_work = plan.work_of(DType::F32, side * (side / teams.size + 8));
        plan.with_teams(&BLOCK_OFFSETS, DType::F32, teams)
            .own(slot(&targets[0]), true)
            .param("side", side)
            .reads("excess", &operands[0].values, ENTRIES)
            .finish(teams.groups(), thread_work);
        Ok(())
    }
}
