// Finds the reflection that clears a row or column of each matrix after its entry `head`, and clears it. A team takes
// one matrix.

@group(0) @binding(1) var<storage, read_write> work: array<Stored>;
// Each is all `len` entries of `v`, and then `tau`. The identity has a `v` of zeros, so that no `tau` is zero.
@group(0) @binding(2) var<storage, read_write> reflectors: array<Stored>;

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    join_team(group, invocation);
    let start = unit * params.size + params.start;
    let head = $T_from_bits(work[start + params.head * params.stride]);
    storageBarrier();

    var tail = 0u;
    for (var at = params.head + 1u + lane; at < params.len; at += team_size()) {
        tail = max(tail, leading_word($T_from_bits(work[start + at * params.stride])));
    }
    tail = team_max(tail);
    let scale = scale_of(max(tail, leading_word(head)));
    var squares = $R_zero();
    for (var at = params.head + lane; at < params.len; at += team_size()) {
        let x = times_real($T_from_bits(work[start + at * params.stride]), $R_per_unit(scale));
        squares = $R_add(squares, squared_size(x));
    }
    let found = reflection(times_real(head, $R_per_unit(scale)), $T_real(team_sum(of_real(squares))));
    let is_identity = needs_no_reflection(head, tail);
    storageBarrier();

    let reflector = (unit * params.count + params.number) * (params.len + 1u);
    for (var at = lane; at < params.len; at += team_size()) {
        var v = one_if(at == params.head);
        if at > params.head {
            v = $T_mul(times_real($T_from_bits(work[start + at * params.stride]), $R_per_unit(scale)), found.factor);
            work[start + at * params.stride] = Stored();
        }
        reflectors[reflector + at] = $T_to_bits($T_select(is_identity, $T_zero(), v));
    }
    if lane == 0u {
        let new_head = $T_select(is_identity, head, of_real($R_mul(found.head, $R_unit(scale))));
        work[start + params.head * params.stride] = $T_to_bits(new_head);
        reflectors[reflector + params.len] = $T_to_bits($T_select(is_identity, $T_one(), found.tau));
    }
}
