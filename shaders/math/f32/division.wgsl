// Division, remainders and rounding to whole numbers. Hardware `/` only guesses; integers make the result exact.

struct F32_Quotient {
    nearest: F32,
    // Has the sign of |a / b| - |nearest|, where `nearest` is a normal number.
    rest: i32,
}

fn F32_divide(a: F32, b: F32) -> F32_Quotient {
    let a_size = F32_magnitude_bits(a);
    let b_size = F32_magnitude_bits(b);
    // Above its fraction bits this is the quotient's exponent, since a smaller significand in `a` borrows one.
    let gap = i32(a_size - b_size);
    let divisor = i32(F32_significand(b));
    // The significands as floats. That of `b` is from 2 to 4, and that of `a` from 2^23 to 2^24 times as much.
    let b_scaled = (b_size & 0x007fffffu) | 0x40000000u;
    let a_scaled = b_scaled + u32(gap & 0x007fffff) + (23u << 23u);

    // The significand is dividend / divisor. A guess is a few units off, so what it leaves fits in the low word.
    let dividend = a_size << ((a_scaled >> 23u) & 31u);
    let reciprocal = F32_barrier(1.0 / bitcast<f32>(b_scaled));
    let guess = bitcast<u32>(bitcast<f32>(a_scaled) * reciprocal) - (149u << 23u);
    // With half the divisor taken off, the nearest int is the floor. A quotient of two floats is never a tie.
    let past_half = i32(dividend - guess * u32(divisor)) - (divisor >> 1u);
    let correction = F32_nearest_int(f32(past_half) * reciprocal * 0x1p-22f);
    let steps = correction + i32(past_half > correction * divisor);

    let must_vanish = F32_is_tiny(a) | !F32_is_finite(b) | (gap < -126 * 0x00800000);
    let must_overflow = !F32_is_finite(a) | F32_is_tiny(b) | (gap >= 128 * 0x00800000);
    var bits = guess + u32(steps) + (u32(gap) & 0xff800000u) + (126u << 23u);
    bits = select(bits, 0u, must_vanish);
    bits = select(bits, F32_INFINITY_BITS, must_overflow);
    bits = select(bits, F32_QUIET_BITS, (must_vanish & must_overflow) | (max(a_size, b_size) > F32_INFINITY_BITS));
    let sign_bit = (bitcast<u32>(a) ^ bitcast<u32>(b)) & F32_SIGN_BIT;
    return F32_Quotient(bitcast<f32>(bits | sign_bit), past_half + (divisor >> 1u) - steps * divisor);
}

fn F32_div(a: F32, b: F32) -> F32 {
    return F32_divide(a, b).nearest;
}

fn F32_floor_div(a: F32, b: F32) -> F32 {
    let quotient = F32_divide(a, b);
    let nearest = quotient.nearest;
    let is_negative = F32_signbit(nearest);
    // Rounding may have gone up to a whole number that the true quotient is below.
    let went_up = select((quotient.rest < 0), (quotient.rest > 0), is_negative);
    let below = bitcast<f32>(select(bitcast<u32>(nearest) - 1u, bitcast<u32>(nearest) + 1u, is_negative));
    let whole = F32_floor(F32_select(went_up & F32_is_within(nearest, 0x1p24f), below, nearest));
    let of_vanishing = F32_select(is_negative & !F32_is_tiny(a), F32_neg(F32_one()), nearest);
    let result = F32_select(F32_is_zero(nearest), of_vanishing, whole);
    // As in NumPy, infinity has no remainder and so no whole quotient.
    return F32_select(F32_is_inf(a) & !F32_is_tiny(b), F32_nan(), result);
}

// |a| modulo |b|, or with `from_above` -|a| modulo |b|.
fn F32_modulo(a: F32, b: F32, from_above: bool) -> F32 {
    let divisor = i32(F32_significand(b));
    let reciprocal = 1.0 / f32(divisor);
    let gap = F32_exponent(a) - F32_exponent(b);
    var rest = i32(F32_significand(a));
    // Long division, 16 places a trip. A digit may be one off, which the next trip absorbs.
    for (var places = gap; places >= 0; places -= 16) { // trips: 16
        let shift = min(places, 16);
        let digit = i32(floor(f32(rest) * F32_power_of_two(shift) * reciprocal));
        rest = i32((u32(rest) << u32(shift)) - u32(digit) * u32(divisor));
    }
    rest += select(0, divisor, rest < 0) - select(0, divisor, rest >= divisor);
    // In integers, because the remainder from below may be subnormal where the one from above is not.
    rest = select(rest, divisor - rest, from_above & (rest != 0));
    let reduced = F32_scaled(f32(rest), F32_exponent(b) - 23);
    let unreduced = F32_select(from_above & !F32_is_tiny(a), F32_sub(F32_abs(b), F32_abs(a)), F32_abs(F32_flushed(a)));
    let is_undefined = !F32_is_finite(a) | F32_is_nan(b) | F32_is_tiny(b);
    return F32_select(is_undefined, F32_nan(), F32_select(gap < 0, unreduced, reduced));
}

fn F32_fmod(a: F32, b: F32) -> F32 {
    return F32_copysign(F32_modulo(a, b, false), a);
}

fn F32_remainder(a: F32, b: F32) -> F32 {
    return F32_copysign(F32_modulo(a, b, F32_signbit(a) != F32_signbit(b)), b);
}

// The built-ins are exact, but not to be trusted with NaN, infinity or the sign of zero.
#for NAME in floor, ceil, trunc, round
fn F32_$NAME(x: F32) -> F32 {
    return F32_select(F32_is_within(x, 0x1p23f), F32_copysign($NAME(x), x), x);
}
#end
