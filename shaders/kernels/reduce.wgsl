// Every reduction, softmax and norm: the columns of each row of `x` are merged into an accumulator.
//
// A team of 2^team_shift threads shares a block of `Rows` rows. Each member takes every team-th block of `Cols` columns,
// or on a CPU an unbroken run of blocks. Rows that are too long or too few for that are cut into splits: a first pass
// runs `ToPartials`, and a second `FromPartials`, or else one thread does a row's splits `InTurn`. With `Applies` the
// result is a function of each element and its row's accumulator.
// The order of all merges is fixed by the sizes, so results are the same on every run.

alias Accumulator = $T_$Acc;

#if $ToPartials
@group(0) @binding($OwnBinding) var<storage, read_write> partials: array<Accumulator>;
#end
#if $FromPartials
@group(0) @binding($OwnBinding) var<storage, read> partials: array<Accumulator>;
#end

struct Totals {
#for R in 0..$Rows
    row_$R: Accumulator,
#end
}

fn empty_totals() -> Totals {
    var totals: Totals;
#for R in 0..$Rows
    totals.row_$R = $T_$Acc_empty();
#end
    return totals;
}

fn merge_totals(a: Totals, b: Totals) -> Totals {
    var totals: Totals;
#for R in 0..$Rows
    totals.row_$R = $T_$Acc_merge(a.row_$R, b.row_$R);
#end
    return totals;
}

fn block_totals(row: u32, block: u32) -> Totals {
    var totals: Totals;
#if $FromPartials
#for R in 0..$Rows
    totals.row_$R = partials[min(row + $R, params.last_row) * params.merged_blocks + block];
#end
#else
    let col = block * $Cols;
    let values = x_block(0u, row, col);
#for R in 0..$Rows
    totals.row_$R = $T_$Acc_lift(values[$R * $Cols], col);
#for C in 1..$Cols
    if !$Ragged || col + $C < params.cols {
        totals.row_$R = $T_$Acc_merge(totals.row_$R, $T_$Acc_lift(values[$R * $Cols + $C], col + $C));
    }
#end
#end
#end
    return totals;
}

// Merges the blocks `first`, `first + step` and so on, below `end`.
fn own_totals(row: u32, first: u32, end: u32, step: u32) -> Totals {
    var totals = empty_totals();
#if $Rounds
    // Rounding errors grow with the length of a chain of adds, so short chains are merged into a second one.
    for (var block = first; block < end;) {
        let chain_end = min(end, block + params.chain * step);
        var chain = empty_totals();
        for (; block < chain_end; block += step) {
            chain = merge_totals(chain, block_totals(row, block));
        }
        totals = merge_totals(totals, chain);
    }
#else
    for (var block = first; block < end; block += step) {
        totals = merge_totals(totals, block_totals(row, block));
    }
#end
    return totals;
}

#if $Teams
var<workgroup> exchange: array<Totals, $Threads>;

// Gives every member its team's totals. Members are `spacing` threads apart, and those less than `lanes` apart share
// a subgroup.
fn team_totals(own: Totals, thread: u32, spacing: u32, lanes: u32) -> Totals {
    var totals = own;
    let end = spacing << params.team_shift;
    var apart = spacing;
#if $Subgroups
    for (; apart < min(end, lanes); apart <<= 1u) {
#for R in 0..$Rows
        totals.row_$R = $T_$Acc_merge(totals.row_$R, subgroupShuffleXor(totals.row_$R, apart));
#end
    }
#end
    for (; apart < end; apart <<= 1u) {
        exchange[thread] = totals;
        workgroupBarrier();
        totals = merge_totals(exchange[thread & ~apart], exchange[thread | apart]);
        workgroupBarrier();
    }
    return totals;
}
#end

@compute @workgroup_size($Threads)
fn main(
    @builtin(workgroup_id) id: vec3<u32>,
    @builtin(local_invocation_index) local_index: u32,
#if $Subgroups
    @builtin(num_subgroups) subgroups: u32,
    @builtin(subgroup_size) subgroup_size: u32,
    @builtin(subgroup_id) subgroup: u32,
    @builtin(subgroup_invocation_id) lane: u32,
#end
) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
#if $Subgroups
    // Nothing ties the local index to subgroups, so threads are numbered anew, provided that every subgroup is full.
    let full = subgroups * subgroup_size == $Threads;
    let thread = select(local_index, subgroup * subgroup_size + lane, full);
    let lanes = select(1u, subgroup_size, full);
#else
    let thread = local_index;
    let lanes = 1u;
#end
    // Neighbouring threads read neighbouring memory: they are one team's members unless rows lie side by side.
    let team_size = 1u << params.team_shift;
    let teams = u32($Threads) >> params.team_shift;
    let spacing = select(1u, teams, params.rows_adjacent != 0u);
    let member = (thread >> countTrailingZeros(spacing)) & (team_size - 1u);
    let team = select(thread >> params.team_shift, thread & (teams - 1u), params.rows_adjacent != 0u);

    let split = group / params.groups_per_split;
    let row = ((group - split * params.groups_per_split) * teams + team) * $Rows;
    let has_row = row <= params.last_row;
    let split_start = split * params.blocks_per_split;
    let first = split_start + member * params.member_spacing;
#if $InTurn
    let end = select(0u, params.blocks, has_row);
    var totals = empty_totals();
    for (var start = 0u; start < end; start += params.blocks_per_split) {
        totals = merge_totals(totals, own_totals(row, start, min(start + params.blocks_per_split, end), 1u));
    }
#else
    let split_end = min(split_start + params.blocks_per_split, params.blocks);
    let end = select(0u, min(first + params.member_span, split_end), has_row);
#if $FromPartials
    var totals = own_totals(row, member, select(0u, params.merged_blocks, has_row), team_size);
#else
    var totals = own_totals(row, first, end, params.block_step);
#end
#end
#if $Teams
    totals = team_totals(totals, thread, spacing, lanes);
#end

#if $ToPartials
#for R in 0..$Rows
    if member == 0u && row + $R <= params.last_row {
        partials[(row + $R) * params.splits + split] = totals.row_$R;
    }
#end
#else
    let setting = vec2<u32>(params.setting_low, params.setting_high);
#for R in 0..$Rows
    let result_$R = $T_$Op_finish(totals.row_$R, params.cols, setting);
#end
#if $Applies
    for (var block = first; block < end; block += params.block_step) {
        let values = x_block(0u, row, block * $Cols);
        out_store(0u, row, block * $Cols, array(
#for R in 0..$Rows
#for C in 0..$Cols
            $T_$Op_apply(values[$R * $Cols + $C], result_$R),
#end
#end
        ));
    }
#else
    if member == 0u && has_row {
        out_store(0u, row, 0u, array(
#for R in 0..$Rows
            result_$R,
#end
        ));
    }
#end
#end
}
