// The real cube root.

// Newton's method. Its last step takes the cube exactly, so that a perfect cube has an exact root.
fn F32_cbrt(x: F32) -> F32 {
    // |x| is `reduced`, which is from 1 to 8, times 8 to the power `third`.
    let bits = F32_magnitude_bits(x);
    let third = ((bits >> 23u) + 2u) / 3u - 43u;
    let reduced = bitcast<f32>(bits - ((3u * third) << 23u));
    // A third of the bits is a third of the logarithm, to within 4%.
    let guess = bitcast<f32>(bitcast<u32>(reduced) / 3u + 0x2a5137a0u);
    let better = (guess + guess + reduced / (guess * guess)) / 3.0;
    let root = F32_barrier((better + better + reduced / (better * better)) / 3.0);
    let square = F32_exact_product(root, root);
    let cube = F32_exact_product(square.high, root);
    let excess = F32_add(F32_sub(cube.high, reduced), F32_add(cube.low, F32_mul(square.low, root)));
    let nearest = F32_sub(root, F32_barrier(excess / (3.0 * square.high)));
    let magnitude = bitcast<f32>(bitcast<u32>(nearest) + (third << 23u));
    return F32_select(F32_is_positive_normal(bitcast<f32>(bits)), F32_copysign(magnitude, x), F32_flushed(x));
}

// The exponent is divided apart, since a large logarithm has too few digits after its point.
fn F80_cbrt(x: F80) -> F80 {
    let third = x.exponent / 3;
    let logarithm = F80_log2(F80(x.mantissa, x.exponent - 3 * third, false, false));
    let root = F80_scaled(F80_exp2(F80_mul(logarithm, F80_scaled(F80_SIXTH, 1))), third);
    return F80_select(F80_is_zero(x) | F80_is_inf(x) | x.is_nan, x, F80_with_sign(root, x.is_negative));
}

fn F64_cbrt(x: F64) -> F64 {
    return F64_from_F80(F80_cbrt(F80_from_F64(x)));
}
