// `cumsum` and `cumprod`: each thread runs along one segment of `Rows` rows of `x`.
//
// Rows of several segments take three steps, each O(n): a pass that stores only the segments' `Totals`, a scan of
// those, and a pass that is `Carried` on from them.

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
    var before_$R = $T_zero();
#end
#if $Carried
    let carries = carry_block(0u, row, max(segment, 1u) - 1u);
#for R in 0..$Rows
    before_$R = carries[$R];
#end
    var has_before = segment > 0u;
#else
    var has_before = false;
#end

    // Rounding errors grow with the length of a chain of adds, so each short chain starts afresh and is added to what
    // came before. A first element is taken as it is, since 0 + -0 and (1 + 0i) * inf would change it.
    for (var col = segment * params.segment_len; col < end; has_before = true) {
        let chain_start = col;
        let chain_end = min(end, col + params.chain);
#for R in 0..$Rows
        var chain_$R = $T_zero();
        var latest_$R = $T_zero();
#end
        for (; col < chain_end; col += $Cols) {
            let values = x_block(0u, row, col);
#for R in 0..$Rows
#for C in 0..$Cols
            let value_$R_$C = values[$R * $Cols + $C];
            chain_$R = $T_select(col + $C == chain_start, value_$R_$C, $T_$Op(chain_$R, value_$R_$C));
            let result_$R_$C = $T_select(has_before, $T_$Op(before_$R, chain_$R), chain_$R);
            latest_$R = result_$R_$C;
#end
#end
#if !$Totals
            out_store(0u, row, col, array(
#for R in 0..$Rows
#for C in 0..$Cols
                result_$R_$C,
#end
#end
            ));
#end
        }
#for R in 0..$Rows
        before_$R = latest_$R;
#end
    }

#if $Totals
    // A row's last segment may have run past the row's end, but nothing is carried on from its total.
    out_store(0u, row, segment, array(
#for R in 0..$Rows
        before_$R,
#end
    ));
#end
}
