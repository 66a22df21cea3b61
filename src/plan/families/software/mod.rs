//! The strategies and sizes for software adapters: lavapipe, SwiftShader and WARP. They pay for each load, branch and
//! barrier and for cache misses, but not for where neighbouring threads read.

mod map;
mod matmul;
mod pieces;
mod reduce;
mod scan;

use crate::plan::Capabilities;

/// The threads in a workgroup.
pub const THREADS: usize = 64;
/// The threads that keep a CPU busy.
const ENOUGH_THREADS: usize = 1 << 9;
/// Shorter rows gain little from wide vectors, and more from fusing a heavy producer.
const WIDE_ROW: usize = 64;

/// How many times as many elements a block of a row of `len` may take on `device`.
pub fn widening(device: &Capabilities, len: usize) -> usize {
    if len >= WIDE_ROW { device.widening() } else { 1 }
}
