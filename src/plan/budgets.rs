//! The sizes that suit GPUs, and the budgets of code and loops that all adapters share.

/// The threads in a GPU's workgroup, which WebGPU's defaults and wgpu's downlevel ones allow.
pub const GPU_THREADS: usize = 256;
/// The threads that keep a large GPU busy.
pub const ENOUGH_THREADS: usize = 1 << 18;
/// Up to this length, a row or a product's inner axis is never cut into splits, so that the op is one dispatch.
pub const SHORT_AXIS: usize = 4096;
/// So few rows of a short axis take no time to speak of. Their kernels do not depend on its length, which may be growing.
pub const FEW_ROWS: usize = 64;

/// The code weight of a kernel that compiles in about a second on a software driver.
pub const KERNEL_CODE: u32 = 4000;
/// The code weight up to which a thread repeats its work for more elements. Past it, loads are no longer what counts.
pub const UNROLLED_CODE: u32 = 1200;
/// The code weight up to which a thread is bound by its loads, so that it gains from wider vectors or more rows.
pub const LIGHT_CODE: u32 = 512;
/// lavapipe 22 ends a thread's loops after 65,535 trips in all, without a word.
pub const THREAD_TRIPS: u32 = 60_000;
/// The most loop trips for one element that is computed inside a kernel with loops of its own.
pub const SHORT_TRIPS: u32 = 128;

/// The largest of `lanes`, `lanes / 2` and so on down to `fewest` for which that many copies of `code` stay in `budget`.
pub fn lanes_within(mut lanes: usize, fewest: usize, code: u32, budget: u32) -> usize {
    while lanes > fewest && lanes as u64 * u64::from(code) > u64::from(budget) {
        lanes /= 2;
    }
    lanes
}

/// How many elements of `dtype_size` bytes a thread stores together, where loads would suggest `lanes`.
///
/// It owns whole words, unless the code is so heavy that sharing a word through atomics costs nothing beside it.
pub fn stored_lanes(lanes: usize, dtype_size: usize, code: u32) -> usize {
    let word = 4_usize.div_ceil(dtype_size);
    let lanes = lanes_within(lanes.max(word), word, code, UNROLLED_CODE);
    if lanes as u64 * u64::from(code) > u64::from(KERNEL_CODE) { 1 } else { lanes }
}
