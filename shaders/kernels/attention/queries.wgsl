// What a workgroup of 64 queries works on: those from `first_row` on, and one split of the keys.

struct Tile {
    head: u32,
    first_row: u32,
    split: u32,
    first_key: u32,
    end: u32,
}

fn tile_at(group: u32) -> Tile {
    let row_tiles = (params.rows + 63u) / 64u;
    let split = group % params.splits;
    // Under a causal mask the last queries take longest, so they start first.
    let first_row = (row_tiles - 1u - group / params.splits % row_tiles) * 64u;
    return Tile(group / params.splits / row_tiles, first_row, split, split * params.split_len, end_of(split, first_row + 63u));
}
