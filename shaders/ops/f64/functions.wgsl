// The inexact F64 ops. Each unpacks its operands, works in F80 and rounds once.

#let EXPONENTIAL = exp2, expm1, sinh, cosh, tanh, erf, sigmoid, softplus
#let LOGARITHMIC = log, log2, log10, log1p, asinh, acosh, atanh
#for NAME in $EXPONENTIAL, $LOGARITHMIC, sin, cos, tan, asin, acos, atan, rsqrt
fn F64_$NAME(x: F64) -> F64 {
    return F64_from_F80(F80_$NAME(F80_from_F64(x)));
}
#end

#for NAME in atan2, hypot, logaddexp, pow
fn F64_$NAME(a: F64, b: F64) -> F64 {
    return F64_from_F80(F80_$NAME(F80_from_F64(a), F80_from_F64(b)));
}
#end

// `x * gate(x)`, and 0 at -infinity.
#for NAME, GATE in silu sigmoid, gelu normal_cdf, fast_gelu fast_gelu_gate, hardswish hard_sigmoid
fn F64_$NAME(x: F64) -> F64 {
    let wide = F80_from_F64(x);
    return select(F64_from_F80(F80_mul(wide, F80_$GATE(wide))), F64_zero(), U64_eq(x, F64_neg(F64_INFINITY)));
}
#end

fn F80_rsqrt(x: F80) -> F80 {
    return F80_div(F80_ONE, F80_sqrt(x));
}

fn F80_sum_of_squares(a: F80, b: F80) -> F80 {
    return F80_add(F80_square(a), F80_square(b));
}

// An infinity wins over a NaN.
fn F80_hypot(a: F80, b: F80) -> F80 {
    let has_infinity = (F80_is_inf(a) & !a.is_nan) | (F80_is_inf(b) & !b.is_nan);
    return F80_with_nan(F80_sqrt(F80_sum_of_squares(a, b)), (a.is_nan | b.is_nan) & !has_infinity);
}

fn F80_is_unit(x: F80) -> bool {
    return (x.exponent == 0) & U64_eq(x.mantissa, F80_ONE.mantissa) & !x.is_nan;
}

fn F80_pow(base: F80, power: F80) -> F80 {
    let half_modulo_one = Q64_from_F80(F80_scaled(power, -1));
    let is_whole = (half_modulo_one.x | (half_modulo_one.y << 1u)) == 0u;
    let is_odd = is_whole & (half_modulo_one.y != 0u);
    let is_complex = base.is_negative & !is_whole & !F80_is_zero(base) & !F80_is_inf(base);
    let is_one = F80_is_zero(power) | (F80_is_unit(base) & (!base.is_negative | (F80_is_inf(power) & !power.is_nan)));

    let magnitude = F80_pow_of_magnitude(base, power);
    let result = F80_with_sign(magnitude, base.is_negative & is_odd);
    return F80_select(is_one, F80_ONE, F80_with_nan(result, base.is_nan | power.is_nan | is_complex));
}

// Equal infinities have a gap of zero, once its NaN is dropped.
fn F80_logaddexp(a: F80, b: F80) -> F80 {
    let gap = F80_sub(a, b);
    let larger = F80_select(gap.is_negative, b, a);
    return F80_with_nan(F80_add(larger, F80_log1p(F80_exp(F80_with_sign(gap, true)))), a.is_nan | b.is_nan);
}

fn F80_softplus(x: F80) -> F80 {
    return F80_logaddexp(x, F80_ZERO);
}

fn F80_sigmoid(x: F80) -> F80 {
    return F80_div(F80_ONE, F80_add(F80_ONE, F80_exp(F80_neg(x))));
}

// `(1 + tanh(u)) / 2` is `sigmoid(2u)`, which does not cancel.
fn F80_fast_gelu_gate(x: F80) -> F80 {
    return F80_sigmoid(F80_mul(x, F80_add(F80_GELU_LINEAR, F80_mul(F80_GELU_CUBIC, F80_square(x)))));
}

fn F80_hard_sigmoid(x: F80) -> F80 {
    let ramp = F80_mul(F80_add(x, F80_THREE), F80_SIXTH);
    return F80_select(F80_is_smaller(x, F80_THREE), ramp, F80_select(x.is_negative, F80_ZERO, F80_ONE));
}
