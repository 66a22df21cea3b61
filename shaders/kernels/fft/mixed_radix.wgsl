// Rows whose length is a product of small radices, which `radices` lists in four bits each. A workgroup keeps `rows` of
// them in one half of its memory, and each stage writes the other half. A team of threads shares a row. Each output of
// a stage is a polynomial of its inputs in one root of unity, so the same code serves every radix.

var<workgroup> halves: array<$T, $(2 * $Capacity)>;

struct Lane {
    // The row within the workgroup, and the first of this thread's positions in it.
    row: u32,
    member: u32,
}

// Neighbouring threads take neighbouring rows, or neighbouring positions of one row, whichever are so in memory. A
// thread that is left over has no position.
fn lane_of(thread: u32, goes_across: u32) -> Lane {
    let is_across = goes_across != 0u;
    let row = select(thread / params.team, thread % params.rows, is_across);
    let member = select(thread % params.team, thread / params.rows, is_across);
    return Lane(row, select(member, params.len, thread >= params.rows * params.team));
}

fn index_of(lane: Lane, position: u32) -> u32 {
    return lane.row * params.row_stride + position * params.position_stride;
}

// For ints within a row. The half keeps a rough reciprocal from mattering, and an int division takes many instructions.
fn quotient(dividend: u32, reciprocal: f32) -> u32 {
    return u32(i32((f32(i32(dividend)) + 0.5) * reciprocal));
}

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    let reader = lane_of(thread, params.reads_across);
    let read_row = row_of(group * params.rows + reader.row);
    for (var position = reader.member; position < params.len; position += params.team) {
        halves[index_of(reader, position)] = load(read_row, position);
    }
    workgroupBarrier();

    let lane = lane_of(thread, params.writes_across);
    let row = row_of(group * params.rows + lane.row);
    var source = 0u;
    var span = 1u;
    for (var radices = params.radices; radices != 0u; radices >>= 4u) {
        let radix = radices & 15u;
        let apart = params.len / radix;
        let parts = apart / span;
        let per_span = 1.0 / f32(span);
        let per_part = 1.0 / f32(span * radix);
        for (var position = lane.member; position < params.len; position += params.team) {
            let part = quotient(position, per_part);
            let frequency = position - part * span * radix;
            let root = $T_turn(angle_of(row, frequency, parts));
            let first = part * span + frequency - quotient(frequency, per_span) * span;
            var at = source + index_of(lane, first + params.len - apart);
            var sum = halves[at];
            for (var term = 1u; term < radix; term++) {
                at -= apart * params.position_stride;
                sum = $T_loose_add($T_loose_mul(sum, root), halves[at]);
            }
            halves[$Capacity - source + index_of(lane, position)] = sum;
        }
        workgroupBarrier();
        source = $Capacity - source;
        span *= radix;
    }

    for (var position = lane.member; position < params.len; position += params.team) {
        store(row, position, halves[source + index_of(lane, position)]);
    }
}
