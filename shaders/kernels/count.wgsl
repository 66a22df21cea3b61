// Counts the elements in each bin. An element is the number of its bin, or with `Edges` a value between two of the port
// `sorted`. A workgroup reads `trips` tiles of a block for each thread. Where the bins fit, it counts in `Slots` words of
// its own memory, with several copies of each bin, so that neighbouring threads seldom meet on one.

@group(0) @binding($OwnBinding) var<storage, read_write> counts: array<atomic<u32>>;
#if $Slots > 0
var<workgroup> own_counts: array<atomic<u32>, $Slots>;
#end

const OUTSIDE = 0xffffffffu;

fn add(bin: u32, count: u32, thread: u32) {
    if bin != OUTSIDE {
#if $Slots > 0
        atomicAdd(&own_counts[bin * params.copies + (thread & (params.copies - 1u))], count);
#else
        atomicAdd(&counts[bin], count);
#end
    }
}

#if $Edges
struct Span {
    first: Key,
    last: Key,
    start: f32,
    bins_per_unit: f32,
}

// The guess takes the edges for even. Only comparisons with the edges themselves decide.
fn bin_of(x: $T, span: Span) -> u32 {
    let key = $T_sort_key(x);
    if key_lt(key, span.first) | key_lt(span.last, key) {
        return OUTSIDE;
    }
    let guess = min(U32_from_F32((F32_from_$T(x) - span.start) * span.bins_per_unit), params.bins - 1u);
    if key_lt(key, sorted_key(0u, guess)) | !key_lt(key, sorted_key(0u, guess + 1u)) {
        return rank(0u, key, params.bins, true) - 1u;
    }
    return guess;
}
#end

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
#if $Slots > 0
    for (var slot = thread; slot < params.bins * params.copies; slot += $Threads) {
        atomicStore(&own_counts[slot], 0u);
    }
    workgroupBarrier();
#end
#if $Edges
    let start = F32_from_$T(sorted_block(0u, 0u, 0u)[0]);
    let width = F32_from_$T(sorted_block(0u, 0u, params.bins)[0]) - start;
    let span = Span(sorted_key(0u, 0u), sorted_key(0u, params.bins), start, f32(params.bins) / width);
#end

    // A streak of one bin is added at once, so that equal elements do not queue for it.
    var streak_bin = OUTSIDE;
    var streak = 0u;
    let end = min((group + 1u) * params.trips * $($Threads * $Cols)u, params.x_last_col + 1u);
    for (var col = (group * params.trips * $Threads + thread) * $Cols; col < end; col += $($Threads * $Cols)u) {
        let values = x_block(0u, 0u, col);
#for C in 0..$Cols
#if $Edges
        let bin_$C = select(OUTSIDE, bin_of(values[$C], span), col + $C < end);
#else
        let bin_$C = select(OUTSIDE, values[$C], (col + $C < end) & (values[$C] < params.bins));
#end
        if bin_$C != streak_bin {
            add(streak_bin, streak, thread);
            streak_bin = bin_$C;
            streak = 0u;
        }
        streak++;
#end
    }
    add(streak_bin, streak, thread);

#if $Slots > 0
    workgroupBarrier();
    for (var bin = thread; bin < params.bins; bin += $Threads) {
        var count = 0u;
        for (var copy = 0u; copy < params.copies; copy++) {
            count += atomicLoad(&own_counts[bin * params.copies + ((thread + copy) & (params.copies - 1u))]);
        }
        if count != 0u {
            atomicAdd(&counts[bin], count);
        }
    }
#end
}
