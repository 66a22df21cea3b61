// One pass of a transform, by Stockham's algorithm: it takes the transforms of length `done` that the earlier passes
// left, and merges each `len` of them. Such a merge is a row here. Its inputs are `spacing` apart, and its outputs
// `done`.
//
// The ports' outer index and row are the axes before and after the transformed one. Past its end `x` counts as zeros,
// and `out` drops the values. An inverse transform is a forward one with the real and imaginary parts exchanged.

struct Row {
    exists: bool,
    before: u32,
    after: u32,
    first_input: u32,
    first_output: u32,
    // Which frequency of the earlier transforms it merges.
    phase: u32,
}

fn row_of(number: u32) -> Row {
    let clamped = min(number, params.last_row);
    let rest = clamped / params.after;
    let before = rest / params.spacing;
    let first = rest - before * params.spacing;
    let phase = first % params.done;
    let first_output = (first - phase) * params.len + phase;
    return Row(number == clamped, before, clamped - rest * params.after, first, first_output, phase);
}

// The angle of a row's `frequency` among the `len / parts` of its partial transforms. It counts in the whole transform,
// so no pass has twiddle factors of its own to apply.
fn angle_of(row: Row, frequency: u32, parts: u32) -> Q64 {
    let step = vec3(params.step_low, params.step_middle, params.step_high);
    return Q64_of_steps((row.phase + frequency * params.done) * parts, step);
}

fn oriented(z: $T) -> $T {
    return $T_select(params.is_inverse != 0u, $T(z.im, z.re), z);
}

fn load(row: Row, position: u32) -> $T {
    let col = row.first_input + position * params.spacing;
    let value = x_block(row.before, row.after, min(col, params.x_last_col))[0];
    return oriented($T_select(col <= params.x_last_col, value, $T_zero()));
}

fn store(row: Row, position: u32, value: $T) {
    let col = row.first_output + position * params.done;
    if row.exists && col <= params.out_last_col {
#if $T == C64
        let scale = F32_from_bits(params.scale_low);
#else
        let scale = F64(params.scale_low, params.scale_high);
#end
        let scaled = oriented($T($Part_mul(value.re, scale), $Part_mul(value.im, scale)));
        out_store(row.before, row.after, col, array<$T, 1>(scaled));
    }
}
