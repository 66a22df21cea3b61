// The gamma function, its logarithm and the first two derivatives of that.

#import special/half_turns
#import special/fits/gamma

// Past LIMIT, gamma overflows or vanishes.
#for T, LIMIT in F32 44, F80 190
fn $T_is_pole_of_gamma(x: $T) -> bool {
    return $T_is_tiny(x) | ($T_signbit(x) & $T_is_whole_number(x));
}

fn $T_gammasgn(x: $T) -> $T {
    let unit = $T_negated_if($T_signbit(x) & $T_is_in_odd_half_turn(x), $T_ONE);
    return $T_nan_if($T_is_nan(x) | ($T_is_below_zero(x) & $T_is_whole_number(x)), unit);
}

// The recurrence leads to within 1/2 of 2. Its factors are exact, so a factorial is too, as far as the digits go.
fn $T_gamma(x: $T) -> $T {
    let goes_down = !$T_signbit(x) & !$T_is_within(x, $T_TWO);
    let stride = $T_negated_if(goes_down, $T_ONE);
    // A long product starts small, since its last factor may be.
    let shift = select(0, 40, $T_exponent(x) >= 4);
    var product = $T_scaled($T_ONE, -shift);
    var at = $T_limited(x, $T_from_I32($LIMIT));
    var rest = $T_ZERO;
    for (var trip = 0u; trip < $LIMIT + 3; trip++) { // trips: $($LIMIT + 3)
        rest = $T_sub(at, $T_TWO);
        if !$T_is_within($T_HALF, rest) {
            break;
        }
        let next = $T_add(at, stride);
        product = $T_mul(product, $T_select(goes_down, next, at));
        at = next;
    }
    let near_two = $T_mul_add(rest, $T_gamma_fit($T_add(rest, $T_HALF)), $T_ONE);
    let rising = $T_scaled($T_mul(near_two, product), shift);
    let quotient = $T_scaled($T_div(near_two, product), -shift);
    let falling = $T_select($T_is_within(x, $T_from_I32($LIMIT)), quotient, $T_ZERO);
    let unit = $T_gammasgn(x);
    return $T_unless_nan(unit, $T_negated_if($T_signbit(unit), $T_abs($T_select(goes_down, rising, falling))));
}

// Stirling's formula from 3 on. Below that, the zeros at 1 and 2 are factors.
fn $T_gammaln_of_positive(x: $T) -> $T {
    let is_far = !$T_is_within(x, $T_THREE);
    let is_low = $T_is_within(x, $T_ONE);
    let logarithm = $T_log(x);
    let lead = $T_sub(x, $T_select(is_far, $T_HALF, $T_select(is_low, $T_ZERO, $T_ONE)));
    let fit = $T_gammaln_fit($T_select(is_far, $T_div($T_THREE, x), $T_scaled(lead, -1)), u32(is_far));
    let product = $T_mul(lead, $T_sub($T_select(is_far, logarithm, lead), $T_ONE));
    let rest = $T_select(is_far, fit, $T_select(is_low, $T_neg(logarithm), $T_ZERO));
    return $T_mul_add(product, $T_select(is_far, $T_ONE, fit), rest);
}

fn $T_gammaln(x: $T) -> $T {
    let is_reflected = $T_is_below_zero(x);
    var result = $T_gammaln_of_positive($T_select(is_reflected, $T_sub($T_ONE, x), $T_abs(x)));
    if is_reflected {
        let rest = $T_abs($T_off_whole(x));
        let finite = $T_neg($T_add(result, $T_log($T_sine_over_pi(rest))));
        result = $T_select($T_is_tiny(rest), $T_signed_infinity($T_is_inf(x)), finite);
    }
    return $T_unless_nan(x, result);
}

// On either side of zero, it is its value at `|x| + 1` less the nearest pole's share: `1 / x` or `pi cot(pi x)`.
fn $T_digamma(x: $T) -> $T {
    let is_reflected = $T_is_below_zero(x);
    let rest = $T_select(is_reflected, $T_off_whole(x), x);
    let residue = $T_select(is_reflected, $T_cotangent_fit($T_square($T_scaled(rest, 1))), $T_ONE);
    let regular = $T_add($T_log($T_add($T_abs(x), $T_FOUR)), $T_digamma_fit($T_compressed(x)));
    return $T_nan_if(is_reflected & $T_is_tiny(rest), $T_sub(regular, $T_div(residue, rest)));
}

fn $T_trigamma(x: $T) -> $T {
    let is_reflected = $T_is_below_zero(x);
    let u = $T_compressed(x);
    let regular = $T_negated_if(is_reflected, $T_mul(u, $T_trigamma_fit(u)));
    let root = $T_div($T_ONE, $T_select(is_reflected, $T_sine_over_pi($T_off_whole(x)), x));
    return $T_unless_nan(x, $T_mul_add(root, root, regular));
}
#end

#for NAME in gammasgn, gamma, gammaln, digamma, trigamma
fn F64_$NAME(x: F64) -> F64 {
    return F64_from_F80(F80_$NAME(F80_from_F64(x)));
}
#end
