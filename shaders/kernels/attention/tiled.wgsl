// Attention in f32 for 64 queries a workgroup, over tiles of 64 keys, with a running peak and sum. The threads form 16 x 16.
// Each scores 4 queries against 4 keys that lie 16 apart, and sums 4 columns of the values in each 64 of them, its `Chunks`.
// Both products go through workgroup memory, 16 of their inner indices at a time.

alias Exchanged = array<i32, 4>;

// A line of four quads is followed by a spare one, which puts neighbouring lines in different banks.
var<workgroup> left: array<vec4<f32>, 64 * 5>;
var<workgroup> right: array<vec4<f32>, 64 * 5>;

fn vector(quad: Quad) -> vec4<f32> {
    return vec4(quad[0], quad[1], quad[2], quad[3]);
}

// The greatest, or the sum, among the 16 threads that share four queries. Floats travel as ints, which order as they do.
fn across_team(own: vec4<i32>, adds: bool) -> vec4<i32> {
    var all = own;
    for (var apart = 1u; apart < 16u; apart <<= 1u) {
        let both = partners(Exchanged(all.x, all.y, all.z, all.w), apart);
        let lower = vec4(both.lower[0], both.lower[1], both.lower[2], both.lower[3]);
        let upper = vec4(both.upper[0], both.upper[1], both.upper[2], both.upper[3]);
        all = select(max(lower, upper), bitcast<vec4<i32>>(bitcast<vec4<f32>>(lower) + bitcast<vec4<f32>>(upper)), adds);
    }
    return all;
}

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    number_thread(invocation);
    let row_tiles = (params.rows + 63u) / 64u;
    let split = group % params.splits;
    // Under a causal mask the last queries take longest, so they start first.
    let first_row = (row_tiles - 1u - group / params.splits % row_tiles) * 64u;
    let head = group / params.splits / row_tiles;
    let across = thread & 15u;
    let down = thread >> 4u;
    let row = first_row + 4u * down;
    let end = end_of(split, first_row + 63u);

    // In these, a vector runs along the thread's four queries.
    var peak = vec4(nothing());
    var weights = vec4(0.0);
#for H in 0..$Chunks
    var sums_$H = mat4x4<f32>();
#end
    for (var base = split * params.split_len; base < end; base += 64u) {
        var scores = mat4x4<f32>();
        for (var col = 0u; col < params.depth; col += 16u) {
            let line = thread >> 2u;
            left[thread + line] = vector(query_quad(head, first_row + line, col + 4u * (thread & 3u)));
            right[thread + line] = vector(key_quad(head, base + line, col + 4u * (thread & 3u)));
            workgroupBarrier();
#for Q in 0..4
#for R in 0..4
            let query_$Q_$R = left[down * 20u + $(5 * $R + $Q)];
#end
#for C in 0..4
            let key_$Q_$C = right[across * 5u + $(80 * $C + $Q)];
#for L in 0..4
            scores[$C] += vec4(query_$Q_0[$L], query_$Q_1[$L], query_$Q_2[$L], query_$Q_3[$L]) * key_$Q_$C[$L];
#end
#end
#end
            workgroupBarrier();
        }

        var greatest = vec4<i32>();
#for R in 0..4
        greatest[$R] = F32_Greatest_lift(peak[$R], 0u);
#for C in 0..4
        scores[$C][$R] = score(scores[$C][$R], head, row + $R, base + across + $(16 * $C), end);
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
        weights = weights * fading + ((scores[0] + scores[1]) + (scores[2] + scores[3]));

        for (var first_key = base; first_key < base + 64u; first_key += 16u) {
            left[across * 17u + down] = scores[0];
            scores = mat4x4(scores[1], scores[2], scores[3], scores[0]);
#for H in 0..$Chunks
            right[thread] = vector(value_quad(head, first_key + down, $(64 * $H) + 4u * across));
            workgroupBarrier();
            // Rounding errors grow with the length of a chain of adds, so each 16 keys start one of their own.
            var part_$H = mat4x4<f32>();
            for (var key = 0u; key < 16u; key += 8u) {
#for K in 0..8
                let weight_$K = left[(key + $K) * 17u + down];
                let value_$K = right[(key + $K) * 16u + across];
#for L in 0..4
                part_$H[$L] += weight_$K * value_$K[$L];
#end
#end
            }
#for L in 0..4
            sums_$H[$L] = sums_$H[$L] * fading + part_$H[$L];
#end
            workgroupBarrier();
#end
            fading = vec4(1.0);
        }
    }

    weights = bitcast<vec4<f32>>(across_team(bitcast<vec4<i32>>(weights), true));
    // The opaque bounds keep these loops: unrolled, the epilogue would be compiled once for each result.
    for (var chunk = 0u; chunk < $Chunks + params.zero; chunk++) {
        for (var own = 0u; own < 4u + params.zero; own++) {
            let values = Quad(sums_0[0][own], sums_0[1][own], sums_0[2][own], sums_0[3][own]);
            finish(head, row + own, 16u * chunk + across, split, Sum(values, weights[own], peak[own]));
        }
#for H in 1..$Chunks
        sums_$($H - 1) = sums_$H;
#end
    }
}
