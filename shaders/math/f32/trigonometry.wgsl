// The circular functions and their inverses.

const F32_HALF_PI_HIGH = 1.5707964f;
const F32_HALF_PI_LOW = -4.371139e-8f;

// The angle `quarters * pi / 2 + rest`, with the rest within pi / 4.
struct F32_Angle {
    quarters: u32,
    rest: F32,
}

// |x| 2 / pi modulo 4, with 62 bits after the point, for |x| of at least a half. Of the bits of 2 / pi only 96 matter:
// those before them add whole turns. They are found by selects, because indexing a table is slow on software drivers.
fn F32_quarter_turns(x: F32) -> U64 {
    let start = u32(F32_exponent(x) + 7);
    var words = vec4(0u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u);
#for FROM, WORD in 32u 0xf534ddc0u, 64u 0xdb629599u, 96u 0x3c439041u, 128u 0xfe5163abu
    words = select(words, vec4(words.yzw, $WORD), start >= $FROM);
#end
    let window = (words.xyz << vec3(start & 31u)) | ((words.yzw >> vec3(1u)) >> vec3(~start & 31u));
    let digits = F32_significand(x);
    return U64_add(U32_mul_wide(digits, window.y), U64(U32_mul_wide(digits, window.z).y, digits * window.x));
}

// |x| as an angle, at any size. The rest is NaN unless `x` is finite.
fn F32_reduced_angle(x: F32) -> F32_Angle {
    let turns = F32_quarter_turns(x);
    let fraction = U64_shl(turns, 2u);
    let distance_to_axis = I64_abs(fraction);
    // No f32 is so close to a multiple of pi / 2 that the high word is zero.
    let zeros = countLeadingZeros(distance_to_axis.y);
    // The factor is 2^31 pi / 2.
    let digits = U32_mul_wide(U64_shl(distance_to_axis, zeros).y, 0xc90fdaa2u).y;
    let rest = F32_negated_if(I64_signbit(fraction), F32_from_U32(digits) * F32_power_of_two(-31 - i32(zeros)));
    let is_reduced = F32_is_within(x, 0.7853982);
    let quarters = select((turns.y + 0x20000000u) >> 30u, 0u, is_reduced);
    return F32_Angle(quarters, F32_select(is_reduced, F32_abs(x), F32_select(F32_is_finite(x), rest, F32_nan())));
}

struct F32_Circular {
    sine: F32,
    cosine: F32,
}

fn F32_circular(x: F32) -> F32_Circular {
    let angle = F32_reduced_angle(x);
    let squared = F32_square(angle.rest);
    let sine = F32_small_sin(angle.rest);
    let cosine = F32_mul_add(squared, F32_cos_polynomial(squared), 1.0);
    let is_swapped = (angle.quarters & 1u) != 0u;
    return F32_Circular(
        F32_negated_if(((angle.quarters & 2u) != 0u) != F32_signbit(x), F32_select(is_swapped, cosine, sine)),
        F32_negated_if(((angle.quarters + 1u) & 2u) != 0u, F32_select(is_swapped, sine, cosine)),
    );
}

#for NAME, PART in sin sine, cos cosine
fn F32_$NAME(x: F32) -> F32 {
    return F32_circular(x).$PART;
}
#end

fn F32_tan(x: F32) -> F32 {
    let angle = F32_reduced_angle(x);
    let tangent = F32_small_tan(angle.rest);
    return F32_negated_if(F32_signbit(x), F32_select((angle.quarters & 1u) != 0u, F32_div(-1.0, tangent), tangent));
}

// For up to two quarters.
fn F32_radians(angle: F32_Angle) -> F32 {
    let quarters = f32(i32(angle.quarters));
    return F32_add(quarters * F32_HALF_PI_HIGH, F32_add(quarters * F32_HALF_PI_LOW, angle.rest));
}

// asin |x|, or past a half -acos |x|, which has a quarter turn less and is -2 asin sqrt((1 - |x|) / 2).
fn F32_arcsine(x: F32) -> F32_Angle {
    let is_steep = F32_is_within(0.5, x);
    let root = F32_sqrt(F32_add(F32_abs(x) * -0.5, 0.5));
    let angle = F32_small_asin(F32_select(is_steep, root, F32_abs(x)));
    return F32_Angle(u32(is_steep), F32_select(is_steep, F32_mul(angle, -2.0), angle));
}

fn F32_asin(x: F32) -> F32 {
    return F32_copysign(F32_radians(F32_arcsine(x)), x);
}

fn F32_acos(x: F32) -> F32 {
    let angle = F32_arcsine(x);
    let quarters = select(1u - angle.quarters, 1u + angle.quarters, F32_signbit(x));
    return F32_abs(F32_radians(F32_Angle(quarters, F32_negated_if(!F32_signbit(x), angle.rest))));
}

fn F32_atan2(y: F32, x: F32) -> F32 {
    let is_steep = F32_is_within(x, y);
    let larger = F32_abs(F32_select(is_steep, y, x));
    let smaller = F32_abs(F32_select(is_steep, x, y));
    let slope = F32_select(F32_is_tiny(smaller), 0.0, F32_select(F32_is_inf(smaller), 1.0, F32_div(smaller, larger)));
    let quarters = select(2u * u32(F32_signbit(x)), 1u, is_steep);
    let rest = F32_negated_if(is_steep != F32_signbit(x), F32_small_atan(slope));
    return F32_unless_nan(larger, F32_copysign(F32_radians(F32_Angle(quarters, rest)), y));
}

fn F32_atan(x: F32) -> F32 {
    return F32_atan2(x, 1.0);
}
