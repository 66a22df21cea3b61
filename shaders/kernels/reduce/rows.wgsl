// Reductions along rows that lie unbroken in memory. A team is 2^team_shift neighbouring threads, which take their row's
// blocks in turns.

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    number_thread(invocation);
    let share = share_in_turns(group, thread >> params.team_shift, thread & ((1u << params.team_shift) - 1u));
    store(share, team_totals(share_totals(share), 1u));
}
