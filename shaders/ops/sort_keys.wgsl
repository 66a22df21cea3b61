// For each value, an unsigned int of its own width that orders as `sort` does: both zeros alike, and every NaN last.
// A key's words run from the least significant to the most.

fn BOOL_sort_key(x: BOOL) -> Words_1 {
    return u32(x);
}

#for T, LOWEST in I8 0x80u, I16 0x8000u, I32 0x80000000u, U8 0u, U16 0u, U32 0u
fn $T_sort_key(x: $T) -> Words_1 {
    return u32(x) + $LOWEST;
}
#end

#for T, LOWEST in I64 0x80000000u, U64 0u
fn $T_sort_key(x: $T) -> Words_2 {
    return Words_2(x.x, x.y + $LOWEST);
}
#end

// `MAGNITUDE` masks all but the sign, and is the key of zero.
#let EIGHT = F8E4M3 0x7fu 0x7eu, F8E4M3FNUZ 0x7fu 0x7fu, F8E5M2 0x7fu 0x7cu
#for T, MAGNITUDE, LARGEST in $EIGHT, F16 0x7fffu 0x7c00u, BF16 0x7fffu 0x7f80u, F32 0x7fffffffu 0x7f800000u
fn $T_sort_key(x: $T) -> Words_1 {
    let bits = $T_to_bits(x);
    let magnitude = bits & $MAGNITUDE;
#if $T == F8E4M3FNUZ
    let is_nan = bits == 0x80u;
#else
    let is_nan = magnitude > $LARGEST;
#end
    return select($MAGNITUDE + select(magnitude, 0u - magnitude, bits > $MAGNITUDE), 2u * $MAGNITUDE + 1u, is_nan);
}
#end

fn F64_sort_key(x: F64) -> Words_2 {
    return select(I64_sort_key(F64_rank(x)), Words_2(0xffffffffu), F64_is_nan(x));
}

// As in NumPy, numbers come first, then those with a NaN in the imaginary part, in the real part, and in both.
// `below_nan` is past the key of every number.
#for C, F, PART, WHOLE in C64 F32 1 2, C128 F64 2 4
fn $C_sort_key(z: $C) -> Words_$WHOLE {
    let re = $F_sort_key(z.re);
    let im = $F_sort_key(z.im);
    let only_im_is_nan = $F_is_nan(z.im) & !$F_is_nan(z.re);
    let below_nan = Words_$PART(0xfffffffeu);
    return Words_$WHOLE(select(im, re, only_im_is_nan), select(re, below_nan, only_im_is_nan));
}
#end
