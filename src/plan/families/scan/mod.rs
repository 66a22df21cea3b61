//! Cumulative sums, products and extremes.

mod rows;
pub(in crate::plan) mod serial;

use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::{Strategy, Weight, strategy};
use crate::layout::PerAxis;
use crate::plan::draft::Draft;
use crate::plan::window::Window;
use crate::plan::{Call, Capabilities, Expression, Family, Place, Plan, Reducer, Room, Routine, Slot, Tuning, count};

static GROUPS: Strategy = strategy!("scan/groups");

/// The totals that are scanned together on each level, as `scan/carries.wgsl` describes it.
const GROUP: usize = 32;

/// The running sum, product or extreme along one axis.
#[derive(Hash)]
pub struct Cumulative {
    pub name: &'static str,
    pub reducer: Reducer,
    pub axis: usize,
    pub len: usize,
    pub computed_in: DType,
}

impl Routine for Cumulative {
    fn name(&self) -> &'static str {
        self.name
    }

    fn family(&self) -> Family<'_> {
        Family::Cumulative(self)
    }

    fn operand_room(&self, _: usize, device: &Capabilities, bindings: usize) -> Option<Room> {
        Some(Reducer::producer_room(device, self.computed_in, self.len, bindings))
    }

    fn epilogue_room(&self, device: &Capabilities) -> Option<Weight> {
        Some(Weight {
            code: Reducer::fused_code(device, self.computed_in, self.len),
            trips: Reducer::spare_trips(self.len),
        })
    }

    fn plan(&self, plan: &mut Plan, Call { operands, epilogue, targets }: Call) -> Result<()> {
        let x = plan.cast(operands[0].values.clone(), self.computed_in);
        let gives = epilogue.program.products().next().unwrap_or(self.computed_in);
        let epilogue = plan.taking(epilogue, self.computed_in);
        plan.scan(self.reducer, [&x, &operands[0].as_stored, &epilogue], self.axis, gives, &targets[0]);
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub(in crate::plan) struct Scan<'a> {
    reducer: Reducer,
    dtype: DType,
    pub x: &'a Expression,
    as_stored: &'a Expression,
    /// The dtype of its results before any epilogue.
    gives: DType,
    pub epilogue: &'a Expression,
    pub target: &'a Place,
    pub kept: &'a [usize],
    axis: &'a [usize; 1],
    /// Whether neighbouring rows, not columns, are neighbours in memory.
    rows_adjacent: bool,
}

/// The slot of the segments' totals, and what a pass does with it.
#[derive(Clone, Copy)]
enum ScanPass {
    Whole,
    Totals(Slot),
    Carried { slot: Slot, levels: usize },
}

impl Plan<'_> {
    /// Stores the running `reducer` of `x` along `axis` in `target`. As in a reduction, the order of the
    /// roundings follows from `as_stored`.
    fn scan(
        &mut self,
        reducer: Reducer,
        [x, as_stored, epilogue]: [&Expression; 3],
        axis: usize,
        gives: DType,
        target: &Place,
    ) {
        let dtype = x.program.dtype();
        let kept: PerAxis<usize> = (0..x.shape.len()).filter(|&other| other != axis).collect();
        let fastest_axis = as_stored.main_input().and_then(|input| input.layout.fastest_axis());
        let rows_adjacent = fastest_axis.is_some_and(|fastest| fastest != axis);
        let reducer = reducer.keeping_signed_zeros(dtype);
        let scan =
            Scan { reducer, dtype, x, as_stored, gives, epilogue, target, kept: &kept, axis: &[axis], rows_adjacent };
        match self.device.tuning {
            Tuning::Software => self.scan_in_software(&scan),
            Tuning::Gpu if rows_adjacent => self.scan_serially(&scan, serial::segment_len(&scan, serial::BUSY), 8),
            Tuning::Gpu => self.scan_along_rows(&scan),
        }
    }

    /// Has `launch` add the one or two passes over rows of so many `segments`, with those over their totals between.
    fn in_segments(&mut self, scan: &Scan, segments: usize, launch: impl Fn(&mut Self, ScanPass)) {
        if segments == 1 {
            return launch(self, ScanPass::Whole);
        }
        let rows = scan.sizes()[0];
        let counts = std::iter::successors(Some(segments), |&count| (count > 1).then(|| count.div_ceil(GROUP)));
        let counts: Vec<usize> = counts.collect();
        let totals = counts.iter().sum::<usize>() as u64 * rows as u64;
        let slot = self.add_slot(totals * scan.reducer.accumulator.bytes(scan.dtype) as u64);
        launch(self, ScanPass::Totals(slot));
        let (mut start, work) = (0, GROUP as u64 * u64::from(scan.weigh(self, "merge").code));
        for level in counts.windows(2) {
            let groups = (rows * level[1]).div_ceil(self.device.threads());
            Draft::new(self, &GROUPS)
                .computing_in(scan.dtype)
                .name("Acc", scan.reducer.accumulator.name())
                .param("rows", rows)
                .param("start", start)
                .param("count", level[0])
                .own(slot, true)
                .finish(groups, work);
            start += level[0];
        }
        launch(self, ScanPass::Carried { slot, levels: counts.len() - 1 });
    }
}

impl<'a> Scan<'a> {
    /// The same scan of some of the rows.
    pub fn of(&self, x: &'a Expression, target: &'a Place) -> Self {
        Self { x, target, ..*self }
    }

    /// The number of rows and of columns.
    fn sizes(&self) -> [usize; 2] {
        [count(&self.x.shape, self.kept), self.x.shape[self.axis[0]]]
    }

    fn weigh(&self, plan: &Plan, step: &str) -> Weight {
        plan.weigh(self.dtype, &[self.reducer.accumulator.name(), step])
    }

    /// What each element takes, but for its producer and epilogue.
    fn element_weight(&self, plan: &Plan) -> Weight {
        let merge = self.weigh(plan, "merge");
        self.weigh(plan, "lift") + merge + merge + plan.weigh(self.dtype, &[self.reducer.name, "finish"])
    }

    /// Begins the launch of a `pass` in blocks of this size.
    fn draft<'p, 'd>(
        &self,
        plan: &'p mut Plan<'d>,
        strategy: &'static Strategy,
        pass: ScanPass,
        block: [usize; 2],
        segments: usize,
    ) -> Draft<'p, 'd> {
        let window = Window { groups: [&[], self.kept, self.axis], block };
        let draft = Draft::new(plan, strategy)
            .computing_in(self.dtype)
            .name("Op", self.reducer.name)
            .name("Acc", self.reducer.accumulator.name())
            .block(block)
            .flag("Monotone", self.reducer.adds_floats(self.dtype))
            .flag("Totals", matches!(pass, ScanPass::Totals(_)))
            .number("Levels", if let ScanPass::Carried { levels, .. } = pass { levels } else { 0 })
            .param("rows", self.sizes()[0])
            .param("segments", segments)
            .reaching(self.x.places().chain(self.epilogue.places()).chain([self.target]))
            .reads("x", self.x, window);
        match pass {
            ScanPass::Whole => draft.writes(self.epilogue, self.target, window),
            ScanPass::Totals(slot) => draft.own(slot, true),
            ScanPass::Carried { slot, .. } => draft.own(slot, false).writes(self.epilogue, self.target, window),
        }
    }
}
