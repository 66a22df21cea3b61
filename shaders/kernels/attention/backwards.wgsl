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
    for (var base = select(0u, first_key, params.is_causal != 0u); base < params.rows; base += 64u) {
        var weights = key_by_query(head, first_key, base);
        var slopes = value_by_cotangent(head, first_key, base);
#for C in 0..4
        let row_$C = base + across + $(16 * $C);
        let known_$C = of_queries[head * params.rows + min(row_$C, params.rows - 1u)];
        let end_$C = select(0u, params.key_last_row + 1u, row_$C < params.rows);
#for R in 0..4
        weights[$C][$R] = F32_weight(score(weights[$C][$R], head, row_$C, key + $R, end_$C), known_$C.x) * known_$C.y;
#end
        slopes[$C] = (slopes[$C] - known_$C.z) * weights[$C] * scale();
#end
#for H in 0..$KeyChunks
        by_key_$H += weighted_query(slopes, head, base, $(64 * $H)u);
#end
#for H in 0..$Chunks
        by_value_$H += weighted_cotangent(weights, head, base, $(64 * $H)u);
#end
    }

#for H in 0..$KeyChunks
    store(by_key_$H, head, key, 0u, $(64 * $H) + 4u * across, params.depth);
#end
#for H in 0..$Chunks
    store(by_value_$H, head, key, (params.depth + 3u) & ~3u, $(64 * $H) + 4u * across, params.width);
#end
}
