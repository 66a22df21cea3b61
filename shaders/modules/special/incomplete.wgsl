// The regularised incomplete gamma and beta functions, and their derivatives by `x`.

#import special/poisson
#import special/tails

// `a * b` as a sum of two, exactly, however large or small each is.
fn F32_unbounded_product(a: F32, b: F32) -> F32_Pair {
    let product = F32_exact_product(F32_shifted(a, -F32_exponent(a)), F32_shifted(b, -F32_exponent(b)));
    let exponent = max(F32_exponent(a) + F32_exponent(b), -252);
    return F32_Pair(F32_scaled(product.high, exponent), F32_scaled(product.low, exponent));
}

// For operands of 53 digits.
fn F80_unbounded_product(a: F80, b: F80) -> F80_Pair {
    let product = U64_mul_wide(a.mantissa, b.mantissa);
    let is_negative = a.is_negative != b.is_negative;
    let high = U64(product.z & 0xfffff800u, product.w);
    let low = U64_shr_short(product.xy, 11u) | U64(0u, product.z << 21u);
    let power = a.exponent + b.exponent - 62;
    return F80_Pair(F80_from_parts(is_negative, high, power), F80_from_parts(is_negative, low, power - 53));
}

#for T in F32, F80
// The exponent of the term with one power of `z` fewer, which may be finite where `z` is zero.
fn $T_lowered_exponent(a: $T, term: $T_Poisson) -> $T {
    let power = $T_sub(a, $T_ONE);
    let at_zero = $T_select($T_is_tiny(power), $T_ONE, $T_signed_infinity(!$T_signbit(power)));
    return $T_select($T_is_inf(term.logarithm), at_zero, $T_sub(term.exponent, term.logarithm));
}

fn $T_is_outside_gamma(a: $T, x: $T) -> bool {
    let is_ambiguous = ($T_is_tiny(a) & $T_is_tiny(x)) | ($T_is_inf(a) & $T_is_inf(x));
    return $T_is_nan(a) | $T_is_nan(x) | $T_is_below_zero(a) | $T_is_below_zero(x) | is_ambiguous;
}

fn $T_gamma_tail(a: $T, x: $T, is_upper: bool) -> $T {
    let gap = $T_sub(x, a);
    let term = $T_poisson_term(a, x, gap);
    let lower = $T_Tail(a, $T_infinity(), $T_ZERO, $T_ONE, a, x, $T_neg(gap));
    let value = $T_lower_tail($T_other_tail_if(is_upper, lower), term.factor, term.exponent);
    let is_all = $T_is_tiny(a) | $T_is_inf(x);
    let is_limit = is_all | $T_is_tiny(x) | $T_is_inf(a);
    let limit = $T_select(is_all != is_upper, $T_ONE, $T_ZERO);
    return $T_nan_if($T_is_outside_gamma(a, x), $T_select(is_limit, limit, value));
}

#for NAME, UPPER in gammainc false, gammaincc true
fn $T_$NAME(a: $T, x: $T) -> $T {
    return $T_gamma_tail(a, x, $UPPER);
}
#end

fn $T_gamma_density(a: $T, x: $T) -> $T {
    let term = $T_poisson_term(a, x, $T_sub(x, a));
    // The term times `a` over its base. A quarter of a tiny `a` would be subnormal, so the exponent takes that.
    let exponent = $T_sub($T_lowered_exponent(a, term), $T_scaled($T_LN2, 1));
    let value = $T_times_exp($T_mul($T_limited(a, $T_FOUR), term.factor), exponent);
    return $T_nan_if($T_is_outside_gamma(a, x), $T_select($T_is_tiny(a) | $T_is_inf(a) | $T_is_inf(x), $T_ZERO, value));
}

fn $T_is_outside_beta(a: $T, b: $T, x: $T) -> bool {
    let is_ambiguous = ($T_is_tiny(a) & $T_is_tiny(b)) | ($T_is_inf(a) & $T_is_inf(b));
    let is_negative = $T_is_below_zero(a) | $T_is_below_zero(b) | $T_is_below_zero(x);
    return $T_is_nan(a) | $T_is_nan(b) | $T_is_within($T_ONE, x) | is_negative | is_ambiguous;
}

struct $T_BetaPoint {
    tail: $T_Tail,
    pair: $T_PoissonPair,
    base: $T,
}

fn $T_beta_point(p: $T, q: $T, x: $T) -> $T_BetaPoint {
    // Where the sum overflows, the distribution is far narrower than a step in `x`, and stays so.
    let shift = i32($T_is_inf($T_add(p, q)));
    let a = $T_scaled(p, -shift);
    let b = $T_scaled(q, -shift);
    let is_ordered = $T_is_within(a, b);
    let sum = $T_exact_sum($T_select(is_ordered, b, a), $T_select(is_ordered, a, b));
    // `a - (a + b) x`. Where it cancels, each difference but the last is exact.
    var gap = a;
    for (var at = 0u; at < 2u; at++) { // trips: 2
        let product = $T_unbounded_product($T_select(at == 0u, sum.high, sum.low), x);
        gap = $T_sub($T_sub(gap, product.high), product.low);
    }
    let y = $T_sub($T_ONE, x);
    let base = $T_stirling_base(sum.high);
    let pair = $T_poisson_pair(a, b, $T_mul(x, base), $T_mul(y, base), $T_neg(gap), gap);
    return $T_BetaPoint($T_Tail(a, b, x, y, $T_mul(a, y), $T_mul(b, x), gap), pair, base);
}

fn $T_betainc(a: $T, b: $T, x: $T) -> $T {
    let point = $T_beta_point(a, b, x);
    let pair = point.pair;
    let value = $T_lower_tail(point.tail, pair.factor, $T_add(pair.first.exponent, pair.second.exponent));
    let is_all = !$T_is_tiny(x) & ($T_is_tiny(point.tail.y) | $T_is_tiny(a) | $T_is_inf(b));
    let is_limit = is_all | $T_is_tiny(x) | $T_is_tiny(b) | $T_is_inf(a);
    return $T_nan_if($T_is_outside_beta(a, b, x), $T_select(is_limit, $T_select(is_all, $T_ONE, $T_ZERO), value));
}

fn $T_beta_density(a: $T, b: $T, x: $T) -> $T {
    let point = $T_beta_point(a, b, x);
    let pair = point.pair;
    let exponent = $T_add($T_lowered_exponent(a, pair.first), $T_lowered_exponent(b, pair.second));
    let is_ordered = $T_is_within(a, b);
    let larger = $T_select(is_ordered, point.tail.b, point.tail.a);
    let share = $T_div(larger, $T_add(point.tail.a, point.tail.b));
    let of_larger = $T_mul(share, $T_div(point.base, $T_stirling_base(larger)));
    let of_smaller = $T_limited($T_select(is_ordered, a, b), $T_FOUR);
    let of_both = $T_mul($T_scaled(point.base, -2), pair.factor);
    let value = $T_times_exp($T_mul(of_smaller, $T_mul(of_larger, of_both)), exponent);
    let is_limit = $T_is_tiny(a) | $T_is_tiny(b) | $T_is_inf(a) | $T_is_inf(b);
    return $T_nan_if($T_is_outside_beta(a, b, x), $T_select(is_limit, $T_ZERO, value));
}
#end

#for NAME in gammainc, gammaincc, gamma_density
fn F64_$NAME(a: F64, x: F64) -> F64 {
    return F64_from_F80(F80_$NAME(F80_from_F64(a), F80_from_F64(x)));
}
#end

#for NAME in betainc, beta_density
fn F64_$NAME(a: F64, b: F64, x: F64) -> F64 {
    return F64_from_F80(F80_$NAME(F80_from_F64(a), F80_from_F64(b), F80_from_F64(x)));
}
#end
