// Bessel functions of the orders 0 and 1.

#import special/half_turns
#import special/fits/bessel

// `x / pi` modulo 2, for a positive `x` of any size.
fn F32_half_turns(x: F32) -> F32 {
    let angle = F32_reduced_angle(x);
    return F32_mul(F32_mul_add(angle.rest, F32_TWO_OVER_PI, f32(i32(angle.quarters & 3u))), 0.5);
}

fn F80_half_turns(x: F80) -> F80 {
    let angle = F80_quarters(x);
    return F80_scaled(F80_add(angle.rest, F80_from_I32(i32(angle.whole & 3u))), -1);
}

#for T in F32, F80
// Below 4, `first` and `second` are the power series in J and in Y. From there on, the function is `wave`.
struct $T_Cylinder {
    is_far: bool,
    first: $T,
    second: $T,
    wave: $T,
}

#for N, SCALED in 0 i0e, 1 i1e
// Far out, the same two fits give the modulus and the phase of Y. That of J is `advance` half turns ahead.
fn $T_cylinder$N(x: $T, advance: $T) -> $T_Cylinder {
    let size = $T_abs(x);
    let is_far = !$T_is_within(size, $T_FOUR);
    let u = $T_select(is_far, $T_div($T_FOUR, size), $T_square($T_scaled(size, -2)));
    let first = $T_j$N_fit(u, u32(is_far));
    let second = $T_y$N_fit(u, u32(is_far));
    let sine = $T_sine_of_half_turns($T_add($T_half_turns(size), $T_add(second, advance)));
    return $T_Cylinder(is_far, first, second, $T_nan_if($T_is_inf(x), $T_mul($T_mul($T_sqrt(u), first), sine)));
}

fn $T_j$N(x: $T) -> $T {
    let parts = $T_cylinder$N(x, $T_HALF);
#if $N == 0
    return $T_select(parts.is_far, parts.wave, $T_select($T_is_tiny(x), $T_ONE, parts.first));
#else
    return $T_select(parts.is_far, $T_negated_if($T_signbit(x), parts.wave), $T_mul(x, parts.first));
#end
}

fn $T_y$N(x: $T) -> $T {
    let parts = $T_cylinder$N(x, $T_ZERO);
    let singular = $T_mul($T_mul($T_TWO_OVER_PI, $T_log(x)), parts.first);
#if $N == 0
    let near = $T_add(singular, parts.second);
#else
    let near = $T_mul_add(singular, x, $T_div(parts.second, x));
#end
    let result = $T_select($T_is_tiny(x), $T_signed_infinity(true), $T_select(parts.is_far, parts.wave, near));
    return $T_nan_if($T_is_below_zero(x), result);
}

fn $T_$SCALED(x: $T) -> $T {
    let u = $T_compressed(x);
    let even = $T_mul($T_sqrt(u), $T_$SCALED_fit(u));
#if $N == 0
    return $T_select($T_is_tiny(x), $T_ONE, even);
#else
    return $T_mul(even, $T_select($T_is_inf(x), $T_negated_if($T_signbit(x), $T_ONE), $T_mul(x, u)));
#end
}

fn $T_i$N(x: $T) -> $T {
    return $T_nan_if($T_is_inf(x), $T_times_exp($T_$SCALED(x), $T_abs(x)));
}

fn $T_k$N(x: $T) -> $T {
    let is_far = !$T_is_within(x, $T_TWO);
    let u = $T_select(is_far, $T_div($T_TWO, x), $T_square($T_scaled(x, -1)));
    let fit = $T_k$N_fit(u, u32(is_far));
    let singular = $T_mul($T_log(x), $T_i$N_fit(u));
#if $N == 0
    let near = $T_sub(fit, singular);
#else
    let near = $T_mul_add(singular, x, $T_div(fit, x));
#end
    let far = $T_mul($T_mul($T_sqrt(u), fit), $T_exp($T_neg(x)));
    return $T_nan_if($T_is_below_zero(x), $T_select($T_is_tiny(x), $T_infinity(), $T_select(is_far, far, near)));
}
#end
#end

#for NAME in i0, i0e, i1, i1e, j0, j1, y0, y1, k0, k1
fn F64_$NAME(x: F64) -> F64 {
    return F64_from_F80(F80_$NAME(F80_from_F64(x)));
}
#end
