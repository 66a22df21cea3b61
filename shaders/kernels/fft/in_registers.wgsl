// Rows of a power of two, from 16 on. A workgroup's tile is 2^rows_shift rows, interleaved, and the thread at `lane`
// holds the 16 elements `lane + slot * Threads` of it, which are all of one row. A stage takes up to four steps of
// radix 2 in registers. Between stages the threads exchange their values one word at a time, so 16 KiB serve 4,096 of
// them.
//
// Unless the arithmetic is `Unrolled`, it has one call site in a loop, as software f64 needs.

var<private> values: array<Words_$Words, 16>;
var<workgroup> plane: array<u32, $(16 * $Threads)>;

// Neighbouring threads take neighbouring rows, or neighbouring positions of one row, whichever are so in memory.
fn lane_of(thread: u32, goes_across: u32) -> u32 {
    let team_shift = $ThreadsShift - params.rows_shift;
    let along = ((thread << params.rows_shift) & $($Threads - 1)u) | (thread >> team_shift);
    return select(along, thread, goes_across != 0u);
}

fn row_at(group: u32, lane: u32) -> Row {
    return row_of((group << params.rows_shift) | (lane & ((1u << params.rows_shift) - 1u)));
}

fn position_at(lane: u32, slot: u32) -> u32 {
    return (lane + slot * $Threads) >> params.rows_shift;
}

// Each step puts a new bit of the frequency in the next slot bit from the top, so they are in reverse.
fn frequency_in(slot: u32) -> u32 {
    return reverseBits(slot) >> 28u;
}

// The factor of a step's even `group` of slots. That of the next group is a quarter turn further.
fn twiddle(angle: Q64, step: u32, group: u32) -> $T {
    return $T_turn(U64_shr(angle, step) | Q64(0u, reverseBits(group) >> 1u));
}

fn quarter_further(factor: $T) -> $T {
    return $T(factor.im, $Part_negated_if(true, factor.re));
}

fn butterfly(low: u32, high: u32, factor: $T) {
    let kept = $T_from_bits(values[low]);
    let turned = $T_loose_mul($T_from_bits(values[high]), factor);
    values[low] = $T_to_bits($T_loose_add(kept, turned));
    values[high] = $T_to_bits($T_loose_sub(kept, turned));
}

fn run_stage(angle: Q64, steps: u32) {
    var factor: $T;
#if $Unrolled
#for Step, Apart in 0 8, 1 4, 2 2, 3 1
    if steps > $Step {
#for Group in 0..8 / $Apart
#if $Group % 2 == 0
        factor = twiddle(angle, $($Step)u, $($Group)u);
#else
        factor = quarter_further(factor);
#end
#for Low in 2 * $Group * $Apart..2 * $Group * $Apart + $Apart
        butterfly($($Low)u, $($Low + $Apart)u, factor);
#end
#end
    }
#end
#else
    for (var count = 0u; count < 8u * steps; count++) {
        let step = count / 8u;
        let apart = 8u >> step;
        let group = (count % 8u) >> (3u - step);
        let within = count & (apart - 1u);
        if within == 0u {
            factor = quarter_further(factor);
            if group % 2u == 0u {
                factor = twiddle(angle, step, group);
            }
        }
        butterfly(2u * group * apart + within, (2u * group + 1u) * apart + within, factor);
    }
#end
}

// Spreads the usual strides over the banks. It is linear, so a thread's and a slot's bits can be passed apart.
fn banked(index: u32) -> u32 {
    return index ^ ((index >> 4u) & 31u);
}

// After a stage, an element's index has the bits of its new frequency inserted above the lowest `span_shift`.
fn exchange(lane: u32, next_lane: u32, span_shift: u32, steps: u32) {
    let sent = banked(((lane >> span_shift) << (span_shift + steps)) | (lane & ((1u << span_shift) - 1u)));
    let received = banked(next_lane);
    for (var word = 0u; word < $Words; word++) {
#for Slot in 0..16
        let unmerged_$Slot = (($($Slot)u << steps) & 15u) * $Threads;
        let frequency_$Slot = frequency_in($($Slot)u) & ((1u << steps) - 1u);
        plane[sent ^ banked(unmerged_$Slot | (frequency_$Slot << span_shift))] = values[$Slot].x;
#end
        workgroupBarrier();
#for Slot in 0..16
#if $Words == 2
        values[$Slot] = vec2(values[$Slot].y, plane[received ^ banked($($Slot * $Threads)u)]);
#else
        values[$Slot] = vec4(values[$Slot].yzw, plane[received ^ banked($($Slot * $Threads)u)]);
#end
#end
        workgroupBarrier();
    }
}

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    var lane = lane_of(thread, params.reads_across);
    var row = row_at(group, lane);
#if $Unrolled
#for Slot in 0..16
    values[$Slot] = $T_to_bits(load(row, position_at(lane, $($Slot)u)));
#end
#else
    for (var slot = 0u; slot < 16u + params.zero; slot++) {
        values[slot] = $T_to_bits(load(row, position_at(lane, slot)));
    }
#end

    // The short stage comes first, where its groups of slots still have the same factors.
    let len_shift = firstLeadingBit(params.len);
    var steps = ((len_shift - 1u) & 3u) + 1u;
    var merged = 0u;
    loop {
        let frequency = position_at(lane, 0u) & ((1u << merged) - 1u);
        run_stage(angle_of(row, frequency, params.len >> (merged + 1u)), steps);
        if merged + steps >= len_shift {
            break;
        }
        let next_lane = lane_of(thread, params.writes_across);
        exchange(lane, next_lane, params.rows_shift + merged, steps);
        lane = next_lane;
        row = row_at(group, lane);
        merged += steps;
        steps = 4u;
    }

#if $Unrolled
#for Slot in 0..16
    store(row, position_at(lane, frequency_in($($Slot)u)), $T_from_bits(values[$Slot]));
#end
#else
    for (var slot = 0u; slot < 16u + params.zero; slot++) {
        store(row, position_at(lane, frequency_in(slot)), $T_from_bits(values[slot]));
    }
#end
}
