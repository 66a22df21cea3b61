//! Long rows, in one pass for each byte of the key, from the lowest up. The passes go to and fro between the result and one
//! buffer of its size.

use super::{Sort, Sorted};
use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::{Strategy, strategy};
use crate::plan::budgets::ENOUGH_THREADS;
use crate::plan::draft::Draft;
use crate::plan::window::Window;
use crate::plan::{Capabilities, Expression, Place, Plan, count};

static COUNT: Strategy = strategy!("sort/count", "sort/digits", "parts/keys");
static SCAN: Strategy = strategy!("sort/scan");
static SPREAD: Strategy = strategy!("sort/spread", "sort/digits", "parts/keys");

/// A thread's items in a tile: the most that leave room in 16,352 bytes, and odd, so that threads meet on no bank.
const ITEMS: usize = 13;
/// More would pass the limit on a thread's loop trips.
const MOST_TILES: usize = 128;
/// Enough workgroups for the cores of a CPU.
const FEW_GROUPS: usize = 16;
/// The estimated instructions for an item in each of the two kernels that read it.
const ITEM_WORK: [u64; 2] = [24, 160];

fn threads(device: &Capabilities) -> usize {
    if device.wants_small_workgroups() { device.threads() } else { device.most_threads }
}

impl Plan<'_> {
    pub(super) fn sort_by_digits(&mut self, sort: &Sort, x: &Expression, target: &Place, window: Window) -> Result<()> {
        let [_, rows, cols] = window.groups.map(|axes| count(&x.shape, axes));
        let (dtype, threads) = (x.program.dtype(), threads(self.device));
        let groups = if self.device.wants_small_workgroups() { FEW_GROUPS } else { ENOUGH_THREADS / threads };
        let tiles = cols.div_ceil(ITEMS * threads);
        let segment_tiles = (rows * tiles).div_ceil(groups).min(tiles).min(MOST_TILES);
        let segments = tiles.div_ceil(segment_tiles);
        let [count_work, spread_work] = ITEM_WORK.map(|work| work * (segment_tiles * ITEMS) as u64);

        let item = if sort.gives == Sorted::Values { Sorted::Values } else { Sorted::Pairs };
        let result = Place { dtype: item.dtype(dtype), ..target.clone() };
        let spare = if sort.key_bytes > 1 { self.add_tensor(result.dtype, &x.shape)? } else { result.clone() };
        let counts = self.add_slot(DType::U32.bytes_for(256) * (rows * segments) as u64);
        let mut items = x.clone();
        for byte in 0..sort.key_bytes {
            let passes_left = sort.key_bytes - 1 - byte;
            let next = if passes_left.is_multiple_of(2) { &result } else { &spare };
            let reads = if byte == 0 { Sorted::Values } else { item };
            // A pair holds one word of its key, and gets the next from the operand once that is used up.
            let refills = item == Sorted::Pairs && byte % 4 == 3 && passes_left > 0;
            let pass = DigitPass {
                sort,
                items: &items,
                window,
                reads,
                byte,
                segments,
                segment_len: segment_tiles * ITEMS * threads,
            };
            pass.draft(self, &COUNT, None).own(counts, true).finish(rows * segments, count_work);
            if segments > 1 {
                Draft::with_threads(self, &SCAN, threads)
                    .barriers(true)
                    .param("segments", segments)
                    .own(counts, true)
                    .finish(rows * 16, (segments * 16).div_ceil(threads) as u64 * 16);
            }
            let spread = pass
                .draft(self, &SPREAD, refills.then_some(dtype))
                .number("Items", ITEMS)
                .name("Writes", item.name())
                .flag("Refills", refills)
                .param("drops_key", usize::from(sort.gives == Sorted::Indices && passes_left == 0))
                .own(counts, false);
            let spread = if refills { spread.reads("x", x, window) } else { spread };
            spread.writes(&Expression::product(next.dtype), next, window).finish(rows * segments, spread_work);
            items = Expression::of(next.clone());
        }
        Ok(())
    }
}

struct DigitPass<'a> {
    sort: &'a Sort,
    items: &'a Expression,
    window: Window<'a>,
    reads: Sorted,
    byte: usize,
    segments: usize,
    segment_len: usize,
}

impl DigitPass<'_> {
    /// Begins a launch that reads the items. One that reads pairs serves every dtype, unless it `refills` them from one.
    fn draft<'p, 'd>(
        &self,
        plan: &'p mut Plan<'d>,
        strategy: &'static Strategy,
        refills: Option<DType>,
    ) -> Draft<'p, 'd> {
        let threads = threads(plan.device);
        Draft::with_threads(plan, strategy, threads)
            .barriers(true)
            .ordering(refills.unwrap_or(self.items.program.dtype()))
            .name("Reads", self.reads.name())
            .param("byte", self.byte)
            .param("flip", self.sort.flip())
            .param("segments", self.segments)
            .param("segment_len", self.segment_len)
            .reads("items", self.items, self.window)
    }
}
