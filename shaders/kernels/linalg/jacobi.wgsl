// Jacobi's method, for matrices that fit in workgroup memory. A team takes one matrix, and each lane one pair of its
// columns. The pairs change as in a round-robin tournament, and a sweep is one whole tournament.
//
// A rotation of two columns makes them orthogonal, so that they end as the columns of U S. For a `Hermitian` matrix it
// turns the same two rows as well, and clears the entries where those cross. The identity stands under the matrix, and
// so becomes V, where `Vectors` are wanted. Under that is a column's value, by which the results are sorted.

var<workgroup> work: array<Stored, $Capacity>;

// A column whose squared length is under this is noise. In exact arithmetic it would shrink for ever.
#if $R == F32
const WORD_OF_NOISE = WORD_OF_ONE - 80u * DOUBLING;
#else
const WORD_OF_NOISE = WORD_OF_ONE - 200u * DOUBLING;
#end

fn place(row: u32, col: u32) -> u32 {
    return (team_index * params.left_cols + col) * params.pitch + row;
}

fn entry(row: u32, col: u32) -> $T {
    return $T_from_bits(work[place(row, col)]);
}

fn put(row: u32, col: u32, x: $T) {
    work[place(row, col)] = $T_to_bits(x);
}

fn value(col: u32) -> $R {
    return $T_real(entry(select(params.rows + params.cols, col, $Hermitian), col));
}

// The rows that a rotation of columns changes.
fn height() -> u32 {
    return params.rows + select(0u, params.cols, $Vectors);
}

fn overlap(p: u32, q: u32) -> $T {
    var sum = $T_zero();
    for (var row = 0u; row < params.rows; row++) {
        sum = $T_accumulate(sum, $T_conj(entry(row, p)), entry(row, q));
    }
    return sum;
}

// Copies the matrix with its largest entry near 1. Returns that entry's leading word.
fn read_matrix() -> u32 {
    var largest = 0u;
    for (var at = lane; at < params.rows * params.cols; at += team_size()) {
        let row = at / params.cols;
        let col = at - row * params.cols;
#if $Hermitian
        let lower = conj_if(row < col, a_block(unit, max(row, col), min(row, col))[0]);
        let x = $T_select(row == col, of_real($T_real(lower)), lower);
#else
        let x = a_block(unit, row, col)[0];
#end
        largest = max(largest, leading_word(x));
        put(row, col, x);
    }
    largest = team_max(largest);
    for (var at = lane; at < height() * params.cols; at += team_size()) {
        let row = at / params.cols;
        let col = at - row * params.cols;
        let scaled = times_real(entry(row, col), $R_per_unit(scale_of(largest)));
        put(row, col, $T_select(row < params.rows, scaled, one_if(row == params.rows + col)));
    }
    workgroupBarrier();
    return largest;
}

// The cosine is held as its shortfall from 1, so that the many small rotations add next to no error.
struct Rotation {
    shortfall: $R,
    sine: $T,
}

// The smaller of the rotations that make [[alpha, gamma], [conj(gamma), beta]] diagonal.
fn rotation(alpha: $R, beta: $R, gamma: $T) -> Rotation {
    let difference = $R_sub(beta, alpha);
    let scale = scale_of(max($R_leading_word(difference), leading_word(gamma)));
    let adjacent = $R_mul($R_abs(difference), $R_per_unit(scale + 1u));
    let opposite = times_real(gamma, $R_negated_if($R_signbit(difference), $R_per_unit(scale)));
    let squared = squared_size(opposite);
    let sum = $R_add(adjacent, $R_sqrt($R_mul_add(adjacent, adjacent, squared)));
    let squares = $R_mul_add(sum, sum, squared);
    let hypotenuse = $R_sqrt(squares);
    return Rotation($R_div(squared, $R_mul_add(sum, hypotenuse, squares)), times_real(opposite, $R_recip(hypotenuse)));
}

// One round, in which this lane has the columns `p` and `q`, or one alone. Returns whether it had to rotate them.
fn play(p: u32, q: u32, slack: u32, is_playing: bool) -> bool {
    var alpha: $R;
    var beta: $R;
    var gamma: $T;
    if is_playing {
#if $Hermitian
        alpha = value(p);
        beta = value(q);
        gamma = entry(p, q);
#else
        // A loop, so that the product is compiled once.
        for (var turn = 0u; turn < 3u + params.zero; turn++) {
            gamma = overlap(select(p, q, turn == 1u), select(q, p, turn == 0u));
            alpha = $R_select(turn == 0u, $T_real(gamma), alpha);
            beta = $R_select(turn == 1u, $T_real(gamma), beta);
        }
        put(params.rows + params.cols, p, of_real(alpha));
        put(params.rows + params.cols, q, of_real(beta));
#end
    }
#if $Hermitian
    let is_due = p != q && leading_word(gamma) + DIGITS > WORD_OF_ONE - DOUBLING + slack;
#else
    let sizes = vec2($R_leading_word(alpha), $R_leading_word(beta));
    let is_askew = leading_word(gamma) + DIGITS > (sizes.x + sizes.y) / 2u + DOUBLING + slack;
    let is_due = p != q && is_askew && min(sizes.x, sizes.y) >= WORD_OF_NOISE;
#end
    var found: Rotation;
    if is_due {
        found = rotation(alpha, beta, gamma);
    }
    for (var side = 0u; side < select(1u, 2u + params.zero, $Hermitian); side++) {
        let is_across = side == 1u;
        let sine = conj_if(is_across, found.sine);
        let len = select(0u, select(height(), params.cols, is_across), is_due);
        for (var at = 0u; at < len; at++) {
            let first = select(place(at, p), place(p, at), is_across);
            let second = select(place(at, q), place(q, at), is_across);
            let x = $T_from_bits(work[first]);
            let y = $T_from_bits(work[second]);
            let new_x = $T_sub(x, $T_accumulate(times_real(x, found.shortfall), $T_conj(sine), y));
            let new_y = $T_sub(y, $T_accumulate(times_real(y, found.shortfall), $T_neg(sine), x));
            work[first] = $T_to_bits($T_select(is_across && at == q, $T_zero(), new_x));
            work[second] = $T_to_bits($T_select(is_across && at == p, $T_zero(), new_y));
        }
        workgroupBarrier();
    }
    return is_due;
}

// Returns whether this lane's last sweep found nothing left to do.
fn converge(is_finite: bool) -> bool {
    let rounds = (params.cols - 1u) | 1u;
    let is_playing = is_finite && lane <= rounds / 2u;
    var has_rotated = false;
    for (var sweep = 0u; sweep < params.sweeps; sweep++) {
        // About ten sweeps are enough. The last few ask for less, so that rounding errors cannot keep a matrix going.
        let slack = (max(sweep + 4u, params.sweeps) - params.sweeps) * DOUBLING;
        has_rotated = false;
        for (var turn = 0u; turn < rounds; turn++) {
            let home = (turn + lane) % rounds;
            let away = select((turn + rounds - lane) % rounds, rounds, lane == 0u);
            let other = select(away, home, away == params.cols);
            has_rotated |= play(min(home, other), max(home, other), slack, is_playing);
        }
        if !holds_anywhere(has_rotated) {
            break;
        }
    }
    return !has_rotated;
}

#if $Vectors && !$Hermitian
fn is_noise(col: u32) -> bool {
    return col >= params.cols || $R_leading_word(value(col)) < WORD_OF_NOISE;
}

// Gives U a column where the matrix has none: what is left of a column of the identity once the others are taken out of
// it, twice. If little is left it tries the next, and with at most 64 rows that never runs out.
fn complete_basis() {
    let count = params.left_cols;
    var col = 0u;
    for (var candidate = 0u; candidate < params.rows; candidate++) {
        while col < count && !is_noise(col) {
            col++;
        }
        if col == count {
            break;
        }
        for (var row = 0u; row < params.rows; row++) {
            put(row, col, one_if(row == candidate));
        }
        var found: $T;
        for (var turn = 0u; turn <= 2u * count; turn++) {
            // The last turn normalises it.
            let is_last = turn == 2u * count;
            let other = select(turn % count, col, is_last);
            if is_last || other < col || !is_noise(other) {
                found = overlap(other, col);
                let factor = $T_select(is_last, of_real($R_rsqrt($T_real(found))), $T_neg(found));
                for (var row = 0u; row < params.rows; row++) {
                    let kept = $T_select(is_last, $T_zero(), entry(row, col));
                    put(row, col, $T_accumulate(kept, factor, entry(row, other)));
                }
            }
        }
        col += u32(leading_word(found) >= WORD_OF_ONE - 7u * DOUBLING);
    }
}
#end

// Where a column goes among the results: eigenvalues rise, and singular values fall.
fn position(col: u32) -> u32 {
    let own = $R_negated_if(!$Hermitian, value(col));
    var count = 0u;
    for (var other = 0u; other < params.cols; other++) {
        count += u32(precedes($R_negated_if(!$Hermitian, value(other)), other, own, col));
    }
    return select(count, col, col >= params.cols);
}

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    join_team(group, invocation);
    let largest = read_matrix();
    let is_finite = largest < WORD_OF_INFINITY;
    let has_converged = converge(is_finite);
    let is_valid = team_max(u32(!(has_converged && is_finite))) == 0u;
    let invalid = of_parts(not_a_number(), not_a_number());

    for (var col = lane; col < params.cols; col += team_size()) {
        let to = position(col);
#if $Hermitian
        let size = value(col);
#else
        let size = $R_sqrt(value(col));
#end
        let unscaled = $R_mul(size, $R_unit(scale_of(largest)));
        values_store(unit, 0u, to, array($R_select(is_valid, unscaled, not_a_number())));
#if $Vectors
#if !$Hermitian
        let inverse = $R_recip(size);
        for (var row = 0u; row < params.rows; row++) {
            put(row, col, times_real(entry(row, col), inverse));
        }
#end
        for (var row = 0u; row < params.cols; row++) {
            let v = conj_if(!$Hermitian, entry(params.rows + row, col));
            out_store(unit, row, to, array($T_select(is_valid, v, invalid)));
        }
#end
    }
#if $Vectors && !$Hermitian
    workgroupBarrier();
    if lane == 0u {
        complete_basis();
    }
    workgroupBarrier();
    for (var col = lane; col < params.left_cols; col += team_size()) {
        let to = position(col);
        for (var row = 0u; row < params.rows; row++) {
            left_store(unit, row, to, array($T_select(is_valid, entry(row, col), invalid)));
        }
    }
#end
}
