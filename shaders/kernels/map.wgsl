// Elementwise ops: each thread computes one block of the expression `x` and stores it.

@compute @workgroup_size(Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
#if Flat
    let col = (group * Threads + thread) * Cols;
    if group < params.end_group && col <= params.out_last_col {
        out_store(0u, 0u, col, x_block(0u, 0u, col));
    }
#else
    // A workgroup covers a patch of blocks, 2^patch_shift of them wide.
    let patch_line = group / params.patches_across;
    let outer = patch_line / params.patches_down;
    let down = (patch_line - outer * params.patches_down) * (u32(Threads) >> params.patch_shift);
    let across = (group - patch_line * params.patches_across) << params.patch_shift;
    let row = (down + (thread >> params.patch_shift)) * Rows;
    let col = (across + (thread & ((1u << params.patch_shift) - 1u))) * Cols;
    if group < params.end_group && row <= params.out_last_row && col <= params.out_last_col {
        out_store(outer, row, col, x_block(outer, row, col));
    }
#end
}
