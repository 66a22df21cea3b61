// Gaussian elimination, with a team for each matrix. LU, Cholesky and substitution are all the same step: divide a line
// by the pivot, then subtract the product of the pivot's column and row from a rectangle.
//
// A launch takes `factor_steps` and then `solve_steps` from the pivot `first` on, in the rows above `bottom`. The
// right-hand sides are the columns from `left` to `right`, which several teams may share in chunks. A `Small` matrix is
// read, finished and stored by one launch. A large one stays in a buffer, and a launch does one block of it.

#if $Small
var<workgroup> work: array<Stored, $Capacity>;
#else
@group(0) @binding(1) var<storage, read_write> work: array<Stored>;
#end
#if $Job == Lu
// For each matrix, the row that each row came from, and then the number of swaps.
@group(0) @binding($OwnBinding) var<storage, read_write> order: array<u32>;
#else
// The complement of the number of the first bad matrix.
@group(0) @binding($OwnBinding) var<storage, read_write> fault: array<atomic<u32>, 3>;
#end

var<private> origin: u32;

fn entry(row: u32, col: u32) -> $T {
    return $T_from_bits(work[origin + row * params.cols + col]);
}

fn put(row: u32, col: u32, value: $T) {
    work[origin + row * params.cols + col] = $T_to_bits(value);
}

fn wait_for_team() {
#if $Small
    workgroupBarrier();
#else
    storageBarrier();
#end
}

// The first row from `k` on whose entry in that column is largest. As in LAPACK, a complex size is |re| + |im|.
fn pivot_row(k: u32) -> u32 {
    var best = vec4(0u, 0u, k, 0u);
    for (var row = k + lane; row < params.bottom; row += team_size()) {
        let x = entry(row, k);
#if $T == $R
        let size = bits_of($R_abs(x));
#else
        let size = bits_of($R_abs($R_add($R_abs(x.re), $R_abs(x.im))));
#end
        best = select(best, vec4(size, row, 0u), U64_lt(best.xy, size));
    }
    for (var apart = 1u; apart < team_size(); apart *= 2u) {
        let both = meet(best, apart);
        let a = both.lower[0];
        let b = both.upper[0];
        best = select(a, b, U64_lt(a.xy, b.xy) || (all(a.xy == b.xy) && b.z < a.z));
    }
    return best.z;
}

fn swap_rows(matrix: u32, k: u32, other: u32) {
    for (var col = lane; col < params.cols && other != k; col += team_size()) {
        let upper = entry(k, col);
        put(k, col, entry(other, col));
        put(other, col, upper);
    }
#if $Job == Lu
    if lane == 0u && other != k {
        let start = matrix * (params.rows + 1u);
        let source = order[start + k];
        order[start + k] = order[start + other];
        order[start + other] = source;
        order[start + params.rows] += 1u;
    }
#end
}

// What step `k` divides by. A bad pivot is replaced by 1.
fn divisor(matrix: u32, k: u32, is_factoring: bool) -> $T {
    let pivot = $T_select(!is_factoring && params.unit_diagonal != 0u, $T_one(), entry(k, k));
#if $Job == Cholesky
    let is_bad = !$R_lt($R_zero(), $T_real(pivot));
    let good = $T_select(is_factoring, of_real($R_sqrt($T_real(pivot))), pivot);
#else
#if $R == F32
    // Division takes a subnormal for zero.
    let is_bad = leading_word(pivot) < DOUBLING;
#else
    let is_bad = $T_is_zero(pivot);
#end
    let good = pivot;
#end
#if $Job != Lu
    if is_bad && lane == 0u {
        atomicMax(&fault[0], ~matrix);
    }
#end
    return $T_select(is_bad, $T_one(), good);
}

fn eliminate(matrix: u32, k: u32, is_factoring: bool, rows: vec2<u32>, cols: vec2<u32>) {
    let pivot = divisor(matrix, k, is_factoring);
    let divides_column = is_factoring && $($Job != Cholesky);
    let line = select(cols, rows, divides_column);
    for (var at = line.x + lane; at < line.y; at += team_size()) {
        let place = select(vec2(k, at), vec2(at, k), divides_column);
        let quotient = $T_div(entry(place.x, place.y), pivot);
        put(place.x, place.y, quotient);
#if $Job == Cholesky
        put(place.y, place.x, $T_conj(quotient));
#end
    }
    wait_for_team();
#if $Job == Cholesky
    if is_factoring && lane == 0u {
        put(k, k, pivot);
    }
#end
    let width = cols.y - cols.x;
    for (var at = lane; at < (rows.y - rows.x) * width; at += team_size()) {
        let down = at / width;
        let row = rows.x + down;
        let col = cols.x + at - down * width;
        put(row, col, $T_accumulate(entry(row, col), $T_neg(entry(row, k)), entry(k, col)));
    }
    wait_for_team();
}

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    join_team(group, invocation);
    let matrix = unit / params.chunks;
    let left = params.left + (unit - matrix * params.chunks) * params.chunk;
    let sides = vec2(left, min(left + params.chunk, params.right));
    // In workgroup memory an odd size starts the matrices in different banks.
    origin = select(matrix, seat, $Small) * ((params.rows * params.cols) | u32($Small));

#if $Job == Lu
    if params.first == 0u && params.factor_steps != 0u {
        for (var row = lane; row <= params.rows; row += team_size()) {
            order[matrix * (params.rows + 1u) + row] = select(row, 0u, row == params.rows);
        }
    }
    storageBarrier();
#end
#if $Small
    for (var at = lane; at < params.rows * params.cols; at += team_size()) {
        let row = at / params.cols;
        let col = at - row * params.cols;
#if $Job == Solve
        if col >= params.left {
            put(row, col, b_block(matrix, row, col - params.left)[0]);
            continue;
        }
#end
        put(row, col, a_block(matrix, row, col)[0]);
    }
    wait_for_team();
#end

    let steps = params.factor_steps + params.solve_steps;
    for (var turn = 0u; turn < steps; turn++) {
        let is_factoring = turn < params.factor_steps;
        let is_upward = !is_factoring && params.upward != 0u;
        let k = params.first + select(turn, steps - 1u - turn, is_upward);
#if $Job != Cholesky
        if is_factoring {
            let other = pivot_row(k);
            wait_for_team();
            swap_rows(matrix, k, other);
            wait_for_team();
        }
#end
        let rows = select(vec2(k + 1u, params.bottom), vec2(params.first, k), is_upward);
        eliminate(matrix, k, is_factoring, rows, select(sides, vec2(k + 1u, params.right), is_factoring));
    }

#if $Small
    let width = params.out_last_col + 1u;
    for (var at = lane; at < params.rows * width; at += team_size()) {
        let row = at / width;
        let col = at - row * width;
        let is_zero = $($Job == Cholesky) && row > col;
        out_store(matrix, row, col, array($T_select(is_zero, $T_zero(), entry(row, params.cols - width + col))));
    }
#end
}
