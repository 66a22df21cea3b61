// F80, the unpacked float in which F64 and C128 ops do their work: `mantissa * 2^(exponent - 63)`.
//
// Its 64 digits leave room for dozens of truncating steps before the one rounding to F64, and its exponent neither
// overflows nor underflows, so no formula needs scaling. Zero and infinity are merely exponents far beyond those of any
// finite value, which gives most of IEEE's special cases without a test. It is all integer arithmetic, so a result is
// the same on every driver and in every kernel.

struct F80 {
    mantissa: U64,
    exponent: i32,
    is_negative: bool,
    is_nan: bool,
}

const F80_INFINITE_EXPONENT = 0x100000;
const F80_FINITE_EXPONENTS = 0x10000;
const F80_ZERO = F80(U64(), -F80_INFINITE_EXPONENT, false, false);

fn F80_is_zero(x: F80) -> bool {
    return x.exponent < -F80_FINITE_EXPONENTS;
}

fn F80_is_inf(x: F80) -> bool {
    return x.exponent > F80_FINITE_EXPONENTS;
}

// Whether |a| < |b|.
fn F80_is_smaller(a: F80, b: F80) -> bool {
    return (a.exponent < b.exponent) | ((a.exponent == b.exponent) & U64_lt(a.mantissa, b.mantissa));
}

fn F80_select(condition: bool, a: F80, b: F80) -> F80 {
    return F80(
        select(b.mantissa, a.mantissa, condition),
        select(b.exponent, a.exponent, condition),
        select(b.is_negative, a.is_negative, condition),
        select(b.is_nan, a.is_nan, condition),
    );
}

fn F80_with_sign(x: F80, is_negative: bool) -> F80 {
    return F80(x.mantissa, x.exponent, is_negative, x.is_nan);
}

fn F80_with_nan(x: F80, is_nan: bool) -> F80 {
    return F80(x.mantissa, x.exponent, x.is_negative, is_nan);
}

fn F80_with_exponent(x: F80, exponent: i32) -> F80 {
    return F80(x.mantissa, exponent, x.is_negative, x.is_nan);
}

fn F80_abs(x: F80) -> F80 {
    return F80_with_sign(x, false);
}

fn F80_neg(x: F80) -> F80 {
    return F80_with_sign(x, !x.is_negative);
}

// `x * 2^power`.
fn F80_scaled(x: F80, power: i32) -> F80 {
    return F80_with_exponent(x, x.exponent + power);
}

// Brings the leading one of any mantissa to the top.
fn F80_normalized(x: F80) -> F80 {
    let is_short = x.mantissa.y == 0u;
    let high = select(x.mantissa.y, x.mantissa.x, is_short);
    let low = select(x.mantissa.x, 0u, is_short);
    let count = countLeadingZeros(high) & 31u;
    let mantissa = U64(low << count, (high << count) | ((low >> 1u) >> (31u - count)));
    let exponent = x.exponent - i32(count) - select(0, 32, is_short);
    return F80(mantissa, select(exponent, -F80_INFINITE_EXPONENT, high == 0u), x.is_negative, x.is_nan);
}

// `magnitude * 2^power`, with a sign.
fn F80_from_parts(is_negative: bool, magnitude: U64, power: i32) -> F80 {
    return F80_normalized(F80(magnitude, power + 63, is_negative, false));
}

fn F80_from_I32(x: I32) -> F80 {
    return F80_from_parts(x < 0, U64_magnitude_of_I32(x), 0);
}

fn F80_from_F64(x: F64) -> F80 {
    let field = F64_exponent_field(x);
    let exponent = select(i32(max(field, 1u)) - 1012, F80_INFINITE_EXPONENT, field == 0x7ffu);
    return F80_normalized(F80(F64_significand(x), exponent, F64_signbit(x), F64_is_nan(x)));
}

// Rounds the 53 leading digits to nearest even. The leading one adds itself to `field`, and so does a carry.
fn F64_rounded(mantissa: U64, field: u32) -> F64 {
    let kept = U64_shr_short(mantissa, 11u);
    let increment = ((mantissa.x & 0x7ffu) + 0x3ffu + (kept.x & 1u)) >> 11u;
    let bits = U64_add_word(U64(kept.x, kept.y + (field << 20u)), increment);
    return select(bits, F64_INFINITY, bits.y >= F64_INFINITY.y);
}

fn F64_from_F80(x: F80) -> F64 {
    let field = x.exponent + 1022;
    let magnitude = F64_rounded(U64_shr_sticky(x.mantissa, u32(max(-field, 0))), u32(min(max(field, 0), 0x7ff)));
    return F64_negated_if(x.is_negative, F64(magnitude.x, select(magnitude.y, F64_NAN.y, x.is_nan)));
}

// Exact while both operands fit in 63 digits at the larger one's scale.
fn F80_add(a: F80, b: F80) -> F80 {
    let is_swapped = F80_is_smaller(a, b);
    let are_opposed = a.is_negative != b.is_negative;
    let large = U64_shr_short(select(a.mantissa, b.mantissa, is_swapped), 1u);
    let small = U64_shr(select(b.mantissa, a.mantissa, is_swapped), u32(min(abs(a.exponent - b.exponent), 62)) + 1u);
    let sum = select(U64_add(large, small), U64_sub(large, small), are_opposed);
    let is_negative = select(a.is_negative, b.is_negative, is_swapped) & !(are_opposed & ((sum.x | sum.y) == 0u));
    let is_nan = a.is_nan | b.is_nan | (are_opposed & (min(a.exponent, b.exponent) > F80_FINITE_EXPONENTS));
    return F80_normalized(F80(sum, max(a.exponent, b.exponent) + 1, is_negative, is_nan));
}

fn F80_sub(a: F80, b: F80) -> F80 {
    return F80_add(a, F80_neg(b));
}

// Whether multiplying values with these exponents is zero times infinity.
fn F80_is_indeterminate(a: i32, b: i32) -> bool {
    return (max(a, b) > F80_FINITE_EXPONENTS) & (min(a, b) < -F80_FINITE_EXPONENTS);
}

#for NAME, HOW in mul rough, mul_sticky sticky
fn F80_$NAME(a: F80, b: F80) -> F80 {
    let product = U64_mul_high_$HOW(a.mantissa, b.mantissa);
    let carry = product.y >> 31u;
    return F80(
        select(U64_shl_short(product, 1u), product, carry != 0u),
        a.exponent + b.exponent + i32(carry),
        a.is_negative != b.is_negative,
        a.is_nan | b.is_nan | F80_is_indeterminate(a.exponent, b.exponent),
    );
}
#end

fn F80_square(x: F80) -> F80 {
    return F80_mul(x, x);
}

// The mantissa in [2^61, 2^62), as long division wants it. Zero gets a leading one too: its exponent says enough.
fn F80_divisor(x: F80) -> U64 {
    return U64_shr_short(x.mantissa, 2u) | U64(0u, 0x20000000u);
}

// At least 60 exact digits and a sticky bit, so the quotient of two F64 rounds correctly.
fn F80_div(a: F80, b: F80) -> F80 {
    let division = U64_divide_scaled(U64_shr_short(a.mantissa, 2u), F80_divisor(b));
    let is_inexact = min(division.rest.x | division.rest.y, 1u);
    let mantissa = U64_shl_short(division.quotient, 1u) | U64(is_inexact, 0u);
    let is_nan = a.is_nan | b.is_nan | F80_is_indeterminate(a.exponent, -b.exponent);
    return F80_normalized(F80(mantissa, a.exponent - b.exponent + 2, a.is_negative != b.is_negative, is_nan));
}

// 61 exact digits. The root of an F64 is never a tie, so a sticky bit that is always set rounds it correctly.
fn F80_sqrt(x: F80) -> F80 {
    let root = U64_root_scaled(U64_shr_short(x.mantissa | U64(0u, 0x80000000u), 3u - u32(x.exponent & 1)));
    let is_nan = x.is_nan | (x.is_negative & !F80_is_zero(x));
    return F80(U64_shl_short(root, 3u) | U64(1u, 0u), x.exponent >> 1u, x.is_negative, is_nan);
}
