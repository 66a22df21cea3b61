// The product of `Rows` rows of `x` with `Cols` rows of quantised weights, which are decoded in registers. A team of
// 2^team_shift neighbouring threads shares such a tile, and takes the blocks of 32 weights in turns.

// A block of 32 codes takes as many words as a code has bits.
#let Words = $Bits
alias Exchanged = array<$T, $Cols>;

// Weights 4 `quad` to 4 `quad` + 3 of a block, before its scale.
fn decoded(codes: array<vec4<u32>, $($Words / 4)>, quad: u32) -> vec4<i32> {
#if $Bits == 4
    // The low halves of the bytes come first. With its top bit flipped, a code is its value in two's complement.
    let word = i32(codes[0][quad & 3u] ^ 0x88888888u);
    return (vec4(word) << (vec4(28u, 20u, 12u, 4u) - (quad & 4u))) >> vec4(28u);
#else
    let word = i32(select(codes[0], codes[1], quad >= 4u)[quad & 3u]);
    return (vec4(word) << vec4(24u, 16u, 8u, 0u)) >> vec4(24u);
#end
}

fn as_float(code: i32) -> $T {
#if $T == F32
    return f32(code);
#else
    return $T_from_I32(code);
#end
}

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    number_thread(invocation);
    // Tiles that share their weights come one after another, while the cache has those.
    let row = group % params.row_blocks * $Rows;
    let col = (group / params.row_blocks * ($($Threads)u >> params.team_shift) + (thread >> params.team_shift)) * $Cols;
    let team = 1u << params.team_shift;
    let blocks = select(0u, params.scales_last_col + 1u, col <= params.out_last_col);

#for R in 0..$Rows
    var totals_$R = Exchanged();
#end
    for (var block = thread & (team - 1u); block < blocks; block += team) {
        let words = codes_block(0u, col, block * $Words);
        let scales = scales_block(0u, col, block);
#for C in 0..$Cols
        let codes_$C = array(
#for V in 0..$Words / 4
#let At = $($C * $Words + 4 * $V)
            vec4<u32>(words[$At], words[$($At + 1)], words[$($At + 2)], words[$($At + 3)]),
#end
        );
#end
#for R in 0..$Rows
        var sums_$R = Exchanged();
#end
        for (var first = 0u; first < 8u + params.zero; first += $Unrolled) {
#for Q in 0..$Unrolled
#if $Unrolled == 8
            let quad_$Q = $($Q)u;
#else
            let quad_$Q = first + $Q;
#end
            let x_$Q = x_block(0u, row, block * 32u + 4u * quad_$Q);
#for C in 0..$Cols
            let weights_$Q_$C = decoded(codes_$C, quad_$Q);
#for L in 0..4
            let weight_$Q_$C_$L = as_float(weights_$Q_$C[$L]);
#for R in 0..$Rows
            sums_$R[$C] = $T_accumulate(sums_$R[$C], x_$Q[$(4 * $R + $L)], weight_$Q_$C_$L);
#end
#end
#end
#end
        }
#for R in 0..$Rows
#for C in 0..$Cols
        totals_$R[$C] = $T_accumulate(totals_$R[$C], sums_$R[$C], scales[$C]);
#end
#end
    }

    for (var apart = 1u; apart < team; apart <<= 1u) {
#for R in 0..$Rows
        let both_$R = partners(totals_$R, apart);
#for C in 0..$Cols
        totals_$R[$C] = $T_add(both_$R.lower[$C], both_$R.upper[$C]);
#end
#end
    }
    let rows = select(0u, min($Rows, params.out_last_row + 1u - row), blocks > 0u && (thread & (team - 1u)) == 0u);
    for (var own = 0u; own < rows; own++) {
        out_store(0u, row + own, col, array<$T, $Cols>(
#for C in 0..$Cols
            totals_0[$C],
#end
        ));
#for R in 1..$Rows
        totals_$($R - 1) = totals_$R;
#end
    }
}
