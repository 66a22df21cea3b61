// Elementwise ops: each thread computes blocks of the expression `x` and stores them. Threads that are side by
// side share `span` columns, and take their blocks in turns.

@compute @workgroup_size(Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
#if Flat
    let outer = 0u;
    let row = 0u;
    let first = (group * (Threads / Across) + thread / Across) * params.span;
    let threads_across = u32(Across);
#else
    // A workgroup's threads form a patch that is 2^patch_shift of them wide.
    let patch_line = group / params.patches_across;
    let outer = patch_line / params.patches_down;
    let down = (patch_line - outer * params.patches_down) * (u32(Threads) >> params.patch_shift);
    let row = (down + (thread >> params.patch_shift)) * Rows;
    let first = (group - patch_line * params.patches_across) * params.span;
    let threads_across = 1u << params.patch_shift;
#end
    let has_row = group < params.end_group && row <= params.out_last_row;
    let end = select(0u, min(first + params.span, params.out_last_col + 1u), has_row);
    for (var col = first + (thread & (threads_across - 1u)) * Cols; col < end; col += threads_across * Cols) {
        out_store(outer, row, col, x_block(outer, row, col));
    }
}
