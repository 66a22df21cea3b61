// Each team of threads takes one unit of work, such as a matrix or a column, and its lanes take the entries in turns.
// The lanes of a team are 2^lane_shift threads apart, so that neighbouring threads can read neighbouring entries.

alias Exchanged = array<vec4<u32>, 1>;

var<private> unit: u32;
// Its team's number within the workgroup.
var<private> team_index: u32;
// In a team past the last unit, this is so large that no loop takes a trip. Such a team still meets every barrier.
var<private> lane: u32;

fn team_size() -> u32 {
    return 1u << params.team_shift;
}

fn join_team(group: u32, invocation: Invocation) {
    number_thread(invocation);
    let between = thread & ((1u << params.lane_shift) - 1u);
    team_index = between | ((thread >> (params.lane_shift + params.team_shift)) << params.lane_shift);
    let number = group * (u32($Threads) >> params.team_shift) + team_index;
    unit = min(number, params.units - 1u);
    lane = select(0x80000000u, (thread >> params.lane_shift) & (team_size() - 1u), number == unit);
}

// The words of this lane and of the one whose number differs by the bit `apart`.
fn meet(words: vec4<u32>, apart: u32) -> Partners {
    return partners(Exchanged(words), apart << params.lane_shift);
}

fn team_max(own: u32) -> u32 {
    var most = own;
    for (var apart = 1u; apart < team_size(); apart *= 2u) {
        let both = meet(vec4(most), apart);
        most = max(both.lower[0].x, both.upper[0].x);
    }
    return most;
}

#for Name, Op in sum add, product mul
fn team_$Name(own: $T) -> $T {
    var total = own;
    for (var apart = 1u; apart < team_size(); apart *= 2u) {
        let both = meet(vec4(bits_of($T_real(total)), bits_of($T_imag(total))), apart);
        let lower = of_parts(of_bits(both.lower[0].xy), of_bits(both.lower[0].zw));
        total = $T_$Op(lower, of_parts(of_bits(both.upper[0].xy), of_bits(both.upper[0].zw)));
    }
    return total;
}
#end

var<workgroup> votes: atomic<u32>;
var<workgroup> verdict: u32;

// Whether it holds for any thread of the workgroup. A loop with barriers may end on that.
fn holds_anywhere(condition: bool) -> bool {
    if thread == 0u {
        atomicStore(&votes, 0u);
    }
    workgroupBarrier();
    if condition {
        atomicStore(&votes, 1u);
    }
    workgroupBarrier();
    if thread == 0u {
        verdict = atomicLoad(&votes);
    }
    return workgroupUniformLoad(&verdict) != 0u;
}
