// Elementwise ops on a CPU: each thread computes many blocks and stores them. Threads that are side by
// side share `span` columns, and take their blocks in turns.
//
// With `Strips`, which is how a CPU reads a transposed operand, they also go down `height` rows before each step to the
// right. That uses up whole cache lines of that operand, but walks the others in more streams than a prefetcher
// follows. So those are first brought into the cache, by one load for each `line` of columns.

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
#if $Flat
    let outer = 0u;
    let row = 0u;
    let first = (group * ($Threads / $Across) + thread / $Across) * params.span;
    let threads_across = u32($Across);
#else
    // A workgroup's threads form a patch that is 2^patch_shift of them wide.
    let patch_line = group / params.patches_across;
    let outer = patch_line / params.patches_down;
    let top = (patch_line - outer * params.patches_down) * params.height;
    let row = top + (thread >> params.patch_shift) * $Rows;
    let first = (group - patch_line * params.patches_across) * params.span;
    let threads_across = 1u << params.patch_shift;
#end
    let has_row = group < params.end_group && row <= params.out_last_row;
    var end = select(0u, min(first + params.span, params.out_last_col + 1u), has_row);
#if $Strips
    let bottom = min(top + params.height, params.out_last_row + 1u);
    var touched = 0u;
    for (var down = top + thread; down < bottom; down += $Threads) {
        for (var col = first; col + params.line <= end; col += params.line) {
            touched ^= out_touch(outer, down, col);
        }
    }
    // Loads whose values made no difference would be dropped.
    end |= touched & params.zero;
    // The lines are to be in the cache before any thread writes to them. What was read from them is never used.
    workgroupBarrier();
#end
    for (var col = first + (thread & (threads_across - 1u)) * $Cols; col < end; col += threads_across * $Cols) {
#if $Strips
        for (var down = row; down < bottom; down += (u32($Threads) >> params.patch_shift) * $Rows) {
            out_store(outer, down, col);
        }
#else
        out_store(outer, row, col);
#end
    }
}
