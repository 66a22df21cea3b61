// Sums of powers, by the formula of Euler and Maclaurin. They are in F80 for F32 too, with fewer digits: a high power
// magnifies every rounding, and left of zero the terms cancel.

#import special/gamma
#import special/fits/zeta

// `exp(scale)` times the sum of `(start + k)^-(order + 1)`, for a positive start. For an order of 0 it is `-digamma(start)`.
fn F80_power_sum(order: F80, start: F80, scale: F80, digits: i32) -> F80 {
    let far = F80_add(order, F80_from_I32(digits / 6));
    var base = start;
    var sum = F80_ZERO;
    var logarithm = F80_ZERO;
    var power = F80_ZERO;
    var term = F80_ZERO;
    var is_far = false;
    // With the loops in `log` and `exp`, for each of the three sums of F80_hurwitz.
    for (var trip = 0u; trip < 56u; trip++) { // trips: 3800
        logarithm = F80_log(base);
        power = F80_exp(F80_sub(scale, F80_select(F80_is_zero(order), F80_ZERO, F80_mul(order, logarithm))));
        term = F80_div(power, base);
        is_far = !F80_is_smaller(base, far);
        sum = F80_add(sum, F80_scaled(term, -i32(is_far)));
        if is_far | ((order.exponent >= 0) & (term.exponent < sum.exponent - digits)) {
            break;
        }
        base = F80_add(base, F80_ONE);
    }
    if !is_far {
        return sum;
    }
    sum = F80_add(sum, F80_select(F80_is_zero(order), F80_neg(logarithm), F80_div(power, order)));
    // Each derivative multiplies the term by `rising * rate`, and every other one has a Bernoulli number.
    var zetas = F80_EVEN_ZETA_MANTISSAS;
    let rate = F80_div(F80_scaled(F80_TWO_OVER_PI, -2), base);
    var rising = order;
    term = F80_mul(term, F80_scaled(F80_TWO_OVER_PI, -1));
    for (var at = 0u; at < 24u; at++) { // trips: 72
        rising = F80_add(rising, F80_ONE);
        term = F80_mul(term, F80_mul(rising, rate));
        if (at & 1u) == 0u {
            sum = F80_mul_add(term, F80(zetas[at >> 1u], 0, (at & 2u) != 0u, false), sum);
        }
        if term.exponent < sum.exponent - digits {
            break;
        }
    }
    return sum;
}

// The same from any start but a pole, if the order is whole. Left of zero it is the sums outwards from the nearest pole on
// either side, less the terms before the start.
fn F80_hurwitz(order: F80, start: F80, scale: F80, digits: i32) -> F80 {
    let is_reflected = start.is_negative;
    let rest = F80_off_whole(start);
    let is_odd_power = (order.exponent < 53) & F80_is_whole_number(F80_scaled(order, -1));
    let do_sides_cancel = is_odd_power & (rest.exponent == -1);
    // An infinite order would meet the logarithm of 1.
    let bounded = F80_limited(order, F80_scaled(F80_ONE, 80));
    var total = F80_ZERO;
    for (var part = select(2u, 0u, is_reflected & !do_sides_cancel); part < 3u; part++) { // trips: 3
        let distance = F80_abs(F80_select(part == 2u, start, rest));
        let beyond = F80_add(F80_ONE, F80_negated_if(part == 1u, distance));
        let sum = F80_power_sum(bounded, F80_select(is_reflected & (part > 0u), beyond, distance), scale, digits);
        let is_negated = select(is_odd_power & (rest.is_negative == (part == 0u)), !is_odd_power, part == 2u);
        total = F80_add(total, F80_negated_if(is_reflected & is_negated, sum));
        // Exponentials this large have no true digits to cancel with.
        if total.exponent > 3000 {
            break;
        }
    }
    return total;
}

fn F80_zeta(s: F80, q: F80, digits: i32) -> F80 {
    let order = F80_sub(s, F80_ONE);
    let is_pole = F80_is_zero(order) | F80_is_pole_of_gamma(q);
    let sum = F80_nan_if(q.is_negative & !F80_is_whole_number(s), F80_hurwitz(order, q, F80_ZERO, digits));
    return F80_nan_if(s.is_nan | q.is_nan | order.is_negative, F80_select(is_pole, F80_infinity(), sum));
}

fn F80_polygamma(x: F80, order: F80, digits: i32) -> F80 {
    let sum = F80_hurwitz(order, x, F80_gammaln_of_positive(F80_add(order, F80_ONE)), digits);
    let is_pole = F80_is_pole_of_gamma(x);
    let is_digamma = F80_is_zero(order);
    let size = F80_select(is_pole, F80_signed_infinity(is_digamma & x.is_negative), sum);
    let is_order = F80_is_whole_number(order) & !F80_is_below_zero(order) & F80_is_smaller(order, F80_from_I32(100001));
    let is_undefined = x.is_nan | !is_order | (is_digamma & is_pole & !F80_is_zero(x));
    return F80_nan_if(is_undefined, F80_negated_if(F80_is_whole_number(F80_scaled(order, -1)), size));
}

// Left of zero it is `2 sin(pi s / 2) gamma(1 - s) zeta(1 - s) / (2 pi)^(1 - s)`.
fn F80_riemann_zeta(s: F80, digits: i32) -> F80 {
    let is_reflected = F80_is_below_zero(s);
    let less_one = F80_sub(s, F80_ONE);
    let order = F80_limited(F80_select(is_reflected, F80_neg(s), less_one), F80_scaled(F80_ONE, 80));
    let scale = F80_mul_add(s, F80_LOG_TWO_PI, F80_gammaln_of_positive(F80_abs(less_one)));
    let sum = F80_power_sum(order, F80_ONE, F80_select(is_reflected, scale, F80_ZERO), digits);
    let result = F80_select(is_reflected, F80_mul(sum, F80_sine_of_half_turns(F80_scaled(s, -1))), sum);
    let is_undefined = s.is_nan | (is_reflected & F80_is_inf(s));
    return F80_nan_if(is_undefined, F80_select(F80_is_zero(less_one), F80_infinity(), result));
}

fn F80_from_F32(x: F32) -> F80 {
    return F80_from_F64(F64_from_F32(x));
}

fn F32_from_F80(x: F80) -> F32 {
    return F32_from_F64(F64_from_F80(x));
}

#for T, DIGITS in F32 36, F64 60
#for NAME in zeta, polygamma
fn $T_$NAME(a: $T, b: $T) -> $T {
    return $T_from_F80(F80_$NAME(F80_from_$T(a), F80_from_$T(b), $DIGITS));
}
#end

fn $T_riemann_zeta(s: $T) -> $T {
    return $T_from_F80(F80_riemann_zeta(F80_from_$T(s), $DIGITS));
}
#end
