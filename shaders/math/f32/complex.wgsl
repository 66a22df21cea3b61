// The arithmetic of C64, and the formulas of its functions. ops/complex_limits.wgsl adds their special values.

// The value `z * 2^exponent`, where z's larger part is near 1, so that its squares neither overflow nor vanish.
struct C64_Balanced {
    z: C64,
    exponent: i32,
}

// The exponent is even, for the sake of square roots.
fn C64_balanced(z: C64) -> C64_Balanced {
    let exponent = clamp(max(F32_exponent(z.re), F32_exponent(z.im)), -126, 126) & -2;
    let factor = F32_power_of_two(-exponent);
    return C64_Balanced(C64(F32_mul(z.re, factor), F32_mul(z.im, factor)), exponent);
}

fn C64_scaled(z: C64, exponent: i32) -> C64 {
    return C64(F32_scaled(z.re, exponent), F32_scaled(z.im, exponent));
}

fn C64_mul(a: C64, b: C64) -> C64 {
    return C64(F32_sub(F32_mul(a.re, b.re), F32_mul(a.im, b.im)), F32_mul_add(a.re, b.im, F32_mul(a.im, b.re)));
}

fn C64_norm_sqr(z: C64) -> F32 {
    return F32_mul_add(z.re, z.re, F32_square(z.im));
}

fn C64_abs(z: C64) -> F32 {
    let balanced = C64_balanced(z);
    let size = F32_mul(F32_sqrt(C64_norm_sqr(balanced.z)), F32_power_of_two(balanced.exponent));
    return F32_select(C64_is_inf(z), F32_infinity(), size);
}

fn C64_angle(z: C64) -> F32 {
    return F32_atan2(z.im, z.re);
}

fn C64_div(a: C64, b: C64) -> C64 {
    let dividend = C64_balanced(a);
    let divisor = C64_balanced(b);
    let denominator = C64_norm_sqr(divisor.z);
    // Zero and infinity divide each part as a real number would.
    let is_extreme = F32_is_tiny(denominator) | F32_is_inf(denominator);
    let numerator = C64_select(is_extreme, dividend.z, C64_mul(dividend.z, C64_conj(divisor.z)));
    let quotient = C64(F32_div(numerator.re, denominator), F32_div(numerator.im, denominator));
    return C64_scaled(quotient, dividend.exponent - divisor.exponent);
}

fn C64_flushed(z: C64) -> C64 {
    return C64(F32_flushed(z.re), F32_flushed(z.im));
}

fn C64_plain_sqrt(z: C64) -> C64 {
    let balanced = C64_balanced(C64_flushed(z));
    let mean = F32_mul(0.5, F32_add(F32_abs(balanced.z.re), F32_sqrt(C64_norm_sqr(balanced.z))));
    let larger = F32_mul(F32_sqrt(mean), F32_power_of_two(balanced.exponent >> 1u));
    let smaller = F32_select(F32_is_zero(larger), larger, F32_div(F32_abs(z.im), F32_add(larger, larger)));
    let root = C64_select(F32_signbit(z.re), C64(smaller, larger), C64(larger, smaller));
    return C64(root.re, F32_copysign(root.im, z.im));
}

fn C64_plain_exp(z: C64) -> C64 {
    let power = F32_power_of_e(F32_capped(z.re, F32_EXP_LIMIT));
    let size = F32_select(F32_is_finite(z.re), F32_add(1.0, power.excess), F32_relu(z.re));
    let turn = F32_circular(z.im);
    return C64_scaled(C64(F32_mul(size, turn.cosine), F32_mul(size, turn.sine)), power.exponent);
}

fn C64_plain_log(z: C64) -> C64 {
    let balanced = C64_balanced(C64_flushed(z));
    let squared = C64_norm_sqr(balanced.z);
    let power = F32_as_power(squared);
    let doubled = F32_log_of_power(F32_Power(power.exponent + 2 * balanced.exponent, power.excess));
    return C64(F32_log_domain(squared, F32_mul(0.5, doubled)), C64_angle(C64_flushed(z)));
}

fn C64_pow(a: C64, b: C64) -> C64 {
    let vanishes = C64_is_zero(C64_flushed(a)) & F32_gt(b.re, 0.0);
    return C64_select(C64_is_zero(b), C64_one(), C64_select(vanishes, C64_zero(), C64_exp(C64_mul(b, C64_log(a)))));
}

#for NAME, RE, IM in sinh sine cosine, cosh cosine sine
fn C64_plain_$NAME(z: C64) -> C64 {
    let growth = F32_hyperbolic(z.re);
    let turn = F32_circular(z.im);
    return C64_scaled(C64(F32_mul(growth.$RE, turn.cosine), F32_mul(growth.$IM, turn.sine)), growth.exponent);
}
#end

// (sinh x cosh x + i sin y cos y) / (sinh^2 x + cos^2 y), in which nothing cancels.
fn C64_plain_tanh(z: C64) -> C64 {
    // Here the squares still fit, and the imaginary part has already left the normal range.
    let growth = F32_hyperbolic(F32_limited(z.re, 44.5));
    let turn = F32_circular(z.im);
    let denominator = C64_norm_sqr(C64(growth.sine, turn.cosine));
    let numerator = C64(F32_mul(growth.sine, growth.cosine), F32_mul(turn.sine, turn.cosine));
    return C64(F32_div(numerator.re, denominator), F32_div(numerator.im, denominator));
}
