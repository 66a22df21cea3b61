// The first step of a pass: how often each digit occurs in each segment.

@group(0) @binding($OwnBinding) var<storage, read_write> counts: array<u32>;
var<workgroup> own_counts: array<atomic<u32>, 256>;

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    for (var digit = thread; digit < 256u; digit += $Threads) {
        atomicStore(&own_counts[digit], 0u);
    }
    workgroupBarrier();

    // A streak of one digit is added at once, so that equal keys do not queue for it.
    let segment = segment_of(group);
    var streak_digit = 0u;
    var streak = 0u;
    for (var col = segment.start + thread; col < segment.end; col += $Threads) {
        let digit = digit_at(segment.row, col);
        if digit != streak_digit {
            atomicAdd(&own_counts[streak_digit], streak);
            streak_digit = digit;
            streak = 0u;
        }
        streak++;
    }
    atomicAdd(&own_counts[streak_digit], streak);
    workgroupBarrier();

    for (var digit = thread; digit < 256u; digit += $Threads) {
        counts[group * 256u + digit] = atomicLoad(&own_counts[digit]);
    }
}
