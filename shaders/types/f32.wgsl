// The F32 primitives. Hardware is trusted with `+` and `*`; tests, comparisons and signs work on bits, because
// drivers may assume that there is no NaN, infinity, negative zero or subnormal.

const F32_SIGN_BIT = 0x80000000u;
const F32_INFINITY_BITS = 0x7f800000u;
const F32_QUIET_BITS = 0x7fc00000u;
const F32_LARGEST = 0x1.fffffep127f;

// A constant NaN or infinity is a compile error in WGSL, so these are made at run time.
fn F32_nan() -> F32 {
    return bitcast<f32>(F32_QUIET_BITS | opaque_zero);
}

fn F32_infinity() -> F32 {
    return bitcast<f32>(F32_INFINITY_BITS | opaque_zero);
}

// These order as the magnitudes do, with NaN last.
fn F32_magnitude_bits(x: F32) -> u32 {
    return bitcast<u32>(x) & 0x7fffffffu;
}

fn F32_is_nan(x: F32) -> BOOL {
    return F32_magnitude_bits(x) > F32_INFINITY_BITS;
}

fn F32_is_inf(x: F32) -> BOOL {
    return F32_magnitude_bits(x) == F32_INFINITY_BITS;
}

fn F32_is_finite(x: F32) -> BOOL {
    return F32_magnitude_bits(x) < F32_INFINITY_BITS;
}

fn F32_is_zero(x: F32) -> BOOL {
    return F32_magnitude_bits(x) == 0u;
}

// Whether |x| < |bound|. A NaN counts as larger than infinity.
fn F32_is_within(x: F32, bound: F32) -> bool {
    return F32_magnitude_bits(x) < F32_magnitude_bits(bound);
}

fn F32_signbit(x: F32) -> BOOL {
    return bitcast<i32>(x) < 0;
}

fn F32_abs(x: F32) -> F32 {
    return bitcast<f32>(F32_magnitude_bits(x));
}

// The mask is opaque, so that no driver sees `x + neg(x)` as `x - x` and folds it to 0.
fn F32_neg(x: F32) -> F32 {
    return bitcast<f32>(bitcast<u32>(x) ^ (F32_SIGN_BIT | opaque_zero));
}

fn F32_negated_if(condition: bool, x: F32) -> F32 {
    return bitcast<f32>(bitcast<u32>(x) ^ select(0u, F32_SIGN_BIT, condition));
}

fn F32_copysign(x: F32, signed_like: F32) -> F32 {
    return bitcast<f32>(F32_magnitude_bits(x) | (bitcast<u32>(signed_like) & F32_SIGN_BIT));
}

// `x` with its magnitude capped at `limit`, which a NaN becomes too.
fn F32_capped(x: F32, limit: F32) -> F32 {
    return bitcast<f32>(min(F32_magnitude_bits(x), bitcast<u32>(limit)) | (bitcast<u32>(x) & F32_SIGN_BIT));
}

// The same, but a NaN stays.
fn F32_limited(x: F32, limit: F32) -> F32 {
    return F32_select(F32_is_nan(x), x, F32_capped(x, limit));
}

// An int that orders as `x` does, and is the same for both zeros.
fn F32_rank(x: F32) -> i32 {
    let magnitude = F32_magnitude_bits(x);
    return i32(select(magnitude, 0u - magnitude, F32_signbit(x)));
}

#for NAME, OPERATOR in eq ==, lt <, le <=
fn F32_$NAME(a: F32, b: F32) -> BOOL {
    let are_numbers = max(F32_magnitude_bits(a), F32_magnitude_bits(b)) <= F32_INFINITY_BITS;
    return are_numbers & (F32_rank(a) $OPERATOR F32_rank(b));
}
#end

// As ints, the negative numbers lie at or below the bits of -infinity, and NaNs of either sign above.
fn F32_relu(x: F32) -> F32 {
    return F32_select(bitcast<i32>(x) > -0x800000, x, F32_zero());
}

fn F32_add(a: F32, b: F32) -> F32 {
    return F32_barrier(a + b);
}

fn F32_sub(a: F32, b: F32) -> F32 {
    return F32_add(a, F32_neg(b));
}

fn F32_mul(a: F32, b: F32) -> F32 {
    return F32_barrier(a * b);
}
