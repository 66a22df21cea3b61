//! The eigensystems of real symmetric tridiagonal matrices, by merging those of ever larger blocks.

use super::{ALIGNMENT, Teams, block, check_bindable, sides, slot, tuned};
use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::Strategy;
use crate::layout::Layout;
use crate::plan::{Call, Capabilities, Expression, Family, Place, Plan, Routine};

static MERGE: Strategy = in_teams!("linalg/merge");

/// As in `linalg/merge.wgsl`.
const STATE_ROWS: usize = 7;
/// The vectors of larger children are multiplied by matmul.
const SMALL_CHILD: usize = 64;
/// The steps that finding a root takes, with some to spare.
const USUAL_ROOT_STEPS: usize = 16;
/// On a GPU, and on a software adapter, where barriers are dear.
const POLES_PER_LANE: [usize; 2] = [16, 256];

/// Takes `[matrices, 2, side]`: the diagonal, then what lies beside it and a 0. The largest entry has to be near 1.
///
/// Gives the rising eigenvalues as `[matrices, 1, side]`. Any second result is the eigenvectors as rows, padded to
/// [`Self::pitch`].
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

    fn family(&self) -> Family<'_> {
        Family::Matrices
    }

    fn plan(&self, plan: &mut Plan, Call { operands, targets, .. }: Call) -> Result<()> {
        let (dtype, [matrices, _, side], has_vectors) = (targets[0].dtype, sides(&targets[0]), targets.len() > 1);
        let state = plan.add_matrices(dtype, [matrices, STATE_ROWS, side])?;
        plan.map(&operands[0].values, &block(&state, 0..2, 0..side));

        let shape = [matrices, side, if has_vectors { Self::pitch(side) } else { 2 }];
        let (mixes, spare) = (plan.add_matrices(dtype, shape)?, plan.add_matrices(dtype, shape)?);
        let last = targets.get(1).cloned().map_or_else(|| plan.add_matrices(dtype, shape), Ok)?;
        let levels = side.next_power_of_two().ilog2().max(1);
        for level in 0..levels {
            // Two buffers take turns, and the last turn is the result's.
            let (children, merged) = if (levels - level) % 2 == 1 { (&spare, &last) } else { (&last, &spare) };
            let child = 1 << level;
            let stages: &[_] = match has_vectors {
                true if (2..=SMALL_CHILD).contains(&child) => &["Poles", "Roots", "Fit", "Vectors", "Product"],
                true => &["Poles", "Roots", "Fit", "Vectors"],
                false if level + 1 < levels => &["Poles", "Roots", "Fit", "Edges"],
                false => &["Poles", "Roots"],
            };
            // A child of one row has the vector 1, so there is nothing to multiply.
            let vectors =
                if has_vectors && child == 1 { [children, merged, &mixes] } else { [children, &mixes, merged] };
            stages.iter().for_each(|stage| plan.merge(stage, &state, vectors, child));
            if has_vectors && child > SMALL_CHILD {
                plan.multiply_children(vectors, child)?;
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
        let teams = Teams::new(self.device, matrices * side, poles / tuned(self.device, POLES_PER_LANE));
        // For each pole, the multiplications that it takes as long as, and the entries of vectors that are moved. The
        // state is small enough to stay in the cache.
        let quotient = 2 + self.weigh(dtype, &["div"]).code.div_ceil(self.weigh(dtype, &["accumulate"]).code) as usize;
        let (terms, moved) = match stage {
            "Poles" => (1, 0),
            "Roots" => (USUAL_ROOT_STEPS * quotient, 0),
            "Fit" => (quotient, 0),
            "Edges" => (3 * quotient, 0),
            "Vectors" => (2 * quotient, 1),
            _ => (child, child),
        };
        let own = poles.div_ceil(teams.size);
        let work = self.streaming_work(dtype, terms * own, (moved + 1) * own);
        let draft = self.with_teams(&MERGE, dtype, teams).name("Stage", stage).own(slot(state), true);
        vectors
            .into_iter()
            .fold(draft, |draft, vectors| draft.own(slot(vectors), true))
            .param("side", side)
            .param("pitch", pitch)
            .param("child", child)
            .moving(dtype.bytes_for(teams.units * (4 + moved.min(3) * poles)))
            .finish(teams.groups(), work);
    }

    /// The vectors of a level's blocks: one product for all the whole ones, and one for each child of a last, short one.
    fn multiply_children(&mut self, [children, mixes, merged]: [&Place; 3], child: usize) -> Result<()> {
        let [matrices, side, pitch] = sides(merged);
        let pairs = side / (2 * child);
        let halves = |place: &Place, rows: usize, second: usize| {
            let axes =
                [(matrices, side * pitch), (pairs, 2 * child * (pitch + 1)), (2, second), (rows, pitch), (child, 1)];
            Place { layout: Layout::new(axes.map(|(size, stride)| (size, stride as i64)), 0), ..*place }
        };
        if pairs > 0 {
            let [a, target] = [mixes, merged].map(|place| halves(place, 2 * child, child));
            self.multiply_blocks(&a, &halves(children, child, child * (pitch + 1)), &target)?;
        }
        let rows = 2 * child * pairs..side;
        for first in rows.clone().step_by(child) {
            let own = first..side.min(first + child);
            let (a, b) = (block(mixes, rows.clone(), own.clone()), block(children, own.clone(), own.clone()));
            self.multiply_blocks(&a, &b, &block(merged, rows.clone(), own))?;
        }
        Ok(())
    }
}
