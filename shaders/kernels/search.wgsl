// `searchsorted`: a thread for each value.

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    let col = group * $Threads + thread;
    if group < params.end_group && col <= params.out_last_col {
        let key = $T_sort_key(x_block(0u, 0u, col)[0]);
        out_store(0u, 0u, col, array<U32, 1>(rank(col / params.values_a_row, key, params.len, params.after_ties != 0u)));
    }
}
