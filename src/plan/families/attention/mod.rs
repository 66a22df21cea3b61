//! `scaled_dot_product_attention`, which never stores a score.

mod backwards;
mod single;
mod tiled;

pub use backwards::AttendBackwards;

use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::kernel::{Strategy, Weight, strategy};
use crate::layout::PerAxis;
use crate::plan::budgets::{SHORT_TRIPS, UNROLLED_CODE};
use crate::plan::draft::Draft;
use crate::plan::window::Window;
use crate::plan::{Call, Capabilities, Expression, Family, Place, Plan, Room, Routine, Slot};

static MERGE: Strategy = strategy!("attention/merge", "attention/sums");

/// More would pass the limit on the loop trips of the thread that joins them.
const MOST_SPLITS: usize = 1024;
/// The place of the mask among the operands.
const MASK: usize = 3;

/// Of queries `[heads.., rows, depth]`, keys `[heads.., keys, depth]`, values `[heads.., keys, width]` and an optional
/// mask `[heads.., rows, keys]` that is added to the scores. Each may divide the same heads among its axes in its own way.
#[derive(Clone, Copy, Hash)]
pub struct Attend {
    pub computed_in: DType,
    /// The bits of the factor on the scores.
    pub scale: [u32; 2],
    pub is_causal: bool,
}

impl Attend {
    pub const NAME: &str = "scaled_dot_product_attention";
    /// The most columns of a query or a value.
    pub const WIDEST: usize = 256;
}

impl Routine for Attend {
    fn name(&self) -> &'static str {
        Self::NAME
    }

    fn family(&self) -> Family<'_> {
        Family::Attend(self)
    }

    /// Only the mask is read once for each of its elements.
    fn operand_room(&self, operand: usize, _: &Capabilities, bindings: usize) -> Option<Room> {
        let weight = Weight { code: UNROLLED_CODE / 16, trips: 0 };
        (operand == MASK).then_some(Room { weight, bindings: bindings.saturating_sub(4).max(1) })
    }

    fn epilogue_room(&self, _: &Capabilities) -> Option<Weight> {
        Some(Weight { code: UNROLLED_CODE / 2, trips: SHORT_TRIPS })
    }

    fn plan(&self, plan: &mut Plan, Call { operands, epilogue, targets }: Call) -> Result<()> {
        let inputs =
            operands.into_iter().map(|operand| plan.cast(operand.values, self.computed_in)).collect::<Vec<_>>();
        let epilogue = plan.taking(epilogue, self.computed_in);
        let work = AttentionCall::new(self, &inputs, &epilogue, &targets[0]);
        if tiled::suits(plan.device, &work) { plan.attend_in_tiles(&work) } else { plan.attend_singly(&work) }
    }
}

fn matrix(shape: &[usize]) -> [usize; 2] {
    [shape[shape.len() - 2], shape[shape.len() - 1]]
}

#[derive(Clone, Copy)]
struct AttentionCall<'a> {
    attend: &'a Attend,
    inputs: &'a [Expression],
    epilogue: &'a Expression,
    target: &'a Place,
    heads: usize,
    rows: usize,
    keys: usize,
    depth: usize,
    width: usize,
}

/// How a strategy divides the work.
struct WorkDivision {
    strategy: &'static Strategy,
    threads: usize,
    /// The queries of a workgroup.
    rows: usize,
    /// The fewest keys that are worth a split, and the most that a workgroup gets through within its loop trips.
    split_len: [usize; 2],
    /// The workgroups that keep the device busy.
    enough: usize,
}

impl Plan<'_> {
    /// Launches a strategy with the variables and parameters that `describe` adds, and then joins any splits.
    fn attend(
        &mut self,
        work: &AttentionCall,
        division: &WorkDivision,
        describe: impl for<'p, 'd> FnOnce(Draft<'p, 'd>) -> Draft<'p, 'd>,
    ) -> Result<()> {
        let &AttentionCall { attend, keys, depth, width, .. } = work;
        let (units, [fewest, most]) = (work.heads * work.rows.div_ceil(division.rows), division.split_len);
        ensure!(keys <= most * MOST_SPLITS, Limit, "{keys} keys are past the limit of {}", most * MOST_SPLITS);
        let splits = (division.enough / units).min(keys / fewest).min(MOST_SPLITS).max(keys.div_ceil(most));
        let split_len = keys.div_ceil(splits).next_multiple_of(division.threads);
        let (splits, sums) = (keys.div_ceil(split_len), work.heads * work.rows * width.div_ceil(4));
        let partials = (splits > 1).then(|| self.add_slot(attend.computed_in.bytes_for(6 * sums) * splits as u64));

        let step = u64::from(self.weigh(attend.computed_in, &["accumulate"]).code);
        let products = (division.rows * split_len * (depth + width + 32) / division.threads) as u64;
        let draft = work.beginning(describe(Draft::with_threads(self, division.strategy, division.threads)), split_len);
        work.ending(draft, splits, partials, partials.is_none()).finish(units * splits, products * step);
        if partials.is_some() {
            let threads = self.device.threads();
            let draft = Draft::new(self, &MERGE).param("heads", work.heads);
            work.ending(draft, splits, partials, true).finish(sums.div_ceil(threads), 32 * step * splits as u64);
        }
        Ok(())
    }
}

fn window(axes: &[usize], cols: usize) -> Window<'_> {
    let (heads, matrix) = axes.split_at(axes.len() - 2);
    Window { groups: [heads, &matrix[..1], &matrix[1..]], block: [1, cols] }
}

impl<'a> AttentionCall<'a> {
    fn new(attend: &'a Attend, inputs: &'a [Expression], epilogue: &'a Expression, target: &'a Place) -> Self {
        let ([rows, depth], [keys, width]) = (matrix(&inputs[0].shape), matrix(&inputs[2].shape));
        let heads = inputs[0].shape[..inputs[0].shape.len() - 2].iter().product();
        Self { attend, inputs, epilogue, target, heads, rows, keys, depth, width }
    }

    /// Adds what `attention/scores.wgsl` needs.
    fn beginning<'p, 'd>(&self, draft: Draft<'p, 'd>, split_len: usize) -> Draft<'p, 'd> {
        let &Self { attend, inputs, depth, width, .. } = self;
        let mut draft = draft
            .barriers(true)
            .flag("Masked", inputs.len() > MASK)
            .param("depth", depth)
            .param("width", width)
            .param("split_len", split_len)
            .param("is_causal", attend.is_causal.into())
            .param("scale_low", attend.scale[0] as usize)
            .param("scale_high", attend.scale[1] as usize);
        for (port, input) in ["query", "key", "value", "mask"].into_iter().zip(inputs) {
            let axes: PerAxis<usize> = (0..input.shape.len()).collect();
            draft = draft.reads(port, input, window(&axes, if port == "mask" { 1 } else { 4 }));
        }
        draft
    }

    /// Adds what `attention/sums.wgsl` needs.
    fn ending<'p, 'd>(
        &self,
        draft: Draft<'p, 'd>,
        splits: usize,
        partials: Option<Slot>,
        stores: bool,
    ) -> Draft<'p, 'd> {
        let draft = partials.into_iter().fold(draft, |draft, slot| draft.own(slot, true));
        let draft = draft
            .computing_in(self.attend.computed_in)
            .flag("Split", partials.is_some())
            .flag("Stores", stores)
            .param("rows", self.rows)
            .param("quads", matrix(self.target.layout.shape())[1].div_ceil(4))
            .param("splits", splits);
        let axes: PerAxis<usize> = (0..self.target.layout.rank()).collect();
        if stores { draft.writes(self.epilogue, self.target, window(&axes, 4)) } else { draft }
    }
}
