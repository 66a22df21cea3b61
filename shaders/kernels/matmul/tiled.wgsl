// Matrix products in register tiles. A workgroup of 16 x 16 threads copies `Depth` inner indices of both operands into
// workgroup memory, and fetches the next while it multiplies these. With two `Buffers` it needs one barrier for each.
// A thread's tile consists of 4 x 4 pieces that lie 64 apart, so that neighbouring threads read neighbouring words.

#if $T == F32 || $T == U32
alias Quad = vec4<$T>;
#else
alias Quad = array<$T, 4>;
#end
// The rows of `a`, or the columns of `b`, that a workgroup has for one inner index, in fours.
const QUADS = 4u * $Rows;
// The spare one puts a quad's inner indices in different banks.
const LINE = QUADS + 1u;
var<workgroup> stage_a: array<Quad, $Buffers * $Depth * LINE>;
var<workgroup> stage_b: array<Quad, $Buffers * $Depth * LINE>;

// The quad and the inner index that a thread fetches. Neighbouring threads go the way in which the operand lies.
fn fetched_by(thread: u32, along_inner: bool) -> vec2<u32> {
    let own = thread % ($Depth * QUADS);
    return select(vec2(own % QUADS, own / QUADS), vec2(own / $Depth, own % $Depth), along_inner);
}

fn quad(values: array<$T, 4>, is_inside: bool) -> Quad {
    return Quad(
#for L in 0..4
        $T_select(is_inside, values[$L], $T()),
#end
    );
}

#if $Carry == Packed
// Rounding errors grow with the length of a chain of adds, but a second tile of sums would not fit in the registers. So
// from time to time the leading 8 digits of a sum move to half of a word, and the chain goes on from the small rest.
struct Carried {
    leading: u32,
    rest: f32,
}

fn carry(leading: u32, rest: f32) -> Carried {
    let sum = F32_add(bitcast<f32>(leading), rest);
    let moved = select(leading, bitcast<u32>(sum) & 0xffff0000u, F32_is_finite(sum));
    return Carried(moved, F32_add(F32_barrier(bitcast<f32>(leading) - bitcast<f32>(moved)), rest));
}
#end

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    let unit = unit_at(group);
    let corner = unit.place * $(16 * $Rows)u;
    // Each 32 threads form a patch of 4 x 8.
    let across = (thread & 7u) | ((thread >> 2u) & 8u);
    let down = ((thread >> 3u) & 3u) | ((thread >> 4u) & 12u);

    let from_a = fetched_by(thread, $AAlongInner);
    let from_b = fetched_by(thread, $BAlongInner);
    let row = min(corner.y + 4u * from_a.x, params.out_last_row & ~3u);
    let col = min(corner.x + 4u * from_b.x, params.out_last_col & ~3u);
#if $Axes > 0
    find_windows(unit.batch, vec2(col, row));
#end
    var next_a = a_block(unit.batch, row, min(unit.first + from_a.y, unit.end - 1u));
    var next_b = b_block(unit.batch, min(unit.first + from_b.y, unit.end - 1u), col);

    var tile: Tile;
#if $Carry == Packed
    var leading: array<u32, $($Rows * $Cols / 2)>;
#end
#if $Carry == Whole
    var total: Tile;
#end
    var stage = 0u;
    for (var k = unit.first; k < unit.end;) {
        let chain_end = min(unit.end, k + params.chain_steps * $Depth);
        for (; k < chain_end; k += $Depth) {
            if $Depth * QUADS == $Threads || thread < $Depth * QUADS {
                stage_a[stage + from_a.y * LINE + from_a.x] = quad(next_a, k + from_a.y < unit.end);
                stage_b[stage + from_b.y * LINE + from_b.x] = quad(next_b, k + from_b.y < unit.end);
            }
            workgroupBarrier();
            next_a = a_block(unit.batch, row, min(k + $Depth + from_a.y, unit.end - 1u));
            next_b = b_block(unit.batch, min(k + $Depth + from_b.y, unit.end - 1u), col);
            // Around a loop that is left rolled, AMD's compiler moves the fetch above to after the arithmetic.
            for (var inner = 0u; inner < $Depth; inner += $Unrolled) {
                let line = stage + inner * LINE;
#for K in 0..$Unrolled
#for Q in 0..$Rows / 4
                let a_$K_$Q = stage_a[line + $K * LINE + down + $(16 * $Q)];
#end
#for Q in 0..$Cols / 4
                let b_$K_$Q = stage_b[line + $K * LINE + across + $(16 * $Q)];
#for R in 0..$Rows
#for C in 4 * $Q..4 * $Q + 4
                tile.at_$R_$C = $T_accumulate(tile.at_$R_$C, a_$K_$($R / 4)[$($R % 4)], b_$K_$Q[$($C % 4)]);
#end
#end
#end
#end
            }
#if $Buffers == 2
            stage = $Depth * LINE - stage;
#else
            workgroupBarrier();
#end
        }
#if $Carry == Packed
#for R in 0..$Rows
#for P in 0..$Cols / 2
        {
            let even = carry(leading[$($R * $Cols / 2 + $P)] << 16u, tile.at_$R_$(2 * $P));
            let odd = carry(leading[$($R * $Cols / 2 + $P)] & 0xffff0000u, tile.at_$R_$(2 * $P + 1));
            leading[$($R * $Cols / 2 + $P)] = (even.leading >> 16u) | odd.leading;
            tile.at_$R_$(2 * $P) = even.rest;
            tile.at_$R_$(2 * $P + 1) = odd.rest;
        }
#end
#end
#end
#if $Carry == Whole
        total = add_tiles(total, tile);
        tile = Tile();
#end
    }

#if $Carry == Packed
#for R in 0..$Rows
#for P in 0..$Cols / 2
    tile.at_$R_$(2 * $P) += bitcast<f32>(leading[$($R * $Cols / 2 + $P)] << 16u);
    tile.at_$R_$(2 * $P + 1) += bitcast<f32>(leading[$($R * $Cols / 2 + $P)] & 0xffff0000u);
#end
#end
#end
#if $Carry == Whole
    tile = total;
#end
    store_tile(tile, unit.layer, corner + 4u * vec2(across, down));
}
