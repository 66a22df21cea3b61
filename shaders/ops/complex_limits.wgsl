// The complex functions, with the values of C99's Annex G where a part is infinite or NaN. `C_plain_NAME` is a
// function's formula. It is right but for the NaNs of 0 * infinity, 0 * NaN and infinity * NaN, which are replaced here.

// `VANISHES` is true of what the formulas may take for zero.
#for C, F, VANISHES in C64 F32 F32_is_tiny, C128 F64 F64_is_zero
fn $C_sqrt(z: $C) -> $C {
    let size = $F_abs(z.re);
    let of_infinite = $C_select($F_signbit(z.re), $C(z.im, $F_copysign(size, z.im)), z);
    let root = $C_select($F_is_inf(z.re) & $F_is_nan(z.im), of_infinite, $C_plain_sqrt(z));
    return $C_select($F_is_inf(z.im), $C($F_abs(z.im), z.im), root);
}

fn $C_log(z: $C) -> $C {
    let plain = $C_plain_log(z);
    return $C($F_select($C_is_inf(z), $F_infinity(), plain.re), plain.im);
}

// Whether it is on the real axis with a real part that is not finite. There the functions below stay real.
fn $C_is_real_limit(z: $C) -> bool {
    return !$F_is_finite(z.re) & $VANISHES(z.im);
}

fn $C_exp(z: $C) -> $C {
    let plain = $C_plain_exp(z);
    let is_settled = $F_is_inf(z.re) & !$F_is_finite(z.im);
    let is_real = $C_is_real_limit(z) | (is_settled & $F_signbit(z.re));
    let re = $F_select(is_settled, $F_select($F_signbit(z.re), $F_zero(), z.re), plain.re);
    return $C(re, $F_select(is_real, $F_copysign($F_zero(), z.im), plain.im));
}

fn $C_sinh(z: $C) -> $C {
    let plain = $C_plain_sinh(z);
    let is_settled = ($F_is_zero(z.re) | $F_is_inf(z.re)) & !$F_is_finite(z.im);
    let im = $F_select($C_is_real_limit(z), $F_copysign($F_zero(), z.im), plain.im);
    return $C($F_select(is_settled, z.re, plain.re), im);
}

fn $C_cosh(z: $C) -> $C {
    let plain = $C_plain_cosh(z);
    let has_no_angle = !$F_is_finite(z.im);
    let is_real = $C_is_real_limit(z) | ($F_is_zero(z.re) & has_no_angle);
    let zero = $F_negated_if($F_signbit(z.re) != $F_signbit(z.im), $F_zero());
    let re = $F_select($F_is_inf(z.re) & has_no_angle, $F_abs(z.re), plain.re);
    return $C(re, $F_select(is_real, zero, plain.im));
}

fn $C_tanh(z: $C) -> $C {
    let plain = $C_plain_tanh(z);
    let re = $F_select($F_is_inf(z.re), $F_copysign($F_one(), z.re), $F_select($F_is_zero(z.re), z.re, plain.re));
    return $C(re, $F_select($F_is_inf(z.re) | $F_is_zero(z.im), $F_copysign($F_zero(), z.im), plain.im));
}

fn $C_times_i(z: $C) -> $C {
    return $C($F_neg(z.im), z.re);
}

fn $C_cos(z: $C) -> $C {
    return $C_cosh($C_times_i(z));
}

#for NAME, HYPERBOLIC in sin sinh, tan tanh
fn $C_$NAME(z: $C) -> $C {
    let turned = $C_$HYPERBOLIC($C_times_i(z));
    return $C(turned.im, $F_neg(turned.re));
}
#end
#end
