//! A thread for each segment of a block of rows.

use super::Scan;
use crate::kernel::{Strategy, strategy};
use crate::plan::Plan;
use crate::plan::budgets::{ENOUGH_THREADS, UNROLLED_CODE, lanes_within};

static SERIAL: Strategy = strategy!("scan/serial", "scan/carries");

const SHORT_SEGMENT: usize = 64;
/// Sixteen of the kernel's chains.
const LONG_SEGMENT: usize = 256;
/// The segments that keep a GPU busy.
pub const BUSY: usize = ENOUGH_THREADS;

/// Segments decide the order of roundings, so their length depends on the shape and not on the layout.
pub fn segment_len(scan: &Scan, enough_segments: usize) -> usize {
    let [rows, cols] = scan.sizes();
    let long_is_busy = cols <= LONG_SEGMENT || rows * (cols / LONG_SEGMENT) >= enough_segments;
    if long_is_busy { LONG_SEGMENT } else { SHORT_SEGMENT }
}

impl Plan<'_> {
    pub(in crate::plan) fn scan_serially(&mut self, scan: &Scan, segment_len: usize, most_lanes: usize) {
        let (x, stored, [rows, cols]) = (scan.x, scan.target.dtype, scan.sizes());
        let element = x.weight + scan.element_weight(self) + scan.epilogue.weight;
        let lanes = x.lanes_along(if scan.rows_adjacent { scan.kept } else { scan.axis }, stored);
        let lanes = lanes.max(4 / stored.size_in_bytes()).min(most_lanes);
        let lanes = lanes_within(lanes, 1, element.compiled(), UNROLLED_CODE);
        let block = if scan.rows_adjacent { [lanes, 1] } else { [1, lanes] };
        let (row_blocks, segments) = (rows.div_ceil(block[0]), cols.div_ceil(segment_len));
        let groups = (row_blocks * segments).div_ceil(self.device.threads());
        let work = (x.work() + u64::from(element.code)) * (segment_len.min(cols) * block[0]) as u64;
        self.in_segments(scan, segments, |plan, pass| {
            scan.draft(plan, &SERIAL, pass, block, segments)
                .param("row_blocks", row_blocks)
                .param("segment_len", segment_len)
                .param("rows_adjacent", scan.rows_adjacent.into())
                .finish(groups, work);
        });
    }
}
