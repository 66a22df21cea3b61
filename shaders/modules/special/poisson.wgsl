// Powers over factorials, `z^a e^-z / gamma(a + 1)`, of which the beta function and the densities of the gamma and beta
// distributions are made. Stirling's formula is taken out of the factorial first, so nothing large cancels.

#import special/ratios
#import special/fits/poisson

// TRIPS counts those of the loops in a term too.
#for T, TRIPS in F32 3, F80 72
// It is `factor * exp(exponent)`.
struct $T_Poisson {
    factor: $T,
    exponent: $T,
    // Of `z` over the base of `a`.
    logarithm: $T,
}

// The base of the power in Stirling's formula.
fn $T_stirling_base(a: $T) -> $T {
    return $T_select($T_is_within(a, $T_FOUR), $T_FOUR, a);
}

// The `gap` is `z - a`, which the caller may know better.
fn $T_poisson_term(a: $T, z: $T, gap: $T) -> $T_Poisson {
    let is_far = !$T_is_within(a, $T_FOUR);
    let u = $T_select(is_far, $T_div($T_FOUR, a), $T_scaled(a, -2));
    let factor = $T_mul($T_stirling_fit(u, u32(is_far)), $T_select(is_far, $T_sqrt(u), $T_ONE));
    let ratio = $T_ratio(z, $T_stirling_base(a), $T_select(is_far, gap, $T_sub(z, $T_FOUR)));
    let exponent = $T_select(is_far, $T_neg(ratio.deviance), $T_sub($T_mul(a, ratio.logarithm), gap));
    return $T_Poisson(factor, exponent, ratio.logarithm);
}

// The terms of `a` and of `b`, and their factors over that of `a + b`.
struct $T_PoissonPair {
    first: $T_Poisson,
    second: $T_Poisson,
    factor: $T,
}

// Each has its own `z` and gap. The loop makes one call site of three.
fn $T_poisson_pair(a: $T, b: $T, a_at: $T, b_at: $T, a_gap: $T, b_gap: $T) -> $T_PoissonPair {
    var first: $T_Poisson;
    var second: $T_Poisson;
    var last: $T_Poisson;
    let sum = $T_add(a, b);
    for (var at = 0u; at < 3u + opaque_zero; at++) { // trips: $TRIPS
        first = second;
        second = last;
        let shape = $T_select(at == 0u, a, $T_select(at == 1u, b, sum));
        last = $T_poisson_term(shape, $T_select(at == 0u, a_at, b_at), $T_select(at == 0u, a_gap, b_gap));
    }
    return $T_PoissonPair(first, second, $T_mul($T_div(first.factor, last.factor), second.factor));
}
#end
