// Attention in f32 for 64 queries a workgroup, over tiles of 64 keys, with a running peak and sum. The result has `Chunks`
// of 64 columns.
//
// `Backwards`, it gives the gradient by the queries, which is a sum of the keys with weights that are those of attention
// times a slope. It also leaves what attention/backwards.wgsl needs to know of each query.

#let Ports = query params.depth, key params.depth, value params.width,$Further
#let Products = query key params.depth,$Slopes
#let Weighted = $Summed

#if $Backwards
// The peak, one over the sum of the weights, and the slope's offset.
@group(0) @binding($OwnBinding) var<storage, read_write> of_queries: array<vec4<f32>>;
#end

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    number_thread(invocation);
    let tile = tile_at(group);
    let head = tile.head;
    let across = thread & 15u;
    let row = tile.first_row + 4u * (thread >> 4u);

#if $Backwards
    var offset = vec4(0.0);
    for (var col = 4u * across; col < params.width; col += 64u) {
#for R in 0..4
        let terms_$R = vector(cotangent_quad(head, row + $R, col)) * vector(result_quad(head, row + $R, col));
        offset[$R] += (terms_$R.x + terms_$R.y) + (terms_$R.z + terms_$R.w);
#end
    }
    offset = team_sum(offset);
#end

    let late = late_scale();
    var peak = vec4(nothing());
    var weights = vec4(0.0);
#for H in 0..$Chunks
    var sums_$H = mat4x4<f32>();
#end
    for (var base = tile.first_key; base < tile.end; base += 64u) {
        var scores = query_by_key(head, tile.first_row, base);
        var greatest = vec4<i32>();
#for R in 0..4
        greatest[$R] = F32_Greatest_lift(peak[$R], 0u);
#for C in 0..4
        scores[$C][$R] = score(F32_mul(scores[$C][$R], late), bias(head, row + $R, base + across + $(16 * $C), tile.end));
        greatest[$R] = max(greatest[$R], F32_Greatest_lift(scores[$C][$R], 0u));
#end
#end
        greatest = across_team(greatest, false);
        var fading = vec4(0.0);
#for R in 0..4
        let peak_$R = F32_max_finish(greatest[$R], 0u, vec2<u32>());
        fading[$R] = F32_weight(peak[$R], peak_$R);
        peak[$R] = peak_$R;
#for C in 0..4
        scores[$C][$R] = F32_weight(scores[$C][$R], peak_$R);
#end
#end
        let before = weights;
        weights = weights * fading + team_sum((scores[0] + scores[1]) + (scores[2] + scores[3]));
#for R in 0..4
        fading[$R] = F32_mul(fading[$R], rescaling(before[$R], weights[$R]));
#for C in 0..4
        scores[$C][$R] *= shrinking(weights[$R]);
#end
#end
#if $Backwards
        let slopes = cotangent_by_value(head, tile.first_row, base);
#for C in 0..4
        let by_product_$C = scores[$C] * (slopes[$C] - offset) * scale();
#for R in 0..4
        scores[$C][$R] = F32_select(F32_is_zero(scores[$C][$R]), 0.0, by_product_$C[$R]);
#end
#end
#end

#for H in 0..$Chunks
        let part_$H = weighted_$Summed(scores, head, base, $(64 * $H)u);
#for L in 0..4
        sums_$H[$L] = sums_$H[$L] * fading + part_$H[$L];
#end
#end
    }

#if $Backwards
    // A key that is seen and not finite has left its query's peak NaN or +inf, or has a weight of 0.
    if across < 4u && row + across < params.rows {
        let per_weight = F32_per_weight(peak[across], weights[across]);
        of_queries[head * params.rows + row + across] = vec4(peak[across], per_weight, offset[across], 0.0);
    }
#else
    // Two at a time, to stay within the limit on loop trips.
    for (var key = first_spoilt_line(); key < tile.end; key += 2u) {
#for K in 0..2
        let seen_$K = vec4(
#for R in 0..4
            sees(head, row + $R, key + $K, tile.end),
#end
        );
#for H in 0..$Chunks
        sums_$H = with_spoilt(sums_$H, seen_$K, value_quad(head, key + $K, $(64 * $H) + 4u * across));
#end
#end
    }
#end
    // The opaque bounds keep these loops: unrolled, the epilogue would be compiled once for each result.
    for (var chunk = 0u; chunk < $Chunks + params.zero; chunk++) {
        for (var own = 0u; own < 4u + params.zero; own++) {
            finish(head, row + own, 16u * chunk + across, tile.split, Sum(row_of(sums_0, own), weights[own], peak[own]));
        }
#for H in 1..$Chunks
        sums_$($H - 1) = sums_$H;
#end
    }
}
