// Reductions whose rows lie side by side in memory, as a matrix's columns do. Neighbouring threads take neighbouring
// rows, so the 2^team_shift members of a team are spread over the workgroup.

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    number_thread(invocation);
    let teams = $($Threads)u >> params.team_shift;
    let share = share_in_turns(group, thread & (teams - 1u), thread >> countTrailingZeros(teams));
    store(share, team_totals(share_totals(share), teams));
}
