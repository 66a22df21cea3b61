// Square roots.

// Correctly rounded: hardware guesses the significand, and what its square leaves, exact in integers, corrects it.
fn F32_sqrt(x: F32) -> F32 {
    let exponent = F32_exponent(x);
    let digits = F32_significand(x) << u32(exponent & 1);
    let radicand = f32(i32(digits)) * 0x1p23f;
    let reciprocal = inverseSqrt(radicand);
    let guess = u32(i32(radicand * reciprocal));
    let guess_rest = i32((digits << 23u) - guess * guess);
    let root = guess + u32(i32(floor(f32(guess_rest) * reciprocal * 0.5)));
    let rounds_up = i32((digits << 23u) - root * root) > i32(root);
    let nearest = bitcast<f32>((u32((exponent >> 1u) + 126) << 23u) + root + u32(rounds_up));
    let of_nonzero = F32_select(F32_signbit(x), F32_nan(), F32_select(F32_is_finite(x), nearest, x));
    return F32_select(F32_is_tiny(x), F32_copysign(F32_zero(), x), of_nonzero);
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
