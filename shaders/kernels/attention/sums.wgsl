// What the attention kernels share. A `Sum` is of four columns of one query's values, weighted by exp(score - peak), over
// some of the keys. Where the keys are `Split`, those of each split go to `partials`, and attention/merge.wgsl joins them.
//
// Its values are kept times `shrinking(weights)`, so that they overflow only where their mean does.

// To naga this is another type than the array that ports give and take, so `cut` and `finish` convert.
alias Quad = array<$T, 4>;

struct Sum {
    values: Quad,
    weights: $T,
    peak: $T,
}

#if $Split
@group(0) @binding($OwnBinding) var<storage, read_write> partials: array<Sum>;
#end

fn nothing() -> $T {
    return $T_neg($T_infinity());
}

fn is_nothing(x: $T) -> bool {
    return $T_is_inf(x) & $T_signbit(x);
}

// The exponent field of the least power of two that is no less than `weights` and 1.
fn ceiling(weights: $T) -> u32 {
#if $T == F32
    return max((F32_leading_word(weights) + 0x7fffffu) >> 23u, F32_UNIT_SCALE);
#else
    return max((F64_summary(weights) + 0xfffffu) >> 20u, F64_UNIT_SCALE);
#end
}

// The power of two that takes values from the shrinking of some weights to that of others.
fn rescaling(before: $T, after: $T) -> $T {
    return $T_unit($T_UNIT_SCALE + ceiling(before) - ceiling(after));
}

fn shrinking(weights: $T) -> $T {
    return rescaling($T(), weights);
}

#if $T == F32
fn vector(quad: Quad) -> vec4<f32> {
    return vec4(quad[0], quad[1], quad[2], quad[3]);
}
#end

fn scaled(values: Quad, factor: $T) -> Quad {
    return Quad(
#for L in 0..4
        $T_mul(values[$L], factor),
#end
    );
}

fn weighted_onto(sum: Quad, weight: $T, values: Quad) -> Quad {
    return Quad(
#for L in 0..4
        $T_accumulate(sum[$L], weight, values[$L]),
#end
    );
}

// With zeros in place of all but the first `count`.
fn cut(values: array<$T, 4>, count: u32) -> Quad {
    return Quad(
#for L in 0..4
        $T_select($L < count, values[$L], $T()),
#end
    );
}

fn first_partial(head: u32, row: u32, quad: u32) -> u32 {
    return ((head * params.rows + row) * params.quads + quad) * params.splits;
}

fn finish(head: u32, row: u32, quad: u32, split: u32, sum: Sum) {
    if row < params.rows && quad < params.quads {
#if $Stores
        let mean = scaled(sum.values, $T_per_weight(sum.peak, $T_mul(sum.weights, shrinking(sum.weights))));
        out_store(head, row, 4u * quad, array<$T, 4>(mean[0], mean[1], mean[2], mean[3]));
#else
        partials[first_partial(head, row, quad) + split] = sum;
#end
    }
}
