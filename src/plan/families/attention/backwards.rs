//! The gradient of attention: by the queries, and then by the keys and values.

use super::tiled::{MOST_KEYS, SIDE, TILED, in_tiles};
use super::{Attend, AttentionCall, MASK, matrix, window};
use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::{Strategy, strategy};
use crate::layout::PerAxis;
use crate::plan::draft::Draft;
use crate::plan::{Call, Capabilities, Expression, Family, GPU_THREADS, Plan, Room, Routine};

static BACKWARDS: Strategy = Strategy {
    stays_in_bounds: true,
    ..strategy!(
        "attention/backwards",
        "attention/products",
        "attention/spoilt",
        "attention/tiles",
        "attention/scores",
        "attention/sums",
        "parts/team"
    )
};

/// Wider heads would not leave their sums room in the registers.
const WIDEST: usize = 2 * SIDE;
const BINDINGS: usize = 8;

/// Of the queries, keys and values of an [`Attend`], its result, the gradient by that, and its mask if it has one.
#[derive(Hash)]
pub struct AttendBackwards(pub Attend);

impl AttendBackwards {
    /// Whether it takes queries, keys and values of these shapes.
    pub fn suits(&self, device: &Capabilities, shapes: [&[usize]; 3]) -> bool {
        let ([rows, depth], [keys, width]) = (matrix(shapes[0]), matrix(shapes[2]));
        let heads: usize = shapes[0][..shapes[0].len() - 2].iter().product();
        let most_elements = heads.saturating_mul(rows.max(keys)).saturating_mul(depth + width + 8);
        (self.0.computed_in, device.most_threads, device.bindings) == (DType::F32, GPU_THREADS, BINDINGS)
            && (1..=WIDEST).contains(&depth)
            && width <= WIDEST
            && rows.max(keys) <= MOST_KEYS
            && DType::F32.bytes_for(most_elements) <= device.max_partial_bytes()
    }

    /// Of the gradient by the queries, and of that by the keys, whose rows go on from the next multiple of 4 with that by the
    /// values.
    pub fn result_shapes([queries, _, values]: [&[usize]; 3]) -> [Vec<usize>; 2] {
        let ([_, depth], [keys, width]) = (matrix(queries), matrix(values));
        let both = depth.next_multiple_of(4) + width.next_multiple_of(4);
        [queries.to_vec(), [&queries[..queries.len() - 2], &[keys, both]].concat()]
    }
}

impl Routine for AttendBackwards {
    fn name(&self) -> &'static str {
        Attend::NAME
    }

    fn family(&self) -> Family<'_> {
        Family::AttendBackwards(self)
    }

    fn operand_room(&self, operand: usize, device: &Capabilities, _: usize) -> Option<Room> {
        self.0.operand_room(MASK, device, 0).filter(|_| operand == MASK + 2)
    }

    fn plan(&self, plan: &mut Plan, Call { operands, targets, .. }: Call) -> Result<()> {
        let mut inputs: Vec<_> = operands.into_iter().map(|operand| plan.cast(operand.values, DType::F32)).collect();
        let further: Vec<Expression> = inputs.drain(MASK..MASK + 2).collect();
        let unchanged = Expression::product(DType::F32);
        let work = AttentionCall::new(&self.0, &inputs, &unchanged, &targets[0]);
        let (axes, chunks) = (PerAxis::from_iter(0..targets[0].layout.rank()), |size: usize| size.div_ceil(SIDE));
        let of_queries = plan.add_slot(DType::F32.bytes_for(4 * work.heads * work.rows));
        let thread_work = |len: usize| (len * (work.depth + work.width)) as u64;

        let draft = in_tiles(work.beginning(Draft::with_threads(plan, &TILED, GPU_THREADS), work.keys))
            .flag("Backwards", true)
            .name("Further", "result params.width, cotangent params.width")
            .name("Slopes", "cotangent value params.width, cotangent result params.width")
            .name("Summed", "key")
            .number("Chunks", chunks(work.depth))
            .reads("result", &further[0], window(&axes, 4))
            .reads("cotangent", &further[1], window(&axes, 4))
            .own(of_queries, true);
        work.ending(draft, 1, None, true).finish(work.heads * chunks(work.rows), thread_work(work.keys));

        let draft = in_tiles(work.beginning(Draft::with_threads(plan, &BACKWARDS, GPU_THREADS), work.keys))
            .number("KeyChunks", chunks(work.depth))
            .number("Chunks", chunks(work.width))
            .reads("cotangent", &further[1], window(&axes, 4))
            .own(of_queries, false);
        let by_keys = AttentionCall { target: &targets[1], ..work };
        by_keys.ending(draft, 1, None, true).finish(work.heads * chunks(work.keys), thread_work(work.rows));
        Ok(())
    }
}
