// Binary search along a row of the port `sorted`.

fn sorted_key(row: u32, at: u32) -> Key {
    return $T_sort_key(sorted_block(0u, row, at)[0]);
}

// How many of the first `len` come before `key`, or with `after_ties` do not come after it.
fn rank(row: u32, key: Key, len: u32, after_ties: bool) -> u32 {
    var low = 0u;
    var high = len;
    while low < high {
        let middle = low + (high - low) / 2u;
        let other = sorted_key(row, middle);
        let is_before = select(key_lt(other, key), !key_lt(key, other), after_ties);
        low = select(low, middle + 1u, is_before);
        high = select(middle, high, is_before);
    }
    return low;
}
