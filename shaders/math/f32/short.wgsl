// Cheaper forms of ops whose operands and result are all F16 or 8-bit floats. Such an operand has at most 11 digits and
// an exponent far from the ends of F32's range. Each result rounds to those types as that of the full form does.

// Within about half an ULP, where the true quotient is either a tie between two halves or over 2 ULP from any.
fn F32_short_div(a: F32, b: F32) -> F32 {
    let reciprocal = F32_barrier(1.0 / b);
    // Of 13 digits, so that what it leaves is exact.
    let head = bitcast<f32>(bitcast<u32>(a * reciprocal) & 0xfffff800u);
    let quotient = F32_mul_add(F32_barrier(a - head * b), reciprocal, head);

    // Zero and infinity are each other's reciprocals. Beside a special `a`, any other `b` is as good as its own.
    let b_is_extreme = F32_is_zero(b) | F32_is_inf(b);
    let special = F32_mul(a, bitcast<f32>(bitcast<u32>(b) ^ select(0u, F32_INFINITY_BITS, b_is_extreme)));
    return F32_select(F32_is_positive_normal(F32_abs(special)), quotient, special);
}

// The nearest F16. Rounding that again to 8 bits is as good as rounding once.
fn F32_short_sqrt(x: F32) -> F32 {
    let below = bitcast<u32>(sqrt(x)) & 0xffffe000u;
    let tie = bitcast<f32>(below | 0x1000u);
    // The square is exact, and never equals `x`.
    let nearest = below + select(0u, 0x2000u, bitcast<u32>(x) > bitcast<u32>(tie * tie));
    return F32_select(F32_is_positive_normal(x), bitcast<f32>(nearest), F32_special_root(x));
}

fn F32_short_exp(x: F32) -> F32 {
    let power = F32_power_of_e(F32_capped(x, 64.0));
    return F32_unless_nan(x, F32_shifted(1.0 + power.excess, power.exponent));
}
