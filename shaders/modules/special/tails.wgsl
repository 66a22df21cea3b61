// The lower tail of a beta distribution, in a number of steps that its parameters do not raise. Both tails of a gamma
// distribution are limits of it, with `a` or `b` infinite.
//
// The tail is the density times a continued fraction (DiDonato and Morris), or past the mean 1 less the other tail. Where
// the fraction would converge slowly it is taken at a point further out, and a power series integrates from there.

#import special/arithmetic
#import special/fits/tails

// A fraction takes up to LEVELS steps, a series up to TERMS. The point further out is REACH deviations from the mean.
#for T, DIGITS, LEVELS, TERMS, REACH in F32 24 36 40 TWO, F80 55 128 112 FOUR
// The tail up to `x`, where `y` is `1 - x`. The products stay finite in the limits. `gap` is `ay - bx`, with all its digits.
struct $T_Tail {
    a: $T,
    b: $T,
    x: $T,
    y: $T,
    ay: $T,
    bx: $T,
    gap: $T,
}

fn $T_other_tail_if(condition: bool, tail: $T_Tail) -> $T_Tail {
    return $T_Tail(
        $T_select(condition, tail.b, tail.a),
        $T_select(condition, tail.a, tail.b),
        $T_select(condition, tail.y, tail.x),
        $T_select(condition, tail.x, tail.y),
        $T_select(condition, tail.bx, tail.ay),
        $T_select(condition, tail.ay, tail.bx),
        $T_negated_if(condition, tail.gap),
    );
}

// `x^a y^b / B(a, b)` over the tail and `share`, by Steed's method. `unit` is `1 / (a + 1)`, and `share` is `a` of those.
fn $T_tail_fraction(unit: $T, share: $T, x: $T, bx: $T, gap: $T) -> $T {
    var linear = $T_add(gap, $T_ONE);
    var fraction = linear;
    var reach = $T_sub($T_ONE, $T_mul(linear, unit));
    let linear_step = $T_sub($T_TWO, x);
    let reach_step = $T_mul(x, unit);
    var remaining = bx;
    var damping = $T_ONE;
    var weight = $T_ONE;
    var reciprocal = $T_ONE;
    var change = $T_neg($T_ONE);
    for (var level = 1; level <= $LEVELS; level++) { // trips: $LEVELS
        let count = $T_from_I32(level);
        let units = $T_mul(count, unit);
        remaining = $T_sub(remaining, x);
        linear = $T_add(linear, linear_step);
        let damped = $T_mul(remaining, damping);
        let pull = $T_mul($T_mul($T_mul(damped, reciprocal), count), $T_mul(reach, weight));
        reach = $T_add(reach, reach_step);
        damping = $T_quick_div($T_ONE, $T_add($T_ONE, $T_scaled(units, 1)));
        weight = $T_mul($T_add(share, units), damping);
        let denominator = $T_mul_add(weight, linear, $T_mul_add(damped, units, count));
        reciprocal = $T_quick_div($T_ONE, $T_add(denominator, $T_select(level == 1, $T_ZERO, pull)));
        change = $T_neg($T_mul($T_mul(pull, reciprocal), change));
        fraction = $T_add(fraction, change);
        if $T_exponent(change) < $T_exponent(fraction) - $DIGITS {
            break;
        }
    }
    return fraction;
}

// `t(0) = 1`, and `t(n) = (over_count / n + steady) t(n - 1) + (earlier_over_count / n + earlier_steady) t(n - 2)`.
// In the integral, whose first term is `first`, each counts `(level - fade^n) / (offset + n)` times.
struct $T_Series {
    over_count: $T,
    steady: $T,
    earlier_over_count: $T,
    earlier_steady: $T,
    first: $T,
    level: $T,
    fade: $T,
    offset: $T,
}

struct $T_SeriesSums {
    plain: $T,
    faded: $T,
    integral: $T,
}

fn $T_series_sums(series: $T_Series) -> $T_SeriesSums {
    var sums = $T_SeriesSums($T_ONE, $T_ONE, series.first);
    var term = $T_ONE;
    var earlier = $T_ZERO;
    var fade = $T_ONE;
    for (var at = 1; at <= $TERMS; at++) { // trips: $TERMS
        let count = $T_from_I32(at);
        let undivided = $T_mul_add(series.over_count, term, $T_mul(series.earlier_over_count, earlier));
        let steady = $T_mul_add(series.steady, term, $T_mul(series.earlier_steady, earlier));
        let next = $T_add(steady, $T_quick_div(undivided, count));
        earlier = term;
        term = next;
        fade = $T_mul(fade, series.fade);
        let weight = $T_quick_div($T_sub(series.level, fade), $T_add(series.offset, count));
        sums.plain = $T_add(sums.plain, term);
        sums.faded = $T_mul_add(term, fade, sums.faded);
        sums.integral = $T_mul_add(term, weight, sums.integral);
        if max($T_exponent(term), $T_exponent(earlier)) < -$DIGITS {
            break;
        }
    }
    return sums;
}

// The tail over `x^a y^b (a + 1) / (a B(a, b))`.
//
// A tail that `is_thin` lies past the mean and is still small, for a tiny `b`. Its series is in `y`, from the `y` that is
// `stretch` times as large. Near the mean of large parameters, the series is Taylor's of the density.
fn $T_tail_ratio(tail: $T_Tail, is_thin: bool, stretch: $T, log_stretch: $T) -> $T {
    let unit = $T_div($T_ONE, $T_add(tail.a, $T_ONE));
    let share = $T_select($T_is_within(tail.a, $T_ONE), $T_mul(tail.a, unit), $T_sub($T_ONE, unit));
    let variance = $T_mul_add(tail.ay, tail.x, $T_mul(tail.bx, tail.y));
    let far_gap = $T_mul($T_$REACH, $T_sqrt(variance));
    let is_central = (min($T_exponent(tail.a), $T_exponent(tail.b)) >= 6) & $T_is_within(tail.gap, far_gap);

    // At the point further out, `x` is `shrink` times as large and `x^a y^b` is `density` times.
    var gap = tail.gap;
    var shrink = $T_ONE;
    var density = $T_ONE;
    var integral = $T_ZERO;
    if is_thin | is_central {
        var series: $T_Series;
        var width: $T;
        var growth: $T;
        if is_thin {
            let b_next = $T_add(tail.b, $T_ONE);
            let far_x = $T_quick_div($T_ONE, $T_mul_add(b_next, unit, $T_ONE));
            let far_y = $T_sub($T_ONE, far_x);
            let first = $T_mul(log_stretch, $T_exprel_fit($T_mul(tail.b, log_stretch)));
            let over_count = $T_neg($T_mul($T_mul(b_next, share), far_x));
            growth = $T_mul_add(tail.b, first, $T_ONE);
            series = $T_Series(over_count, far_y, $T_ZERO, $T_ZERO, first, growth, $T_div($T_ONE, stretch), tail.b);
            width = $T_quick_div($T_ONE, tail.x);
            shrink = $T_mul(far_x, width);
            gap = $T_sub(far_x, far_y);
        } else {
            let way = $T_sub(far_gap, gap);
            width = $T_div(way, variance);
            let x_change = $T_mul(width, tail.y);
            let y_change = $T_mul(width, tail.x);
            let steady = $T_sub(x_change, y_change);
            let curve = $T_neg($T_mul(way, width));
            let slope = $T_neg($T_mul(gap, width));
            series = $T_Series(slope, steady, curve, $T_mul(x_change, y_change), $T_ONE, $T_ONE, $T_ZERO, $T_ONE);
            growth = $T_add($T_ONE, y_change);
            shrink = $T_sub($T_ONE, x_change);
            gap = far_gap;
        }
        let sums = $T_series_sums(series);
        let per_faded = $T_quick_div($T_ONE, sums.faded);
        density = $T_mul($T_mul(growth, shrink), $T_mul(sums.plain, per_faded));
        integral = $T_mul($T_mul(share, width), $T_mul(sums.integral, per_faded));
    }
    let fraction = $T_tail_fraction(unit, share, $T_mul(tail.x, shrink), $T_mul(tail.bx, shrink), gap);
    return $T_add($T_quick_div(density, fraction), integral);
}

// `factor * exp(exponent)` is `x^a y^b (a + b) / (a b B(a, b))`.
fn $T_lower_tail(given: $T_Tail, factor: $T, exponent: $T) -> $T {
    let is_past = $T_signbit($T_add(given.gap, $T_sub(given.y, given.x)));
    var is_thin = is_past & ($T_exponent(given.b) < -2);
    var stretch = $T_ONE;
    var log_stretch = $T_ZERO;
    if is_thin {
        stretch = $T_div($T_add(given.b, $T_ONE), $T_mul_add($T_add(given.b, $T_TWO), given.y, given.ay));
        log_stretch = $T_log(stretch);
        is_thin = $T_exponent($T_mul(given.b, log_stretch)) < 0;
    }
    let is_other = is_past & !is_thin;
    var value = $T_ZERO;
    if !$T_is_nan(exponent) & ($T_exponent(exponent) < 10) {
        let tail = $T_other_tail_if(is_other, given);
        let is_a_smaller = $T_is_within(tail.a, tail.b);
        let smaller = $T_select(is_a_smaller, tail.a, tail.b);
        let proportion = $T_div(smaller, $T_select(is_a_smaller, tail.b, tail.a));
        let weight = $T_div($T_add(smaller, $T_select(is_a_smaller, $T_ONE, proportion)), $T_add($T_ONE, proportion));
        let ratio = $T_tail_ratio(tail, is_thin, stretch, log_stretch);
        value = $T_limited($T_times_exp($T_mul(factor, $T_mul(weight, ratio)), exponent), $T_ONE);
    }
    return $T_select(is_other, $T_sub($T_ONE, value), value);
}
#end
