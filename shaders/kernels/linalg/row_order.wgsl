// Finds the row that each row of an LU factorisation came from, by undoing the swaps. A thread takes one row, and one
// more for each matrix counts the swaps.

@group(0) @binding(1) var<storage, read> swaps: array<u32>;
@group(0) @binding(2) var<storage, read_write> order: array<u32>;

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    let at = group * $Threads + thread;
    let matrix = at / (params.rows + 1u);
    if group >= params.end_group || matrix >= params.matrices {
        return;
    }
    var row = at - matrix * (params.rows + 1u);
    var count = 0u;
    for (var later = params.pivots; later > 0u; later--) {
        let other = swaps[matrix * params.pivots + later - 1u];
        row = after_swap(row, later - 1u, other);
        count += u32(other != later - 1u);
    }
    order[at] = select(row, count, row == params.rows);
}
