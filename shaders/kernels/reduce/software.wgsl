// Reductions on a CPU. Most rows get one thread. Where a team shares a row that lies unbroken, each member reads one
// run of it, which a CPU prefetches. With `InTurn`, one thread does all of a row's splits, and no barrier slows it.

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) index: u32) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
#if $Teams
    number_thread(Invocation(index));
#end
    let teams = $($Threads)u >> params.team_shift;
    let are_adjacent = params.rows_adjacent != 0u;
    let spacing = select(1u, teams, are_adjacent);
    let member = (index >> countTrailingZeros(spacing)) & ((1u << params.team_shift) - 1u);
    var share = share_in_turns(group, select(index >> params.team_shift, index & (teams - 1u), are_adjacent), member);
#if $InTurn
    share.end = select(0u, params.blocks, share.row <= params.last_row);
    var totals = empty_totals();
    for (var start = 0u; start < share.end; start += params.blocks_per_split) {
        let end = min(start + params.blocks_per_split, share.end);
        totals = merge_totals(totals, own_totals(share.row, start, end, 1u));
    }
    store(share, totals);
#else
    let run = (params.blocks_per_split + share.step - 1u) >> params.team_shift;
    share.first += select(member * (run - 1u), 0u, are_adjacent);
    share.end = select(min(share.first + run, share.end), share.end, are_adjacent);
    share.step = select(1u, share.step, are_adjacent);
    store(share, team_totals(share_totals(share), spacing));
#end
}
