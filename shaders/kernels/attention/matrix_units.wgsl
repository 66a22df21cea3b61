// The functions of attention/products.wgsl on matrix units, for operands in f16. They stage 32 inner indices at a time, in the
// two ways that the units' check has tried, and the sums come back to the threads through `results`.

alias Left = coop_mat$($Size)x$Size<f16, A>;
alias Right = coop_mat$($Size)x$Size<f16, B>;
alias Sums = coop_mat$($Size)x$Size<f32, C>;

// Each line is followed by 16 spare bytes, which keeps a matrix's lines in different banks.
var<workgroup> stage_a: array<f16, 64 * 40>;
var<workgroup> stage_b: array<f16, 64 * 40>;
var<workgroup> results: array<f32, 64 * 68>;
var<private> subgroup: u32;
var<private> subgroups: u32;

fn halves(low: f32, high: f32) -> vec2<f16> {
    return bitcast<vec2<f16>>(F16_from_F32(low) | (F16_from_F32(high) << 16u));
}

#for X in a, b
fn put_$X(at: u32, quad: Quad) {
    let all = vec4(halves(quad[0], quad[1]), halves(quad[2], quad[3]));
#for L in 0..4
    stage_$X[at + $L] = all[$L];
#end
}
#end

fn stage_keys(tile: mat4x4<f32>, head: u32, corner: vec2<u32>, step: u32) {
    let within = 4u * (thread & 7u);
    for (var line = thread >> 3u; line < 64u; line += 32u) {
        put_a(line * 40u + within, query_quad(head, corner.y + line, 32u * step + within));
        put_b(line * 40u + within, key_quad(head, corner.x + line, 32u * step + within));
    }
}

// Sixteen keys, each twice: a weight is the sum of two halves, which keeps 22 of its bits.
fn stage_values(tile: mat4x4<f32>, head: u32, corner: vec2<u32>, step: u32) {
    let across = thread & 15u;
    let down = thread >> 4u;
    let odd = (step & 1u) != 0u;
    let weights = select(select(tile[0], tile[1], odd), select(tile[2], tile[3], odd), step > 1u);
    let high = bitcast<vec4<f32>>(bitcast<vec4<u32>>(weights) & vec4(0xffffe000u));
#for R in 0..4
    let pair_$R = halves(high[$R], weights[$R] - high[$R]);
    stage_a[(4u * down + $R) * 40u + across] = pair_$R.x;
    stage_a[(4u * down + $R) * 40u + across + 16u] = pair_$R.y;
#end
    var values = value_quad(head, corner.y + 16u * step + down, corner.x + 4u * across);
    put_b(down * 72u + 4u * across, values);
    // The low half may be 0, which would turn an infinity into NaN.
#for L in 0..4
    values[$L] = F32_select(F32_is_finite(values[$L]), values[$L], 0.0);
#end
    put_b((down + 16u) * 72u + 4u * across, values);
}

#let Side = $(32 / $Size)
#for Name, AlongInner in keys true, values false
// A subgroup sums a quarter of the tile. Where there are fewer than four, they take several rounds.
fn multiply_by_$Name(tile: mat4x4<f32>, head: u32, corner: vec2<u32>, steps: u32) {
    for (var done = 0u; done < 4u; done += subgroups) {
        let own = done + subgroup;
        let within = vec2(own & 1u, own >> 1u) * 32u;
        var at: u32;
#for R in 0..$Side
#for C in 0..$Side
        var chain_$R_$C = Sums();
#end
#end
        for (var step = 0u; step < steps; step++) {
            stage_$Name(tile, head, corner, step);
            workgroupBarrier();
            for (var inner = 0u; inner < select(0u, 32u, own < 4u); inner += $Size) {
#for C in 0..$Side
#if $AlongInner
                at = (within.x + $($C * $Size)) * 40u + inner;
                let b_$C = coopLoad<Right>(&stage_b[at], 40u);
#else
                at = inner * 72u + within.x + $($C * $Size);
                let b_$C = coopLoadT<Right>(&stage_b[at], 72u);
#end
#end
#for R in 0..$Side
                at = (within.y + $($R * $Size)) * 40u + inner;
                let a_$R = coopLoadT<Left>(&stage_a[at], 40u);
#for C in 0..$Side
                chain_$R_$C = coopMultiplyAdd(a_$R, b_$C, chain_$R_$C);
#end
#end
            }
            workgroupBarrier();
        }
        if own < 4u {
#for R in 0..$Side
#for C in 0..$Side
            at = (within.y + $($R * $Size)) * 68u + within.x + $($C * $Size);
            coopStoreT(chain_$R_$C, &results[at], 68u);
#end
#end
        }
    }
    workgroupBarrier();
}
#end

// The thread's four rows of `results`, in four columns from `first` on.
fn own_results(first: u32, apart: u32) -> mat4x4<f32> {
    var own = mat4x4<f32>();
#for C in 0..4
#for R in 0..4
    own[$C][$R] = results[((thread >> 4u) * 4u + $R) * 68u + first + $C * apart];
#end
#end
    return own;
}

fn query_by_key(head: u32, first_row: u32, first_col: u32) -> mat4x4<f32> {
    multiply_by_keys(mat4x4<f32>(), head, vec2(first_col, first_row), max(1u, (params.depth + 31u) / 32u));
    return own_results(thread & 15u, 16u);
}

fn weighted_value(tile: mat4x4<f32>, head: u32, first_row: u32, first_col: u32) -> mat4x4<f32> {
    // Weights are at most 1. So scaled, what the range of f16 loses of one is below 2^-39.
    multiply_by_values(tile * 0x1p15f, head, vec2(first_col, first_row), 4u);
    return own_results(4u * (thread & 15u), 1u) * 0x1p-15f;
}
