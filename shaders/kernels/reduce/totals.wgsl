// What the reductions that loop along their rows share. A thread merges blocks of `Rows` x `Cols` values of `x` into one
// accumulator for each row, and its team then merges those.
//
// Rows that are too long or too few for one team each are cut into splits: a first pass runs `ToPartials`, and a second
// `FromPartials`. With `Applies` the result is a function of each element and its row's accumulator.

alias Accumulator = $T_$Acc;
alias Totals = array<Accumulator, $Rows>;
alias Exchanged = Totals;

#if $ToPartials
@group(0) @binding($OwnBinding) var<storage, read_write> partials: array<Accumulator>;
#end
#if $FromPartials
@group(0) @binding($OwnBinding) var<storage, read> partials: array<Accumulator>;
#end

fn empty_totals() -> Totals {
    var totals: Totals;
#for R in 0..$Rows
    totals[$R] = $T_$Acc_empty();
#end
    return totals;
}

fn merge_totals(a: Totals, b: Totals) -> Totals {
    var totals: Totals;
#for R in 0..$Rows
    totals[$R] = $T_$Acc_merge(a[$R], b[$R]);
#end
    return totals;
}

fn block_totals(row: u32, block: u32) -> Totals {
    var totals: Totals;
#if $FromPartials
#for R in 0..$Rows
    totals[$R] = partials[min(row + $R, params.last_row) * params.merged_blocks + block];
#end
#else
    let col = block * $Cols;
    let values = x_block(0u, row, col);
    let count = select($($Cols)u, min(params.cols - col, $($Cols)u), $Ragged);
#for R in 0..$Rows
    totals[$R] = accumulated(col, count, array(
#for C in 0..$Cols
        values[$($R * $Cols + $C)],
#end
    ));
#end
#end
    return totals;
}

// Merges the blocks `first`, `first + step` and so on, below `end`.
fn own_totals(row: u32, first: u32, end: u32, step: u32) -> Totals {
    var totals = empty_totals();
#if $Chained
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

// Gives every member its team's totals. The members are `spacing` threads apart.
fn team_totals(own: Totals, spacing: u32) -> Totals {
    var totals = own;
#if $Teams
    for (var apart = spacing; apart < (spacing << params.team_shift); apart <<= 1u) {
        let both = partners(totals, apart);
        totals = merge_totals(both.lower, both.upper);
    }
#end
    return totals;
}

// A thread's part of a row: the blocks `first`, `first + step` and so on, below `end`.
struct Share {
    row: u32,
    split: u32,
    member: u32,
    first: u32,
    end: u32,
    step: u32,
}

// The share of a member that takes turns with the others.
fn share_in_turns(group: u32, team: u32, member: u32) -> Share {
    var split = 0u;
#if $ToPartials || $FromPartials
    split = group / params.groups_per_split;
#end
    let row = ((group - split * params.groups_per_split) * ($($Threads)u >> params.team_shift) + team) * $Rows;
    let start = split * params.blocks_per_split;
    let end = select(0u, min(start + params.blocks_per_split, params.blocks), row <= params.last_row);
    return Share(row, split, member, start + member, end, 1u << params.team_shift);
}

fn share_totals(share: Share) -> Totals {
#if $FromPartials
    let end = select(0u, params.merged_blocks, share.row <= params.last_row);
    return own_totals(share.row, share.member, end, 1u << params.team_shift);
#else
    return own_totals(share.row, share.first, share.end, share.step);
#end
}

fn store(share: Share, totals: Totals) {
#if $ToPartials
#for R in 0..$Rows
    if share.member == 0u && share.row + $R <= params.last_row {
        partials[(share.row + $R) * params.splits + share.split] = totals[$R];
    }
#end
#else
    let setting = vec2<u32>(params.setting_low, params.setting_high);
#for R in 0..$Rows
    let result_$R = $T_$Op_finish(totals[$R], params.cols, setting);
#end
#if $Applies
    for (var block = share.first; block < share.end; block += share.step) {
        let values = x_block(0u, share.row, block * $Cols);
        out_store(0u, share.row, block * $Cols, array(
#for R in 0..$Rows
#for C in 0..$Cols
            $T_$Op_apply(values[$($R * $Cols + $C)], result_$R),
#end
#end
        ));
    }
#else
    if share.member == 0u && share.row <= params.last_row {
        out_store(0u, share.row, 0u, array(
#for R in 0..$Rows
            result_$R,
#end
        ));
    }
#end
#end
}
