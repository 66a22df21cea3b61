// What the kernels of a radix sort's pass share. The pass orders each row by one byte of the key, its digit, and keeps
// the order of equal digits. A workgroup takes one segment of a row.
//
// An item is a value, or a pair of one word of its key and its first column. The port `items` has either, as `Reads` says.

#if $Reads == Pairs
fn digit_at(row: u32, col: u32) -> u32 {
    return (items_block(0u, row, col)[0].x >> ((params.byte & 3u) * 8u)) & 255u;
}
#else
fn digit_at(row: u32, col: u32) -> u32 {
    let word = key_word($T_sort_key(items_block(0u, row, col)[0]), params.byte / 4u) ^ params.flip;
    return (word >> ((params.byte & 3u) * 8u)) & 255u;
}
#end

struct Segment {
    row: u32,
    start: u32,
    end: u32,
}

fn segment_of(group: u32) -> Segment {
    let row = group / params.segments;
    let start = (group - row * params.segments) * params.segment_len;
    return Segment(row, start, min(start + params.segment_len, params.items_last_col + 1u));
}
