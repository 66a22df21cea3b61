//! Scans on a CPU, where a thread runs along a segment however the rows lie.

use super::ENOUGH_THREADS;
use crate::plan::Plan;
use crate::plan::families::scan::{Scan, serial};

impl Plan<'_> {
    pub(in crate::plan) fn scan_in_software(&mut self, scan: &Scan) {
        // Chosen for the whole, so that cutting the rows apart changes no bit.
        let segment_len = serial::segment_len(scan, 2 * ENOUGH_THREADS);
        let cuttable = if scan.epilogue.places().next().is_none() { scan.kept } else { &[] };
        self.in_pieces([scan.x], scan.target, cuttable, &mut |plan, [x], target| {
            plan.scan_serially(&scan.of(x, target), segment_len, 4);
        });
    }
}
