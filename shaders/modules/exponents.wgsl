// The binary exponent of a float, and scaling by a power of two. Both work on the bits, and so keep subnormals.

// How far the leading one of a subnormal is below that of a normal number.
fn F32_missing_digits(x: F32) -> u32 {
    return max(countLeadingZeros(F32_magnitude_bits(x)), 8u) - 8u;
}

fn F32_frexp_exponent(x: F32) -> I32 {
    let exponent = max(F32_exponent(x), -126) - i32(F32_missing_digits(x)) + 1;
    return select(0, exponent, F32_is_finite(x) & !F32_is_zero(x));
}

fn F64_frexp_exponent(x: F64) -> I32 {
    return select(0, F80_from_F64(x).exponent + 1, F64_is_finite(x) & !F64_is_zero(x));
}

// `power` is a whole number that fits an I16.
fn F32_ldexp(x: F32, power: F32) -> F32 {
    let significand = (F32_magnitude_bits(x) << F32_missing_digits(x)) & 0x7fffffu;
    let field = F32_frexp_exponent(x) + 126 + I32_from_F32(power);
    let dropped = u32(min(max(1 - field, 0), 25));
    let digits = significand | 0x800000u;
    let rounded = (2u * digits + (1u << dropped) - 1u + ((digits >> dropped) & 1u)) >> (dropped + 1u);
    // The leading one adds itself to the exponent field.
    let magnitude = min(rounded + (u32(min(max(field - 1, 0), 255)) << 23u), F32_INFINITY_BITS);
    return F32_select(F32_is_finite(x) & !F32_is_zero(x), F32_copysign(bitcast<f32>(magnitude), x), x);
}

fn F64_ldexp(x: F64, power: F64) -> F64 {
    return F64_from_F80(F80_scaled(F80_from_F64(x), I32_from_F64(power)));
}
