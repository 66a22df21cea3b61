// Ints of up to 32 bits: the primitives that the generic int ops stand on.

// Dividing by zero gives zeros. OpenGL leaves that undefined, and the remainder of negatives too.
fn U32_divide(a: U32, b: U32) -> U32_Division {
    let quotient = a / max(b, 1u);
    return U32_Division(select(quotient, 0u, b == 0u), a - quotient * max(b, 1u));
}

#for T, WIDTH in I8 8u, I16 16u, I32 32u, U8 8u, U16 16u, U32 32u
// Unsigned arithmetic, because signed overflow is undefined in the languages that WGSL is translated to.
#for NAME, OPERATOR in add +, sub -, mul *
fn $T_$NAME(a: $T, b: $T) -> $T {
    return $T_from_bits(u32(a) $OPERATOR u32(b));
}
#end

fn $T_eq(a: $T, b: $T) -> BOOL {
    return a == b;
}

fn $T_lt(a: $T, b: $T) -> BOOL {
    return a < b;
}

fn $T_signbit(x: $T) -> BOOL {
    return x < $T();
}

fn $T_shift_left(x: $T, count: $T) -> $T {
    return $T_from_bits(select(0u, u32(x) << (u32(count) & 31u), u32(count) < $WIDTH));
}

fn $T_shift_right(x: $T, count: $T) -> $T {
    return select((x >> 31u) >> 1u, x >> (u32(count) & 31u), u32(count) < $WIDTH);
}

fn $T_rotate_left(x: $T, count: $T) -> $T {
    let bits = $T_to_bits(x);
    return $T_from_bits((bits << (u32(count) & ($WIDTH - 1u))) | (bits >> ((0u - u32(count)) & ($WIDTH - 1u))));
}

fn $T_count_ones(x: $T) -> $T {
    return $T(countOneBits($T_to_bits(x)));
}
#end
