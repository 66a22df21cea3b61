// LU with partial pivoting of the columns from `first` to `end`, where they are too tall for one workgroup. A thread takes
// one row. A launch eliminates the column before `next`, and each of its workgroups puts up a candidate for the pivot of
// `next`, among which the following launch chooses.
//
// The rows stay where they are until the panel is finished. So nothing writes to the pivot's row while all read it.

@group(0) @binding(1) var<storage, read_write> work: array<Stored>;
// For each step, the row that its pivot came from.
@group(0) @binding(2) var<storage, read_write> swaps: array<u32>;
// Those for even and odd columns alternate. Each has the number that its row would have by now, and the one that it has.
@group(0) @binding(3) var<storage, read_write> candidates: array<Candidate>;

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    join_team(group, invocation);
    let matrix = unit / params.chunks;
    let row = params.first + (unit - matrix * params.chunks) * $Threads + lane;
    let start = (matrix * params.rows + row) * params.pitch;
    var number = row;
    for (var k = params.first; k + 1u < params.next; k++) {
        number = after_swap(number, k, swaps[matrix * params.pivots + k]);
    }

    if params.next > params.first {
        let k = params.next - 1u;
        var best = NO_CANDIDATE;
        for (var chunk = lane; chunk < params.chunks; chunk += $Threads) {
            best = better(best, candidates[2u * (matrix * params.chunks + chunk) + (k & 1u)]);
        }
        best = team_best(best);
        number = after_swap(number, k, best.z);
        if row == params.first {
            swaps[matrix * params.pivots + k] = best.z;
        }
        if number > k && row < params.rows {
            let pivots = (matrix * params.rows + best.w) * params.pitch;
            let multiplier = $T_div($T_from_bits(work[start + k]), usable($T_from_bits(work[pivots + k])));
            work[start + k] = $T_to_bits(multiplier);
            for (var col = params.next; col < params.end; col++) {
                let above = $T_from_bits(work[pivots + col]);
                work[start + col] = $T_to_bits($T_accumulate($T_from_bits(work[start + col]), $T_neg(multiplier), above));
            }
        }
    }

    var own = NO_CANDIDATE;
    if number >= params.next && row < params.rows && params.next < params.end {
        own = candidate($T_from_bits(work[start + params.next]), number, row);
    }
    own = team_best(own);
    if lane == 0u {
        candidates[2u * unit + (params.next & 1u)] = own;
    }
}
