// Sweeps of the shifted QR algorithm, which make a complex Hessenberg matrix triangular. Its entries are scaled to
// about 1. Any rows under it are rotated along, and so collect the Schur vectors.
//
// A team takes one matrix. A sweep chases a bulge down the lowest block that has no zero under its diagonal. The zeros
// are all the state there is, so a launch goes on where the last one stopped.

@group(0) @binding(1) var<storage, read_write> work: array<Stored>;
// The complement of the number of the first matrix that has not converged.
@group(0) @binding(2) var<storage, read_write> fault: array<atomic<u32>, 3>;

fn place(row: u32, col: u32) -> u32 {
    return (unit * params.rows + row) * params.side + col;
}

fn entry(row: u32, col: u32) -> $T {
    return $T_from_bits(work[place(row, col)]);
}

fn narrowed(z: $T) -> C64 {
#if $T == C64
    return z;
#else
    return C64_from_C128(z);
#end
}

fn widened(z: C64) -> $T {
    return $T($R_from_F32(z.re), $R_from_F32(z.im));
}

// Clears what is negligible under the diagonal. Returns the first and last row of the block that is next.
fn deflate() -> vec2<u32> {
    for (var k = 1u + lane; k < params.side; k += team_size()) {
        let beside = max(leading_word(entry(k, k)), leading_word(entry(k - 1u, k - 1u)));
        let size = leading_word(entry(k, k - 1u));
        if size + DIGITS <= max(beside + DOUBLING, WORD_OF_ONE - 10u * DOUBLING) || size >= WORD_OF_INFINITY {
            work[place(k, k - 1u)] = Stored();
        }
    }
    storageBarrier();
    var last = select(0u, params.side - 1u, lane < team_size());
    while last > 0u && $T_is_zero(entry(last, last - 1u)) {
        last--;
    }
    var first = last;
    while first > 0u && !$T_is_zero(entry(first, first - 1u)) {
        first--;
    }
    return vec2(first, last);
}

// Wilkinson's shift, which is the eigenvalue of the last 2 x 2 block that is nearer to its last entry. Its distance
// from that entry needs few digits. Some matrices go round in circles with it, so every tenth sweep takes another.
fn shift(last: u32, sweep: u32) -> $T {
    let corner = entry(last, last);
    let half_gap = C64_scaled(narrowed($T_sub(entry(last - 1u, last - 1u), corner)), -1);
    let below = narrowed(entry(last, last - 1u));
    let above = narrowed(entry(last - 1u, last));
    // The block is scaled, since the square of a small one would vanish.
    let off_diagonal = (C64_balanced(below).exponent + C64_balanced(above).exponent) / 2;
    let exponent = max(C64_balanced(half_gap).exponent, off_diagonal);
    let gap = C64_scaled(half_gap, -exponent);
    let product = C64_mul(C64_scaled(below, -exponent), C64_scaled(above, -exponent));
    let root = C64_plain_sqrt(C64_mul_add(gap, gap, product));
    let is_opposed = F32_signbit(C64_mul(gap, C64_conj(root)).re);
    let nearer = C64_scaled(C64_div(product, C64_add(gap, C64_select(is_opposed, C64_neg(root), root))), exponent);
    let usual = C64_select(C64_is_finite(nearer), nearer, C64_zero());
    return $T_sub(corner, widened(C64_select(sweep % 10u == 9u, C64_mul(below, C64(0.75, 0.4375)), usual)));
}

// Rotates the rows `k` and `k + 1` so that the vector (x, y) loses its `y`, and then those columns.
fn rotate(k: u32, block: vec2<u32>, x: $T, y: $T) {
    let is_due = block.x <= k && k < block.y;
    let largest = max(leading_word(x), leading_word(y));
    let per_unit = $R_per_unit(scale_of(largest));
    var cosine = $T_select(largest < DOUBLING, $T_one(), times_real(x, per_unit));
    var sine = $T_select(largest < DOUBLING, $T_zero(), times_real(y, per_unit));
    let inverse = $R_rsqrt($R_add(squared_size(cosine), squared_size(sine)));
    cosine = times_real(cosine, inverse);
    sine = times_real(sine, inverse);
    storageBarrier();

    let left = max(k, block.x + 1u) - 1u;
    let height = min(k + 2u, block.y) + 1u;
    for (var turn = 0u; turn < 2u + params.zero; turn++) {
        let is_rows = turn == 0u;
        let c = conj_if(is_rows, cosine);
        let s = conj_if(is_rows, sine);
        let len = select(height + params.rows - params.side, params.side - left, is_rows);
        for (var at = lane; at < len && is_due; at += team_size()) {
            let row = select(at - height + params.side, at, at < height);
            let first = select(place(row, k), place(k, left + at), is_rows);
            let second = first + select(1u, params.side, is_rows);
            let p = $T_from_bits(work[first]);
            let q = $T_from_bits(work[second]);
            let is_bulge = is_rows && left + at < k;
            work[first] = $T_to_bits($T_accumulate($T_mul(c, p), s, q));
            let new_q = $T_accumulate($T_mul($T_conj(c), q), $T_neg($T_conj(s)), p);
            work[second] = $T_to_bits($T_select(is_bulge, $T_zero(), new_q));
        }
        storageBarrier();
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
        let block = deflate();
        if !holds_anywhere(block.y > 0u) {
            break;
        }
        if sweep + 1u == params.sweeps && block.y > 0u && lane == 0u {
            atomicMax(&fault[0], ~unit);
        }
        let start = $T_sub(entry(block.x, block.x), shift(max(block.y, 1u), sweep));
        for (var k = 0u; k + 1u < params.side; k++) {
            let col = max(k, block.x + 1u) - 1u;
            rotate(k, block, $T_select(k == block.x, start, entry(k, col)), entry(k + 1u, col));
        }
    }
}
