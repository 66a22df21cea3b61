// A thread's tile, summed straight from the operands' buffers: `Depth` inner indices from `first` on, then from
// `first + step` on, and so on below `end`.

fn multiply(batch: u32, corner: vec2<u32>, first: u32, end: u32, step: u32) -> Tile {
#if $Axes > 0
    find_windows(batch, corner);
#end
    var total: Tile;
    for (var k = first; k < end;) {
        // Rounding errors grow with the length of a chain of adds, so short chains are added to a second one.
        let chain_end = min(end, k + params.chain_steps * step);
        var chain = Tile();
        for (; k < chain_end; k += step) {
            let a = a_block(batch, corner.y, k);
            let b = b_block(batch, k, corner.x);
#for K in 0..$Depth
            let inside_$K = !$Ragged || k + $K < end;
#for R in 0..$Rows
            let a_$R_$K = $T_select(inside_$K, a[$($R * $Depth + $K)], $T());
#end
#for C in 0..$Cols
            let b_$K_$C = $T_select(inside_$K, b[$($K * $Cols + $C)], $T());
#for R in 0..$Rows
            chain.at_$R_$C = $T_accumulate(chain.at_$R_$C, a_$R_$K, b_$K_$C);
#end
#end
#end
        }
        total = add_tiles(total, chain);
    }
    return total;
}
