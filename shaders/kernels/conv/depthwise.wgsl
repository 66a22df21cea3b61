// Convolutions whose filters see one channel, where a matrix product would have nothing to share. A thread computes
// `Cols` neighbours along the last axis, `Span` taps at a time. Their windows overlap, so it loads each element once:
// the loads lie `apart`, and each window starts `Step` loads after the last.

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    let block = group * $Threads + thread;
    let line = block / params.blocks_across;
    let kernel = line / (params.out_last_row + 1u);
    if group >= params.end_group || kernel >= params.filters {
        return;
    }
    let row = line - kernel * (params.out_last_row + 1u);
    let col = (block - line * params.blocks_across) * $Cols;
    let window = window_at(kernel / params.group_filters, row * (params.out_last_col + 1u) + col);

#let Last = $($Axes - 1)
#for C in 0..$Cols
    var total_$C = $T();
#end
    for (var inner = 0u; inner < params.inner;) {
        // Rounding errors grow with the length of a chain of adds, so short chains are added to a second one.
        let chain_end = min(params.inner, inner + params.chain_steps * $Span);
#for C in 0..$Cols
        var chain_$C = $T();
#end
        for (; inner < chain_end; inner += $Span) {
            var tap = tap_at(inner);
#for L in 0..$Cols * $Step - $Step + $Span
            let x_$L = tapped(window, tap)[0];
            tap.at$Last += params.apart;
            tap.col += params.apart * params.stride$Last;
#end
#for S in 0..$Span
            let weight_$S = weights_block(0u, kernel, inner + $S)[0];
#for C in 0..$Cols
            chain_$C = $T_accumulate(chain_$C, weight_$S, x_$($C * $Step + $S));
#end
#end
        }
#for C in 0..$Cols
        total_$C = $T_add(total_$C, chain_$C);
#end
    }
    out_store(kernel, row, col, array(
#for C in 0..$Cols
        total_$C,
#end
    ));
}
