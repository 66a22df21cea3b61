// One column of Householder QR, within a panel. It applies the reflection of the column before `next` to the panel, and
// on the way sums what the reflection of `next` is found from. A workgroup takes one split of the rows, so the next
// launch adds those sums up.
//
// Each thread first takes one row of a tile in those two columns. Then a team takes each further column, with
// neighbouring threads along the rows of the matrix.

@group(0) @binding(1) var<storage, read_write> work: array<Stored>;
@group(0) @binding(2) var<storage, read_write> reflections: array<Stored>;
// A matrix has a record for each split. That holds, for each column, its product with the scaled tail of the column to
// be cleared, and then the largest leading word of that tail. One more record holds the row of that column's head.
@group(0) @binding(3) var<storage, read> earlier: array<Stored>;
@group(0) @binding(4) var<storage, read_write> later: array<Stored>;

var<workgroup> vs: array<Stored, $Threads>;
var<workgroup> xs: array<Stored, $Threads>;
var<workgroup> next_weight: Stored;
var<workgroup> largest: atomic<u32>;

var<private> matrix: u32;

fn record(split: u32, col: u32) -> u32 {
    return (matrix * (params.splits + 1u) + split) * (params.end - params.first + 1u) + col - params.first;
}

fn earlier_tail(split: u32) -> u32 {
#if $Words == 1
    return earlier[record(split, params.end)];
#else
    return earlier[record(split, params.end)].x;
#end
}

// A large column is scaled further, so that its products overflow no sooner than the lengths of the columns do.
fn tail_scale(word: u32) -> u32 {
    return scale_of(word + select(0u, params.headroom * DOUBLING, word > WORD_OF_ONE));
}

// What brings a sum from the scale `own` to a larger one. A sum of squares has its scale twice.
fn rescaling(own: u32, larger: u32, is_of_squares: bool) -> $R {
    return $R_rescaling(0u, (larger - own) << u32(is_of_squares));
}

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    join_team(group, invocation);
    matrix = group / params.splits;
    let split = group % params.splits;
    let reflects = params.next > params.first;
    let k = params.next - u32(reflects);
    let col = params.next + team_index;
    let last = params.end - 1u;

    var tail = 0u;
    let splits = select(0u, params.splits, reflects);
    for (var other = lane; other < splits; other += team_size()) {
        tail = max(tail, earlier_tail(other));
    }
    tail = team_max(tail);
    let head = $T_from_bits(earlier[record(params.splits, k)]);
    let scale = tail_scale(max(tail, leading_word(head)));
    var squares: $R;
    var product: $T;
    for (var turn = 0u; turn < 2u + params.zero; turn++) {
        squares = $T_real(product);
        var sum = $T_zero();
        for (var other = lane; other < splits; other += team_size()) {
            let own = $T_from_bits(earlier[record(other, select(min(col, last), k, turn == 0u))]);
            sum = $T_add(sum, times_real(own, rescaling(tail_scale(earlier_tail(other)), scale, turn == 0u)));
        }
        product = team_sum(sum);
    }
    let scaled_head = times_real(head, $R_per_unit(scale));
    let found = reflection(scaled_head, $R_add(squares, squared_size(scaled_head)));
    let is_identity = !reflects || needs_no_reflection(head, tail);
    let top_entry = $T_from_bits(earlier[record(params.splits, min(col, last))]);
    let overlap = $T_accumulate(top_entry, $T_conj(found.factor), product);
    // The column gains `v` times this.
    let weight = $T_select(is_identity, $T_zero(), $T_neg($T_mul($T_conj(found.tau), overlap)));

    let stored = (matrix * params.count + k) * params.pitch;
    for (var row = split * $Threads + thread; row < params.first && reflects; row += params.splits * $Threads) {
        reflections[stored + row] = Stored();
    }
    if thread == 0u {
        next_weight = $T_to_bits(weight);
        atomicStore(&largest, 0u);
        if reflects && split == 0u {
            reflections[stored + params.rows] = $T_to_bits($T_select(is_identity, $T_zero(), found.tau));
        }
    }
    workgroupBarrier();

    let origin = matrix * params.rows * params.cols;
    let first_row = params.first + split * params.split_rows;
    let end_row = min(first_row + params.split_rows, params.rows);
    var sum = $T_zero();
    var sum_scale = 1u;
    for (var top = first_row; top < end_row; top += $Threads) {
        let row = top + thread;
        let start = origin + row * params.cols;
        var v = $T_zero();
        var x = $T_zero();
        if row < end_row && reflects {
            let scaled = $T_mul(times_real($T_from_bits(work[start + k]), $R_per_unit(scale)), found.factor);
            v = $T_select(row > k && !is_identity, scaled, one_if(row == k));
            reflections[stored + row] = $T_to_bits(v);
            if row >= k {
                let new_head = $T_select(is_identity, head, of_real($R_mul(found.head, $R_unit(scale))));
                work[start + k] = $T_to_bits($T_select(row == k, new_head, $T_zero()));
            }
        }
        if row < end_row && row >= k && params.next <= last {
            let entry = $T_accumulate($T_from_bits(work[start + params.next]), $T_from_bits(next_weight), v);
            work[start + params.next] = $T_to_bits(entry);
            if row == params.next {
                later[record(params.splits, params.next)] = $T_to_bits(entry);
            }
            x = $T_select(row > params.next, entry, $T_zero());
            atomicMax(&largest, leading_word(x));
        }
        workgroupBarrier();
        let new_scale = tail_scale(atomicLoad(&largest));
        vs[thread] = $T_to_bits(v);
        xs[thread] = $T_to_bits(times_real(x, $R_per_unit(new_scale)));
        workgroupBarrier();

        sum = times_real(sum, rescaling(sum_scale, new_scale, team_index == 0u));
        sum_scale = new_scale;
        let height = select(0u, min(end_row - top, $Threads), col <= last);
        for (var at = max(k, top) - top + lane; at < height; at += team_size()) {
            let scaled = $T_from_bits(xs[at]);
            var entry = scaled;
            if team_index > 0u {
                let place = origin + (top + at) * params.cols + col;
                entry = $T_accumulate($T_from_bits(work[place]), weight, $T_from_bits(vs[at]));
                work[place] = $T_to_bits(entry);
                if top + at == params.next {
                    later[record(params.splits, col)] = $T_to_bits(entry);
                }
            }
            sum = $T_accumulate(sum, $T_conj(scaled), entry);
        }
    }
    sum = team_sum(sum);
    if lane == 0u && col <= last {
        later[record(split, col)] = $T_to_bits(sum);
    }
    if thread == 0u {
        later[record(split, params.end)] = Stored(atomicLoad(&largest));
    }
}
