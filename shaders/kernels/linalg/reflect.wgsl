// Applies reflections, as reflector.wgsl stores them, to some rows or columns of each matrix. A team takes one of those
// lines, through `turns` reflections from `number` downwards.

@group(0) @binding(1) var<storage, read_write> work: array<Stored>;
@group(0) @binding(2) var<storage, read> reflectors: array<Stored>;

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    join_team(group, invocation);
    let matrix = unit / params.lines;
    let start = matrix * params.size + params.start + (unit - matrix * params.lines) * params.line_stride;
    let conjugates_v = params.conjugates_v != 0u;

    for (var turn = 0u; turn < params.turns; turn++) {
        let number = params.number - turn;
        let reflector = (matrix * params.count + number) * (params.len + 1u);
        // `v` is zero before `number`. A lane keeps the same entries in every turn, so it needs no barrier for them.
        let first = (number & ~(team_size() - 1u)) + lane;
        var overlap = $T_zero();
        for (var at = first; at < params.len; at += team_size()) {
            let v = conj_if(!conjugates_v, $T_from_bits(reflectors[reflector + at]));
            overlap = $T_accumulate(overlap, v, $T_from_bits(work[start + at * params.stride]));
        }
        let tau = conj_if(params.conjugates_tau != 0u, $T_from_bits(reflectors[reflector + params.len]));
        let factor = $T_neg($T_mul(tau, team_sum(overlap)));
        for (var at = first; at < params.len; at += team_size()) {
            let v = conj_if(conjugates_v, $T_from_bits(reflectors[reflector + at]));
            let place = start + at * params.stride;
            work[place] = $T_to_bits($T_accumulate($T_from_bits(work[place]), factor, v));
        }
    }
}
