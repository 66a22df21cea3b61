// Circular functions in F80, and their inverses.

// An angle in quarter turns: a whole number modulo 4, and a rest within 1/2 of zero.
struct F80_Quarters {
    whole: u32,
    rest: F80,
}

// `|x| * 2 / pi` modulo 4, with 126 bits of fraction and the low word first, for |x| >= 1/2 (Payne and Hanek).
// Earlier bits of 2 / pi only add multiples of 4, and later ones are too small to matter, so 192 of them do.
fn F80_times_two_over_pi(x: F80) -> vec4<u32> {
    var table = F80_TWO_OVER_PI_WORDS;
    let end = u32(min(max(x.exponent, -1), 1024) + 223);
    let offset = end & 31u;
    var later = table[end >> 5u];
    var carry = U64();
    var product = vec4<u32>();
    for (var back = 1u; back <= 6u; back++) { // trips: 6
        let earlier = table[(end >> 5u) - back];
        let word = (earlier << offset) | ((later >> 1u) >> (31u - offset));
        let low = U64_add_word(U32_mul_wide(word, x.mantissa.x), carry.x);
        carry = U64_add_word(U64_add_word(U32_mul_wide(word, x.mantissa.y), low.y), carry.y);
        product = vec4(product.yzw, low.x);
        later = earlier;
    }
    return product;
}

// No F64 is within 2^-62 quarter turns of a whole number of them, so the rest always has 64 good digits.
fn F80_quarters(x: F80) -> F80_Quarters {
    let product = F80_times_two_over_pi(x);
    let rounds_up = (product.w & 0x20000000u) != 0u;
    let remaining = select(product, ~product, rounds_up);
    let high = U64(remaining.z, remaining.w & 0x1fffffffu);
    let count = U64_leading_zeros(high | U64(1u, 0u));
    let mantissa = U64_shl(high, count) | U64_shr(remaining.xy, 64u - count);
    let reduced = F80(mantissa, 1 - i32(count), rounds_up != x.is_negative, x.is_nan | F80_is_inf(x));

    let is_small = x.exponent < -1;
    let whole = select((product.w >> 30u) + u32(rounds_up), 0u, is_small);
    let rest = F80_select(is_small, F80_mul(x, F80_TWO_OVER_PI), reduced);
    return F80_Quarters(select(whole, 0u - whole, x.is_negative), rest);
}

// The sine of `angle` plus `advance` quarter turns. One polynomial serves, as `cos(rest)` is `sin(1 - |rest|)`.
fn F80_sine_of_quarters(angle: F80_Quarters, advance: u32) -> F80 {
    let quadrant = angle.whole + advance;
    let is_odd = (quadrant & 1u) != 0u;
    let fraction = Q64_from_F80(angle.rest);
    let distance_to_zero = select(fraction, ~fraction, is_odd);
    let factor = F80_select(is_odd, F80(~fraction, -1, false, angle.rest.is_nan), angle.rest);
    let slope = F80_from_Q62(Q62_series_SINE(U64_mul_high_rough(distance_to_zero, distance_to_zero)));
    return F80_mul(factor, F80_with_sign(slope, (quadrant & 2u) != 0u));
}

#for NAME, ADVANCE in sin 0u, cos 1u
fn F80_$NAME(x: F80) -> F80 {
    return F80_sine_of_quarters(F80_quarters(x), $ADVANCE);
}
#end

fn F80_sin_cos(x: F80) -> F80_SinCos {
    let angle = F80_quarters(x);
    return F80_SinCos(F80_sine_of_quarters(angle, 0u), F80_sine_of_quarters(angle, 1u));
}

fn F80_tan(x: F80) -> F80 {
    let pair = F80_sin_cos(x);
    return F80_div(pair.sine, pair.cosine);
}

// The angle is a multiple of pi / 4, plus or minus the arctangent of a ratio of at most 1/2.
// Two zeros or two infinities need no case of their own: the ratio comes out as zero, and its NaN is dropped.
fn F80_atan2(y: F80, x: F80) -> F80 {
    let is_steep = F80_is_smaller(x, y);
    let low = F80_abs(F80_select(is_steep, x, y));
    let high = F80_abs(F80_select(is_steep, y, x));
    let is_diagonal = F80_is_smaller(high, F80_scaled(low, 1)) & !F80_is_zero(high);
    let ratio = F80_div(
        F80_select(is_diagonal, F80_sub(high, low), low),
        F80_select(is_diagonal, F80_add(high, low), high),
    );
    let fraction = Q64_from_F80(ratio);
    let rest = F80_mul(ratio, F80_from_Q62(Q62_series_ATAN(U64_mul_high_rough(fraction, fraction))));

    let in_quadrant = select(select(0, 2, is_steep), 1, is_diagonal);
    let eighths = F80_from_I32(select(in_quadrant, 4 - in_quadrant, x.is_negative));
    let goes_back = (is_diagonal != is_steep) != x.is_negative;
    let angle = F80_add(F80_mul(eighths, F80_QUARTER_PI), F80_with_sign(rest, goes_back));
    return F80(angle.mantissa, angle.exponent, y.is_negative, x.is_nan | y.is_nan);
}

fn F80_atan(x: F80) -> F80 {
    return F80_atan2(x, F80_ONE);
}

// `sqrt(1 - x^2)`, factored so that it does not cancel near 1.
fn F80_other_leg(x: F80) -> F80 {
    return F80_sqrt(F80_mul(F80_sub(F80_ONE, x), F80_add(F80_ONE, x)));
}

fn F80_asin(x: F80) -> F80 {
    return F80_atan2(x, F80_other_leg(x));
}

fn F80_acos(x: F80) -> F80 {
    return F80_atan2(F80_other_leg(x), x);
}
