// The C128 ops that mix the parts. F80 neither overflows nor underflows, so the textbook formulas need no scaling.

struct C160 {
    re: F80,
    im: F80,
}

fn C160_from_C128(z: C128) -> C160 {
    return C160(F80_from_F64(z.re), F80_from_F64(z.im));
}

fn C128_from_C160(z: C160) -> C128 {
    return C128(F64_from_F80(z.re), F64_from_F80(z.im));
}

// ops/complex_limits.wgsl adds their special values.
#for NAME in sqrt, exp, log, sinh, cosh, tanh
fn C128_plain_$NAME(z: C128) -> C128 {
    return C128_from_C160(C160_$NAME(C160_from_C128(z)));
}
#end

#for C, F, Name, Wanted in C160 F80 product true, C128 F64 mul $HardwareF64
#if $Wanted
fn $C_$Name(a: $C, b: $C) -> $C {
    return $C($F_sub($F_mul(a.re, b.re), $F_mul(a.im, b.im)), $F_add($F_mul(a.re, b.im), $F_mul(a.im, b.re)));
}
#end
#end

// Without hardware, one rounding at the end is half the code of a rounding after each step.
#if $HardwareF64
fn C128_norm_sqr(z: C128) -> F64 {
    return F64_add(F64_square(z.re), F64_square(z.im));
}
#else
fn C128_mul(a: C128, b: C128) -> C128 {
    return C128_from_C160(C160_product(C160_from_C128(a), C160_from_C128(b)));
}

fn C128_norm_sqr(z: C128) -> F64 {
    return F64_from_F80(F80_sum_of_squares(F80_from_F64(z.re), F80_from_F64(z.im)));
}
#end

fn C128_abs(z: C128) -> F64 {
    return F64_hypot(z.re, z.im);
}

fn C128_angle(z: C128) -> F64 {
    return F64_atan2(z.im, z.re);
}

fn C160_divided(z: C160, divisor: F80) -> C160 {
    return C160(F80_div(z.re, divisor), F80_div(z.im, divisor));
}

// As in NumPy, dividing by zero divides each part by zero, and a finite value over an infinite one is zero.
fn C128_div(a: C128, b: C128) -> C128 {
    let dividend = C160_from_C128(a);
    let divisor = C160_from_C128(b);
    let conjugate = C160(F80_select(C128_is_zero(b), F80_ONE, divisor.re), F80_neg(divisor.im));
    let quotient = C160_divided(C160_product(dividend, conjugate), F80_sum_of_squares(divisor.re, divisor.im));
    let vanishes = C128_is_finite(a) & C128_is_inf(b) & !C128_is_nan(b);
    return C128_select(vanishes, C128_zero(), C128_from_C160(quotient));
}

// The larger part of the root comes from a sum of positive terms, and the smaller one from `2 re im = z.im`.
fn C160_sqrt(z: C160) -> C160 {
    let larger = F80_sqrt(F80_scaled(F80_add(F80_abs(z.re), F80_hypot(z.re, z.im)), -1));
    let is_settled = (F80_is_zero(z.im) & !larger.is_nan) | F80_is_inf(z.im);
    let smaller = F80_abs(F80_select(is_settled, z.im, F80_div(z.im, F80_scaled(larger, 1))));
    let im = F80_with_sign(F80_select(z.re.is_negative, larger, smaller), z.im.is_negative);
    return C160(F80_select(z.re.is_negative, smaller, larger), im);
}

fn C160_exp(z: C160) -> C160 {
    let magnitude = F80_exp(z.re);
    let direction = F80_sin_cos(z.im);
    return C160(F80_mul(magnitude, direction.cosine), F80_mul(magnitude, direction.sine));
}

fn C160_log(z: C160) -> C160 {
    return C160(F80_scaled(F80_log(F80_sum_of_squares(z.re, z.im)), -1), F80_atan2(z.im, z.re));
}

fn C128_pow(a: C128, b: C128) -> C128 {
    let general = C128_from_C160(C160_exp(C160_product(C160_log(C160_from_C128(a)), C160_from_C128(b))));
    let of_zero = C128_select(F64_lt(F64_zero(), b.re), C128_zero(), C128(F64_NAN, F64_NAN));
    return C128_select(C128_is_zero(b), C128_one(), C128_select(C128_is_zero(a), of_zero, general));
}

#for NAME, SAME, OTHER in sinh sine cosine, cosh cosine sine
fn C160_$NAME(z: C160) -> C160 {
    let hyperbolic = F80_sinh_cosh(z.re);
    let circular = F80_sin_cos(z.im);
    return C160(F80_mul(hyperbolic.$SAME, circular.cosine), F80_mul(hyperbolic.$OTHER, circular.sine));
}
#end

// The denominator, `sinh^2 + cos^2`, does not cancel beside a pole as `cosh 2x + cos 2y` does.
fn C160_tanh(z: C160) -> C160 {
    let hyperbolic = F80_sinh_cosh(z.re);
    let circular = F80_sin_cos(z.im);
    let numerator = C160(F80_mul(hyperbolic.sine, hyperbolic.cosine), F80_mul(circular.sine, circular.cosine));
    return C160_divided(numerator, F80_sum_of_squares(hyperbolic.sine, circular.cosine));
}
