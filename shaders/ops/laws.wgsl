// What draws make of their random words. What `unit` and the ints give is promised never to change.

// From 0 to below 1 in even steps, as NumPy has them.
fn F32_draw_unit(bits: Words_1) -> F32 {
    return F32_barrier(f32(i32(bits >> 8u)) * 0x1p-24f);
}

fn F64_draw_unit(bits: Words_2) -> F64 {
    return F64_from_exact_F80(F80_from_parts(false, U64_shr_short(bits, 11u), -53));
}

// Above 0 and below 1. Small values keep the further bits, and large ones are rounded down.
fn F32_draw_open(bits: Words_1) -> F32 {
    let odd = bits | 1u;
    return F32_barrier(F32_from_U32(odd & ~(0xffu >> countLeadingZeros(odd))) * 0x1p-32f);
}

fn F80_draw_open(bits: Words_2) -> F80 {
    return F80_from_parts(false, U64(bits.x | 1u, bits.y), -64);
}

fn F64_draw_open(bits: Words_2) -> F64 {
    return F64_from_exact_F80(F80_draw_open(bits));
}

// Box and Muller's radius and angle. The angle is drawn within an eighth of a turn, so it needs no reduction: two more
// bits choose the sine or the cosine, and the sign.
fn F32_draw_normal(bits: Words_2) -> F32 {
    let radius = F32_sqrt(F32_mul(-2.0, F32_log_of_power(F32_as_power(F32_draw_open(bits.x)))));
    let angle = F32_mul(f32(i32((bits.y >> 8u) | 1u)), F32_HALF_PI_HIGH * 0x1p-25f);
    let squared = F32_square(angle);
    let cosine = F32_mul_add(squared, F32_cos_polynomial(squared), 1.0);
    let wave = F32_select((bits.y & 1u) != 0u, F32_small_sin(angle), cosine);
    return F32_negated_if((bits.y & 2u) != 0u, F32_mul(radius, wave));
}

fn F64_draw_normal(bits: Words_4) -> F64 {
    let radius = F80_sqrt(F80_scaled(F80_abs(F80_log(F80_draw_open(bits.xy))), 1));
    let angle = F80_Quarters(bits.z & 3u, F80_scaled(F80_draw_open(bits.zw), -1));
    return F64_from_F80(F80_mul(radius, F80_sine_of_quarters(angle, 0u)));
}

// From 0 to `last`: the bits as a fraction, times the number of values. With 32 bits more than that number has, no
// value is more likely than another by more than 2^-32 of its probability.
fn U64_draw_narrow(bits: Words_2, last: U64) -> U64 {
    return U64_mul_wide(bits, U64_add_word(last, 1u)).zw;
}

fn U64_draw_wide(bits: Words_4, last: U64) -> U64 {
    let count = U64_add_word(last, 1u);
    let upper = U64_mul_wide(bits.zw, count);
    let carries = U64_lt(U64_add(upper.xy, U64_mul_wide(bits.xy, count).zw), upper.xy);
    return select(U64_add_word(upper.zw, u32(carries)), bits.zw, U64_is_zero(count));
}

fn U64_draw_bits(bits: Words_2) -> U64 {
    return bits;
}
