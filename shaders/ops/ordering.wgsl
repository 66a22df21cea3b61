// Comparisons, logic and the max/min family, on each type's `eq`, `lt`, `le`, `is_nan` and `is_zero`.
// Conditions join with `&` and `|`, because `&&` and `||` become branches.

#for T in BOOL, $REALS, C64, C128
fn $T_ne(a: $T, b: $T) -> BOOL {
    return !$T_eq(a, b);
}

fn $T_gt(a: $T, b: $T) -> BOOL {
    return $T_lt(b, a);
}

fn $T_ge(a: $T, b: $T) -> BOOL {
    return $T_le(b, a);
}

fn $T_nan_eq(a: $T, b: $T) -> BOOL {
    return $T_eq(a, b) | ($T_is_nan(a) & $T_is_nan(b));
}

#for NAME, OPERATOR in and &, or |, xor !=
fn $T_logical_$NAME(a: $T, b: $T) -> BOOL {
    return !$T_is_zero(a) $OPERATOR !$T_is_zero(b);
}
#end

fn $T_logical_not(x: $T) -> BOOL {
    return $T_is_zero(x);
}

// A comparison with a NaN is false and picks `b`, so testing one operand settles whether NaN wins or loses.
#for NAME, ORDER, TESTED in maximum ge a, minimum le a, fmax ge b, fmin le b
fn $T_$NAME(a: $T, b: $T) -> $T {
    return $T_select($T_is_nan($TESTED) | $T_$ORDER(a, b), a, b);
}
#end

fn $T_clamp(x: $T, low: $T, high: $T) -> $T {
    return $T_minimum($T_maximum(x, low), high);
}
#end

#for T in $REALS
// F32 has a shorter one.
#if $T != F32
fn $T_relu(x: $T) -> $T {
    return $T_select($T_signbit(x) & !$T_is_nan(x), $T_zero(), x);
}
#end

fn $T_sign(x: $T) -> $T {
    let unit = $T_select($T_signbit(x), $T_neg($T_one()), $T_one());
    return $T_select($T_is_nan(x), x, $T_select($T_is_zero(x), $T_zero(), unit));
}
#end
