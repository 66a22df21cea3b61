// Makes a matrix product one with quantised weights. This stands in for the port `b`: a matrix that is never stored, with
// a column for each row of weights. A block has `Inner` inner indices of `Columns` columns.
#if $Bits > 0

fn b_block(batch: u32, inner: u32, col: u32) -> array<$T, $($Inner * $Columns)> {
    // The four codes of a word are neighbours. With 4 bits, those 16 further on are in the upper halves of its bytes.
    let words = codes_block(0u, col, (inner >> 5u) * $Bits + ((inner >> 2u) & $($Bits - 1)u));
    let scales = scales_block(0u, col, inner >> 5u);
#if $Bits == 4
    let above = 28u - 8u * (inner & 3u) - ((inner & 16u) >> 2u);
#else
    let above = 24u - 8u * (inner & 3u);
#end
#for C in 0..$Columns
#if $Bits == 4
    // With its top bit flipped, a code is its value in two's complement.
    let word_$C = words[$C] ^ 0x88888888u;
#else
    let word_$C = words[$C];
#end
#for K in 0..$Inner
    let code_$K_$C = bitcast<i32>(word_$C << (above - $(8 * $K)u)) >> $(32 - $Bits)u;
#end
#end
    // A weight has 19 digits, so f32 holds it exactly.
    return array(
#for K in 0..$Inner
#for C in 0..$Columns
#if $T == F32
        f32(code_$K_$C) * scales[$C],
#else
        $T_from_F32(f32(code_$K_$C) * scales[$C]),
#end
#end
#end
    );
}
#end
