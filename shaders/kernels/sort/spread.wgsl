// The third step: each item moves to its place. The segment is walked in tiles of `Items` to a thread. A tile is first
// ordered in workgroup memory, so that the items of one digit are stored side by side. That takes two rounds of four bits
// each, whose 16 counts a thread can keep in two words. What moves there is a tag: the digit, above the place in the tile.

#let Tile = $($Items * $Threads)

@group(0) @binding($OwnBinding) var<storage, read> counts: array<u32>;

// The tags, and while the threads hold those, the counts of a round.
var<workgroup> tile: array<u32, $Tile>;
// Where each digit's next item goes.
var<workgroup> next: array<u32, 256>;
var<workgroup> thread_sums: array<u32, $Threads>;
var<workgroup> team_sums: array<u32, $($Threads / 16)>;

struct Sums {
    before: u32,
    all: u32,
}

// Of the threads' values. There has to be a barrier between two calls.
fn sums(value: u32, thread: u32) -> Sums {
    thread_sums[thread] = value;
    workgroupBarrier();
    if thread < $($Threads / 16)u {
        var sum = 0u;
        for (var member = thread * 16u; member < thread * 16u + 16u; member++) {
            let own = thread_sums[member];
            thread_sums[member] = sum;
            sum += own;
        }
        team_sums[thread] = sum;
    }
    workgroupBarrier();
    var result = Sums(thread_sums[thread], 0u);
    for (var team = 0u; team < $($Threads / 16)u; team++) {
        result.before += select(0u, team_sums[team], team < thread / 16u);
        result.all += team_sums[team];
    }
    return result;
}

// Leaves a gap now and then, so that threads which read eight words apart meet on no bank.
fn counter(number: u32) -> u32 {
    return number + number / 32u;
}

fn find_starts(row: u32, group: u32, thread: u32) {
    let whole = ((row + 1u) * params.segments - 1u) * 256u;
    let own = thread * $(256 / $Threads)u;
    var total = 0u;
#for D in 0..256 / $Threads
    total += counts[whole + own + $D];
#end
    var start = sums(total, thread).before;
#for D in 0..256 / $Threads
    next[own + $D] = start + select(0u, counts[(max(group, 1u) - 1u) * 256u + own + $D], group > row * params.segments);
    start += counts[whole + own + $D];
#end
}

// Orders the tags by their four bits from `shift` up.
fn order_tile(shift: u32, thread: u32) {
    var seen = vec2(0u);
#for I in 0..$Items
    let tag_$I = tile[thread * $Items + $I];
    let is_high_$I = ((tag_$I >> shift) & 8u) != 0u;
    let low_$I = (tag_$I >> shift) & 7u;
    let rank_$I = (select(seen.x, seen.y, is_high_$I) >> (low_$I * 4u)) & 15u;
    seen += select(vec2(1u, 0u), vec2(0u, 1u), is_high_$I) << vec2(low_$I * 4u);
#end
    workgroupBarrier();

    // A word has the counts of two values, eight apart. Summed in this order they give each thread's first places.
#for V in 0..8
    tile[counter($($V * $Threads)u + thread)] = ((seen.x >> $(4 * $V)u) & 15u) | (((seen.y >> $(4 * $V)u) & 15u) << 16u);
#end
    workgroupBarrier();
    let sum_0 = 0u;
#for V in 0..8
    let sum_$($V + 1) = sum_$V + tile[counter(thread * 8u) + $V];
#end
    let others = sums(sum_8, thread);
#for V in 0..8
    tile[counter(thread * 8u) + $V] = others.before + (others.all << 16u) + sum_$V;
#end
    workgroupBarrier();

#for I in 0..$Items
    let first_$I = (tile[counter(low_$I * $Threads + thread)] >> select(0u, 16u, is_high_$I)) & 0xffffu;
#end
    workgroupBarrier();
#for I in 0..$Items
    tile[first_$I + rank_$I] = tag_$I;
#end
    workgroupBarrier();
}

fn move_item(row: u32, col: u32, to: u32) {
    let read = items_block(0u, row, col)[0];
#if $Writes == Values
    out_store(0u, row, to, array(read));
#else
#if $Reads == Pairs
    var pair = read;
#else
    var pair = U64(key_word($T_sort_key(read), 0u) ^ params.flip, col);
#end
#if $Refills
    pair.x = key_word($T_sort_key(x_block(0u, row, pair.y)[0]), params.byte / 4u + 1u) ^ params.flip;
#end
    out_store(0u, row, to, array(select(pair, U64(pair.y, 0u), params.drops_key != 0u)));
#end
}

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    let segment = segment_of(group);
    find_starts(segment.row, group, thread);

    for (var start = segment.start; start < segment.end; start += $Tile) {
        let len = min(segment.end - start, $Tile);
        // The padding has the last digit and the last places, so it stays behind every item.
        for (var at = thread; at < $Tile; at += $Threads) {
            tile[at] = (select(255u, digit_at(segment.row, start + min(at, len - 1u)), at < len) << 16u) | at;
        }
        workgroupBarrier();
        for (var shift = 16u; shift < 24u; shift += 4u) {
            order_tile(shift, thread);
        }

        // While the items move, `next` is less by where its digit starts in the tile.
        for (var at = thread; at < len; at += $Threads) {
            let digit = tile[at] >> 16u;
            if at > 0u && (tile[at - 1u] >> 16u) != digit {
                next[digit] -= at;
            }
        }
        workgroupBarrier();
        for (var at = thread; at < len; at += $Threads) {
            let tag = tile[at];
            move_item(segment.row, start + (tag & 0xffffu), next[tag >> 16u] + at);
        }
        workgroupBarrier();
        for (var at = thread; at < len; at += $Threads) {
            let digit = tile[at] >> 16u;
            if at + 1u == len || (tile[at + 1u] >> 16u) != digit {
                next[digit] += at + 1u;
            }
        }
        workgroupBarrier();
    }
}
