// The special functions that are short formulas in `exp` and `log`.

#import special/ratios

#for T in F32, F80
fn $T_logit(x: $T) -> $T {
    let gap = $T_sub($T_scaled(x, 1), $T_ONE);
    let smaller = $T_select($T_signbit(gap), x, $T_sub($T_ONE, x));
    let size = $T_log1p($T_div($T_abs(gap), $T_abs(smaller)));
    return $T_nan_if($T_is_below_zero(smaller), $T_negated_if($T_signbit(gap), size));
}

fn $T_log_expit(x: $T) -> $T {
    return $T_neg($T_softplus($T_neg(x)));
}

#for NAME, LOG in xlogy log, xlog1py log1p
fn $T_$NAME(x: $T, y: $T) -> $T {
    return $T_select($T_is_tiny(x) & !$T_is_nan(y), $T_ZERO, $T_mul(x, $T_$LOG(y)));
}
#end

fn $T_entr(x: $T) -> $T {
    let result = $T_select($T_is_tiny(x), $T_ZERO, $T_neg($T_mul(x, $T_log(x))));
    return $T_unless_nan(x, $T_select($T_is_below_zero(x), $T_signed_infinity(true), result));
}

// `result` where both are positive, and `at_zero` where only `y` is, or neither.
fn $T_divergence(x: $T, y: $T, result: $T, at_zero: $T) -> $T {
    let is_outside = $T_is_below_zero(x) | $T_is_below_zero(y) | ($T_is_tiny(y) & !$T_is_tiny(x));
    let chosen = $T_select(is_outside, $T_infinity(), $T_select($T_is_tiny(x), at_zero, result));
    return $T_nan_if($T_is_nan(x) | $T_is_nan(y), chosen);
}

fn $T_rel_entr(x: $T, y: $T) -> $T {
    let gap = $T_sub(x, y);
    let finite = $T_mul(x, $T_ratio(x, y, gap).logarithm);
    return $T_divergence(x, y, $T_select($T_is_inf(x) | $T_is_inf(y), gap, finite), $T_ZERO);
}

fn $T_kl_div(x: $T, y: $T) -> $T {
    return $T_divergence(x, y, $T_nan_if($T_is_inf(x) | $T_is_inf(y), $T_ratio(y, x, $T_sub(y, x)).deviance), y);
}
#end

// Past 64 the 1 is lost, and the numerator is found in two halves, lest it overflow.
fn F32_exprel(x: F32) -> F32 {
    let is_large = F32_lt(64.0, x);
    let bounded = F32_select(is_large, F32_capped(x, 128.0), x);
    let numerator = F32_expm1(F32_mul(bounded, select(1.0, 0.5, is_large)));
    let result = F32_mul(F32_div(numerator, bounded), F32_select(is_large, numerator, 1.0));
    return F32_select(F32_is_within(x, 0x1p-30f), 1.0, result);
}

fn F80_exprel(x: F80) -> F80 {
    let finite = F80_select(F80_is_zero(x), F80_ONE, F80_div(F80_expm1(x), x));
    return F80_select(F80_is_inf(x) & !x.is_negative, x, finite);
}

#for NAME in logit, log_expit, entr, exprel
fn F64_$NAME(x: F64) -> F64 {
    return F64_from_F80(F80_$NAME(F80_from_F64(x)));
}
#end

#for NAME in xlogy, xlog1py, rel_entr, kl_div
fn F64_$NAME(x: F64, y: F64) -> F64 {
    return F64_from_F80(F80_$NAME(F80_from_F64(x), F80_from_F64(y)));
}
#end
