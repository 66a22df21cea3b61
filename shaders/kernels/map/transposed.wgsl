// Elementwise ops with transposed operands. A workgroup copies a `Height` x `Width` tile of each into workgroup memory,
// its threads running down the columns as that operand lies. They then run along the rows, as the result lies.

// The spare word in each row puts a column's elements in different banks.
const ROW = $Width + 1u;
#for N, T in $Staged
var<workgroup> tile_$N: array<$T, $Height * ROW>;
#end

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    let line = group / params.tiles_across;
    let outer = line / params.tiles_down;
    let top = (line - outer * params.tiles_down) * $Height;
    let left = (group - line * params.tiles_across) * $Width;

    for (var block = thread; block < $($Height * $Width / $Rows)u; block += $Threads) {
        let row = block % $($Height / $Rows)u * $Rows;
        let col = block / $($Height / $Rows)u;
        if (top + row <= params.out_last_row) & (left + col <= params.out_last_col) {
#for N, T in $Staged
            let values_$N = staged$N_block(outer, top + row, left + col);
#for R in 0..$Rows
            tile_$N[(row + $R) * ROW + col] = values_$N[$R];
#end
#end
        }
    }
    workgroupBarrier();

    for (var block = thread; block < $($Height * $Width / $Cols)u; block += $Threads) {
        let row = block / $($Width / $Cols)u;
        let col = block % $($Width / $Cols)u * $Cols;
        if (top + row <= params.out_last_row) & (left + col <= params.out_last_col) {
            out_store(outer, top + row, left + col,
#for N, T in $Staged
                array<$T, $Cols>(
#for C in 0..$Cols
                    tile_$N[row * ROW + col + $C],
#end
                ),
#end
            );
        }
    }
}
