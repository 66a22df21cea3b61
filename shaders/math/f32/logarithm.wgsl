// Logarithms, and the inverse hyperbolic functions that are made of them.

// A positive normal number as a power of two times a factor from sqrt(1/2) to sqrt(2).
fn F32_as_power(x: F32) -> F32_Power {
    let exponent = i32(bitcast<u32>(x) - 0x3f3504f3u) >> 23u;
    return F32_Power(exponent, F32_add(bitcast<f32>(bitcast<u32>(x) - (u32(exponent) << 23u)), -1.0));
}

// The logarithm `result` where `x` is positive and finite, else what C99 gives for log(x).
fn F32_log_domain(x: F32, result: F32) -> F32 {
    let of_nonzero = F32_select(F32_signbit(x), F32_nan(), F32_select(F32_is_finite(x), result, x));
    return F32_select(F32_is_tiny(x), F32_neg(F32_infinity()), of_nonzero);
}

// Each base comes with its logarithms of e and of 2, the second in two parts.
#let NATURAL = log 1.0 F32_LN2_HIGH F32_LN2_LOW
#for NAME, UNIT, HIGH, LOW in $NATURAL, log2 F32_LOG2_E 1.0 0.0, log10 0.4342945 0x1.344p-2f 4.605039e-6
fn F32_$NAME_of_power(power: F32_Power) -> F32 {
    let doublings = f32(power.exponent);
    let curve = F32_mul(F32_square(power.excess), F32_log_polynomial(power.excess));
    let small_terms = F32_mul_add(curve, $UNIT, F32_mul(doublings, $LOW));
    return F32_add(doublings * $HIGH, F32_mul_add(power.excess, $UNIT, small_terms));
}

fn F32_$NAME(x: F32) -> F32 {
    return F32_log_domain(x, F32_$NAME_of_power(F32_as_power(x)));
}
#end

// log((1 + x) 2^doublings)
fn F32_scaled_log1p(x: F32, doublings: i32) -> F32 {
    let sum = F32_add(1.0, x);
    let power = F32_as_power(sum);
    let rounded_away = F32_sub(x, F32_add(sum, -1.0));
    let excess = F32_mul_add(rounded_away, F32_power_of_two(-clamp(power.exponent, -126, 126)), power.excess);
    return F32_log_domain(sum, F32_log_of_power(F32_Power(power.exponent + doublings, excess)));
}

fn F32_log1p(x: F32) -> F32 {
    return F32_copysign(F32_scaled_log1p(x, 0), x);
}

// log(1 + near), which asinh and acosh are until their squares dwarf 1; from there on both are log(2 size).
fn F32_inverse_hyperbolic(size: F32, near: F32) -> F32 {
    let is_near = F32_is_within(size, 0x1p13f);
    return F32_scaled_log1p(F32_select(is_near, near, F32_add(size, -1.0)), i32(!is_near));
}

fn F32_asinh(x: F32) -> F32 {
    let squared = F32_square(x);
    let near = F32_add(F32_abs(x), F32_div(squared, F32_add(1.0, F32_sqrt(F32_add(1.0, squared)))));
    return F32_copysign(F32_inverse_hyperbolic(F32_abs(x), near), x);
}

fn F32_acosh(x: F32) -> F32 {
    let above = F32_add(x, -1.0);
    let near = F32_add(above, F32_sqrt(F32_mul_add(above, above, F32_add(above, above))));
    return F32_select(F32_lt(x, 1.0), F32_nan(), F32_inverse_hyperbolic(x, near));
}

fn F32_atanh(x: F32) -> F32 {
    let size = F32_abs(x);
    let ratio = F32_add(size, F32_div(F32_square(size), F32_sub(1.0, size)));
    let result = F32_mul(0.5, F32_scaled_log1p(F32_add(ratio, ratio), 0));
    return F32_select(F32_is_within(1.0, x), F32_nan(), F32_copysign(result, x));
}
