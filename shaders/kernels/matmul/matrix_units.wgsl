// f16 products on a GPU's matrix units, summed in f32. A workgroup computes 128 x 128 results as 8 patches of 64 x 32,
// and a subgroup holds a patch as matrices of `Size` x `Size`. Where there are fewer subgroups they take several rounds.
// The operands are staged as they lie in memory, 32 inner indices at a time, and the next are fetched meanwhile.
//
// Matrix units may round toward zero, so their chains of additions are kept short. In turns, one of a patch's 8 blocks of
// 16 x 16 goes through `results` into totals that the threads hold, and starts again. Metal has no sum of two matrices.

alias Left = coop_mat$($Size)x$Size<f16, A>;
alias Right = coop_mat$($Size)x$Size<f16, B>;
alias Sums = coop_mat$($Size)x$Size<f32, C>;

#let Down = $(64 / $Size)
#let Across = $(32 / $Size)
#let Side = $(16 / $Size)
// A line of a stage is followed by 8 spare halves, which keeps a matrix's lines in different banks.
const LINE_a = select(136u, 40u, $AAlongInner);
const LINE_b = select(136u, 40u, $BAlongInner);
var<workgroup> stage_a: array<f16, 128 * 40>;
var<workgroup> stage_b: array<f16, 128 * 40>;
// A block of each patch. 32 threads take two quads of it each.
var<workgroup> results: array<f32, 8 * 256>;

fn results_at(at: u32) -> vec4<f32> {
    return vec4(results[at], results[at + 1u], results[at + 2u], results[at + 3u]);
}

#for X, AlongInner, Last in a $AAlongInner params.out_last_row, b $BAlongInner params.out_last_col
// Where a stage's eight number `number` starts: at which of the 128 rows or columns, and at which inner index.
fn eight_of_$X(number: u32) -> vec2<u32> {
    return select(vec2(number % 16u * 8u, number / 16u), vec2(number / 4u, number % 4u * 8u), $AlongInner);
}

fn place_in_$X(at: vec2<u32>) -> u32 {
    return select(at.y * LINE_$X + at.x, at.x * LINE_$X + at.y, $AlongInner);
}

// Past the inner axis's end the halves are 0.
fn fetch_$X(unit: Unit, corner: u32, first: u32, number: u32) -> vec4<u32> {
    let at = vec2(corner, first) + eight_of_$X(number);
    var halves = array<F16, 8>();
    if at.x <= $Last && at.y < unit.end {
#if $X == a
        halves = a_block(unit.batch, at.x, at.y);
#else
#if $Axes > 0
        find_windows(unit.batch, at);
#end
        halves = b_block(unit.batch, at.y, at.x);
#end
    }
#if $AlongInner && $Ragged
#for L in 1..8
    halves[$L] = select(0u, halves[$L], at.y + $L < unit.end);
#end
#end
    return vec4(halves[0], halves[2], halves[4], halves[6]) | (vec4(halves[1], halves[3], halves[5], halves[7]) << vec4(16u));
}

fn put_$X(number: u32, words: vec4<u32>) {
    let at = place_in_$X(eight_of_$X(number));
#for W in 0..4
    let pair_$W = bitcast<vec2<f16>>(words[$W]);
    stage_$X[at + $(2 * $W)] = pair_$W.x;
    stage_$X[at + $(2 * $W + 1)] = pair_$W.y;
#end
}
#end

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
    let unit = unit_at(group);
    let corner = unit.place * 128u;
    let turns = max(8u, 4u * params.chain_steps);
    let totalled = thread / 32u;
    let first_item = totalled * 256u + thread % 32u * 4u;
    for (var done = 0u; done < 8u; done += subgroups) {
        // Subgroups beyond the eighth only help to fetch.
        let own = done + subgroup;
        let within = vec2(own % 4u * 32u, own / 4u * 64u);
#for H in 0..2
        var next_a$H = fetch_a(unit, corner.y, unit.first, thread + $(256 * $H));
        var next_b$H = fetch_b(unit, corner.x, unit.first, thread + $(256 * $H));
#end
#for N in 0..16
        var total_$N = vec4(0.0);
#end
#for R in 0..$Down
#for C in 0..$Across
        var chain_$R_$C = Sums();
#end
#end
        var at: u32;
        var turn = turns;
        for (var k = unit.first; k < unit.end; k += 32u) {
#for H in 0..2
            put_a(thread + $(256 * $H), next_a$H);
            put_b(thread + $(256 * $H), next_b$H);
#end
            workgroupBarrier();
#for H in 0..2
            next_a$H = fetch_a(unit, corner.y, k + 32u, thread + $(256 * $H));
            next_b$H = fetch_b(unit, corner.x, k + 32u, thread + $(256 * $H));
#end
            for (var inner = 0u; inner < select(0u, 32u, own < 8u); inner += $Size) {
#for C in 0..$Across
                at = place_in_b(vec2(within.x + $($C * $Size), inner));
#if $BAlongInner
                let b_$C = coopLoad<Right>(&stage_b[at], LINE_b);
#else
                let b_$C = coopLoadT<Right>(&stage_b[at], LINE_b);
#end
#end
#for R in 0..$Down
                at = place_in_a(vec2(within.y + $($R * $Size), inner));
#if $AAlongInner
                let a_$R = coopLoadT<Left>(&stage_a[at], LINE_a);
#else
                let a_$R = coopLoad<Left>(&stage_a[at], LINE_a);
#end
#for C in 0..$Across
                chain_$R_$C = coopMultiplyAdd(a_$R, b_$C, chain_$R_$C);
#end
#end
            }
            turn = select(turn, turns, turn == 0u) - 1u;
#for N in 0..8
            if own < 8u && turn == $N {
#for M in 0..$Side * $Side
#let Chain = chain_$($N / 2 * $Side + $M / $Side)_$($N % 2 * $Side + $M % $Side)
                at = own * 256u + $($M / $Side * $Size * 16 + $M % $Side * $Size);
                coopStoreT($Chain, &results[at], 16u);
                $Chain = Sums();
#end
            }
#end
            workgroupBarrier();
#for N in 0..8
            if totalled - done < subgroups && turn == $N {
                total_$(2 * $N) += results_at(first_item);
                total_$(2 * $N + 1) += results_at(first_item + 128u);
            }
#end
        }

        // The opaque bounds keep these loops: unrolled, the epilogue would be compiled once for each block.
        for (var block = 0u; block < 8u + params.zero; block++) {
            workgroupBarrier();
            var totals = mat2x4<f32>();
#for N in 0..8
            if block == $N {
                totals = mat2x4(total_$(2 * $N), total_$(2 * $N + 1));
                if own < 8u {
#for M in 0..$Side * $Side
                    at = own * 256u + $($M / $Side * $Size * 16 + $M % $Side * $Size);
                    coopStoreT(chain_$($N / 2 * $Side + $M / $Side)_$($N % 2 * $Side + $M % $Side), &results[at], 16u);
#end
                }
            }
#end
            workgroupBarrier();
            let origin = corner + vec2(totalled % 4u * 32u + block % 2u * 16u, totalled / 4u * 64u + block / 2u * 16u);
            for (var number = 0u; number < select(0u, 8u + params.zero, totalled - done < subgroups); number += $Lanes) {
                let item = first_item + number / 4u * 128u + number % 4u;
                let total = select(totals[0], totals[1], number > 3u);
                let place = origin + vec2(item % 16u, item / 16u % 16u);
                if place.y <= params.out_last_row && place.x <= params.out_last_col {
                    out_store(unit.layer, place.y, place.x, array<F32, $Lanes>(
#for L in 0..$Lanes
                        total[number % 4u + $L] + results[item + $L],
#end
                    ));
                }
            }
        }
    }
}
