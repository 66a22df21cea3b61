// Scans along rows that lie unbroken in memory. A team of 2^team_shift neighbouring threads walks one segment in tiles,
// of which each member holds one block. Within a tile the members combine their totals by Sklansky's network.

alias Exchanged = array<Accumulator, 1>;

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    number_thread(invocation);
    let team = 1u << params.team_shift;
    let unit = group * ($($Threads)u >> params.team_shift) + (thread >> params.team_shift);
    let row = unit / params.segments;
    let segment = unit - row * params.segments;
    let end = select(0u, params.x_last_col + 1u, row < params.rows);
    var col = (segment * params.tiles * team + (thread & (team - 1u))) * $Cols;

    let carries = carries_into(row, segment);
#if $Monotone
    // Rounding errors grow with the length of a chain of adds, so tiles are summed in short chains.
    var before = $T_$Acc_empty();
    var chain = $T_$Acc_empty();
#else
    var chain = carried(carries, $T_$Acc_empty());
#end
    for (var tile = 0u; tile < params.tiles; tile++) {
        var values = array<$T, $Cols>();
        if col < end {
            values = x_block(0u, row, col);
        }
        var running_0 = $T_$Acc_lift(values[0], 0u);
#for C in 1..$Cols
        var running_$C = $T_$Acc_merge(running_$($C - 1), $T_$Acc_lift(values[$C], 0u));
#end

        var total = running_$($Cols - 1);
#if !$Monotone
        var earlier = chain;
#end
        for (var apart = 1u; apart < team; apart <<= 1u) {
            let both = partners(Exchanged(total), apart);
            total = $T_$Acc_merge(both.lower[0], both.upper[0]);
            if (thread & apart) != 0u {
#if $Monotone
#for C in 0..$Cols
                running_$C = $T_$Acc_merge(both.lower[0], running_$C);
#end
#else
                earlier = $T_$Acc_merge(earlier, both.lower[0]);
#end
            }
        }

#if !$Totals
        if col < end {
            out_store(0u, row, col, array(
#for C in 0..$Cols
#if $Monotone
                finished(carried(carries, $T_$Acc_merge(before, $T_$Acc_merge(chain, running_$C)))),
#else
                finished($T_$Acc_merge(earlier, running_$C)),
#end
#end
            ));
        }
#end
        chain = $T_$Acc_merge(chain, total);
#if $Monotone
        if (tile & 15u) == 15u {
            before = $T_$Acc_merge(before, chain);
            chain = $T_$Acc_empty();
        }
#end
        col += team * $Cols;
    }

#if $Totals
#if $Monotone
    chain = $T_$Acc_merge(before, chain);
#end
    // A row's last segment may have run past the row's end, but nothing is carried on from its total.
    if row < params.rows && (thread & (team - 1u)) == 0u {
        partials[segment * params.rows + row] = chain;
    }
#end
}
