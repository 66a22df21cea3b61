//! The eigensystems of real symmetric tridiagonal matrices, by merging those of ever larger blocks.

use super::{ALIGNMENT, Teams, block, check_bindable, sides, slot};
use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::Strategy;
use crate::plan::{Call, Capabilities, Expression, Place, Plan, Routine};

static MERGE: Strategy = in_teams!("linalg/merge");

/// As in `linalg/merge.wgsl`.
const STATE_ROWS: usize = 7;
/// The vectors of larger children are multiplied by matmul, with a launch for each.
const SMALL_CHILD: usize = 64;
const POLES_PER_LANE: usize = 16;

/// Takes `[matrices, 2, side]`: the diagonal, then what lies beside it and a 0. The largest entry has to be near 1.
///
/// Gives the rising eigenvalues as `[matrices, 1, side]`, and the eigenvectors as rows, padded to [`Self::pitch`].
#[derive(Hash)]
pub struct Tridiagonal {
    pub name: &'static str,
}

impl Tridiagonal {
    pub fn pitch(side: usize) -> usize {
        side.next_multiple_of(ALIGNMENT)
    }

    pub fn check(device: &Capabilities, dtype: DType, matrices: usize, side: usize) -> Result<()> {
        check_bindable(device, dtype, &[matrices, side, Self::pitch(side)])
    }
}

impl Routine for Tridiagonal {
    fn name(&self) -> &'static str {
        self.name
    }

    fn plan(&self, plan: &mut Plan, Call { operands, targets, .. }: Call) -> Result<()> {
        let (dtype, shape @ [matrices, side, _]) = (targets[1].dtype, sides(&targets[1]));
        let state = plan.add_matrices(dtype, [matrices, STATE_ROWS, side])?;
        plan.map(&operands[0].values, &block(&state, 0..2, 0..side));

        let (mixes, spare) = (plan.add_matrices(dtype, shape)?, plan.add_matrices(dtype, shape)?);
        let levels = side.next_power_of_two().ilog2().max(1);
        for level in 0..levels {
            // Two buffers take turns, and the last turn is the result's.
            let ends_in_target = (levels - level) % 2 == 1;
            let (children, merged) = if ends_in_target { (&spare, &targets[1]) } else { (&targets[1], &spare) };
            let child = 1 << level;
            // A child of one row has the vector 1, so there is nothing to multiply.
            let vectors = if child == 1 { [children, merged, &mixes] } else { [children, &mixes, merged] };
            for stage in ["Poles", "Roots", "Fit", "Vectors"] {
                plan.merge(stage, &state, vectors, child);
            }
            if child > SMALL_CHILD {
                for first in (0..side).step_by(child) {
                    let parent = first - first % (2 * child);
                    let (rows, own) = (parent..side.min(parent + 2 * child), first..side.min(first + child));
                    let (a, b) = (block(&mixes, rows.clone(), own.clone()), block(children, own.clone(), own.clone()));
                    plan.multiply_blocks(&a, &b, &block(merged, rows, own))?;
                }
            } else if child > 1 {
                plan.merge("Product", &state, vectors, child);
            }
        }
        plan.map(&Expression::of(block(&state, 0..1, 0..side)), &targets[0]);
        Ok(())
    }
}

impl Plan<'_> {
    fn merge(&mut self, stage: &'static str, state: &Place, vectors: [&Place; 3], child: usize) {
        let (dtype, [matrices, side, pitch]) = (state.dtype, sides(vectors[0]));
        let poles = side.min(2 * child);
        let teams = Teams::new(self.device, matrices * side, if stage == "Poles" { 1 } else { poles / POLES_PER_LANE });
        // The multiplications that a pole takes as long as, and the entries that are moved for each index.
        let (weight, moved) = match stage {
            "Roots" => (32 * dtype.size_in_bytes(), 4),
            "Product" => (child, 3 * poles),
            "Vectors" => (8, poles),
            _ => (4, 4),
        };
        let work = self.work_of(dtype, weight * poles.div_ceil(teams.size));
        let draft = self.with_teams(&MERGE, dtype, teams).name("Stage", stage).own(slot(state), true);
        vectors
            .into_iter()
            .fold(draft, |draft, vectors| draft.own(slot(vectors), true))
            .param("side", side)
            .param("pitch", pitch)
            .param("child", child)
            .moving(dtype.bytes_for(teams.units * moved))
            .finish(teams.groups(), work);
    }
}
