// The second step: each count becomes the sum of that digit's counts up to and with its segment. A workgroup takes 16
// digits of a row, and its threads share out the segments.

@group(0) @binding($OwnBinding) var<storage, read_write> counts: array<u32>;
var<workgroup> sums: array<u32, $Threads>;

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    let first = (group / 16u) * params.segments * 256u + (group % 16u) * 16u + thread % 16u;
    let share = (params.segments + $($Threads / 16 - 1)u) / $($Threads / 16)u;
    let start = (thread / 16u) * share;
    let end = min(start + share, params.segments);

    var sum = 0u;
    for (var segment = start; segment < end; segment++) {
        sum += counts[first + segment * 256u];
    }
    sums[thread] = sum;
    workgroupBarrier();

    sum = 0u;
    for (var earlier = thread % 16u; earlier < thread; earlier += 16u) {
        sum += sums[earlier];
    }
    for (var segment = start; segment < end; segment++) {
        sum += counts[first + segment * 256u];
        counts[first + segment * 256u] = sum;
    }
}
