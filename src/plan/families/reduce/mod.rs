//! Reductions, softmax and the norms.

mod columns;
mod in_registers;
pub(in crate::plan) mod passes;
mod reducer;
mod rows;

pub use reducer::Reducer;

use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::Weight;
use crate::layout::PerAxis;
use crate::plan::budgets::{FEW_ROWS, SHORT_AXIS, THREAD_TRIPS};
use crate::plan::draft::Draft;
use crate::plan::window::Window;
use crate::plan::{Call, Capabilities, Expression, Family, Place, Plan, Room, Routine, Tuning, count};

/// The most blocks of one split that a thread merges. In two levels of chains, that keeps a sum within about 12 ULP.
pub(in crate::plan) const MAX_BLOCKS: usize = 512;

/// A reducer over some axes. Its result keeps them, with size 1 unless it applies to each element.
#[derive(Hash)]
pub struct Reduce {
    pub reducer: Reducer,
    pub axes: PerAxis<usize>,
    /// The elements that those span.
    pub len: usize,
    /// The bits of its one parameter, such as a norm's epsilon.
    pub setting: [u32; 2],
    pub computed_in: DType,
    /// The dtype of its results before any epilogue.
    pub gives: DType,
}

impl Reduce {
    /// The sum of `terms` over their last axis.
    pub(in crate::plan) fn of_last_axis(terms: &Expression) -> Self {
        let (last, dtype) = (terms.shape.len() - 1, terms.program.dtype());
        let axes = PerAxis::from_slice(&[last]);
        Self { reducer: Reducer::SUM, axes, len: terms.shape[last], setting: [0; 2], computed_in: dtype, gives: dtype }
    }
}

impl Routine for Reduce {
    fn name(&self) -> &'static str {
        self.reducer.name
    }

    fn family(&self) -> Family<'_> {
        Family::Reduce(self)
    }

    fn operand_room(&self, _: usize, device: &Capabilities, bindings: usize) -> Option<Room> {
        Some(Reducer::producer_room(device, self.computed_in, self.len, bindings))
    }

    fn epilogue_room(&self, device: &Capabilities) -> Option<Weight> {
        let trips = Reducer::spare_trips(if self.reducer.applies { self.len } else { 1 });
        Some(Weight { code: Reducer::fused_code(device, self.computed_in, self.len), trips })
    }

    fn plan(&self, plan: &mut Plan, Call { operands, epilogue, targets }: Call) -> Result<()> {
        let x = plan.cast(operands[0].values.clone(), self.computed_in);
        let epilogue = plan.taking(epilogue, self.reducer.gives(self.computed_in));
        plan.reduce(&Rows::new(self, [&x, &operands[0].as_stored], &epilogue, &targets[0]));
        Ok(())
    }
}

/// A reduction as rows, which are kept, and columns, which are merged.
pub(in crate::plan) struct Rows<'a> {
    pub reducer: Reducer,
    pub setting: [u32; 2],
    pub dtype: DType,
    pub x: &'a Expression,
    /// What decides the order of the merges.
    pub guide: &'a Expression,
    pub epilogue: &'a Expression,
    pub target: &'a Place,
    pub kept: PerAxis<usize>,
    pub reduced: PerAxis<usize>,
    /// Whether neighbouring rows, not columns, are neighbours in memory.
    pub are_adjacent: bool,
    /// Whether they are [so few and short](FEW_ROWS) that one kernel should serve every length.
    pub are_few: bool,
    /// The dtype in which a block of results fills its words.
    pub stored: DType,
}

impl Plan<'_> {
    pub(in crate::plan) fn reduce(&mut self, rows: &Rows) {
        match self.device.tuning {
            Tuning::Software => self.reduce_in_software(rows),
            Tuning::Gpu if rows.are_adjacent => self.reduce_columns(rows),
            Tuning::Gpu if in_registers::suits(rows) => self.reduce_in_registers(rows),
            Tuning::Gpu => self.reduce_along_rows(rows),
        }
    }
}

impl<'a> Rows<'a> {
    /// Where merges round, their order follows from the shape and dtype of `as_stored`, which is `x` as it would be once
    /// evaluated, and from the order of its strides. So a tensor gives the same bits while it is lazy and after.
    pub fn new(
        reduction: &Reduce,
        [x, as_stored]: [&'a Expression; 2],
        epilogue: &'a Expression,
        target: &'a Place,
    ) -> Self {
        let (reducer, dtype) = (reduction.reducer, x.program.dtype());
        let guide = if reducer.rounds(dtype) { as_stored } else { x };
        let kept: PerAxis<usize> = (0..x.shape.len()).filter(|axis| !reduction.axes.contains(axis)).collect();
        let mut reduced = reduction.axes.clone();
        reduced.sort_unstable();
        let layout = guide.main_input().map(|input| &input.layout);
        if let Some(layout) = layout.filter(|_| !reducer.accumulator.is_indexed()) {
            reduced = layout.by_stride(reduced);
        }
        let are_adjacent = layout.and_then(|layout| layout.fastest_axis()).is_some_and(|axis| kept.contains(&axis));
        let are_few = count(&x.shape, &kept) <= FEW_ROWS && count(&x.shape, &reduced) <= SHORT_AXIS;
        let (setting, stored) = (reduction.setting, if reducer.applies { reduction.gives } else { DType::U8 });
        Self { reducer, setting, dtype, x, guide, epilogue, target, kept, reduced, are_adjacent, are_few, stored }
    }

    /// The number of rows and of columns.
    pub fn sizes(&self) -> [usize; 2] {
        [&self.kept, &self.reduced].map(|axes| count(&self.x.shape, axes))
    }

    pub fn window(&self, block: [usize; 2]) -> Window<'_> {
        Window { groups: [&[], &self.kept, &self.reduced], block }
    }

    pub fn accumulator_bytes(&self) -> usize {
        self.reducer.accumulator.bytes(self.dtype)
    }

    pub fn merge_weight(&self, plan: &Plan) -> Weight {
        plan.weigh(self.dtype, &[self.reducer.accumulator.name(), "merge"])
    }

    /// What each element takes, where `producer` computes it.
    pub fn element_weight(&self, plan: &Plan, producer: Weight) -> Weight {
        let (accumulator, merge) = (self.reducer.accumulator, self.merge_weight(plan));
        let own = match accumulator.takes_blocks() {
            true => Weight { code: merge.code / 2, ..merge },
            false => merge + plan.weigh(self.dtype, &[accumulator.name(), "lift"]),
        };
        let merged = producer + own;
        if self.reducer.applies {
            merged + producer + plan.weigh(self.dtype, &[self.reducer.name, "apply"])
        } else {
            merged
        }
    }

    /// What each further row of a block takes, since it repeats every merge.
    pub fn row_weight(&self, plan: &Plan) -> Weight {
        let merge = self.merge_weight(plan);
        self.element_weight(plan, self.guide.weight)
            + merge
            + merge
            + merge
            + plan.weigh(self.dtype, &[self.reducer.name, "finish"])
    }

    /// How many blocks a thread gets through within its loop trips.
    pub fn blocks_in_time(&self, plan: &Plan, [rows, cols]: [usize; 2], producer: Weight) -> usize {
        let trips = (self.element_weight(plan, producer) + self.merge_weight(plan)).trips;
        THREAD_TRIPS as usize / (rows * cols * trips as usize + 4)
    }

    /// The most blocks that a thread may take from one split, whatever is fused in.
    pub fn max_blocks(&self, plan: &Plan, block: [usize; 2]) -> usize {
        let allowed_for = Weight { trips: self.x.weight.trips.max(Reducer::long_row_trips(self.dtype)), code: 0 };
        self.blocks_in_time(plan, block, allowed_for).clamp(1, MAX_BLOCKS)
    }

    /// What every reduction's kernel is told.
    pub fn describe<'p, 'd>(&self, draft: Draft<'p, 'd>) -> Draft<'p, 'd> {
        let [rows, cols] = self.sizes();
        draft
            .computing_in(self.dtype)
            .name("Op", self.reducer.name)
            .name("Acc", self.reducer.accumulator.name())
            .param("last_row", rows - 1)
            .param("cols", cols)
            .param("setting_low", self.setting[0] as usize)
            .param("setting_high", self.setting[1] as usize)
            .reaching(self.x.places().chain(self.epilogue.places()).chain([self.target]))
    }
}
