// The logarithm of a ratio, with all its digits where the ratio is near 1 or out of range.

#import special/arithmetic
#import special/fits/ratios

#for T in F32, F80
struct $T_Ratio {
    logarithm: $T,
    // `gap - base * logarithm`, which is never negative.
    deviance: $T,
}
#end

// Of `value / base`, for a positive and finite base. The `gap` is `value - base`, which the caller may know better.
// Near 1, the logarithm is `2 atanh(gap / (value + base))`.
fn F32_ratio(value: F32, base: F32, gap: F32) -> F32_Ratio {
    let is_large = F32_is_within(1.0, base);
    let half = select(1.0, 0.5, is_large);
    let half_gap = F32_mul(gap, half);
    let half_base = F32_mul(base, half);
    let mapped = F32_div(half_gap, F32_mul_add(value, half, half_base));
    let squared = F32_square(mapped);
    let excess = F32_mul(F32_mul(mapped, squared), F32_atanh_excess_fit(F32_mul(squared, 4.0)));

    let above = F32_as_power(value);
    let below = F32_as_power(base);
    let quotient = F32_as_power(F32_div(F32_add(1.0, above.excess), F32_add(1.0, below.excess)));
    let power = F32_Power(quotient.exponent + above.exponent - below.exponent, quotient.excess);
    let far = F32_log_domain(value, F32_log_of_power(power));

    let is_near = F32_is_within(mapped, 0.5);
    let lead = F32_select(is_near, F32_mul(mapped, half_gap), half_gap);
    let deviance = F32_sub(lead, F32_mul(half_base, F32_select(is_near, excess, far)));
    return F32_Ratio(
        F32_select(is_near, F32_mul_add(mapped, 2.0, excess), far),
        F32_mul(deviance, select(1.0, 2.0, is_large)),
    );
}

fn F80_ratio(value: F80, base: F80, gap: F80) -> F80_Ratio {
    let parts = F80_log_parts(F80_div(value, base));
    let is_near = F80_is_zero(parts.power);
    let mapped = F80_div(
        F80_select(is_near, gap, parts.less_one),
        F80_select(is_near, F80_add(value, base), parts.plus_one),
    );
    let excess = F80_scaled(F80_atanh_excess(mapped), 1);
    let logarithm = F80_mul_add(parts.power, F80_LN2, F80_add(F80_scaled(mapped, 1), excess));
    let lead = F80_select(is_near, F80_mul(mapped, gap), gap);
    return F80_Ratio(logarithm, F80_sub(lead, F80_mul(base, F80_select(is_near, excess, logarithm))));
}
