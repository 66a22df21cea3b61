// What the f32 math functions share: exponents, significands, and numbers held as the sum of two floats.
//
// Throughout this folder an inexact sum or product goes through F32_add, F32_mul or a barrier, so that no driver can
// fuse or reorder it and a function gives the same bits in every kernel. Bare operators are for exact steps, and for
// guesses that are corrected in integers. Hardware `/` and `inverseSqrt` may be 3 ULP off.

// Zero or subnormal, which arithmetic is free to treat alike.
fn F32_is_tiny(x: F32) -> bool {
    return F32_magnitude_bits(x) < 0x00800000u;
}

fn F32_is_positive_normal(x: F32) -> bool {
    return bitcast<u32>(x) - 0x00800000u < 0x7f000000u;
}

// For a function that treats a subnormal as zero in one place, and so has to in all, whatever the driver does.
fn F32_flushed(x: F32) -> F32 {
    return bitcast<f32>(bitcast<u32>(x) & select(0xffffffffu, F32_SIGN_BIT, F32_is_tiny(x)));
}

fn F32_unless_nan(x: F32, result: F32) -> F32 {
    return F32_select(F32_is_nan(x), x, result);
}

fn F32_exponent(x: F32) -> i32 {
    return i32(F32_magnitude_bits(x) >> 23u) - 127;
}

// From 2^23 up to 2^24.
fn F32_significand(x: F32) -> u32 {
    return (bitcast<u32>(x) & 0x007fffffu) | 0x00800000u;
}

// For an exponent from -126 to 127.
fn F32_power_of_two(exponent: i32) -> F32 {
    return bitcast<f32>(u32(exponent + 127) << 23u);
}

// x * 2^exponent, where that and `x` are normal numbers.
fn F32_shifted(x: F32, exponent: i32) -> F32 {
    return bitcast<f32>(bitcast<u32>(x) + (u32(exponent) << 23u));
}

// The nearest int to a small `x`, or either one of a tie. The sum's last place is 1, so its low bits are the count.
// That is one instruction, where WGSL's conversion clamps first.
fn F32_nearest_int(x: F32) -> i32 {
    return bitcast<i32>(x + 0x1.8p23f) - 0x4b400000;
}

// x * 2^exponent, for an exponent from -252 to 254.
fn F32_scaled(x: F32, exponent: i32) -> F32 {
    let first = exponent >> 1u;
    return F32_mul(F32_mul(x, F32_power_of_two(first)), F32_power_of_two(exponent - first));
}

// The value `high + low`, with about twice the digits of an f32.
struct F32_Pair {
    high: F32,
    low: F32,
}

// The exact sum, provided that `larger` is zero or has no smaller exponent than `smaller`.
fn F32_exact_sum(larger: F32, smaller: F32) -> F32_Pair {
    let high = F32_add(larger, smaller);
    return F32_Pair(high, F32_sub(smaller, F32_sub(high, larger)));
}

// Halves of 12 digits, whose products are exact. This stands in for `fma`, which need not be fused.
fn F32_halves(x: F32) -> F32_Pair {
    let high = bitcast<f32>((bitcast<u32>(x) + 0x800u) & 0xfffff000u);
    return F32_Pair(high, F32_sub(x, high));
}

fn F32_exact_product(a: F32, b: F32) -> F32_Pair {
    let x = F32_halves(a);
    let y = F32_halves(b);
    let high = F32_mul(a, b);
    let cross_terms = F32_add(F32_add(F32_sub(x.high * y.high, high), x.high * y.low), x.low * y.high);
    return F32_Pair(high, F32_add(cross_terms, x.low * y.low));
}

fn F32_pair_sum(larger: F32_Pair, smaller: F32_Pair) -> F32_Pair {
    let sum = F32_exact_sum(larger.high, smaller.high);
    return F32_exact_sum(sum.high, F32_add(sum.low, F32_add(larger.low, smaller.low)));
}

fn F32_pair_product(a: F32_Pair, b: F32_Pair) -> F32_Pair {
    let product = F32_exact_product(a.high, b.high);
    return F32_Pair(product.high, F32_mul_add(a.high, b.low, F32_mul_add(a.low, b.high, product.low)));
}

// Odd functions near zero, each over the range of its polynomial.
#for NAME in sin, tan, asin, atan, sinh, tanh
fn F32_small_$NAME(x: F32) -> F32 {
    let squared = F32_square(x);
    return F32_mul_add(x, F32_mul(squared, F32_$NAME_polynomial(squared)), x);
}
#end
