// What the scans share. A row is cut into segments. A first pass stores only their `Totals`, scan/groups.wgsl scans those
// in groups of 32, level upon level, and a last pass adds to each segment what precedes it on each of the `Levels`.
//
// A `Monotone` scan adds the levels to each element one by one, from the innermost outwards. A group's last result is
// then the very value that the next group starts from, so a sum of values that are not negative never falls.

alias Accumulator = $T_$Acc;

#if $Totals
@group(0) @binding($OwnBinding) var<storage, read_write> partials: array<Accumulator>;
#end
#if $Levels > 0
@group(0) @binding($OwnBinding) var<storage, read> partials: array<Accumulator>;
#end

// What precedes a segment on each level. The last entry only keeps the array from being empty.
alias Carries = array<Accumulator, $($Levels + 1)>;

fn carries_into(row: u32, segment: u32) -> Carries {
    var carries: Carries;
    var start = 0u;
    var count = params.segments;
#for L in 0..$Levels
    carries[$L] = $T_$Acc_empty();
    if ((segment >> $(5 * $L)u) & 31u) != 0u {
        carries[$L] = partials[(start + (segment >> $(5 * $L)u) - 1u) * params.rows + min(row, params.rows - 1u)];
    }
    start += count;
    count = (count + 31u) / 32u;
#end
    return carries;
}

fn carried(carries: Carries, within: Accumulator) -> Accumulator {
    var whole = within;
#for L in 0..$Levels
    whole = $T_$Acc_merge(carries[$L], whole);
#end
    return whole;
}

fn finished(whole: Accumulator) -> $T {
    return $T_$Op_finish(whole, 0u, vec2<u32>());
}
