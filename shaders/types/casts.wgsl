// Casts among bool, the ints, the floats up to F32, and C64.

#let SHORT = I8, I16, U8, U16
#let INTS = $SHORT, I32, U32, I64, U64

// Ints wrap by way of 64 bits, of which compilers drop the unused half.
#for T in BOOL, $SHORT, I32, U32
fn $T_extended(x: $T) -> U64 {
    return U64(u32(x), select(0u, 0xffffffffu, $T_signbit(x)));
}
#end

#for T in I64, U64
fn $T_extended(x: $T) -> U64 {
    return x;
}
#end

#for S in BOOL, $INTS
#for T in $SHORT, I32, U32
#if $T != $S
fn $T_from_$S(x: $S) -> $T {
    return $T_from_bits($S_extended(x).x);
}
#end
#end
#for T in I64, U64
#if $T != $S
fn $T_from_$S(x: $S) -> $T {
    return $S_extended(x);
}
#end
#end
#end

// Saturating casts to ints go by sign and magnitude. A magnitude is truncated, saturates, and is 0 for NaN.
#for S in BOOL, $SHORT, I32, U32
fn U32_magnitude_of_$S(x: $S) -> U32 {
    return select(u32(x), 0u - u32(x), $S_signbit(x));
}

fn U64_magnitude_of_$S(x: $S) -> U64 {
    return U64(U32_magnitude_of_$S(x), 0u);
}
#end

#for S in I64, U64
fn U32_magnitude_of_$S(x: $S) -> U32 {
    let wide = U64_magnitude_of_$S(x);
    return select(wide.x, 0xffffffffu, wide.y != 0u);
}

fn U64_magnitude_of_$S(x: $S) -> U64 {
    return $S_abs(x);
}
#end

#for M, TOP in U32 158u, U64 190u
fn $M_magnitude_of_F32(x: F32) -> $M {
    let field = F32_magnitude_bits(x) >> 23u;
    let significand = (bitcast<u32>(x) << 8u) | 0x80000000u;
#if $M == U32
    let whole = significand >> (($TOP - field) & 31u);
#else
    let whole = U64_shr(U64(0u, significand), $TOP - field);
#end
    return select(select(whole, $M(0xffffffffu), field > $TOP), $M(), (field < 127u) | F32_is_nan(x));
}
#end

// The nearest value to a sign and a magnitude.
#let SIGNED = I8 0x80u 0x7fu, I16 0x8000u 0x7fffu, I32 0x80000000u 0x7fffffffu
#for T, BELOW, ABOVE in $SIGNED, U8 0u 0xffu, U16 0u 0xffffu, U32 0u 0xffffffffu
fn $T_clamped(is_negative: bool, magnitude: U32) -> $T {
    return $T(select(min(magnitude, $ABOVE), 0u - min(magnitude, $BELOW), is_negative));
}
#end

fn I64_clamped(is_negative: bool, magnitude: U64) -> I64 {
    let limit = select(I64(0xffffffffu, 0x7fffffffu), I64(0u, 0x80000000u), is_negative);
    return select(select(magnitude, I64_neg(magnitude), is_negative), limit, I64_signbit(magnitude));
}

fn U64_clamped(is_negative: bool, magnitude: U64) -> U64 {
    return select(magnitude, U64(), is_negative);
}

#for T, M in $MAGNITUDES
#for S in BOOL, $INTS, F32
fn $T_saturating_from_$S(x: $S) -> $T {
    return $T_clamped($S_signbit(x), $M_magnitude_of_$S(x));
}
#end
#for S in $NARROW
fn $T_saturating_from_$S(x: $S) -> $T {
    return $T_saturating_from_F32(F32_from_$S(x));
}
#end
#for S in $NARROW, F32
fn $T_from_$S(x: $S) -> $T {
    return $T_saturating_from_$S(x);
}
#end
#end

// WGSL lets an inexact conversion round either way, so two exact halves are converted and the addition rounds.
fn F32_nearest_of_U32(x: U32) -> F32 {
    return F32_barrier(f32(i32(x >> 16u)) * 65536.0 + f32(i32(x & 0xffffu)));
}

// Inexact results get an odd last digit, so that a second rounding, to 15 digits or fewer, is as good as one.
fn F32_odd_of_U32(x: U32) -> F32 {
    let sticky = ((x & 0xffu) + 0xffu) & 0x100u;
    return F32_nearest_of_U32(select(x, (x & 0xffffff00u) | sticky, x > 0xffffffu));
}

#for HOW in nearest, odd
fn F32_$HOW_of_U64(x: U64) -> F32 {
    let dropped = 32u - countLeadingZeros(x.y);
    let kept = U64_shr(x, dropped);
    let sticky = u32(U64_ne(U64_shl(kept, dropped), x));
    return bitcast<f32>(bitcast<u32>(F32_$HOW_of_U32(kept.x | sticky)) + (dropped << 23u));
}

#for S, M in I32 U32, I64 U64
fn F32_$HOW_of_$S(x: $S) -> F32 {
    return F32_negated_if($S_signbit(x), F32_$HOW_of_$M($M_magnitude_of_$S(x)));
}
#end
#end

// `F32_stand_in_for_S(x)` rounds to a narrow float as `x` itself would.
#for S in BOOL, $SHORT
fn F32_from_$S(x: $S) -> F32 {
    return F32_barrier(f32(i32(x)));
}
#end

fn F32_from_F32(x: F32) -> F32 {
    return x;
}

#for S in BOOL, $SHORT, $NARROW, F32
fn F32_stand_in_for_$S(x: $S) -> F32 {
    return F32_from_$S(x);
}
#end

#for S in I32, U32, I64, U64
fn F32_from_$S(x: $S) -> F32 {
    return F32_nearest_of_$S(x);
}

fn F32_stand_in_for_$S(x: $S) -> F32 {
    return F32_odd_of_$S(x);
}
#end

#for S in BOOL, $INTS, $NARROW
#for T in $NARROW
#if $T != $S
fn $T_from_$S(x: $S) -> $T {
    return $T_from_F32(F32_stand_in_for_$S(x));
}
#end
#end
#end

#for S in BOOL, $INTS, $NARROW, F32
#for T, LARGEST in F8E4M3 448.0, F8E4M3FNUZ 240.0, F8E5M2 57344.0, F16 65504.0, BF16 0x1.fep127f
fn $T_saturating_from_$S(x: $S) -> $T {
    return $T_from_F32(F32_limited(F32_stand_in_for_$S(x), $LARGEST));
}
#end

fn F32_saturating_from_$S(x: $S) -> F32 {
    return F32_limited(F32_from_$S(x), F32_LARGEST);
}

fn BOOL_saturating_from_$S(x: $S) -> BOOL {
    return BOOL_from_$S(x);
}

fn C64_from_$S(x: $S) -> C64 {
    return C64(F32_from_$S(x), F32_zero());
}
#end

#for S in BOOL, $INTS, F32, C64
fn BOOL_from_$S(x: $S) -> BOOL {
    return !$S_is_zero(x);
}
#end

#for S in $NARROW
fn BOOL_from_$S(x: $S) -> BOOL {
    return BOOL_from_F32(F32_from_$S(x));
}
#end
