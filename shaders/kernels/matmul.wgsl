// Matrix products: each thread keeps a `Rows` x `Cols` tile of the result in registers, and the port `out` applies the
// fused epilogue. A long inner dimension is cut into splits, whose results are stored as further batches.
//
// With `Staged`, a workgroup of 16 x 16 threads first copies slabs of both operands into workgroup memory. A thread's
// tile then consists of 4 x 4 pieces that lie 64 apart, so that neighbouring threads read neighbouring words.

struct Tile {
#for R in 0..$Rows
#for C in 0..$Cols
    at_$R_$C: $T,
#end
#end
}

// Rounding errors grow with the length of a chain of adds, so short chains are added to a second one.
fn add_tiles(a: Tile, b: Tile) -> Tile {
    var sum: Tile;
#for R in 0..$Rows
#for C in 0..$Cols
    sum.at_$R_$C = $T_add(a.at_$R_$C, b.at_$R_$C);
#end
#end
    return sum;
}

#if $Staged
const ROW_QUADS = u32($Rows) / 4u;
const SLAB_QUADS = 16u * ROW_QUADS;
// For each inner index of a slab, the rows of `a` and then the columns of `b`, in fours.
var<workgroup> slabs: array<vec4<$T>, 2u * $Depth * SLAB_QUADS>;

// A 4 x 4 block of a slab as one vector for each inner index. Half of the threads fetch from `a` and half from `b`.
fn fetch(outer: u32, corner: vec2<u32>, quad: u32, k: u32, end: u32, from_b: bool) -> array<vec4<$T>, 4> {
    var fetched: array<vec4<$T>, 4>;
    let at = select(corner.y, corner.x, from_b) + 4u * quad;
    if k < end && at <= select(params.out_last_row, params.out_last_col, from_b) {
        if from_b {
            let b = b_block(outer, k, at);
#for K in 0..4
            fetched[$K] = vec4<$T>(b[4 * $K], b[4 * $K + 1], b[4 * $K + 2], b[4 * $K + 3]);
#end
        } else {
            let a = a_block(outer, at, k);
#for K in 0..4
            fetched[$K] = vec4<$T>(a[$K], a[4 + $K], a[8 + $K], a[12 + $K]);
#end
        }
#for K in 1..4
        fetched[$K] = select(vec4<$T>(), fetched[$K], k + $K < end);
#end
    }
    return fetched;
}

fn multiply(outer: u32, corner: vec2<u32>, thread: u32, first: u32, end: u32) -> Tile {
    let from_b = thread >= 128u;
    let quad = thread % SLAB_QUADS;
    let depth = (thread % 128u) / SLAB_QUADS * 4u;
    var fetched = fetch(outer, corner, quad, first + depth, end, from_b);
    var total: Tile;
    for (var k = first; k < end;) {
        let chain_end = min(end, k + params.chain);
        var chain = Tile();
        for (; k < chain_end; k += $Depth) {
#for K in 0..4
            slabs[(2u * (depth + $K) + u32(from_b)) * SLAB_QUADS + quad] = fetched[$K];
#end
            workgroupBarrier();
            // Fetching the next slab now hides its latency behind the arithmetic.
            fetched = fetch(outer, corner, quad, k + $Depth + depth, end, from_b);
            for (var inner = 0u; inner < $Depth; inner++) {
#for R in 0..$Rows
                let a_$R = slabs[2u * inner * SLAB_QUADS + $R / 4 * 16 + thread / 16u][$R % 4];
                let b_$R = slabs[(2u * inner + 1u) * SLAB_QUADS + $R / 4 * 16 + thread % 16u][$R % 4];
#end
#for R in 0..$Rows
#for C in 0..$Cols
                chain.at_$R_$C = $T_accumulate(chain.at_$R_$C, a_$R, b_$C);
#end
#end
            }
            workgroupBarrier();
        }
        total = add_tiles(total, chain);
    }
    return total;
}

// Where row or column number `at` of a thread's tile lies in its workgroup's.
fn spread(at: u32, thread: u32) -> u32 {
    return at / 4u * 64u + thread * 4u + at % 4u;
}
#else
fn multiply(outer: u32, corner: vec2<u32>, first: u32, end: u32) -> Tile {
    var total: Tile;
    for (var k = first; k < end;) {
        let chain_end = min(end, k + params.chain);
        var chain = Tile();
        for (; k < chain_end; k += $Depth) {
            let a = a_block(outer, corner.y, k);
            let b = b_block(outer, k, corner.x);
#for K in 0..$Depth
            let inside_$K = !$Ragged || k + $K < end;
#for R in 0..$Rows
            let a_$R_$K = $T_select(inside_$K, a[$R * $Depth + $K], $T());
#end
#for C in 0..$Cols
            let b_$K_$C = $T_select(inside_$K, b[$K * $Cols + $C], $T());
#for R in 0..$Rows
            chain.at_$R_$C = $T_accumulate(chain.at_$R_$C, a_$R_$K, b_$K_$C);
#end
#end
#end
        }
        total = add_tiles(total, chain);
    }
    return total;
}
#end

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
#if $Staged
    let unit = group;
    let unit_size = vec2<u32>(16 * $Cols, 16 * $Rows);
#else
    let unit = group * $Threads + thread;
    let unit_size = vec2<u32>($Cols, $Rows);
#end
    let layer_units = params.units_across * params.units_down;
    let layer = unit / layer_units;
    if group >= params.end_group || layer >= params.batches * params.splits {
        return;
    }
    // Units go down one band of columns before the next, so that the band's part of `b` stays in the cache.
    let in_layer = unit - layer * layer_units;
    let left = in_layer / (params.band_units * params.units_down) * params.band_units;
    let in_band = in_layer - left * params.units_down;
    let width = min(params.band_units, params.units_across - left);
    let corner = vec2<u32>(left + in_band % width, in_band / width) * unit_size;
    let split = layer / params.batches;
    let first = split * params.split_len;
    let end = min(first + params.split_len, params.a_last_col + 1u);
#if $Staged
    let tile = multiply(layer - split * params.batches, corner, thread, first, end);
#else
    let tile = multiply(layer - split * params.batches, corner, first, end);
#end

    var results = array(
#for R in 0..$Rows
#for C in 0..$Cols
        tile.at_$R_$C,
#end
#end
    );
    // The opaque bound keeps this a loop: unrolled, the epilogue would be compiled once for each result.
    for (var at = 0u; at < $Rows * $Cols + params.zero; at += $Lanes) {
#if $Staged
        let row = corner.y + spread(at / $Cols, thread / 16u);
        let col = corner.x + spread(at % $Cols, thread % 16u);
#else
        let row = corner.y + at / $Cols;
        let col = corner.x + at % $Cols;
#end
        if row <= params.out_last_row && col <= params.out_last_col {
            out_store(layer, row, col, array(
#for L in 0..$Lanes
                results[$L],
#end
            ));
        }
        // Moving the rest up compiles in a third of the time that indexing them by `at` takes.
#for I in 0..$Rest
        results[$I] = results[$I + $Lanes];
#end
    }
}
