// The exponential integrals. Within 2 of zero, Ei(x) is `log |x|` plus an entire function; beyond, it is near `e^x / x`.

#import special/arithmetic
#import special/fits/exponential_integrals

#for T in F32, F80
// `far` is `x e^-x Ei(x) / 2`, and `u` is `2 / |x|`.
fn $T_exponential_integral(x: $T, u: $T, far: $T) -> $T {
    let near = $T_add($T_log($T_abs(x)), $T_expi_near_fit($T_add($T_scaled(x, -2), $T_HALF)));
    return $T_select($T_is_within(x, $T_TWO), near, $T_times_exp($T_mul($T_negated_if($T_signbit(x), u), far), x));
}

fn $T_exp1(x: $T) -> $T {
    let u = $T_div($T_TWO, $T_abs(x));
    return $T_nan_if($T_is_below_zero(x), $T_neg($T_exponential_integral($T_neg(x), u, $T_exp1_fit(u))));
}

fn $T_expi(x: $T) -> $T {
    let bounded = $T_limited(x, $T_from_I32(1024));
    let u = $T_div($T_TWO, $T_abs(bounded));
    return $T_exponential_integral(bounded, u, $T_select($T_signbit(x), $T_exp1_fit(u), $T_expi_fit(u)));
}
#end

#for NAME in exp1, expi
fn F64_$NAME(x: F64) -> F64 {
    return F64_from_F80(F80_$NAME(F80_from_F64(x)));
}
#end
