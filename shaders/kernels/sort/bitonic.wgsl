// Sorts short rows by a bitonic network. A workgroup has 16 slots for each thread, and a row takes 2^row_shift of them.
// Elements carry their column, which breaks ties, and puts the padding after every element.
//
// A thread holds the 16 slots whose numbers differ only in the four bits from `held` up, and so does four stages of the
// network in its registers. Between those, the slots change hands through workgroup memory, a word at a time.

#let Words = $($KeyWords + 1)
// The column, then the key.
alias Item = array<u32, $Words>;

var<workgroup> tile: array<u32, $(16 * $Threads)>;

fn first_slot(thread: u32, held: u32) -> u32 {
    return ((thread >> held) << (held + 4u)) | (thread & ((1u << held) - 1u));
}

// Spreads a subgroup's slots over the banks of the memory, whichever bits it holds.
fn place(slot: u32) -> u32 {
    return slot ^ ((slot >> 5u) & 15u) ^ ((slot >> 4u) & 16u);
}

fn row_of(slot: u32, group: u32) -> u32 {
    return group * ($(16 * $Threads)u >> params.row_shift) + (slot >> params.row_shift);
}

fn col_of(slot: u32) -> u32 {
    return slot & ((1u << params.row_shift) - 1u);
}

fn value_at(row: u32, col: u32) -> $T {
    return x_block(0u, min(row, params.x_last_row), min(col, params.x_last_col))[0];
}

fn load(row: u32, col: u32) -> Item {
    let key = select(Key(0xffffffffu), $T_sort_key(value_at(row, col)) ^ Key(params.flip), col <= params.x_last_col);
    return Item(
        col,
#for W in 0..$KeyWords
        key_word(key, $W),
#end
    );
}

fn order(lower: ptr<function, Item>, upper: ptr<function, Item>, is_descending: bool) {
    let a = *lower;
    let b = *upper;
    var is_reversed = b[0] < a[0];
#for W in 1..$Words
    is_reversed = select(b[$W] < a[$W], is_reversed, a[$W] == b[$W]);
#end
#for W in 0..$Words
    (*lower)[$W] = select(b[$W], a[$W], is_reversed == is_descending);
    (*upper)[$W] = select(a[$W], b[$W], is_reversed == is_descending);
#end
}

// Drops the first word, and appends this one.
fn rotated(item: Item, word: u32) -> Item {
    return Item(
#for W in 1..$Words
        item[$W],
#end
        word,
    );
}

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    let top = countTrailingZeros($($Threads)u);
    var held = top;
#for R in 0..16
    var item_$R = load(row_of($($R * $Threads)u + thread, group), col_of($($R * $Threads)u + thread));
#end

    for (var merged = 1u; merged <= params.row_shift; merged++) {
        for (var bits_left = merged; bits_left > 0u; bits_left = held) {
            let needed = min((bits_left - 1u) & 28u, top);
            let own = first_slot(thread, needed);
            for (var word = 0u; word < select($($Words)u, 0u, needed == held); word++) {
#for R in 0..16
                tile[place(first_slot(thread, held)) ^ place($($R)u << held)] = item_$R[0];
#end
                workgroupBarrier();
#for R in 0..16
                item_$R = rotated(item_$R, tile[place(own) ^ place($($R)u << needed)]);
#end
                workgroupBarrier();
            }
            held = needed;

            // Every other sequence descends, until one fills the row.
            let descends = col_of(1u << merged);
#for Bit, Apart in 3 8, 2 4, 1 2, 0 1
            if held + $Bit < bits_left {
#for R in 0..16
#if $R / $Apart % 2 == 0
                order(&item_$R, &item_$($R + $Apart), ((own | ($($R)u << held)) & descends) != 0u);
#end
#end
            }
#end
        }
    }

    // Once more through memory, so that neighbouring threads store neighbouring results.
#for R in 0..16
    tile[place(thread * 16u + $R)] = item_$R[0];
#end
    workgroupBarrier();
    for (var slot = thread * $Cols; slot < $(16 * $Threads)u; slot += $($Threads * $Cols)u) {
        let row = row_of(slot, group);
        if row <= params.out_last_row && col_of(slot) <= params.out_last_col {
            out_store(0u, row, col_of(slot), array(
#for C in 0..$Cols
#if $Gives == Values
                value_at(row, tile[place(slot + $C)]),
#end
#if $Gives == Indices
                I64(tile[place(slot + $C)], 0u),
#end
#if $Gives == Pairs
                U64(value_at(row, tile[place(slot + $C)]), tile[place(slot + $C)]),
#end
#end
            ));
        }
    }
}
