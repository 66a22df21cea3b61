// Exponentials in F80: `e^x = 2^power * e^rest`, with |rest| at most about ln(2) / 2.

struct F80_Exponential {
    value: F80,
    // `(e^rest - 1) / rest`, which keeps the digits that `value - 1` loses where the power is 0.
    slope: Q62,
    power: i32,
}

// |x| with 18 bits of fraction. From 4096 on it is some value below 8192, whose exponential is beyond any F64 even
// after a product with another, but is still a finite F80.
fn F80_coarse(x: F80) -> u32 {
    return x.mantissa.y >> u32(min(max(13 - x.exponent, 1), 31));
}

// `x` modulo 1.
fn Q64_signed_from_F80(x: F80) -> Q64 {
    return I64_negated_if(x.is_negative, Q64_from_F80(x));
}

// `x` gives the sign of `steps`, and says whether the result is NaN.
fn F80_exponential_of_reduced(x: F80, steps: u32, rest: Q64) -> F80_Exponential {
    let power = select(i32(steps), -i32(steps), x.is_negative);
    let slope = Q62_series_EXP(Q64(rest.x, rest.y ^ 0x80000000u));
    let growth = F80_from_Q62(U64_add(Q62_ONE, I64_mul_Q64(rest, slope)));
    return F80_Exponential(F80_with_nan(F80_scaled(growth, power), x.is_nan), slope, power);
}

// `fraction` is `x` modulo 1, which the caller may know to more digits than `x` holds. The rest is below 1/2, so the
// whole parts of `x` and of the multiple of ln(2) cancel without being computed.
fn F80_exponential_with_fraction(x: F80, fraction: Q64) -> F80_Exponential {
    let steps = u32(i32(f32(i32(F80_coarse(x))) * F80_COARSE_STEPS) + 0x8000) >> 16u;
    let multiple = U64_add_word(U64_mul_digit(Q64_LN2, steps), (steps * Q64_LN2_NEXT_DIGIT) >> 16u);
    return F80_exponential_of_reduced(x, steps, U64_sub(fraction, I64_negated_if(x.is_negative, multiple)));
}

fn F80_exponential(x: F80) -> F80_Exponential {
    return F80_exponential_with_fraction(x, Q64_signed_from_F80(x));
}

fn F80_exp(x: F80) -> F80 {
    return F80_exponential(x).value;
}

fn F80_exp2(x: F80) -> F80 {
    let rest = I64_mul_Q64(Q64_from_F80(x), Q64_LN2);
    return F80_exponential_of_reduced(x, (F80_coarse(x) + 0x20000u) >> 18u, I64_negated_if(x.is_negative, rest)).value;
}

// `e^x - 1`, given the exponential of `x`.
fn F80_less_one(x: F80, exponential: F80_Exponential) -> F80 {
    let near_zero = F80_mul(x, F80_from_Q62(exponential.slope));
    return F80_select(exponential.power == 0, near_zero, F80_sub(exponential.value, F80_ONE));
}

fn F80_expm1(x: F80) -> F80 {
    return F80_less_one(x, F80_exponential(x));
}

fn F80_cosh(x: F80) -> F80 {
    let rising = F80_exp(x);
    return F80_scaled(F80_add(rising, F80_div(F80_ONE, rising)), -1);
}

// An odd function and its even companion: sine and cosine, circular or hyperbolic.
struct F80_SinCos {
    sine: F80,
    cosine: F80,
}

// With `m = e^|x| - 1`, sinh |x| is `(m + m / e^|x|) / 2`, which does not cancel near zero.
fn F80_sinh_cosh(x: F80) -> F80_SinCos {
    let rising = F80_exponential(F80_abs(x));
    let excess = F80_less_one(F80_abs(x), rising);
    let sine = F80_scaled(F80_add(excess, F80_div(excess, rising.value)), -1);
    return F80_SinCos(F80_with_sign(sine, x.is_negative), F80_sub(rising.value, sine));
}

fn F80_sinh(x: F80) -> F80 {
    return F80_sinh_cosh(x).sine;
}

fn F80_tanh(x: F80) -> F80 {
    let excess = F80_expm1(F80_scaled(F80_abs(x), 1));
    return F80_with_sign(F80_div(excess, F80_add(excess, F80_scaled(F80_ONE, 1))), x.is_negative);
}
