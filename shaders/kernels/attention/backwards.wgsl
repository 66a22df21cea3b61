// The gradient of attention by 64 keys and their values a workgroup, over tiles of 64 queries. A row of the result has the
// key's `KeyChunks` of 64 columns, and from the next multiple of 4 on the value's `Chunks`.

#let Ports = query params.depth, key params.depth, value params.width, cotangent params.width
#let Products = key query params.depth, value cotangent params.width
#let Weighted = query, cotangent

// As attention/tiled.wgsl left them.
@group(0) @binding($OwnBinding) var<storage, read> of_queries: array<vec4<f32>>;

fn store(sums: mat4x4<f32>, head: u32, key: u32, start: u32, col: u32, size: u32) {
    for (var own = 0u; own < 4u + params.zero; own++) {
        if key + own <= params.out_last_row && col < size {
            out_store(head, key + own, start + col, array<F32, 4>(sums[0][own], sums[1][own], sums[2][own], sums[3][own]));
        }
    }
}

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    number_thread(invocation);
    let key_tiles = params.key_last_row / 64u + 1u;
    let first_key = group % key_tiles * 64u;
    let head = group / key_tiles;
    let across = thread & 15u;
    let key = first_key + 4u * (thread >> 4u);

#for H in 0..$KeyChunks
    var by_key_$H = mat4x4<f32>();
#end
#for H in 0..$Chunks
    var by_value_$H = mat4x4<f32>();
#end
    let late = late_scale();
    for (var base = select(0u, first_key, params.is_causal != 0u); base < params.rows; base += 64u) {
        var weights = key_by_query(head, first_key, base);
        var slopes = value_by_cotangent(head, first_key, base);
#for C in 0..4
        let row_$C = base + across + $(16 * $C);
        let known_$C = of_queries[head * params.rows + min(row_$C, params.rows - 1u)];
        let end_$C = select(0u, params.key_last_row + 1u, row_$C < params.rows);
#for R in 0..4
        let score_$C_$R = score(F32_mul(weights[$C][$R], late), bias(head, row_$C, key + $R, end_$C));
        let weight_$C_$R = F32_weight(score_$C_$R, known_$C.x) * known_$C.y;
        weights[$C][$R] = F32_select(is_nothing(score_$C_$R), 0.0, weight_$C_$R);
        let slope_$C_$R = F32_sub(F32_sub(slopes[$C][$R], known_$C.z), known_$C.w);
        slopes[$C][$R] = F32_select(is_nothing(score_$C_$R), 0.0, slope_$C_$R * weight_$C_$R * scale());
#end
#end
#for H in 0..$KeyChunks
        by_key_$H += weighted_query(slopes, head, base, $(64 * $H)u);
#end
#for H in 0..$Chunks
        by_value_$H += weighted_cotangent(weights, head, base, $(64 * $H)u);
#end
    }

    // A query that is not finite has spoilt its slopes already. Two at a time, to stay within the limit on loop trips.
    for (var row = first_spoilt_line(); row < params.rows; row += 2u) {
#for K in 0..2
        let seen_$K = vec4(
#for R in 0..4
            sees(head, row + $K, key + $R, params.key_last_row + 1u),
#end
        );
#for H in 0..$Chunks
        by_value_$H = with_spoilt(by_value_$H, seen_$K, cotangent_quad(head, row + $K, $(64 * $H) + 4u * across));
#end
#end
    }

#for H in 0..$KeyChunks
    store(by_key_$H, head, key, 0u, $(64 * $H) + 4u * across, params.depth);
#end
#for H in 0..$Chunks
    store(by_value_$H, head, key, (params.depth + 3u) & ~3u, $(64 * $H) + 4u * across, params.width);
#end
}
