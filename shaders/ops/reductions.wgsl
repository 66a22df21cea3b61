// What kernels/reduce.wgsl merges, and what each op makes of the outcome.
//
// An accumulator `A` on values of type `T` is the type `T_A` with `T_A_empty()`, `T_A_lift(value, index)` and
// `T_A_merge(a, b)`. An op has `T_op_finish(accumulator, count, setting)`; one that gives a result for each element
// also has `T_op_apply(value, finished)`.

// Matrix products of narrower ints are summed in U32.
#for T in U32, I64, U64, F32, F64, C64, C128
#for A, Combine, Identity, Op in Sum add zero sum, Product mul one prod
#if $T_$A != U32_Product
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
#end
#end

#for C, F in C64 F32, C128 F64
fn $F_mean_finish(total: $F, count: u32, setting: vec2<u32>) -> $F {
    return $F_div(total, $F_from_U32(count));
}

fn $C_mean_finish(total: $C, count: u32, setting: vec2<u32>) -> $C {
    return $C($F_mean_finish(total.re, count, setting), $F_mean_finish(total.im, count, setting));
}
#end

// The value that each search starts from, as bits. They reach it by way of the opaque zero, because a driver that
// assumes no infinities may drop a constant one.
const I32_MAX_START = 0x80000000u;
const I32_MIN_START = 0x7fffffffu;
const U32_MAX_START = 0u;
const U32_MIN_START = 0xffffffffu;
const I64_MAX_START = vec2<u32>(0u, 0x80000000u);
const I64_MIN_START = vec2<u32>(0xffffffffu, 0x7fffffffu);
const U64_MAX_START = vec2<u32>(0u, 0u);
const U64_MIN_START = vec2<u32>(0xffffffffu, 0xffffffffu);
const F32_MAX_START = 0xff800000u;
const F32_MIN_START = 0x7f800000u;
const F64_MAX_START = vec2<u32>(0u, 0xfff00000u);
const F64_MIN_START = vec2<u32>(0u, 0x7ff00000u);

#for T in I32, U32, I64, U64, F32, F64
#for A, Search, Combine, Beats, Op, ArgOp in Greatest MAX maximum gt max argmax, Least MIN minimum lt min argmin
alias $T_$A = $T;

fn $T_$A_empty() -> $T {
    return $T_from_bits($T_$Search_START + opaque_zero);
}

fn $T_$A_lift(value: $T, index: u32) -> $T {
    return value;
}

fn $T_$A_merge(a: $T, b: $T) -> $T {
    return $T_$Combine(a, b);
}

fn $T_$Op_finish(extreme: $T, count: u32, setting: vec2<u32>) -> $T {
    return extreme;
}

struct $T_$A_At {
    value: $T,
    index: u32,
}

fn $T_$A_At_empty() -> $T_$A_At {
    return $T_$A_At($T_$A_empty(), 0xffffffffu);
}

fn $T_$A_At_lift(value: $T, index: u32) -> $T_$A_At {
    return $T_$A_At(value, index);
}

fn $T_$A_At_merge(a: $T_$A_At, b: $T_$A_At) -> $T_$A_At {
    let a_beats = $T_$Beats(a.value, b.value) || ($T_is_nan(a.value) && !$T_is_nan(b.value));
    let b_beats = $T_$Beats(b.value, a.value) || ($T_is_nan(b.value) && !$T_is_nan(a.value));
    let a_wins = a_beats || (!b_beats && a.index < b.index);
    return $T_$A_At($T_select(a_wins, a.value, b.value), select(b.index, a.index, a_wins));
}

fn $T_$ArgOp_finish(extreme: $T_$A_At, count: u32, setting: vec2<u32>) -> U32 {
    return extreme.index;
}
#end
#end
