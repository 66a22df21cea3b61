// Attention in f32 for 64 queries a workgroup, over tiles of 64 keys, with a running peak and sum. The result has `Chunks`
// of 64 columns.
//
// `Backwards`, it gives the gradient by the queries, which is a sum of the keys with weights that are those of attention
// times a slope. It also leaves what attention/backwards.wgsl needs to know of each query.
//
// A slope is the cotangent times a value, less its mean over the keys. That is about the `offset`, the cotangent times the result.
// Where one key has nearly all the weight, the result has rounded to its value, and its true slope is in the `excess` of the mean.

#let Ports = query params.depth, key params.depth, value params.width,$Further
#let Products = query key params.depth,$Slopes
#let Weighted = $Summed

#if $Backwards
// The peak, one over the sum of the weights, and the slope's offset and excess.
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
    // It is summed as the slopes are, so that it cancels that of such a key exactly.
    let pairs = cotangent_by_result(head, tile.first_row, tile.first_row);
    var offset = vec4(0.0);
#for C in 0..4
#for R in 0..4
    offset[$R] = F32_select(row + $R == tile.first_row + across + $(16 * $C), pairs[$C][$R], offset[$R]);
#end
#end
    offset = team_sum(offset);
    var excess = vec4(0.0);
    var heaviest = vec4<i32>();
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
#if $Backwards
        let is_peak_$C_$R = F32_Greatest_lift(scores[$C][$R], 0u) == greatest[$R];
        heaviest[$R] = select(heaviest[$R], i32(base + across + $(16 * $C)), is_peak_$C_$R);
#end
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
        excess *= fading;
#for C in 0..4
#for R in 0..4
        let term_$C_$R = F32_mul(scores[$C][$R], F32_sub(slopes[$C][$R], offset[$R]));
        let kept_$C_$R = F32_select(F32_is_zero(scores[$C][$R]), 0.0, term_$C_$R);
        excess[$R] += kept_$C_$R;
        scores[$C][$R] = F32_select(F32_is_zero(kept_$C_$R), 0.0, kept_$C_$R * scale());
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
    // The excess matters only beside such a key, which can therefore stand for the mean of the keys.
    excess = team_sum(excess);
    heaviest = across_team(heaviest, false);
#for R in 0..4
#for H in 0..$Chunks
    let key_$R_$H = vector(key_quad(head, u32(heaviest[$R]), $(64 * $H) + 4u * across));
#for L in 0..4
    let share_$R_$H_$L = F32_mul(F32_mul(excess[$R], scale()), key_$R_$H[$L]);
    sums_$H[$L][$R] -= F32_select(F32_is_zero(excess[$R]), 0.0, share_$R_$H_$L);
#end
#end
#end
    // A key that is seen and not finite has left its query's peak NaN or +inf, or has a weight of 0.
    if across < 4u && row + across < params.rows {
        let per_weight = F32_per_weight(peak[across], weights[across]);
        let mean = excess[across] * F32_per_weight(peak[across], F32_mul(weights[across], shrinking(weights[across])));
        of_queries[head * params.rows + row + across] = vec4(peak[across], per_weight, offset[across], mean);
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
