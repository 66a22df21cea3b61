// attention/tiled.wgsl on matrix units, for operands in f16 whose depth is up to `Steps` times 16.
//
// The units' results are a tile of 4 x 4 blocks of 16 x 16, each made of matrices of `Size` x `Size`. A subgroup has one band of
// 16 queries, which stay in its registers, and shares that band's blocks with every fourth subgroup, so that it takes up to
// `Blocks` of them. The tile comes back to the threads through `results`. There four threads share a query, and each has four
// columns in every block.

#let Ports = query params.depth, key params.depth, value params.width
#let Side = $(16 / $Size)
#let Slabs = $($Steps + 3)
#let Slabs = $($Slabs / 4)
alias Left = coop_mat$($Size)x$Size<f16, A>;
alias Right = coop_mat$($Size)x$Size<f16, B>;
alias Sums = coop_mat$($Size)x$Size<f32, C>;

// Each line is followed by 16 spare bytes, which keeps a matrix's lines in different banks. Those of `results` also pass a
// value between a query's threads.
var<workgroup> stage_a: array<f16, 64 * 72>;
var<workgroup> stage_b: array<f16, 32 * 72>;
var<workgroup> results: array<f32, 64 * 68>;

fn halves(values: vec4<f32>) -> vec2<u32> {
    let low = vec2(F16_from_F32(values.x), F16_from_F32(values.z));
    return low | (vec2(F16_from_F32(values.y), F16_from_F32(values.w)) << vec2(16u));
}

#for X in a, b
fn put_$X(at: u32, words: vec2<u32>) {
    let all = vec4(bitcast<vec2<f16>>(words.x), bitcast<vec2<f16>>(words.y));
#for L in 0..4
    stage_$X[at + $L] = all[$L];
#end
}
#end

fn results_at(at: u32) -> vec4<f32> {
    return vec4(results[at], results[at + 1u], results[at + 2u], results[at + 3u]);
}

@compute @workgroup_size($Threads)
fn main(
    @builtin(workgroup_id) id: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
    @builtin(num_subgroups) subgroups: u32,
    @builtin(subgroup_id) subgroup: u32,
) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    let tile = tile_at(group);
    let head = tile.head;
    let line = thread >> 2u;
    let row = tile.first_row + line;
    let col = 4u * (thread & 3u);
    let spare = line * 68u + 64u;
    let band = subgroup % 4u * 16u;
#for B in 0..$Blocks
    let block_$B = (subgroup / 4u + $B * (subgroups / 4u)) * 16u;
#end
    var at: u32;

#for S in 0..$Slabs
#for J in 0..4
#if 4 * $S + $J < $Steps
    put_a(line * 72u + $(16 * $J) + col, halves(vector(query_quad(head, row, $(64 * $S + 16 * $J) + col))));
#end
#end
    workgroupBarrier();
#for K in 0..4 * $Side
#if 4 * $S + $K / $Side < $Steps
#for R in 0..$Side
    at = (band + $($R * $Size)) * 72u + $($K * $Size);
    let query_$S_$K_$R = coopLoadT<Left>(&stage_a[at], 72u);
#end
#end
#end
    workgroupBarrier();
#end

    var peak = nothing();
    var weights = 0.0f;
#for H in 0..$Chunks
    var sums_$H = mat4x4<f32>();
#end
    for (var base = tile.first_key; base < tile.end; base += 64u) {
#for B in 0..$Blocks
#for M in 0..$Side * $Side
        var chain_$B_$M = Sums();
#end
#end
#for S in 0..$Slabs
#if $S > 0
        workgroupBarrier();
#end
#for J in 0..4
#if 4 * $S + $J < $Steps
        put_a(line * 72u + $(16 * $J) + col, halves(vector(key_quad(head, base + line, $(64 * $S + 16 * $J) + col))));
#end
#end
        workgroupBarrier();
#for B in 0..$Blocks
        if block_$B < 64u {
#for K in 0..4 * $Side
#if 4 * $S + $K / $Side < $Steps
#for C in 0..$Side
            at = (block_$B + $($C * $Size)) * 72u + $($K * $Size);
            let key_$K_$C = coopLoad<Right>(&stage_a[at], 72u);
#for R in 0..$Side
#let M = $($R * $Side + $C)
            chain_$B_$M = coopMultiplyAdd(query_$S_$K_$R, key_$K_$C, chain_$B_$M);
#end
#end
#end
#end
#if $S + 1 == $Slabs
#for M in 0..$Side * $Side
            at = (band + $($M / $Side * $Size)) * 68u + block_$B + $($M % $Side * $Size);
            coopStoreT(chain_$B_$M, &results[at], 68u);
#end
#end
        }
#end
#end
        workgroupBarrier();

        var greatest = F32_Greatest_lift(peak, 0u);
#for J in 0..4
        var scores_$J = results_at(line * 68u + $(16 * $J) + col);
#for L in 0..4
        scores_$J[$L] = score(F32_mul(scores_$J[$L], scale()), bias(head, row, base + $(16 * $J + $L) + col, tile.end));
        greatest = max(greatest, F32_Greatest_lift(scores_$J[$L], 0u));
#end
#end
        results[spare + (thread & 3u)] = F32_max_finish(greatest, 0u, vec2<u32>());
        workgroupBarrier();
#for L in 0..4
        greatest = max(greatest, F32_Greatest_lift(results[spare + $L], 0u));
#end
        let before = peak;
        peak = F32_max_finish(greatest, 0u, vec2<u32>());
        let fading = F32_weight(before, peak);

        // One half would keep 11 bits of a weight, so it goes in as the sum of two, which keeps 22. So scaled, what the range of
        // f16 loses of it is below 2^-39.
#for J in 0..4
#for L in 0..4
        scores_$J[$L] = F32_weight(scores_$J[$L], peak) * 0x1p15f;
#end
        let leading_$J = bitcast<vec4<f32>>(bitcast<vec4<u32>>(scores_$J) & vec4(0xffffe000u));
        let high_$J = halves(leading_$J);
        let low_$J = halves(scores_$J - leading_$J);
#end
        let added = (scores_0 + scores_1) + (scores_2 + scores_3);
        weights = weights * fading + ((added.x + added.y) + (added.z + added.w)) * 0x1p-15f;

#for H in 0..$Chunks
#for B in 0..$Blocks
#for M in 0..$Side * $Side
        chain_$B_$M = Sums();
#end
#end
#for Half in 0..2
#for I in 0..2
#let J = $(2 * $Half + $I)
        put_a(line * 72u + $(16 * $I) + col, high_$J);
        put_a(line * 72u + $(16 * $I + 32) + col, low_$J);
        let key_$H_$J = base + $(16 * $J) + (thread >> 4u);
        let values_$H_$J = finite_part(key_$H_$J, value_quad(head, key_$H_$J, $(64 * $H) + 4u * (thread & 15u)));
        put_b(($(16 * $I) + (thread >> 4u)) * 72u + 4u * (thread & 15u), halves(values_$H_$J));
#end
        workgroupBarrier();
        for (var inner = 0u; inner < 32u; inner += $Size) {
#for R in 0..$Side
            at = (band + $($R * $Size)) * 72u + inner;
            let highs_$R = coopLoadT<Left>(&stage_a[at], 72u);
            at += 32u;
            let lows_$R = coopLoadT<Left>(&stage_a[at], 72u);
#end
#for B in 0..$Blocks
            if block_$B < min(64u, params.width - $(64 * $H)) {
#for C in 0..$Side
                at = inner * 72u + block_$B + $($C * $Size);
                let value_$C = coopLoadT<Right>(&stage_b[at], 72u);
#for R in 0..$Side
#let M = $($R * $Side + $C)
                chain_$B_$M = coopMultiplyAdd(highs_$R, value_$C, coopMultiplyAdd(lows_$R, value_$C, chain_$B_$M));
#end
#end
            }
#end
        }
#if $Half == 1
#for B in 0..$Blocks
        if block_$B < 64u {
#for M in 0..$Side * $Side
            at = (band + $($M / $Side * $Size)) * 68u + block_$B + $($M % $Side * $Size);
            coopStoreT(chain_$B_$M, &results[at], 68u);
#end
        }
#end
#end
        workgroupBarrier();
#end
#for J in 0..4
        sums_$H[$J] = sums_$H[$J] * fading + results_at(line * 68u + $(16 * $J) + col) * 0x1p-15f;
#end
#end
    }

    results[spare + (thread & 3u)] = weights;
    for (var key = first_spoilt_line(); key < tile.end; key++) {
        if sees(head, row, key, tile.end) {
#for H in 0..$Chunks
#for J in 0..4
            sums_$H[$J] += bitcast<vec4<f32>>(spoilt_part(value_quad(head, key, $(64 * $H + 16 * $J) + col)));
#end
#end
        }
    }
    let shares = results_at(spare);
    weights = (shares.x + shares.y) + (shares.z + shares.w);
    // The opaque bounds keep these loops: unrolled, the epilogue would be compiled once for each result.
    for (var chunk = 0u; chunk < $Chunks + params.zero; chunk++) {
        for (var own = 0u; own < 4u + params.zero; own++) {
            let sum = sums_0[0] * shrinking(weights);
            let quad = 16u * chunk + 4u * own + (thread & 3u);
            finish(head, row, quad, tile.split, Sum(Quad(sum.x, sum.y, sum.z, sum.w), weights, peak));
            sums_0 = mat4x4(sums_0[1], sums_0[2], sums_0[3], sums_0[0]);
        }
#for H in 1..$Chunks
        sums_$($H - 1) = sums_$H;
#end
    }
}
