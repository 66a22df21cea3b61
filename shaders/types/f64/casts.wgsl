// Casts to and from F64 and C128.

fn F64_from_BOOL(x: BOOL) -> F64 {
    return select(F64_zero(), F64_one(), x);
}

// For a value that needs no rounding and is not subnormal as an F64.
fn F64_from_exact_F80(x: F80) -> F64 {
    let digits = U64_shr_short(x.mantissa, 11u);
    let field = u32(min(max(x.exponent + 1022, 0), 0x7fe));
    return F64_negated_if(x.is_negative, F64(digits.x, digits.y + (field << 20u)));
}

#for S in $WORDINTS
fn F64_from_$S(x: $S) -> F64 {
    return F64_from_exact_F80(F80_from_parts($S_signbit(x), U64_magnitude_of_$S(x), 0));
}
#end

#for S in I64, U64
fn F64_from_$S(x: $S) -> F64 {
    return F64_from_F80(F80_from_parts($S_signbit(x), U64_magnitude_of_$S(x), 0));
}
#end

// The fraction bits stay, and they tell a NaN from infinity.
fn F64_from_F32(x: F32) -> F64 {
    let field = F32_magnitude_bits(x) >> 23u;
    let significand = (bitcast<u32>(x) & 0x7fffffu) | (min(field, 1u) << 23u);
    let power = select(i32(max(field, 1u)) - 150, F80_INFINITE_EXPONENT, field == 0xffu);
    return F64_from_exact_F80(F80_from_parts(F32_signbit(x), U64(significand, 0u), power));
}

#for S in $NARROW
fn F64_from_$S(x: $S) -> F64 {
    return F64_from_F32(F32_from_$S(x));
}
#end

fn F64_from_F64(x: F64) -> F64 {
    return x;
}

// To an odd last digit where inexact, so that a second rounding, to a narrow float, is as good as one.
#for HOW in nearest, odd
fn F32_$HOW_of_F64(x: F64) -> F32 {
    let field = i32(F64_exponent_field(x)) - 897;
    let digits = U64_shr_sticky(U64_shl_short(F64_significand(x), 3u), u32(max(-field, 0)));
#if $HOW == nearest
    let kept = digits.y + u32(digits.x > 0x80000000u - (digits.y & 1u));
#else
    let kept = digits.y | min(digits.x, 1u);
#end
    let magnitude = min(kept + (u32(min(max(field, 0), 0xff)) << 23u), F32_INFINITY_BITS);
    return bitcast<f32>(select(magnitude, F32_QUIET_BITS, F64_is_nan(x)) | (x.y & F64_SIGN_BIT) | opaque_zero);
}
#end

fn F32_from_F64(x: F64) -> F32 {
    return F32_nearest_of_F64(x);
}

fn F32_saturating_from_F64(x: F64) -> F32 {
    return F32_saturating_from_F32(F32_from_F64(x));
}

#for T in $NARROW
#for CAST in from, saturating_from
fn $T_$CAST_F64(x: F64) -> $T {
    return $T_$CAST_F32(F32_odd_of_F64(x));
}
#end
#end

// Truncated and saturated, and 0 for NaN.
fn U64_magnitude_of_F64(x: F64) -> U64 {
    let field = F64_exponent_field(x);
    let whole = U64_shr(U64_shl_short(F64_significand(x), 11u), 1086u - field);
    return select(select(whole, U64(0xffffffffu), field > 1086u), U64(), (field < 1023u) | F64_is_nan(x));
}

fn U32_magnitude_of_F64(x: F64) -> U32 {
    return U32_magnitude_of_U64(U64_magnitude_of_F64(x));
}

#for CAST in from, saturating_from
#for T, M in $MAGNITUDES
fn $T_$CAST_F64(x: F64) -> $T {
    return $T_clamped(F64_signbit(x), $M_magnitude_of_F64(x));
}
#end

fn BOOL_$CAST_F64(x: F64) -> BOOL {
    return !F64_is_zero(x);
}
#end

#for S in BOOL, $WORDINTS, I64, U64, $NARROW, F32, F64
fn F64_saturating_from_$S(x: $S) -> F64 {
    let wide = F64_from_$S(x);
    return select(wide, F64_copysign(F64_LARGEST, wide), F64_is_inf(wide));
}

fn C128_from_$S(x: $S) -> C128 {
    return C128(F64_from_$S(x), F64_zero());
}
#end

fn C64_from_F64(x: F64) -> C64 {
    return C64_from_F32(F32_from_F64(x));
}

#for C, F, OTHER, PART in C128 F64 C64 F32, C64 F32 C128 F64
fn $C_from_$OTHER(z: $OTHER) -> $C {
    return $C($F_from_$PART(z.re), $F_from_$PART(z.im));
}
#end

fn BOOL_from_C128(z: C128) -> BOOL {
    return !C128_is_zero(z);
}
