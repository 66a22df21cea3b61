// Householder QR of matrices that fit in workgroup memory, with a team for each. The identity stands to the right of a
// matrix, and the same reflections turn it into Q*. Every lane finds the reflection, and applies it to its own columns.

var<workgroup> work: array<Stored, $Capacity>;

fn place(row: u32, col: u32) -> u32 {
    return (team_index * params.rows + row) * (params.cols + params.rows) + col;
}

fn entry(row: u32, col: u32) -> $T {
    return $T_from_bits(work[place(row, col)]);
}

fn put(row: u32, col: u32, value: $T) {
    work[place(row, col)] = $T_to_bits(value);
}

fn clear_column(k: u32) {
    let head = entry(k, k);
    var tail = 0u;
    for (var row = k + 1u; row < params.rows; row++) {
        tail = max(tail, leading_word(entry(row, k)));
    }
    let scale = scale_of(max(tail, leading_word(head)));
    var squares = $R_zero();
    // It goes upwards, to end on the head.
    var scaled: $T;
    for (var row = params.rows; row > k; row--) {
        scaled = times_real(entry(row - 1u, k), $R_per_unit(scale));
        squares = $R_add(squares, squared_size(scaled));
    }
    let found = reflection(scaled, squares);
    let end = select(params.rows, k, needs_no_reflection(head, tail));
    workgroupBarrier();

    for (var row = k + lane; row < end; row += team_size()) {
        let v = $T_mul(times_real(entry(row, k), $R_per_unit(scale)), found.factor);
        put(row, k, $T_select(row == k, of_real($R_mul(found.head, $R_unit(scale))), v));
    }
    workgroupBarrier();

    for (var col = k + 1u + lane; col < params.cols + params.rows && end > k; col += team_size()) {
        var overlap = entry(k, col);
        for (var row = k + 1u; row < end; row++) {
            overlap = $T_accumulate(overlap, $T_conj(entry(row, k)), entry(row, col));
        }
        let factor = $T_neg($T_mul($T_conj(found.tau), overlap));
        for (var row = k; row < end; row++) {
            put(row, col, $T_accumulate(entry(row, col), factor, $T_select(row == k, $T_one(), entry(row, k))));
        }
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
    let width = params.cols + params.rows;
    for (var at = lane; at < params.rows * width; at += team_size()) {
        let row = at / width;
        let col = at - row * width;
        let given = a_block(unit, row, min(col, params.cols - 1u))[0];
        put(row, col, $T_select(col < params.cols, given, one_if(col == params.cols + row)));
    }
    workgroupBarrier();

    for (var k = 0u; k < min(params.rows, params.cols); k++) {
        clear_column(k);
    }

    for (var at = lane; at < (params.out_last_row + 1u) * width; at += team_size()) {
        let row = at / width;
        let col = at - row * width;
        if col < params.cols {
            out_store(unit, row, col, array($T_select(row > col, $T_zero(), entry(row, col))));
        } else {
            q_store(unit, col - params.cols, row, array($T_conj(entry(row, col))));
        }
    }
}
