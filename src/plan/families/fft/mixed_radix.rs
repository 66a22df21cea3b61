//! Any product of small primes, in workgroup memory.

use super::{FftPass, prime_factors};
use crate::dtype::DType;
use crate::kernel::{Strategy, strategy};
use crate::plan::draft::Draft;
use crate::plan::{Capabilities, Plan};

static MIXED_RADIX: Strategy = strategy!("fft/mixed_radix", "fft/pass");

/// With more, too few workgroups would run at once. It also keeps a row within the eight radices that a word lists.
const MOST_BYTES: usize = 32 << 10;

/// The elements that a workgroup holds, each of them twice.
pub fn capacity(device: &Capabilities, dtype: DType) -> usize {
    device.workgroup_bytes.min(MOST_BYTES) / (2 * dtype.size_in_bytes())
}

/// The primes of `len`, with each pair of twos as one stage.
fn radices(len: usize) -> Vec<usize> {
    let twos = len.trailing_zeros() as usize;
    [prime_factors(len >> twos), vec![4; twos / 2], vec![2; twos % 2]].concat()
}

impl Plan<'_> {
    pub(super) fn transform_by_radices(&mut self, pass: &FftPass) {
        let (capacity, threads) = (capacity(self.device, pass.whole.dtype), self.device.threads());
        let (radices, rows) = (radices(pass.len), (capacity / pass.len).min(threads).min(pass.rows));
        let (team, terms) = (threads / rows, radices.iter().map(|radix| radix - 1).sum());
        let work = pass.element_work(self, [radices.len(), terms, terms]) * pass.len.div_ceil(team) as u64;
        // Neighbouring threads then work on neighbouring banks.
        let (row_stride, position_stride) = if pass.writes_across() { (1, rows) } else { (pass.len, 1) };
        pass.describe(Draft::new(self, &MIXED_RADIX))
            .number("Capacity", capacity)
            .param("radices", radices.iter().rev().fold(0, |list, radix| list << 4 | radix))
            .param("rows", rows)
            .param("team", team)
            .param("row_stride", row_stride)
            .param("position_stride", position_stride)
            .finish(pass.rows.div_ceil(rows), work);
    }
}
