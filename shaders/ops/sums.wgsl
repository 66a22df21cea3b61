// What reductions and scans merge, and what each op makes of the outcome: here for sums and means.
//
// An accumulator `A` on values of type `T` is the type `T_A` with `T_A_empty()`, `T_A_lift(value, index)` and
// `T_A_merge(a, b)`. An op has `T_op_finish(accumulator, count, setting)`; one that gives a result for each element
// also has `T_op_apply(value, finished)`.

// Matrix products of narrower ints are summed in U32.
#let SUMS = U32 Sum add zero sum, I64 Sum add zero sum, U64 Sum add zero sum
#let FLOATS = F32 Sum add zero sum, F64 Sum add zero sum, C64 Sum add zero sum, C128 Sum add zero sum
#for T, A, Combine, Identity, Op in $SUMS, $FLOATS, I64 Product mul one prod, U64 Product mul one prod
alias $T_$A = $T;

fn $T_$A_empty() -> $T {
    return $T_$Identity();
}

fn $T_$A_lift(value: $T, index: u32) -> $T {
    return value;
}

fn $T_$A_merge(a: $T, b: $T) -> $T {
    return $T_$Combine(a, b);
}

fn $T_$Op_finish(total: $T, count: u32, setting: vec2<u32>) -> $T {
    return total;
}
#end

// A running sum starts from -0, since adding that changes no value, and adding 0 would change a -0.
#for T in F32, F64, C64, C128
alias $T_Running = $T;

fn $T_Running_empty() -> $T {
    return $T_neg($T_zero());
}

fn $T_Running_lift(value: $T, index: u32) -> $T {
    return value;
}

fn $T_Running_merge(a: $T, b: $T) -> $T {
    return $T_add(a, b);
}
#end

#for C, F in C64 F32, C128 F64
// Where the sum overflows, that of the values over 2^32 does not.
struct $F_Mean {
    sum: $F,
    shrunk: $F,
}

fn $F_Mean_empty() -> $F_Mean {
    return $F_Mean($F_zero(), $F_zero());
}

fn $F_Mean_lift(value: $F, index: u32) -> $F_Mean {
    // Without the barrier in this product, a driver adds two values first and scales their sum.
    return $F_Mean(value, $F_mul(value, $F_unit($F_UNIT_SCALE - 32u)));
}

fn $F_Mean_merge(a: $F_Mean, b: $F_Mean) -> $F_Mean {
    return $F_Mean($F_add(a.sum, b.sum), $F_add(a.shrunk, b.shrunk));
}

fn $F_mean_finish(total: $F_Mean, count: u32, setting: vec2<u32>) -> $F {
    let fits = $F_is_finite(total.sum);
    let divisor = $F_mul($F_from_U32(count), $F_unit($F_UNIT_SCALE - select(32u, 0u, fits)));
    return $F_div($F_select(fits, total.sum, total.shrunk), divisor);
}

struct $C_Mean {
    re: $F_Mean,
    im: $F_Mean,
}

fn $C_Mean_empty() -> $C_Mean {
    return $C_Mean($F_Mean_empty(), $F_Mean_empty());
}

fn $C_Mean_lift(value: $C, index: u32) -> $C_Mean {
    return $C_Mean($F_Mean_lift(value.re, index), $F_Mean_lift(value.im, index));
}

fn $C_Mean_merge(a: $C_Mean, b: $C_Mean) -> $C_Mean {
    return $C_Mean($F_Mean_merge(a.re, b.re), $F_Mean_merge(a.im, b.im));
}

fn $C_mean_finish(total: $C_Mean, count: u32, setting: vec2<u32>) -> $C {
    return $C($F_mean_finish(total.re, count, setting), $F_mean_finish(total.im, count, setting));
}
#end
