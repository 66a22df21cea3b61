// Gaussian elimination in workgroup memory, with a team for each matrix. LU, Cholesky and substitution are all the same
// step: divide a line by the pivot, then subtract the product of the pivot's column and row from a rectangle.
//
// It takes `factor_steps` and then `solve_steps`. The right-hand sides are the columns from `left` on. A lane stores
// the entries that it loaded, so a block of a large matrix can be factored in place.

var<workgroup> work: array<Stored, $Capacity>;
#if $Job == Lu
// For each matrix, the row that each row came from, and then the number of swaps. Only its first lane touches them.
@group(0) @binding($OwnBinding) var<storage, read_write> order: array<u32>;
#else
// The complement of the number of the first bad matrix; with a stride of 1, a word for each that is 0 if it is good.
@group(0) @binding($OwnBinding) var<storage, read_write> fault: array<atomic<u32>>;
#end

var<private> origin: u32;

fn entry(row: u32, col: u32) -> $T {
    return $T_from_bits(work[origin + row * params.cols + col]);
}

fn put(row: u32, col: u32, value: $T) {
    work[origin + row * params.cols + col] = $T_to_bits(value);
}

// The first row from `k` on whose entry in that column is largest.
fn pivot_row(k: u32) -> u32 {
    var best = Candidate(0u, 0u, k, 0u);
    for (var row = k + lane; row < params.rows; row += team_size()) {
        best = better(best, candidate(entry(row, k), row, 0u));
    }
    return team_best(best).z;
}

fn swap_rows(k: u32, other: u32) {
    for (var col = lane; col < params.cols && other != k; col += team_size()) {
        let upper = entry(k, col);
        put(k, col, entry(other, col));
        put(other, col, upper);
    }
#if $Job == Lu
    if lane == 0u && other != k {
        let start = unit * (params.rows + 1u);
        let source = order[start + k];
        order[start + k] = order[start + other];
        order[start + other] = source;
        order[start + params.rows] += 1u;
    }
#end
}

// What step `k` divides by. A bad pivot is replaced by 1.
fn divisor(k: u32, is_factoring: bool) -> $T {
    let pivot = $T_select(!is_factoring && params.unit_diagonal != 0u, $T_one(), entry(k, k));
#if $Job == Cholesky
    let is_bad = !$R_lt($R_zero(), $T_real(pivot));
    let good = of_real($R_sqrt($T_real(pivot)));
#else
    let is_bad = is_singular(pivot);
    let good = pivot;
#end
#if $Job != Lu
    if is_bad && lane == 0u {
        atomicMax(&fault[unit * params.fault_stride], ~unit);
    }
#end
    return $T_select(is_bad, $T_one(), good);
}

fn eliminate(k: u32, is_factoring: bool, rows: vec2<u32>, left: u32) {
    let pivot = divisor(k, is_factoring);
    let divides_column = is_factoring && $($Job != Cholesky);
    let line = select(vec2(left, params.cols), rows, divides_column);
    for (var at = line.x + lane; at < line.y; at += team_size()) {
        let place = select(vec2(k, at), vec2(at, k), divides_column);
        let quotient = $T_div(entry(place.x, place.y), pivot);
        put(place.x, place.y, quotient);
#if $Job == Cholesky
        put(place.y, place.x, $T_conj(quotient));
#end
    }
    workgroupBarrier();
#if $Job == Cholesky
    if lane == 0u {
        put(k, k, pivot);
    }
#end
    let width = params.cols - left;
    for (var at = lane; at < (rows.y - rows.x) * width; at += team_size()) {
        let down = at / width;
        let row = rows.x + down;
        let col = left + at - down * width;
        put(row, col, $T_accumulate(entry(row, col), $T_neg(entry(row, k)), entry(k, col)));
    }
    workgroupBarrier();
}

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    join_team(group, invocation);
    // An odd size starts the matrices in different banks.
    origin = team_index * ((params.rows * params.cols) | 1u);

#if $Job == Lu
    for (var row = 0u; row <= params.rows && lane == 0u; row++) {
        order[unit * (params.rows + 1u) + row] = select(row, 0u, row == params.rows);
    }
#end
    for (var at = lane; at < params.rows * params.cols; at += team_size()) {
        let row = at / params.cols;
        let col = at - row * params.cols;
#if $Job == Solve
        if col >= params.left {
            put(row, col, b_block(unit, row, col - params.left)[0]);
            continue;
        }
#end
        put(row, col, a_block(unit, row, col)[0]);
    }
    workgroupBarrier();

    let steps = params.factor_steps + params.solve_steps;
    for (var turn = 0u; turn < steps; turn++) {
        let is_factoring = turn < params.factor_steps;
        let is_upward = !is_factoring && params.upward != 0u;
        let k = select(turn, steps - 1u - turn, is_upward);
#if $Job != Cholesky
        if is_factoring {
            let other = pivot_row(k);
            workgroupBarrier();
            swap_rows(k, other);
            workgroupBarrier();
        }
#end
        let rows = select(vec2(k + 1u, params.rows), vec2(0u, k), is_upward);
        eliminate(k, is_factoring, rows, select(params.left, k + 1u, is_factoring));
    }

    let width = params.out_last_col + 1u;
    for (var at = lane; at < params.rows * width; at += team_size()) {
        let row = at / width;
        let col = at - row * width;
        let is_zero = $($Job == Cholesky) && row > col;
        out_store(unit, row, col, array($T_select(is_zero, $T_zero(), entry(row, params.cols - width + col))));
    }
}
