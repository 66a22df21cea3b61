// The accumulators of `max`, `min` and their indices. sums.wgsl describes their form.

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
const F64_MAX_START = vec2<u32>(0u, 0xfff00000u);
const F64_MIN_START = vec2<u32>(0u, 0x7ff00000u);
const C64_MAX_START = vec2<u32>(0xff800000u);
const C64_MIN_START = vec2<u32>(0x7f800000u);
const C128_MAX_START = vec4<u32>(F64_MAX_START, F64_MAX_START);
const C128_MIN_START = vec4<u32>(F64_MIN_START, F64_MIN_START);

#for T in I32, U32, I64, U64, F64, C64, C128
#for A, Search, Combine, Op in Greatest MAX maximum max, Least MIN minimum min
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
#end
#end

#for T in I32, U32, I64, U64, F64, C64, C128
#for A, Beats, ArgOp in Greatest gt argmax, Least lt argmin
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
    let a_beats = $T_$Beats(a.value, b.value) | ($T_is_nan(a.value) & !$T_is_nan(b.value));
    let b_beats = $T_$Beats(b.value, a.value) | ($T_is_nan(b.value) & !$T_is_nan(a.value));
    let a_wins = a_beats | (!b_beats & (a.index < b.index));
    return $T_$A_At($T_select(a_wins, a.value, b.value), select(b.index, a.index, a_wins));
}

fn $T_$ArgOp_finish(extreme: $T_$A_At, count: u32, setting: vec2<u32>) -> U32 {
    return extreme.index;
}
#end
#end

// Comparing floats takes a dozen instructions, so each becomes an int that orders alike, with NaN beyond the rest.
// Done twice, this changes nothing.
fn I32_ordered_as_F32(bits: i32) -> i32 {
    return bits ^ ((bits >> 31u) & 0x7fffffff);
}

#for A, Op, ArgOp, NAN in Greatest max argmax 0x7fffffff, Least min argmin -0x7fffffff
#for Own in $A, $A_At
alias F32_$Own = I32_$Own;

fn F32_$Own_empty() -> I32_$Own {
    return I32_$Own_empty();
}

fn F32_$Own_merge(a: I32_$Own, b: I32_$Own) -> I32_$Own {
    return I32_$Own_merge(a, b);
}
#end

fn F32_$A_lift(value: F32, index: u32) -> I32 {
    return select(I32_ordered_as_F32(bitcast<i32>(value)), $NAN, F32_is_nan(value));
}

fn F32_$Op_finish(extreme: I32, count: u32, setting: vec2<u32>) -> F32 {
    return bitcast<f32>(I32_ordered_as_F32(extreme));
}

fn F32_$A_At_lift(value: F32, index: u32) -> I32_$A_At {
    return I32_$A_At(select(F32_rank(value), $NAN, F32_is_nan(value)), index);
}

fn F32_$ArgOp_finish(extreme: I32_$A_At, count: u32, setting: vec2<u32>) -> U32 {
    return extreme.index;
}
#end
