// What the attention kernels share. A `Sum` is of four columns of one query's values, weighted by exp(score - peak), over
// some of the keys. Where the keys are `Split`, those of each split go to `partials`, and attention/merge.wgsl joins them.

// To naga this is another type than the array that ports give and take, so `cut` and `scaled` convert.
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

fn scaled(values: Quad, factor: $T) -> array<$T, 4> {
    return array<$T, 4>(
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
        out_store(head, row, 4u * quad, scaled(sum.values, $T_per_weight(sum.peak, sum.weights)));
#else
        partials[first_partial(head, row, quad) + split] = sum;
#end
    }
}
