// Elementwise ops: the result is one long row, and each thread computes one block of it. So stores are whole aligned
// vectors however short or ragged the operands' rows are.

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    let col = (group * $Threads + thread) * $Cols;
    if (group < params.end_group) & (col <= params.out_last_col) {
        out_store(0u, 0u, col);
    }
}
