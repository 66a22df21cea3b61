// The error function in F80, from `erfc(x) = e^(-x^2) * (1 - deficit(x))` for x >= 0.

// |x|, but below 128: by then erfc is beyond any F64.
fn F80_erf_argument(x: F80) -> F80 {
    return F80_with_exponent(F80_abs(x), min(x.exponent, 6));
}

// `t = x / (x + 3)` maps the whole half line to [0, 1), where one polynomial covers it.
fn F80_erfc_deficit(x: F80) -> F80 {
    let mapped = F80_div(x, F80_add(x, F80_THREE));
    return F80_scaled(F80_mul(mapped, F80_from_Q62(Q62_series_ERFCX(Q64_from_F80(mapped)))), Q62_ERFCX_SCALE);
}

// `e^(-x^2) * deficit - expm1(-x^2)` is a sum of positive terms, so it keeps its digits near zero.
fn F80_erf(x: F80) -> F80 {
    let magnitude = F80_erf_argument(x);
    let power = F80_neg(F80_square(magnitude));
    let bell = F80_exponential(power);
    let result = F80_sub(F80_mul(bell.value, F80_erfc_deficit(magnitude)), F80_less_one(power, bell));
    return F80_with_sign(result, x.is_negative);
}

// The standard normal distribution function.
fn F80_normal_cdf(x: F80) -> F80 {
    let magnitude = F80_erf_argument(F80_mul(x, F80_SQRT_HALF));
    let bell = F80_exp(F80_neg(F80_square(magnitude)));
    let tail = F80_scaled(F80_mul(bell, F80_sub(F80_ONE, F80_erfc_deficit(magnitude))), -1);
    return F80_select(x.is_negative, tail, F80_sub(F80_ONE, tail));
}
