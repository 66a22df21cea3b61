//! The sizes that suit each kind of adapter, and the budgets that all share.

/// One row of the tuning table.
#[derive(Debug)]
pub struct Tuning {
    /// Threads in a workgroup.
    pub threads: usize,
    /// Threads that keep the device busy.
    pub enough_threads: usize,
    /// Threads that should read neighbouring memory together.
    pub coalesced: usize,
    /// Blocks for each thread of an elementwise kernel, over which the cost of starting the thread is spread.
    pub repeats: usize,
    /// Threads side by side in such a kernel. A CPU runs one SIMD vector of threads to its end, and prefetches only if
    /// they read an unbroken stream.
    pub across: usize,
    /// Whether a thread works on its own copy of the parameters, for the reasons in `prelude.wgsl`.
    pub hoists_params: bool,
    /// Whether a kernel with a transposed operand works in strips that suit a CPU's cache.
    pub strips: bool,
    /// Whether each thread that shares a row reads an unbroken run of it, which a CPU prefetches, instead of taking turns.
    pub streams: bool,
    /// Whether a branch that no thread takes still costs time, as that between the two bindings of a large tensor does.
    pub pays_for_branches: bool,
    /// Whether a barrier slows all the code after it. A software driver keeps that code's variables in memory.
    pub pays_for_barriers: bool,
    /// The columns of a matrix product that are finished before the next are begun, so that a CPU's cache holds those of
    /// the right-hand side.
    pub band_cols: usize,
    /// The longest inner stretch of a large matrix product for which that holds.
    pub band_depth: usize,
    /// Whether matrix products stage their operands in workgroup memory, and reductions use subgroups.
    pub cooperates: bool,
}

impl Tuning {
    /// lavapipe, SwiftShader and WARP pay for each load and barrier, but not for where neighbouring threads read.
    pub const SOFTWARE: Self = Self {
        threads: 64,
        enough_threads: 1 << 9,
        coalesced: 1,
        repeats: 128,
        across: 8,
        hoists_params: true,
        strips: true,
        streams: true,
        pays_for_branches: true,
        pays_for_barriers: true,
        band_cols: 64,
        band_depth: 1 << 10,
        cooperates: false,
    };

    pub const GPU: Self = Self {
        threads: 256,
        enough_threads: 1 << 18,
        coalesced: 32,
        repeats: 1,
        across: 256,
        hoists_params: false,
        strips: false,
        streams: false,
        pays_for_branches: false,
        pays_for_barriers: false,
        band_cols: usize::MAX,
        band_depth: usize::MAX,
        cooperates: true,
    };
}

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
