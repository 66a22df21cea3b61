// erf, logaddexp and the activations.

// exp(-|x|), and 0 for a NaN.
fn F32_decay(x: F32) -> F32 {
    return F32_power_value(F32_power_of_e(F32_neg(F32_capped(F32_abs(x), F32_REAL_EXP_LIMIT))));
}

// The sigmoid of a number. Its bound leaves room for hardware division, which only has to be kept from passing 1.
fn F32_logistic(x: F32) -> F32 {
    let decay = F32_decay(x);
    let quotient = F32_barrier(F32_select(F32_signbit(x), decay, 1.0) / F32_add(1.0, decay));
    return F32_capped(F32_abs(quotient), 1.0);
}

// The chance that a standard normal variable exceeds |x|, to a small absolute error.
fn F32_normal_tail(x: F32) -> F32 {
    let size = F32_capped(F32_abs(x), 6.0);
    let chance = F32_quick_exp2(F32_mul_add(size, F32_normal_tail_polynomial(size), -1.0));
    return F32_select(F32_is_within(x, 6.0), chance, F32_zero());
}

// x times a gate that has closed at -infinity, where the product would be NaN.
fn F32_gated(x: F32, gate: F32) -> F32 {
    return F32_mul(F32_select(bitcast<u32>(x) == (F32_SIGN_BIT | F32_INFINITY_BITS), F32_zero(), x), gate);
}

fn F32_erf(x: F32) -> F32 {
    let small = F32_mul_add(x, F32_erf_polynomial(F32_square(x)), x);
    let large = F32_add(1.0, F32_normal_tail(F32_mul(x, 1.4142135)) * -2.0);
    return F32_unless_nan(x, F32_copysign(F32_select(F32_is_within(x, 1.0), small, large), x));
}

fn F32_logaddexp(a: F32, b: F32) -> F32 {
    // Equal infinities differ by NaN, which decays to 0 and leaves the infinity.
    return F32_add(F32_maximum(a, b), F32_scaled_log1p(F32_decay(F32_sub(a, b)), 0));
}

fn F32_softplus(x: F32) -> F32 {
    return F32_add(F32_relu(x), F32_scaled_log1p(F32_decay(x), 0));
}

fn F32_sigmoid(x: F32) -> F32 {
    return F32_unless_nan(x, F32_logistic(x));
}

fn F32_silu(x: F32) -> F32 {
    return F32_gated(x, F32_logistic(x));
}

fn F32_gelu(x: F32) -> F32 {
    let tail = F32_normal_tail(x);
    return F32_gated(x, F32_select(F32_signbit(x), tail, F32_sub(1.0, tail)));
}

// (1 + tanh(u)) / 2 is the sigmoid of 2 u, here with u = sqrt(2 / pi) (x + 0.044715 x^3).
fn F32_fast_gelu(x: F32) -> F32 {
    let argument = F32_mul(x, F32_mul_add(F32_square(x), 0.071354814, 1.5957692));
    return F32_gated(x, F32_logistic(argument));
}

fn F32_hardswish(x: F32) -> F32 {
    return F32_gated(x, F32_mul(F32_add(F32_capped(x, 3.0), 3.0), 0.16666667));
}
