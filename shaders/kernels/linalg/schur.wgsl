// Sweeps of the shifted QR algorithm, which make a complex Hessenberg matrix triangular. Its entries are scaled to
// about 1. Any rows above it, whose numbers are negative, are rotated along, and so collect the Schur vectors.
//
// A team takes one matrix. A sweep chases a bulge down the lowest block that has no zero under its diagonal. The zeros
// are all the state there is, so a launch goes on where the last one stopped.
//
// An entry is loaded and stored only by its owner, the lane of the number `row + col`. That shares out every row and every
// column evenly. The others get it through workgroup memory.

@group(0) @binding(1) var<storage, read_write> work: array<Stored>;
// The complement of the number of the first matrix that has not converged.
@group(0) @binding(2) var<storage, read_write> fault: array<atomic<u32>, 3>;

// A pair of entries for each thread, twice. The halves take turns, so that one barrier does for each exchange.
var<workgroup> passed: array<Stored, $(4 * $Threads)>;
var<private> buffer_half: u32;

var<workgroup> reach: array<atomic<u32>, 2>;
var<workgroup> agreed_reach: vec2<u32>;

struct Pair {
    first: $T,
    second: $T,
}

fn place(row: u32, col: u32) -> u32 {
    return ((unit + 1u) * params.rows - params.side + row) * params.side + col;
}

// How many entries along a row or column this lane's first one lies from the one whose `row + col` is `sum`. For a lane
// without a matrix, that is past every end.
fn distance_to_own(sum: u32) -> u32 {
    return ((lane - sum) & (team_size() - 1u)) | (lane & 0x80000000u);
}

// Where the first or second entry of one of this team's pairs is passed.
fn slot(pair: u32, which: u32) -> u32 {
    return (2u * buffer_half + which) * $Threads + team_index * team_size() + pair;
}

// An entry and the one under it, for every lane.
fn shared_pair(row: u32, col: u32) -> Pair {
    buffer_half ^= 1u;
    let down = distance_to_own(row + col);
    if down < 2u {
        passed[slot(0u, down)] = work[place(row + down, col)];
    }
    workgroupBarrier();
    return Pair($T_from_bits(passed[slot(0u, 0u)]), $T_from_bits(passed[slot(0u, 1u)]));
}

// Whether the entry `below` the diagonal may be cleared. The test of Ahues and Tisseur keeps the digits of small
// eigenvalues. A matrix that is slow to pass it only has to stay within a rounding error of its norm.
fn is_negligible(diagonal: Pair, below: u32, above: u32, is_late: bool) -> bool {
    let corner = leading_word(diagonal.second);
    let beside = max(leading_word(diagonal.first), corner) + DOUBLING;
    let gap = max(leading_word($T_sub(diagonal.first, diagonal.second)), max(corner, DIGITS) - DIGITS);
    let keeps_digits = above < DIGITS || below + above + DIGITS <= corner + gap;
    let least = select(2u * DIGITS, WORD_OF_ONE - 10u * DOUBLING, is_late);
    return below + DIGITS <= select(least, max(least, beside), keeps_digits || is_late);
}

// Clears what is negligible under the diagonal. Returns the first and last row of the block that is next.
fn deflate(is_late: bool) -> vec2<u32> {
    // The diagonal and the entries under it form a staircase, whose steps `row + col` numbers.
    let end = 2u * params.side - 1u;
    var last = 0u;
    for (var start = 0u; start + 1u < end; start += team_size() - 2u) {
        buffer_half ^= 1u;
        let at = distance_to_own(start);
        let row = (start + at + 1u) / 2u;
        let col = (start + at) / 2u;
        if start + at < end {
            passed[slot(at, 0u)] = work[place(row, col)];
        }
        workgroupBarrier();
        if start + at < end && row > col && at + 1u < team_size() {
            let diagonal = Pair($T_from_bits(passed[slot(at - 1u, 0u)]), $T_from_bits(passed[slot(at + 1u, 0u)]));
            let below = leading_word($T_from_bits(passed[slot(at, 0u)]));
            if is_negligible(diagonal, below, leading_word($T_from_bits(work[place(col, row)])), is_late) {
                work[place(row, col)] = Stored();
            } else {
                last = row;
            }
        }
    }
    last = team_max(last);
    var first = 0u;
    for (var step = lane; step < 2u * last && (lane & 1u) == 1u; step += team_size()) {
        let row = (step + 1u) / 2u;
        first = select(first, row, leading_word($T_from_bits(work[place(row, row - 1u)])) == 0u);
    }
    return vec2(team_max(first), last);
}

// The first and last row of all the blocks in this workgroup, since its teams meet the same barriers.
fn joined(block: vec2<u32>) -> vec2<u32> {
    if thread == 0u {
        atomicStore(&reach[0], params.side);
        atomicStore(&reach[1], 0u);
    }
    workgroupBarrier();
    if lane == 0u && block.y > 0u {
        atomicMin(&reach[0], block.x);
        atomicMax(&reach[1], block.y);
    }
    workgroupBarrier();
    if thread == 0u {
        agreed_reach = vec2(atomicLoad(&reach[0]), atomicLoad(&reach[1]));
    }
    return workgroupUniformLoad(&agreed_reach);
}

// `z` in units of `scale`, with the digits of an f32.
fn narrowed(z: $T, scale: u32) -> C64 {
#if $T == C64
    return times_real(z, $R_per_unit(scale));
#else
    return C64_from_C128(times_real(z, $R_per_unit(scale)));
#end
}

fn widened(z: C64, scale: u32) -> $T {
    return times_real($T($R_from_F32(z.re), $R_from_F32(z.im)), $R_unit(scale));
}

// Wilkinson's shift, which is the eigenvalue of the last 2 x 2 block that is nearer to its last entry. Its distance
// from that entry needs few digits. Some matrices go round in circles with it, so every tenth sweep takes another.
fn shift(last: u32, sweep: u32) -> $T {
    let left = shared_pair(last - 1u, last - 1u);
    let right = shared_pair(last - 1u, last);
    let gap = $T_sub(left.first, right.second);
    // Each is scaled, since the square of a small one would vanish.
    let below_scale = scale_of(leading_word(left.second));
    let above_scale = scale_of(leading_word(right.first));
    let scale = max(scale_of(leading_word(gap)), (below_scale + above_scale) / 2u);
    let below = narrowed(left.second, below_scale);
    let half_gap = C64_scaled(narrowed(gap, scale), -1);
    let excess = max(i32(below_scale + above_scale) - 2 * i32(scale), -200);
    let product = C64_scaled(C64_mul(below, narrowed(right.first, above_scale)), excess);
    let root = C64_plain_sqrt(C64_mul_add(half_gap, half_gap, product));
    let is_opposed = F32_signbit(C64_mul(half_gap, C64_conj(root)).re);
    let nearer = C64_div(product, C64_add(half_gap, C64_select(is_opposed, C64_neg(root), root)));
    let usual = C64_select(C64_is_finite(nearer), nearer, C64_zero());
    let is_exceptional = sweep % 10u == 9u;
    let offset = C64_select(is_exceptional, C64_mul(below, C64(0.75, 0.4375)), usual);
    return $T_sub(right.second, widened(offset, select(scale, below_scale, is_exceptional)));
}

// Rotates the rows `k` and `k + 1` so that the vector (x, y) loses its `y`, and then those columns. What lies beside and
// above the rows that the sweep `spans` matters only to the vectors.
fn rotate(k: u32, spans: vec2<u32>, is_due: bool, x: $T, y: $T) {
    let largest = max(leading_word(x), leading_word(y));
    let per_unit = $R_per_unit(scale_of(largest));
    var cosine = $T_select(largest < DOUBLING, $T_one(), times_real(x, per_unit));
    var sine = $T_select(largest < DOUBLING, $T_zero(), times_real(y, per_unit));
    let inverse = $R_rsqrt($R_add(squared_size(cosine), squared_size(sine)));
    cosine = times_real(cosine, inverse);
    sine = times_real(sine, inverse);

    let has_vectors = params.rows > params.side;
    let cols = vec2(max(k, spans.x + 1u) - 1u, select(spans.y + 1u, params.side, has_vectors));
    let rows = vec2(select(spans.x, params.side - params.rows, has_vectors), min(k + 2u, spans.y) + 1u);
    for (var turn = 0u; turn < 2u + params.zero; turn++) {
        let is_rows = turn == 0u;
        let c = conj_if(is_rows, cosine);
        let s = conj_if(is_rows, sine);
        let line = select(rows, cols, is_rows);
        let len = line.y - line.x;
        // From one pair to the next, and from its first entry to its second.
        let strides = select(vec2(params.side, 1u), vec2(1u, params.side), is_rows);
        let origin = select(place(line.x, k), place(k, line.x), is_rows);
        let own = vec2(distance_to_own(k + line.x), distance_to_own(k + 1u + line.x));
        for (var start = 0u; start < len; start += team_size()) {
            buffer_half ^= 1u;
            let places = origin + (start + own) * strides.x + vec2(0u, strides.y);
            let has_first = is_due && start + own.x < len;
            let has_second = is_due && start + own.y < len;
            var p = Stored();
            var q = Stored();
            if has_first {
                p = work[places.x];
                passed[slot(own.x, 0u)] = p;
            }
            if has_second {
                q = work[places.y];
                passed[slot(own.y, 1u)] = q;
            }
            workgroupBarrier();
            if has_first {
                work[places.x] = $T_to_bits($T_accumulate($T_mul(c, $T_from_bits(p)), s, $T_from_bits(passed[slot(own.x, 1u)])));
            }
            if has_second {
                let partner = $T_from_bits(passed[slot(own.y, 0u)]);
                let rotated = $T_accumulate($T_mul($T_conj(c), $T_from_bits(q)), $T_neg($T_conj(s)), partner);
                let is_bulge = is_rows && line.x + start + own.y < k;
                work[places.y] = $T_to_bits($T_select(is_bulge, $T_zero(), rotated));
            }
        }
    }
}

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    join_team(group, invocation);
    for (var sweep = params.first_sweep; sweep < params.end_sweep; sweep++) {
        let block = deflate(2u * sweep >= params.sweeps);
        let spans = joined(block);
        if spans.y == 0u {
            break;
        }
        if sweep + 1u == params.sweeps && block.y > 0u && lane == 0u {
            atomicMax(&fault[0], ~unit);
        }
        let shifted_by = shift(max(block.y, 1u), sweep);
        for (var k = spans.x; k < spans.y; k++) {
            let bulge = shared_pair(k, select(k, k - 1u, k > block.x));
            let x = $T_sub(bulge.first, $T_select(k == block.x, shifted_by, $T_zero()));
            rotate(k, spans, block.x <= k && k < block.y, x, bulge.second);
        }
    }
}
