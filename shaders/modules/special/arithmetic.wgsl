// What lets a special function be written once, for F32 and for the F80 in which F64 does its work. A formula has to
// keep within the range of F32, and to have few call sites for the sake of F80.

#import special/fits/constants

fn F80_infinity() -> F80 {
    return F80_with_exponent(F80_ONE, F80_INFINITE_EXPONENT);
}

fn F80_nan() -> F80 {
    return F80_with_nan(F80_infinity(), true);
}

fn F80_is_nan(x: F80) -> bool {
    return x.is_nan;
}

fn F80_is_tiny(x: F80) -> bool {
    return F80_is_zero(x);
}

fn F80_signbit(x: F80) -> bool {
    return x.is_negative;
}

fn F80_exponent(x: F80) -> i32 {
    return x.exponent;
}

fn F80_is_within(x: F80, bound: F80) -> bool {
    return F80_is_smaller(x, bound);
}

fn F80_negated_if(condition: bool, x: F80) -> F80 {
    return F80_with_sign(x, x.is_negative != condition);
}

fn F80_unless_nan(x: F80, result: F80) -> F80 {
    return F80_with_nan(result, result.is_nan | x.is_nan);
}

fn F80_limited(x: F80, limit: F80) -> F80 {
    return F80_select(F80_is_smaller(x, limit), x, F80(limit.mantissa, limit.exponent, x.is_negative, x.is_nan));
}

fn F80_mul_add(a: F80, b: F80, c: F80) -> F80 {
    return F80_add(F80_mul(a, b), c);
}

// A quotient within 3 ULP, for a divisor far from the ends of the range.
fn F32_quick_div(a: F32, b: F32) -> F32 {
    return F32_barrier(a / b);
}

fn F80_quick_div(a: F80, b: F80) -> F80 {
    return F80_div(a, b);
}

// `x` less the nearest whole number, and 0 for an infinity.
fn F32_off_whole(x: F32) -> F32 {
    let bounded = F32_capped(x, 0x1p24f);
    return F32_sub(bounded, F32_barrier(round(bounded)));
}

fn F80_off_whole(x: F80) -> F80 {
    let fraction = Q64_from_F80(x);
    let reduced = F80_from_parts(I64_signbit(fraction) != x.is_negative, I64_abs(fraction), -64);
    return F80_select(x.exponent < -1, x, reduced);
}

struct F80_Pair {
    high: F80,
    low: F80,
}

// As F32_exact_sum, for operands that were F64. The high part has 53 digits too.
fn F80_exact_sum(larger: F80, smaller: F80) -> F80_Pair {
    let sum = F80_add(larger, smaller);
    let rounded = U64_add_word(U64_shr_short(sum.mantissa, 1u), 0x200u) & U64(0xfffffc00u, 0xffffffffu);
    let high = F80_from_parts(sum.is_negative, rounded, sum.exponent - 62);
    return F80_Pair(high, F80_add(F80_sub(larger, high), smaller));
}

// The argument of a fit, which is from 0 to 1.
fn Q64_saturating_from_F80(x: F80) -> Q64 {
    return select(Q64_from_F80(x), Q64(0xffffffffu), x.exponent >= 0);
}

// A step of Horner's rule in the variable `2 u - 1`.
fn Q62_fit_step(sum: Q62, u: Q64, term: Q62) -> Q62 {
    return U64_add(U64_shl_short(I64_mul_Q64(sum, u), 1u), U64_sub(term, sum));
}

fn F80_of_fit(sum: Q62, scale: i32) -> F80 {
    return F80_from_parts(I64_signbit(sum), I64_abs(sum), scale - 62);
}

#for T in F32, F80
fn $T_is_below_zero(x: $T) -> bool {
    return $T_signbit(x) & !$T_is_tiny(x);
}

fn $T_is_whole_number(x: $T) -> bool {
    return $T_is_tiny($T_off_whole(x));
}

fn $T_signed_infinity(is_negative: bool) -> $T {
    return $T_negated_if(is_negative, $T_infinity());
}

fn $T_nan_if(condition: bool, x: $T) -> $T {
    return $T_select(condition, $T_nan(), x);
}

// `factor * exp(x)`, where the exponential alone may be out of range.
fn $T_times_exp(factor: $T, x: $T) -> $T {
    let root = $T_exp($T_scaled(x, -1));
    return $T_mul($T_mul(factor, root), root);
}

// `4 / (|x| + 4)`, which takes the whole half line to the range of a fit. It is never subnormal.
fn $T_compressed(x: $T) -> $T {
    return $T_div($T_FOUR, $T_add($T_abs(x), $T_FOUR));
}
#end
