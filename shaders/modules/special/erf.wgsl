// The tails of the error function and of the normal distribution, and their inverses.

#import special/arithmetic
#import special/fits/erf

// The logarithm of `x`, given also `x - 1` with the digits that `x` has lost.
fn F32_log_near_one(x: F32, less_one: F32) -> F32 {
    let power = F32_as_power(x);
    let excess = F32_select(power.exponent == 0, less_one, power.excess);
    return F32_log_domain(x, F32_log_of_power(F32_Power(power.exponent, excess)));
}

fn F80_log_near_one(x: F80, less_one: F80) -> F80 {
    var parts = F80_log_parts(x);
    parts.less_one = F80_select(F80_is_zero(parts.power), less_one, parts.less_one);
    return F80_log_of_parts(parts);
}

#for T in F32, F80
fn $T_erfcx_of_size(x: $T) -> $T {
    let u = $T_compressed(x);
    return $T_select($T_is_tiny(x), $T_ONE, $T_mul(u, $T_erfcx_fit(u)));
}

fn $T_erfcx(x: $T) -> $T {
    let of_size = $T_erfcx_of_size(x);
    return $T_select($T_signbit(x), $T_sub($T_scaled($T_exp($T_square(x)), 1), of_size), of_size);
}

fn $T_erfc(x: $T) -> $T {
    let tail = $T_mul($T_erfcx_of_size(x), $T_exp($T_neg($T_square(x))));
    return $T_select($T_signbit(x), $T_sub($T_TWO, tail), tail);
}

// The chance that a standard normal variable exceeds |x| is `factor * exp(exponent)`.
struct $T_NormalTail {
    factor: $T,
    exponent: $T,
    chance: $T,
}

fn $T_normal_tail_parts(x: $T) -> $T_NormalTail {
    let factor = $T_scaled($T_erfcx_of_size($T_mul(x, $T_SQRT_HALF)), -1);
    let exponent = $T_neg($T_mul($T_scaled(x, -1), x));
    return $T_NormalTail(factor, exponent, $T_mul(factor, $T_exp(exponent)));
}

fn $T_ndtr(x: $T) -> $T {
    let tail = $T_normal_tail_parts(x).chance;
    return $T_select($T_signbit(x), tail, $T_sub($T_ONE, tail));
}

fn $T_log_ndtr(x: $T) -> $T {
    let tail = $T_normal_tail_parts(x);
    let value = $T_select($T_signbit(x), tail.factor, $T_sub($T_ONE, tail.chance));
    let logarithm = $T_log_near_one(value, $T_neg(tail.chance));
    return $T_select($T_signbit(x), $T_add(logarithm, tail.exponent), logarithm);
}

// The inverse of erf at `y`, given `1 - y^2` with all its digits.
fn $T_inverse_of_erf(y: $T, deficit: $T) -> $T {
    let root = $T_sqrt($T_add($T_abs($T_log(deficit)), $T_FOUR));
    return $T_mul($T_mul(y, root), $T_erfinv_fit($T_scaled($T_limited(root, $T_from_I32(31)), -5)));
}

fn $T_erfinv(x: $T) -> $T {
    return $T_inverse_of_erf(x, $T_mul($T_sub($T_ONE, x), $T_add($T_ONE, x)));
}

fn $T_erfcinv(x: $T) -> $T {
    return $T_inverse_of_erf($T_sub($T_ONE, x), $T_mul(x, $T_sub($T_TWO, x)));
}

fn $T_ndtri(x: $T) -> $T {
    let twice = $T_scaled(x, 1);
    let root = $T_inverse_of_erf($T_sub(twice, $T_ONE), $T_mul(twice, $T_sub($T_TWO, twice)));
    return $T_mul(root, $T_scaled($T_SQRT_HALF, 1));
}
#end

#for NAME in erfc, erfcx, ndtr, log_ndtr, erfinv, erfcinv, ndtri
fn F64_$NAME(x: F64) -> F64 {
    return F64_from_F80(F80_$NAME(F80_from_F64(x)));
}
#end
