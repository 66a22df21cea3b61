// 64-bit integers on pairs of words: the primitives that the generic int ops stand on.

// The whole product of two words.
fn U32_mul_wide(a: u32, b: u32) -> U64 {
    let a_low = a & 0xffffu;
    let b_low = b & 0xffffu;
    let first = (a >> 16u) * b_low + ((a_low * b_low) >> 16u);
    let second = a_low * (b >> 16u) + (first & 0xffffu);
    return U64(a * b, (a >> 16u) * (b >> 16u) + (first >> 16u) + (second >> 16u));
}

// The shifts take their count modulo 64. What crosses between words moves in two steps, as a word cannot shift by 32.
fn U64_shl(x: U64, count: u32) -> U64 {
    let within = count & 31u;
    let low = x.x << within;
    let high = (x.y << within) | ((x.x >> 1u) >> (31u - within));
    return select(U64(low, high), U64(0u, low), (count & 32u) != 0u);
}

fn U64_shr(x: U64, count: u32) -> U64 {
    let within = count & 31u;
    let high = x.y >> within;
    let low = (x.x >> within) | ((x.y << 1u) << (31u - within));
    return select(U64(low, high), U64(high, 0u), (count & 32u) != 0u);
}

fn U64_leading_zeros(x: U64) -> u32 {
    return select(countLeadingZeros(x.y), 32u + countLeadingZeros(x.x), x.y == 0u);
}

// Restoring division, a quotient bit a trip. Dividing by zero gives zeros.
fn U64_divide(a: U64, b: U64) -> U64_Division {
    if (a.y | b.y) == 0u || U64_is_zero(b) {
        let words = U32_divide(a.x, b.x);
        return U64_Division(U64(words.quotient, 0u), U64(words.rest, 0u));
    }
    let places = i32(U64_leading_zeros(b)) - i32(U64_leading_zeros(a));
    var divisor = U64_shl(b, u32(places));
    var quotient = U64();
    var rest = a;
    for (var place = places; place >= 0; place--) { // trips: 64
        let fits = U64_le(divisor, rest);
        rest = select(rest, U64_sub(rest, divisor), fits);
        quotient = U64_shl(quotient, 1u) | U64(u32(fits), 0u);
        divisor = U64_shr(divisor, 1u);
    }
    return U64_Division(quotient, rest);
}

#for T, HIGH in I64 i32, U64 u32
fn $T_add(a: $T, b: $T) -> $T {
    let low = a.x + b.x;
    return $T(low, a.y + b.y + u32(low < a.x));
}

fn $T_sub(a: $T, b: $T) -> $T {
    return $T(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

fn $T_mul(a: $T, b: $T) -> $T {
    let low = U32_mul_wide(a.x, b.x);
    return $T(low.x, low.y + a.x * b.y + a.y * b.x);
}

fn $T_eq(a: $T, b: $T) -> BOOL {
    return (a.x == b.x) & (a.y == b.y);
}

fn $T_lt(a: $T, b: $T) -> BOOL {
    return ($HIGH(a.y) < $HIGH(b.y)) | ((a.y == b.y) & (a.x < b.x));
}

fn $T_signbit(x: $T) -> BOOL {
    return $HIGH(x.y) < $HIGH(0);
}

fn $T_shift_left(x: $T, count: $T) -> $T {
    return select($T(), U64_shl(x, count.x), U64_lt(count, U64(64u, 0u)));
}

fn $T_shift_right(x: $T, count: $T) -> $T {
    let fill = $T(select(0u, 0xffffffffu, $T_signbit(x)));
    return select($T(), U64_shr(x ^ fill, count.x), U64_lt(count, U64(64u, 0u))) ^ fill;
}

fn $T_rotate_left(x: $T, count: $T) -> $T {
    return U64_shl(x, count.x) | U64_shr(x, 0u - count.x);
}

fn $T_count_ones(x: $T) -> $T {
    return $T(countOneBits(x.x) + countOneBits(x.y), 0u);
}
#end
