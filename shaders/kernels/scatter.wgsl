// Writes values to the destinations that their entries name. Entries of one destination are neighbours, in their first
// order: a run. A thread takes one entry and one block of columns, and acts only if the entry is the last of its run.
// So each result has one writer, and its terms meet in one order.
//
// To `Combine` a run, that thread walks back along it. Passes for `Totals` first merge what lies before each 16th entry,
// then each 256th and so on, wherever a run goes on there, so that no walk takes more than a few dozen steps.

struct Entry {
    destination: u32,
    source: u32,
}

fn entry(at: u32) -> Entry {
    let stored = entries_block(0u, 0u, at)[0];
#if $Paired
    return Entry(stored.x, stored.y);
#else
    return Entry(stored, at);
#end
}

#if $Combine
alias Totals = array<$T_$Acc, $Cols>;

// For each 16th entry, the total of its predecessor's run within the widest aligned span that ends there.
@group(0) @binding($OwnBinding) var<storage, read_write> partials: array<Totals>;

fn partials_before(end: u32, unit: u32) -> u32 {
    return (end / 16u - 1u) * params.units + unit;
}

fn lifted(values: array<$T, $Cols>) -> Totals {
    return Totals(
#for C in 0..$Cols
        $T_$Acc_lift(values[$C], 0u),
#end
    );
}

fn merged(earlier: Totals, later: Totals) -> Totals {
    return Totals(
#for C in 0..$Cols
        $T_$Acc_merge(earlier[$C], later[$C]),
#end
    );
}
#end

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    let number = group * $Threads + thread;
    let span_number = number / params.units;
    if group >= params.end_group || span_number >= params.spans {
        return;
    }
    let unit = number - span_number * params.units;
    let row = unit / params.blocks_across;
    let col = (unit - row * params.blocks_across) * $Cols;
    let end = (span_number + 1u) * params.span;
    let last = entry(end - 1u);
    let goes_on = (end <= params.entries_last_col) & (entry(min(end, params.entries_last_col)).destination == last.destination);
    if (goes_on != $Totals) | (last.destination >= params.destinations) {
        return;
    }
    if params.is_guarded != 0u && entry(params.entries_last_col).destination >= params.destinations {
        return;
    }

#if $Combine
    var totals = Totals(
#for C in 0..$Cols
        $T_$Acc_empty(),
#end
    );
    let start = select(0u, end - params.span, $Totals);
    var position = end;
    while position > start {
        let earlier = entry(position - 1u);
        if earlier.destination != last.destination {
            break;
        }
        // There is no partial total where a run ends.
        let aligned = min(1u << (countTrailingZeros(position) & 28u), params.widest_span);
        let step = select(aligned, 1u, !$Totals & (position == end));
        var part: Totals;
        if step == 1u {
            part = lifted(values_block(earlier.source, row, col));
        } else {
            part = partials[partials_before(position, unit)];
        }
        totals = merged(part, totals);
        position -= step;
    }
#if $Totals
    partials[partials_before(end, unit)] = totals;
#else
    totals = merged(lifted(base_block(last.destination, row, col)), totals);
    out_store(last.destination, row, col, array(
#for C in 0..$Cols
        $T_$Op_finish(totals[$C], 0u, vec2<u32>()),
#end
    ));
#end
#else
    out_store(last.destination, row, col, values_block(last.source, row, col));
#end
}
