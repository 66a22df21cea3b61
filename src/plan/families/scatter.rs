//! The scatters, once the entries of each destination are neighbours.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::{Strategy, Weight, strategy};
use crate::layout::PerAxis;
use crate::plan::budgets::{SHORT_TRIPS, UNROLLED_CODE, lanes_within};
use crate::plan::draft::Draft;
use crate::plan::window::Window;
use crate::plan::{Call, Capabilities, Expression, Family, Plan, Reducer, Room, Routine, count};

static SCATTER: Strategy = strategy!("scatter");

/// The spans of one level that make one of the next, as `scatter.wgsl` describes it.
const FAN_IN: usize = 16;
/// A walk over so few spans takes less time than another pass.
const FEW_SPANS: usize = 32;

/// Updates its first operand with its third, at the destinations that its second lists.
///
/// That is a vector of entries: `u32` destinations, or [pairs](crate::plan::Sorted::Pairs) of one and the place of its value.
/// Equal destinations are neighbours, and those out of range are left out.
#[derive(Hash)]
pub struct Scatter {
    pub name: &'static str,
    /// The axes that a destination numbers. In the values, those of the entries stand in their place.
    pub axes: Range<usize>,
    /// What merges an element and its values, in their dtype. With `None`, the last value replaces it.
    pub reducer: Option<Reducer>,
    pub guard: Guarded,
    /// No destination has more entries than this. The passes of a batch then follow from one example's.
    pub longest_run: usize,
}

impl Scatter {
    /// One without a guard, whose entries may all have one destination.
    pub fn new(name: &'static str, axes: Range<usize>, reducer: Option<Reducer>) -> Self {
        Self { name, axes, reducer, guard: Guarded::default(), longest_run: usize::MAX }
    }
}

/// With a guard, a scatter writes nothing if its last destination is out of range.
#[derive(Clone, Default)]
pub struct Guarded(#[cfg(feature = "unstable-binding")] pub Option<std::sync::Arc<crate::error::Guard>>);

impl Guarded {
    pub fn is_on(&self) -> bool {
        std::cfg_select! { feature = "unstable-binding" => { self.0.is_some() } _ => { false } }
    }
}

impl Hash for Guarded {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.is_on().hash(state);
    }
}

impl Routine for Scatter {
    fn name(&self) -> &'static str {
        self.name
    }

    fn family(&self) -> Family<'_> {
        Family::Scatter(self)
    }

    /// The entries get a quarter of the bindings, which is enough for one tensor of any size. One holds partial totals.
    fn operand_room(&self, operand: usize, device: &Capabilities, bindings: usize) -> Option<Room> {
        let room = |code, bindings| Room { weight: Weight { code, trips: SHORT_TRIPS / 8 }, bindings };
        Some(match operand {
            0 => Room::elementwise(bindings),
            1 => room(UNROLLED_CODE / 16, device.bindings / 4),
            _ => room(UNROLLED_CODE, bindings.saturating_sub(1 + device.bindings / 4)),
        })
    }

    fn updates(&self) -> bool {
        true
    }

    fn plan(&self, plan: &mut Plan, Call { operands, targets, .. }: Call) -> Result<()> {
        let ([base, entries, values], target) = ([0, 1, 2].map(|at| &operands[at].values), &targets[0]);
        plan.start_from(base, target);
        if values.shape.contains(&0) {
            return Ok(());
        }
        let (shape, dtype, len) = (target.layout.shape(), values.program.dtype(), entries.shape[0]);
        let reducer = self.reducer.map(|reducer| reducer.keeping_signed_zeros(dtype));
        let all: PerAxis<usize> = (0..shape.len().max(values.shape.len())).collect();
        let (before, after) = (&all[..self.axes.start], &all[self.axes.end..shape.len()]);
        let (value_entries, value_cols) = all[..values.shape.len()].split_at(values.shape.len() - after.len());

        // Whole, aligned vectors or single elements, so that the result is read just as it is written.
        let cols = count(shape, after);
        let code = values.code() + reducer.map_or(0, |reducer| reducer.merge_code(plan, dtype));
        let widest = values.lanes_along(value_cols, target.dtype).min(1 << cols.trailing_zeros()).min(8);
        let lanes = lanes_within(widest, 1, code, UNROLLED_CODE);
        let (units, threads) = (count(shape, before) * (cols / lanes), plan.device.threads());
        let window = Window { groups: [&all[self.axes.clone()], before, after], block: [1, lanes] };
        let values_window = Window { groups: [&value_entries[before.len()..], before, value_cols], ..window };

        let partials = reducer.map(|reducer| {
            plan.add_slot(((len / FAN_IN).max(1) * units * lanes) as u64 * reducer.accumulator.bytes(dtype) as u64)
        });
        let epilogue = plan.cast(Expression::product(dtype), target.dtype);
        let updated = plan.cast(Expression::of(target.clone()), dtype);
        let mut launch = |span: usize, widest_span: usize| {
            let (is_last, spans) = (span == 1, (len - usize::from(span > 1)) / span);
            let mut draft = Draft::new(plan, &SCATTER)
                .computing_in(dtype)
                .number("Cols", lanes)
                .flag("Paired", entries.program.dtype() == DType::U64)
                .flag("Combine", self.reducer.is_some())
                .flag("Totals", !is_last)
                .param("is_guarded", usize::from(self.guard.is_on()))
                .param("destinations", count(shape, window.groups[0]))
                .param("units", units)
                .param("blocks_across", cols / lanes)
                .param("span", span)
                .param("spans", spans)
                .param("widest_span", widest_span)
                .reads("entries", entries, Window { groups: [&[], &[], &[0]], block: [1, 1] })
                .reads("values", values, values_window);
            if is_last {
                draft = draft.updates(&epilogue, target, window, len * units * lanes);
            } else {
                // Each value is read in one pass alone, and counted in the last.
                draft = draft.moving(0);
            }
            if let Some((reducer, partials)) = reducer.zip(partials) {
                draft = draft.name("Op", reducer.name).name("Acc", reducer.accumulator.name()).own(partials, true);
                draft = if is_last { draft.picks("base", &updated, window, len * units * lanes) } else { draft };
            }
            let steps = if is_last { 2 } else { FAN_IN };
            draft.finish(
                (spans * units).div_ceil(threads),
                (entries.work() + u64::from(code) + values.work()) * (steps * lanes) as u64,
            );
        };
        let mut widest_span = 1;
        while self.reducer.is_some() && len.min(self.longest_run).div_ceil(widest_span) > FEW_SPANS {
            launch(widest_span * FAN_IN, widest_span);
            widest_span *= FAN_IN;
        }
        launch(1, widest_span);
        Ok(())
    }
}
