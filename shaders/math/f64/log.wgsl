// Logarithms in F80: `x = 2^power * m` with `m` within a factor sqrt(2) of 1, and `ln(m) = 2 atanh((m - 1) / (m + 1))`.

struct F80_LogParts {
    // Infinite where `x` is zero or infinite, and NaN where `x` has no logarithm.
    power: F80,
    less_one: F80,
    plus_one: F80,
}

fn F80_log_parts(x: F80) -> F80_LogParts {
    let is_halved = u32(x.mantissa.y > F80_SQRT_HALF.mantissa.y);
    let near_one = U64_shr_short(x.mantissa, 1u + is_halved);
    let less_one = U64_sub(near_one, Q62_ONE);
    var power = F80_from_I32(x.exponent + i32(is_halved));
    power.exponent = select(power.exponent, F80_INFINITE_EXPONENT, F80_is_zero(x) | F80_is_inf(x));
    power.is_nan = x.is_nan | (x.is_negative & !F80_is_zero(x));
    return F80_LogParts(
        power,
        F80_from_parts(I64_signbit(less_one), I64_abs(less_one), -62),
        F80_from_Q62(U64_add(near_one, Q62_ONE)),
    );
}

// `atanh(ratio) - ratio`, for |ratio| up to 0.172.
fn F80_atanh_excess(ratio: F80) -> F80 {
    let square = F80_square(ratio);
    return F80_mul(F80_mul(ratio, square), F80_from_Q62(Q62_series_ATANH(Q64_from_F80(square))));
}

fn F80_log_of_parts(parts: F80_LogParts) -> F80 {
    let ratio = F80_div(parts.less_one, parts.plus_one);
    return F80_add(F80_mul(parts.power, F80_LN2), F80_scaled(F80_add(ratio, F80_atanh_excess(ratio)), 1));
}

fn F80_log(x: F80) -> F80 {
    return F80_log_of_parts(F80_log_parts(x));
}

#for NAME, FACTOR in log2 LOG2E, log10 LOG10E
fn F80_$NAME(x: F80) -> F80 {
    return F80_mul(F80_log(x), F80_$FACTOR);
}
#end

fn F80_log1p(x: F80) -> F80 {
    var parts = F80_log_parts(F80_add(F80_ONE, x));
    let is_near_zero = F80_is_zero(parts.power);
    parts.less_one = F80_select(is_near_zero, x, parts.less_one);
    return F80_with_sign(F80_log_of_parts(parts), x.is_negative);
}

// `ln(1 + |x| + x^2 / (1 + sqrt(1 + x^2)))`.
fn F80_asinh(x: F80) -> F80 {
    let square = F80_square(x);
    let excess = F80_div(square, F80_add(F80_ONE, F80_sqrt(F80_add(F80_ONE, square))));
    return F80_with_sign(F80_log1p(F80_add(F80_abs(x), F80_with_nan(excess, false))), x.is_negative);
}

fn F80_acosh(x: F80) -> F80 {
    let less_one = F80_sub(x, F80_ONE);
    let result = F80_log1p(F80_add(less_one, F80_sqrt(F80_mul(less_one, F80_add(x, F80_ONE)))));
    return F80_with_nan(result, x.is_nan | less_one.is_negative);
}

fn F80_atanh(x: F80) -> F80 {
    let excess = F80_div(F80_scaled(F80_abs(x), 1), F80_sub(F80_ONE, F80_abs(x)));
    return F80_with_sign(F80_scaled(F80_log1p(excess), -1), x.is_negative);
}

// A logarithm as a sum. The head has 11 digits, so its product with an F64 is exact. The tail is under 1/64 of it.
struct F80_LongLog {
    head: F80,
    tail: F80,
}

// `pow` multiplies the error of its logarithm by up to 745, so this one is good to 66 digits.
fn F80_long_log(x: F80) -> F80_LongLog {
    let parts = F80_log_parts(x);
    let divisor = F80_divisor(parts.plus_one);
    let first = U64_divide_scaled(U64_shr_short(parts.less_one.mantissa, 2u), divisor);
    let second = U64_divide_scaled(first.rest, divisor);
    let scale = parts.less_one.exponent - parts.plus_one.exponent - 60;
    let ratio = F80_from_parts(parts.less_one.is_negative, first.quotient, scale);
    let ratio_tail = F80_from_parts(parts.less_one.is_negative, second.quotient, scale - 60);

    let octaves = F80_mul(parts.power, F80_LN2_HEAD);
    var head = F80_add(octaves, F80_scaled(ratio, 1));
    head.mantissa = U64(0u, head.mantissa.y & 0xffe00000u);
    // The large terms cancel first, and exactly.
    let uncovered = F80_add(F80_sub(octaves, head), F80_scaled(ratio, 1));
    let excess = F80_scaled(F80_add(ratio_tail, F80_atanh_excess(ratio)), 1);
    return F80_LongLog(head, F80_add(uncovered, F80_add(excess, F80_mul(parts.power, F80_LN2_TAIL))));
}

// |base|^power, for operands that were F64. The caller settles NaNs, and zero times infinity in the exponent.
fn F80_pow_of_magnitude(base: F80, power: F80) -> F80 {
    let logarithm = F80_long_log(F80_abs(base));
    let head = F80_mul(power, logarithm.head);
    let tail = F80_mul(power, logarithm.tail);
    let fraction = U64_add(Q64_signed_from_F80(head), Q64_signed_from_F80(tail));
    return F80_exponential_with_fraction(F80_add(head, tail), fraction).value;
}
