// The eigenvectors of a triangular matrix whose entries are scaled to about 1, by back substitution. A thread takes one
// vector, and a launch the rows from `bottom` up to `top`.

@group(0) @binding(1) var<storage, read_write> vectors: array<Stored>;

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    let at = group * $Threads + thread;
    let matrix = at / params.side;
    if group >= params.end_group || matrix >= params.matrices {
        return;
    }
    let own = at - matrix * params.side;
    let start = matrix * params.side * params.side + own;
    let value = a_block(matrix, own, own)[0];
    // Eigenvalues that share all their digits, or whose gap would make a quotient overflow, are taken to differ by a
    // rounding error, and at least by about the square of one in the matrix.
    let least = max(leading_word(value), DIGITS + 47u * DOUBLING) - DIGITS;
    let rounding = of_real($R_unit(scale_of(max(leading_word(value), WORD_OF_ONE - DIGITS - 10u * DOUBLING) - DIGITS)));

    for (var below = params.bottom; below > params.top; below--) {
        let row = below - 1u;
        var sum = $T_zero();
        for (var k = below; k <= own; k++) {
            sum = $T_accumulate(sum, a_block(matrix, row, k)[0], $T_from_bits(vectors[start + k * params.side]));
        }
        let gap = $T_sub(value, a_block(matrix, row, row)[0]);
        let quotient = $T_div(sum, $T_select(leading_word(gap) < least, rounding, gap));
        let x = $T_select(row < own, quotient, one_if(row == own));
        vectors[start + row * params.side] = $T_to_bits(x);
        // A defective matrix's vector grows with each row, and would overflow.
        let has_grown = leading_word(x) > WORD_OF_ONE + 20u * DOUBLING;
        let shrinking = $R_per_unit(scale_of(leading_word(x)));
        for (var k = row; k <= own && has_grown; k++) {
            let place = start + k * params.side;
            vectors[place] = $T_to_bits(times_real($T_from_bits(vectors[place]), shrinking));
        }
    }
}
