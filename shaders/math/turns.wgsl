// Roots of unity. An angle is a Q64 of a turn, so that it is reduced exactly, by wrapping.

// `count` steps, where a step has 96 bits, the lowest word first.
fn Q64_of_steps(count: u32, step: vec3<u32>) -> Q64 {
    let middle = U32_mul_add_wide(count, step.y, U32_mul_add_wide(count, step.x, 0u).y);
    return Q64(middle.x, count * step.z + middle.y);
}

// The cosine and sine of a signed fraction of a quarter turn.
fn C64_small_turn(fraction: Q64) -> C64 {
    let angle = F32_mul(f32(i32(fraction.y)), F32_HALF_PI_HIGH * 0x1p-32f);
    let squared = F32_square(angle);
    return C64(F32_mul_add(squared, F32_cos_polynomial(squared), 1.0), F32_small_sin(angle));
}

fn C128_small_turn(fraction: Q64) -> C128 {
#if $HardwareF64
    let angle = (f64(i32(fraction.y)) * 0x1p32lf + f64(fraction.x)) * 0x1.921fb54442d18p-64lf;
    let squared = angle * angle;
    // Taylor's series after their first terms, by the factorials under them.
    var cosine = 0.0lf;
    var sine = 0.0lf;
#let LATE = 20922789888000.0 355687428096000.0, -87178291200.0 -1307674368000.0, 479001600.0 6227020800.0
#for EVEN, ODD in $LATE, -3628800.0 -39916800.0, 40320.0 362880.0, -720.0 -5040.0, 24.0 120.0, -2.0 -6.0
    cosine = F64_barrier((cosine + 1.0 / $EVEN) * squared);
    sine = F64_barrier((sine + 1.0 / $ODD) * squared);
#end
    return C128_from_hardware(vec2(cosine + 1.0, sine * angle + angle));
#else
    let angle = F80_Quarters(0u, F80_from_parts(I64_signbit(fraction), I64_abs(fraction), -64));
    return C128(F64_from_F80(F80_sine_of_quarters(angle, 1u)), F64_from_F80(F80_sine_of_quarters(angle, 0u)));
#end
}

#for C, F in C64 F32, C128 F64
// `exp(-2 pi i angle)`, which is exact at whole quarters.
fn $C_turn(angle: Q64) -> $C {
    let quarters = (angle.y + 0x20000000u) >> 30u;
    let near = $C_small_turn(U64_shl_short(angle, 2u));
    let is_swapped = (quarters & 1u) != 0u;
    return $C(
        $F_negated_if(((quarters + 1u) & 2u) != 0u, $F_select(is_swapped, near.im, near.re)),
        $F_negated_if((quarters & 2u) == 0u, $F_select(is_swapped, near.re, near.im)),
    );
}

// The turn of `index` squared steps, where a step has 128 bits.
fn U64_chirp_$C(index: U64, step_low: U64, step_high: U64) -> $C {
    let square = U32_mul_wide(index.x, index.x);
    return $C_turn(U64_add(U64_mul(square, step_high), U64_mul_wide(square, step_low).zw));
}
#end
