// Solves with the triangle of `steps` rows at `first`, which a workgroup keeps in its memory. A thread takes one of the
// columns from `left` to `end`, other than the triangle's own. It makes the `swapped` swaps from `first` on, and then
// solves if its column is between the triangle and `right`.

@group(0) @binding(1) var<storage, read_write> work: array<Stored>;
#if $Job == Lu || $Job == Solve
@group(0) @binding(2) var<storage, read> swaps: array<u32>;
#end
#if $Job != Lu
// As in eliminate.wgsl.
@group(0) @binding($OwnBinding) var<storage, read_write> fault: array<atomic<u32>>;
#end

// For each step its pivot, and then the factors for the rows that follow.
var<workgroup> triangle: array<$T, $($Side * $Side)>;

var<private> matrix: u32;

fn place(row: u32, col: u32) -> u32 {
    return (matrix * params.rows + row) * params.pitch + col;
}

fn line_of(step: u32) -> u32 {
    return params.first + select(step, params.steps - 1u - step, params.upward != 0u);
}

fn load_triangle(thread: u32) {
    for (var at = thread; at < $($Side * $Side)u; at += $Threads) {
        let later = at / $Side;
        let step = at % $Side;
        var x = $T_zero();
        if step <= later && later < params.steps {
#if $Job == Cholesky
            x = $T_conj($T_from_bits(work[place(line_of(step), line_of(later))]));
#else
            x = $T_from_bits(work[place(line_of(later), line_of(step))]);
#end
#if $Job != Lu
            if step == later && params.unit_diagonal == 0u && is_singular(x) {
                atomicMax(&fault[matrix * params.fault_stride], ~matrix);
            }
#end
        }
        triangle[step * $Side + (later - step) % $Side] = $T_select(step == later, usable(x), $T_neg(x));
    }
}

// Registers cannot be indexed at run time, so the unknowns move up by one at each step.
fn solve(col: u32) {
    var x: array<$T, $Side>;
#if $Unrolled
#for I in 0..$Side
    x[$I] = $T_from_bits(work[place(line_of(min(u32($I), params.steps - 1u)), col)]);
#end
#else
    for (var step = 0u; step < params.steps; step++) {
        x[step] = $T_from_bits(work[place(line_of(step), col)]);
    }
#end
    for (var step = 0u; step < params.steps; step++) {
        var known = x[0];
#if $Job != Lu
        if params.unit_diagonal == 0u {
            known = $T_div(known, triangle[step * $Side]);
        }
#end
        work[place(line_of(step), col)] = $T_to_bits(known);
#if $Job == Cholesky
        // The updates find the other factor there.
        work[place(col, line_of(step))] = $T_to_bits($T_conj(known));
#end
#if $Unrolled
#for I in 1..$Side
        x[$($I - 1)] = $T_accumulate(x[$I], triangle[step * $Side + $I], known);
#end
#else
        for (var at = 1u; step + at < params.steps; at++) {
            x[at - 1u] = $T_accumulate(x[at], triangle[step * $Side + at], known);
        }
#end
    }
}

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    matrix = group / params.chunks;
    load_triangle(thread);
    workgroupBarrier();

    let number = params.left + (group - matrix * params.chunks) * $Threads + thread;
    let col = number + select(0u, params.steps, params.left <= params.first && params.first <= number);
    if col >= params.end {
        return;
    }
#if $Job == Lu || $Job == Solve
    for (var row = params.first; row < params.first + params.swapped; row++) {
        let other = place(swaps[matrix * params.pivots + row], col);
        let upper = work[place(row, col)];
        work[place(row, col)] = work[other];
        work[other] = upper;
    }
#end
    if params.first < col && col < params.right {
        solve(col);
    }
}
