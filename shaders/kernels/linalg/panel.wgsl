// LU with partial pivoting of the `steps` columns from `first` on, with a workgroup for each matrix. A thread loads some
// rows, keeps them in registers and stores them. Only the two rows of a swap pass through workgroup memory.
//
// Registers cannot be indexed at run time, so a row turns by one entry at each step: the column that is due always comes
// first, and its multiplier goes to the end. For the same reason each loop over rows has `Copies` of one trip each, unless
// the arithmetic is so heavy that one copy has to do.

alias Row = array<$T, $Width>;

@group(0) @binding(1) var<storage, read_write> work: array<Stored>;
// For each step, the row that its pivot came from.
@group(0) @binding(2) var<storage, read_write> swaps: array<u32>;

// Even and odd steps have their own, which saves a barrier.
var<workgroup> pivot_rows: array<Row, 2>;
var<workgroup> displaced_rows: array<Row, 2>;

// Rows count from `first`.
fn height() -> u32 {
    return params.rows - params.first;
}

fn rows_each() -> u32 {
    return select((height() + $($Threads - 1)u) / $Threads, u32($Rows), $Copies == $Rows);
}

fn start_of(row: u32) -> u32 {
    return (unit * params.rows + params.first + row) * params.pitch + params.first;
}

fn loaded(row: u32) -> Row {
    let start = start_of(min(row, height() - 1u));
    return Row(
#for C in 0..$Width
        $T_from_bits(work[start + min(u32($C), params.steps - 1u)]),
#end
    );
}

fn store(row: u32, x: Row) {
#for C in 0..$Width
    let col_$C = ($C + min(row, params.steps)) % $Width;
    if row < height() && col_$C < params.steps {
        work[start_of(row) + col_$C] = $T_to_bits(x[$C]);
    }
#end
}

// What `row` holds after step `k`, whose pivot came from the row `other`.
fn advanced(own: Row, row: u32, k: u32, other: u32, pivots: Row) -> Row {
    var x = own;
    if row == other {
        x = displaced_rows[k & 1u];
    }
    if row == k {
        x = pivots;
    }
    if row > k && row < height() {
        let multiplier = $T_div(x[0], usable(pivots[0]));
#for C in 1..$Width
        x[$($C - 1)] = x[$C];
        if k + $C < params.steps {
            x[$($C - 1)] = $T_accumulate(x[$C], $T_neg(multiplier), pivots[$C]);
        }
#end
        x[$($Width - 1)] = multiplier;
    }
    return x;
}

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    join_team(group, invocation);
    var own: array<Row, $Rows>;
#for I in 0..$Copies
    for (var at = u32($I); at < rows_each(); at += $Copies) {
        own[at] = loaded(lane + at * $Threads);
    }
#end

    for (var k = 0u; k < params.steps; k++) {
        var best = NO_CANDIDATE;
#for I in 0..$Copies
        for (var at = u32($I); at < rows_each(); at += $Copies) {
            let row = lane + at * $Threads;
            best = select(best, better(best, candidate(own[at][0], row, 0u)), k <= row && row < height());
        }
#end
        let other = team_best(best).z;
#for I in 0..$Copies
        for (var at = u32($I); at < rows_each(); at += $Copies) {
            if lane + at * $Threads == other {
                pivot_rows[k & 1u] = own[at];
            }
        }
#end
        if lane == k {
            displaced_rows[k & 1u] = own[0];
            swaps[unit * params.pivots + params.first + k] = params.first + other;
        }
        workgroupBarrier();
        let pivots = pivot_rows[k & 1u];
#for I in 0..$Copies
        for (var at = u32($I); at < rows_each(); at += $Copies) {
            own[at] = advanced(own[at], lane + at * $Threads, k, other, pivots);
        }
#end
    }

#for I in 0..$Copies
    for (var at = u32($I); at < rows_each(); at += $Copies) {
        store(lane + at * $Threads, own[at]);
    }
#end
}
