// The exponential and hyperbolic functions.

// The high part is short enough for its product with any exponent to be exact.
const F32_LN2_HIGH = 0x1.62e4p-1f;
const F32_LN2_LOW = 1.4286068e-6f;
const F32_LN2 = 0.6931472f;
const F32_LOG2_E = 1.442695f;

// Exponentials are taken of arguments capped here: far past the range of f32, and within that of F32_scaled.
const F32_EXP_LIMIT = 174.0f;
// The same within the range of F32_power_value, for a result that no small factor brings back into range.
const F32_REAL_EXP_LIMIT = 128.0f;

struct F32_Whole {
    value: F32,
    count: i32,
}

// The nearest whole number to a small `x`.
fn F32_nearest_whole(x: F32) -> F32_Whole {
    let value = round(x);
    return F32_Whole(value, F32_nearest_int(value));
}

// The value 2^exponent (1 + excess).
struct F32_Power {
    exponent: i32,
    excess: F32,
}

// For an exponent from -250 to 252. One product overflows or underflows, as the other half of the scaling cannot.
fn F32_power_value(power: F32_Power) -> F32 {
    let first = power.exponent >> 1u;
    return F32_mul(F32_shifted(1.0 + power.excess, first), F32_power_of_two(power.exponent - first));
}

// exp(x) - 1 - x, for |x| up to log(2) / 2.
fn F32_exp_curve(x: F32) -> F32 {
    return F32_mul(F32_square(x), F32_exp_polynomial(x));
}

// exp(x) for |x| up to F32_EXP_LIMIT.
fn F32_power_of_e(x: F32) -> F32_Power {
    let whole = F32_nearest_whole(F32_mul(x, F32_LOG2_E));
    let rest = F32_mul_add(whole.value, -F32_LN2_LOW, F32_add(x, whole.value * -F32_LN2_HIGH));
    return F32_Power(whole.count, F32_add(rest, F32_exp_curve(rest)));
}

// 2^x for |x| up to 125, within 3 ULP, for half the work of F32_exp2.
fn F32_quick_exp2(x: F32) -> F32 {
    let whole = F32_nearest_whole(x);
    let rest = F32_barrier(x - whole.value);
    let factor = F32_mul_add(rest, F32_exp2_polynomial(rest), 1.0);
    return F32_shifted(factor, whole.count);
}

fn F32_exp(x: F32) -> F32 {
    return F32_unless_nan(x, F32_power_value(F32_power_of_e(F32_capped(x, F32_REAL_EXP_LIMIT))));
}

fn F32_exp2(x: F32) -> F32 {
    let bounded = F32_capped(x, 192.0);
    let whole = F32_nearest_whole(bounded);
    let rest = F32_mul(F32_sub(bounded, whole.value), F32_LN2);
    return F32_unless_nan(x, F32_power_value(F32_Power(whole.count, F32_add(rest, F32_exp_curve(rest)))));
}

fn F32_expm1(x: F32) -> F32 {
    let power = F32_power_of_e(F32_capped(x, F32_EXP_LIMIT));
    // Below 2^-30 the result is -1 whatever the power, and above 2^30 the 1 is lost.
    let exponent = max(power.exponent, -30);
    let offset = F32_sub(1.0, F32_power_of_two(-min(exponent, 30)));
    return F32_unless_nan(x, F32_copysign(F32_scaled(F32_add(offset, power.excess), exponent), x));
}

// sinh and cosh, both divided by 2^exponent, which is 1 unless they are near overflow.
struct F32_Hyperbolic {
    sine: F32,
    cosine: F32,
    exponent: i32,
}

fn F32_hyperbolic(x: F32) -> F32_Hyperbolic {
    let size = F32_capped(F32_abs(x), F32_EXP_LIMIT);
    let growth = F32_power_of_e(size);
    let kept = min(growth.exponent, 100);
    let rising = F32_mul(F32_add(1.0, growth.excess), F32_power_of_two(kept - 1));
    let falling = F32_mul(F32_add(1.0, F32_power_of_e(F32_neg(size)).excess), F32_power_of_two(-kept - 1));
    let sine = F32_copysign(F32_select(F32_is_within(x, 1.0), F32_small_sinh(size), F32_sub(rising, falling)), x);
    let cosine = F32_select(F32_is_finite(x), F32_add(rising, falling), F32_abs(x));
    return F32_Hyperbolic(F32_select(F32_is_finite(x), sine, x), cosine, growth.exponent - kept);
}

#for NAME, PART in sinh sine, cosh cosine
fn F32_$NAME(x: F32) -> F32 {
    let both = F32_hyperbolic(x);
    return F32_scaled(both.$PART, both.exponent);
}
#end

fn F32_tanh(x: F32) -> F32 {
    let size = F32_abs(x);
    let growth = F32_quick_exp2(F32_mul(F32_capped(size, 10.0), 2.0 * F32_LOG2_E));
    // The quotient is below a half, so its errors, hardware division's among them, count half at most.
    let large = F32_add(1.0, F32_barrier(-2.0 / F32_add(growth, 1.0)));
    return F32_unless_nan(x, F32_copysign(F32_select(F32_is_within(x, 0.625), F32_small_tanh(size), large), x));
}
