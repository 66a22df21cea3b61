// One level of a long scan's totals. A thread scans a group of 32 of a row's in place, and hands the last to the level
// above, which follows in the same buffer.

@group(0) @binding($OwnBinding) var<storage, read_write> partials: array<$T_$Acc>;

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    let unit = group * $Threads + thread;
    let number = unit / params.rows;
    let row = unit - number * params.rows;
    if group >= params.end_group || number * 32u >= params.count {
        return;
    }
    var total = $T_$Acc_empty();
    for (var at = number * 32u; at < min(number * 32u + 32u, params.count); at++) {
        let place = (params.start + at) * params.rows + row;
        total = $T_$Acc_merge(total, partials[place]);
        partials[place] = total;
    }
    partials[(params.start + params.count + number) * params.rows + row] = total;
}
