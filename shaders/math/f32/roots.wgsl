// Square roots.

// The root of what is not a positive normal number. As unsigned ints, negative numbers lie above a quiet NaN.
fn F32_special_root(x: F32) -> F32 {
    return bitcast<f32>(select(min(bitcast<u32>(x), F32_QUIET_BITS), bitcast<u32>(x) & F32_SIGN_BIT, F32_is_tiny(x)));
}

// Correctly rounded: hardware guesses the significand, and what its square leaves, exact in integers, corrects it.
fn F32_sqrt(x: F32) -> F32 {
    // Its exponent field is even where the exponent is.
    let lowered = bitcast<u32>(x) - 0x00800000u;
    // The significand's square, from 2^46 to 2^48, as a float and as the low word of an int.
    let radicand = bitcast<f32>((lowered & 0x00ffffffu) + (173u << 23u));
    let low_word = (lowered << 23u) << ((lowered >> 23u) & 1u);
    let reciprocal = F32_barrier(inverseSqrt(radicand));
    let guess = bitcast<u32>(radicand * reciprocal) - (149u << 23u);
    // root (root + 1) is the last int below the square of root + 1/2.
    let root = guess + u32(F32_nearest_int(f32(i32(low_word - guess * (guess + 1u))) * reciprocal * 0.5));
    let rounds_up = i32(low_word - root * (root + 1u)) > 0;
    let nearest = bitcast<f32>((((lowered >> 24u) + 63u) << 23u) + root + u32(rounds_up));
    return F32_select(F32_is_positive_normal(x), nearest, F32_special_root(x));
}

fn F32_rsqrt(x: F32) -> F32 {
    let guess = F32_barrier(inverseSqrt(x));
    let shortfall = F32_sub(1.0, F32_mul(F32_mul(x, guess), guess));
    let refined = F32_select(F32_is_inf(x), F32_zero(), F32_mul_add(F32_mul(guess, 0.5), shortfall, guess));
    let of_nonzero = F32_select(F32_signbit(x) | F32_is_nan(x), F32_nan(), refined);
    return F32_select(F32_is_tiny(x), F32_copysign(F32_infinity(), x), of_nonzero);
}

fn F32_hypot(a: F32, b: F32) -> F32 {
    return C64_abs(C64(a, b));
}
