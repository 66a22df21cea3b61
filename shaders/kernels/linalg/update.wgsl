// Subtracts from a block of each matrix a small product of two of its other blocks, with a thread for each entry.

@group(0) @binding(1) var<storage, read_write> work: array<Stored>;

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    let at = group * $Threads + thread;
    let line = at / params.width;
    let matrix = line / params.height;
    if group >= params.end_group || matrix >= params.matrices {
        return;
    }
    let origin = matrix * params.rows * params.pitch;
    let row = origin + (params.top + line - matrix * params.height) * params.pitch;
    let col = params.left + at - line * params.width;
    var sum = $T_zero();
    for (var k = params.first; k < params.end; k++) {
        sum = $T_accumulate(sum, $T_from_bits(work[row + k]), $T_from_bits(work[origin + k * params.pitch + col]));
    }
    work[row + col] = $T_to_bits($T_sub($T_from_bits(work[row + col]), sum));
}
