// Scans in which each thread runs along one segment of `Rows` rows. On a GPU that is for rows that lie side by side, so
// that neighbouring threads read neighbouring memory.

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    let unit = group * $Threads + thread;
    if group >= params.end_group || unit >= params.row_blocks * params.segments {
        return;
    }
    let rows_adjacent = params.rows_adjacent != 0u;
    let row = select(unit / params.segments, unit % params.row_blocks, rows_adjacent) * $Rows;
    let segment = select(unit % params.segments, unit / params.row_blocks, rows_adjacent);
    let end = min((segment + 1u) * params.segment_len, params.x_last_col + 1u);

#for R in 0..$Rows
    let carries_$R = carries_into(row + $R, segment);
#if $Monotone
    var before_$R = $T_$Acc_empty();
#else
    var before_$R = carried(carries_$R, $T_$Acc_empty());
#end
#end
    for (var col = segment * params.segment_len; col < end;) {
#if $Monotone
        // Rounding errors grow with the length of a chain of adds, so each short chain starts afresh.
        let chain_end = min(end, col + 16u);
#for R in 0..$Rows
        var chain_$R = $T_$Acc_empty();
#end
#else
        let chain_end = end;
#end
        for (; col < chain_end; col += $Cols) {
            let values = x_block(0u, row, col);
#for R in 0..$Rows
#for C in 0..$Cols
            let value_$R_$C = $T_$Acc_lift(values[$($R * $Cols + $C)], 0u);
#if $Monotone
            chain_$R = $T_$Acc_merge(chain_$R, value_$R_$C);
            let result_$R_$C = carried(carries_$R, $T_$Acc_merge(before_$R, chain_$R));
#else
            before_$R = $T_$Acc_merge(before_$R, value_$R_$C);
            let result_$R_$C = before_$R;
#end
#end
#end
#if !$Totals
            out_store(0u, row, col, array(
#for R in 0..$Rows
#for C in 0..$Cols
                finished(result_$R_$C),
#end
#end
            ));
#end
        }
#if $Monotone
#for R in 0..$Rows
        before_$R = $T_$Acc_merge(before_$R, chain_$R);
#end
#end
    }

#if $Totals
    // A row's last segment may have run past the row's end, but nothing is carried on from its total.
#for R in 0..$Rows
    if row + $R < params.rows {
        partials[segment * params.rows + row + $R] = before_$R;
    }
#end
#end
}
