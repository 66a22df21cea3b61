// Rounding F64 to whole numbers, and the divisions with a remainder.

// The bits below the units' place, for |x| >= 1.
fn F64_fraction_mask(x: F64) -> U64 {
    return U64_shr(U64(0xffffffffu, 0xfffffu), min(F64_exponent_field(x) - 1023u, 52u));
}

// Adds `bias` to the bits and clears the fraction, so a carry rounds away from zero. Below 1, `gives_one` decides.
fn F64_whole(x: F64, bias: U64, gives_one: bool) -> F64 {
    let below_one = F64_copysign(select(F64_zero(), F64_one(), gives_one), x);
    return select(U64_add(x, bias) & ~F64_fraction_mask(x), below_one, F64_exponent_field(x) < 1023u);
}

fn F64_trunc(x: F64) -> F64 {
    return F64_whole(x, U64(), false);
}

fn F64_floor(x: F64) -> F64 {
    return F64_whole(x, select(U64(), F64_fraction_mask(x), F64_signbit(x)), F64_signbit(x) & !F64_is_zero(x));
}

fn F64_ceil(x: F64) -> F64 {
    return F64_neg(F64_floor(F64_neg(x)));
}

fn F64_round(x: F64) -> F64 {
    let mask = F64_fraction_mask(x);
    let is_odd = !U64_is_zero(F64_significand(x) & U64_add_word(mask, 1u));
    let bias = U64_add_word(U64_shr_short(mask, 1u), u32(is_odd)) & mask;
    return F64_whole(x, bias, F64_summary(x) > 0x3fe00000u);
}

fn F64_fmod(a: F64, b: F64) -> F64 {
    let dividend = F80_from_F64(a);
    let divisor = F80_from_F64(b);
    let is_nan = !F64_is_finite(a) | divisor.is_nan | F64_is_zero(b);
    let gap = select(dividend.exponent - divisor.exponent, 0, is_nan);
    let rest = U64_modulo_scaled(U64_shr_short(dividend.mantissa, 2u), F80_divisor(divisor), u32(max(gap, 0)));
    let reduced = F80_normalized(F80(rest, divisor.exponent + 2, dividend.is_negative, is_nan));
    return select(F64_from_F80(reduced), a, gap < 0);
}

// The sum is in software everywhere: hardware may flush a subnormal `rest`, which matters beside a small divisor.
fn F64_remainder(a: F64, b: F64) -> F64 {
    let rest = F64_fmod(a, b);
    let wraps = (F64_signbit(a) != F64_signbit(b)) & !F64_is_zero(rest);
    return F64_copysign(select(rest, F64_software_add(rest, b), wraps), b);
}

// The floor is taken before any rounding, which could carry the quotient across a whole number.
fn F64_floor_div(a: F64, b: F64) -> F64 {
    let quotient = F80_div(F80_from_F64(a), F80_from_F64(b));
    let halves = U64_shr_sticky(quotient.mantissa, u32(max(62 - quotient.exponent, 0)));
    let magnitude = U64_shr_short(U64_add_word(halves, u32(quotient.is_negative)), 1u);
    let floored = F80_select(quotient.exponent > 52, quotient, F80_from_parts(quotient.is_negative, magnitude, 0));
    // NumPy goes by way of `fmod`, so it gives NaN for an infinite dividend unless the divisor is zero.
    return F64_from_F80(F80_with_nan(floored, quotient.is_nan | (F64_is_inf(a) & !F64_is_zero(b))));
}
