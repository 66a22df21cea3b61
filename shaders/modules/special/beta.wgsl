// The beta function, by way of its logarithm.

#import special/gamma
#import special/poisson

// TRIPS counts those of the loops in a sine and a logarithm too.
#for T, TRIPS in F32 5, F80 100
// A value as `factor * exp(exponent)`.
struct $T_Scaled {
    factor: $T,
    exponent: $T,
}

fn $T_beta_of_positive(p: $T, q: $T) -> $T_Scaled {
    // Where the sum overflows, the factor is lost in the exponent, which is proportional to the two.
    let shift = i32($T_is_inf($T_add(p, q)));
    let is_ordered = $T_is_within(p, q);
    let a = $T_scaled($T_select(is_ordered, p, q), -shift);
    let b = $T_scaled($T_select(is_ordered, q, p), -shift);
    let sum = $T_add(a, b);
    let base = $T_stirling_base(sum);
    let gap = $T_select($T_is_within(b, $T_FOUR), $T_sub(base, b), a);
    let pair = $T_poisson_pair(a, b, base, base, $T_sub(base, a), gap);
    let exponent = $T_mul_add(a, pair.first.logarithm, $T_add(pair.second.exponent, gap));
    return $T_Scaled($T_div($T_div($T_div(sum, b), pair.factor), a), $T_neg($T_scaled(exponent, shift)));
}

struct $T_SignedLog {
    logarithm: $T,
    is_negative: bool,
}

// With `a <= b`, `s = a + b` and `S(x) = sin(pi x) / pi`, the reflection formula makes B(a, b)
//   S(s) B(b, 1 - s) / S(a)                          where `a` and `s` are negative,
//   1 / (S(a) b B(s, 1 - a))                         where only `a` is, and
//   S(s) / (S(a) S(b) (1 - s) B(1 - a, 1 - b))       where all are.
fn $T_signed_log_beta(first: $T, second: $T) -> $T_SignedLog {
    // The sum of two tiny ones may be subnormal. There B is `1 / a + 1 / b`, and so they can be scaled.
    let shift = select(0, 32, max($T_exponent(first), $T_exponent(second)) < -96);
    let p = $T_scaled(first, shift);
    let q = $T_scaled(second, shift);
    let is_smaller = $T_is_within(p, q);
    let sum = $T_exact_sum($T_select(is_smaller, q, p), $T_select(is_smaller, p, q));
    let is_ordered = select($T_signbit(p), !$T_signbit(q), is_smaller);
    let a = $T_select(is_ordered, p, q);
    let b = $T_select(is_ordered, q, p);
    let is_reflected = $T_signbit(a);
    let is_sum_positive = !$T_signbit(sum.high) & !$T_is_tiny(sum.high);
    let is_inverted = is_reflected & (is_sum_positive | $T_signbit(b));
    let opposite = $T_sub($T_ONE, sum.high);
    let positive = $T_beta_of_positive(
        $T_select(is_reflected, $T_select(is_inverted, $T_sub($T_ONE, a), opposite), a),
        $T_select(is_inverted, $T_select(is_sum_positive, sum.high, $T_sub($T_ONE, b)), b),
    );

    let a_rest = $T_off_whole(a);
    let b_rest = $T_off_whole(b);
    let high_rest = $T_off_whole(sum.high);
    let sum_rest = $T_off_whole($T_add(high_rest, sum.low));
    let is_a_pole = $T_is_pole_of_gamma(a);
    let is_b_pole = $T_is_pole_of_gamma(b);
    let do_poles_cancel = is_a_pole & !is_b_pole & $T_is_tiny(b_rest) & !is_sum_positive & !$T_is_inf(a);

    // The factors are the positive one's, S(s), S(a), S(b) and the linear one, with a bit for each that is there.
    let of_reflected = select(select(7u, 1u, do_poles_cancel), select(31u, 21u, is_sum_positive), is_inverted);
    let present = select(1u, of_reflected, is_reflected);
    var total = $T_mul_add($T_from_I32(shift), $T_LN2, $T_negated_if(is_inverted, positive.exponent));
    for (var at = 0u; (present >> at) != 0u; at++) { // trips: $TRIPS
        var factor = $T_select(at == 0u, positive.factor, $T_select(is_sum_positive, b, opposite));
        if (at & 3u) != 0u {
            factor = $T_abs($T_sine_over_pi($T_select(at == 1u, sum_rest, $T_select(at == 2u, a_rest, b_rest))));
        }
        let term = $T_negated_if(select(at > 1u, is_inverted, at == 0u), $T_log(factor));
        total = $T_select(((present >> at) & 1u) != 0u, $T_add(total, term), total);
    }

    // Gamma has the sign of the sine, left of zero. A sum that rounds to a whole number has that of what was lost.
    let half_rest = $T_off_whole($T_scaled($T_select(do_poles_cancel, b, sum.high), -1));
    let is_sum_odd = select($T_signbit(half_rest), $T_is_tiny(half_rest) == $T_signbit(sum.low), $T_is_tiny(high_rest));
    let is_sum_negated = !is_sum_positive & (is_sum_odd | $T_is_within(sum.high, $T_ONE));
    let is_a_negated = is_reflected & $T_is_in_odd_half_turn(a);
    let is_negated = (is_a_negated != ($T_signbit(b) & $T_is_in_odd_half_turn(b))) != is_sum_negated;

    let is_pole = (is_a_pole | is_b_pole) & !do_poles_cancel;
    let limit = $T_nan_if($T_is_inf(a) & !is_reflected, $T_signed_infinity(!is_reflected & !is_pole));
    let logarithm = $T_nan_if($T_is_nan(p) | $T_is_nan(q), $T_select(is_pole | $T_is_inf(b), limit, total));
    let of_infinite = select(is_negated, is_a_negated, $T_is_inf(b));
    return $T_SignedLog(logarithm, select(of_infinite & !is_pole, !$T_is_tiny(half_rest), do_poles_cancel));
}

fn $T_betaln(a: $T, b: $T) -> $T {
    return $T_signed_log_beta(a, b).logarithm;
}

fn $T_beta(a: $T, b: $T) -> $T {
    let result = $T_signed_log_beta(a, b);
    return $T_negated_if(result.is_negative, $T_exp(result.logarithm));
}
#end

#for NAME in beta, betaln
fn F64_$NAME(a: F64, b: F64) -> F64 {
    return F64_from_F80(F80_$NAME(F80_from_F64(a), F80_from_F64(b)));
}
#end
