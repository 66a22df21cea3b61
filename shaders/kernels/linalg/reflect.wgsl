// Multiplies short columns by Q, one reflection at a time from the last. A thread takes one column.

@group(0) @binding(1) var<storage, read_write> work: array<Stored>;
@group(0) @binding(2) var<storage, read> reflections: array<Stored>;

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    let column = group * $Threads + thread;
    let matrix = column / params.cols;
    if group >= params.end_group || matrix >= params.matrices {
        return;
    }
    let start = matrix * params.len * params.cols + column - matrix * params.cols;
    for (var after = params.count; after > 0u; after--) {
        let number = after - 1u;
        let stored = (matrix * params.count + number) * params.pitch;
        var overlap = $T_zero();
        for (var at = number; at < params.len; at++) {
            let v = $T_conj($T_from_bits(reflections[stored + at]));
            overlap = $T_accumulate(overlap, v, $T_from_bits(work[start + at * params.cols]));
        }
        let weight = $T_neg($T_mul($T_from_bits(reflections[stored + params.len]), overlap));
        for (var at = number; at < params.len; at++) {
            let place = start + at * params.cols;
            let v = $T_from_bits(reflections[stored + at]);
            work[place] = $T_to_bits($T_accumulate($T_from_bits(work[place]), weight, v));
        }
    }
}
