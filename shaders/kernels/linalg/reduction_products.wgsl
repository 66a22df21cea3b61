// The first half of a step that `reduction_step.wgsl` describes: the products of the tail of `x` with the lines of the
// matrix, with the rows of `near`, and with itself, which gives the reflection. A team takes one product.

@group(0) @binding(1) var<storage, read> work: array<Stored>;
@group(0) @binding(2) var<storage, read> near: array<Stored>;
@group(0) @binding(3) var<storage, read_write> far: array<Stored>;

// The largest entry of the matrix is near 1. A tail whose squares sum to less than this is dropped, which is far below
// a rounding error, and so no square that matters underflows.
#if $R == F32
const WORD_OF_NEGLIGIBLE = WORD_OF_ONE - 84u * DOUBLING;
#else
const WORD_OF_NEGLIGIBLE = WORD_OF_ONE - 900u * DOUBLING;
#end

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    join_team(group, invocation);
    let each = params.lines - params.first_line + params.terms + 1u;
    let matrix = unit / each;
    let line = params.first_line + unit - matrix * each;
    let term = line - params.lines;
    let panel = matrix * params.panel_size;
    let x = panel + params.x;

    let is_line = line < params.lines;
    let in_near = select(panel + term * params.panel_pitch, x, term == params.terms);
    let start = select(in_near, (matrix * params.lines + line) * params.len, is_line);
    var sum = $T_zero();
    for (var at = params.head + 1u + lane; at < params.len; at += team_size()) {
        var entry: Stored;
        if is_line {
            entry = work[start + at];
        } else {
            entry = near[start + at];
        }
        sum = $T_accumulate(sum, $T_conj($T_from_bits(near[x + at])), $T_from_bits(entry));
    }
    sum = team_sum(sum);
    if lane != 0u {
        return;
    }
    let to = panel + select(params.by_terms + term, params.by_lines + line, is_line);
    if is_line || term < params.terms {
        far[to] = $T_to_bits(sum);
        return;
    }
    let head = $T_from_bits(near[x + params.head]);
    let rest = $R_mul_add($T_imag(head), $T_imag(head), $T_real(sum));
    let found = reflection(head, $R_mul_add($T_real(head), $T_real(head), rest));
    let is_identity = $R_leading_word(rest) < WORD_OF_NEGLIGIBLE;
    far[to] = $T_to_bits($T_select(is_identity, $T_zero(), found.tau));
    far[to + 1u] = $T_to_bits($T_select(is_identity, $T_zero(), found.factor));
    far[to + 2u] = $T_to_bits(of_real($R_select(is_identity, $T_real(head), found.head)));
}
