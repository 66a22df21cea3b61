// Powers of two by which accumulators keep their values near 1, so that nothing overflows or vanishes on the way.
// A scale is the exponent field of its unit. It stays one short of either end, so that the unit has a reciprocal.

const F32_UNIT_SCALE = 127u;
const F64_UNIT_SCALE = 1023u;

fn F32_unit(scale: u32) -> F32 {
    return bitcast<f32>(scale << 23u);
}

fn F64_unit(scale: u32) -> F64 {
    return F64(0u, scale << 20u);
}

// The word that holds a magnitude's exponent and leading digits.
fn F32_leading_word(x: F32) -> u32 {
    return F32_magnitude_bits(x);
}

fn F64_leading_word(x: F64) -> u32 {
    return x.y & 0x7fffffffu;
}

// A product with a power of two, which needs no barrier as it does not round.
fn F32_exact_mul(x: F32, unit: F32) -> F32 {
    return x * unit;
}

fn F64_exact_mul(x: F64, unit: F64) -> F64 {
    return F64_mul(x, unit);
}

#for F, FRACTION in F32 23u, F64 20u
fn $F_scale_of(x: $F) -> u32 {
    return clamp($F_leading_word(x) >> $FRACTION, 1u, 2u * $F_UNIT_SCALE - 1u);
}

fn $F_per_unit(scale: u32) -> $F {
    return $F_unit(2u * $F_UNIT_SCALE - scale);
}

// What turns a value at the scale `own` into one at the scale `common`, which is no smaller.
fn $F_rescaling(own: u32, common_scale: u32) -> $F {
    return $F_unit($F_UNIT_SCALE - min(common_scale - own, $F_UNIT_SCALE));
}

// One of the two whose scale is the greater.
fn $F_larger(a: $F, b: $F) -> $F {
    return $F_select($F_leading_word(a) < $F_leading_word(b), b, a);
}

// x * 2^exponent, for an `x` near 1.
fn $F_times_power(x: $F, exponent: I64) -> $F {
    let limit = 2 * i32($F_UNIT_SCALE) - 2;
    let is_small = i32(exponent.y) == (i32(exponent.x) >> 31u);
    let bounded = select(select(limit, -limit, I64_signbit(exponent)), clamp(i32(exponent.x), -limit, limit), is_small);
    let first = u32(bounded >> 1u);
    return $F_mul($F_mul(x, $F_unit($F_UNIT_SCALE + first)), $F_unit($F_UNIT_SCALE + u32(bounded) - first));
}

// The power of two that is nearest to a normal number, which leaves a factor from 3/4 up to 3/2.
fn $F_nearest_exponent(x: $F) -> i32 {
    return i32(($F_leading_word(x) + (1u << ($FRACTION - 1u))) >> $FRACTION) - i32($F_UNIT_SCALE);
}
#end
