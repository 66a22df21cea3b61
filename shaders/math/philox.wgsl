// Philox4x64-10 (Salmon, Moraes, Dror and Shaw, 2011): a counter and a key give a block of 256 random bits.

// A word's product and one more word, which cannot overflow. With 64-bit ints a GPU has an instruction for it.
fn U32_mul_add_wide(a: u32, b: u32, addend: u32) -> U64 {
#if $HardwareF64
    let sum = u64(a) * u64(b) + u64(addend);
    return U64(u32(sum), u32(sum >> 32u));
#else
    // By halves of 16 bits, none of whose sums carries.
    let lowest = (a & 0xffffu) * (b & 0xffffu) + (addend & 0xffffu);
    let first = (a >> 16u) * (b & 0xffffu) + (lowest >> 16u) + (addend >> 16u);
    let second = (a & 0xffffu) * (b >> 16u) + (first & 0xffffu);
    return U64(a * b + addend, (a >> 16u) * (b >> 16u) + (first >> 16u) + (second >> 16u));
#end
}

// The whole product, from the lowest word up.
fn U64_mul_wide(a: U64, b: U64) -> Words_4 {
    let lowest = U32_mul_add_wide(a.x, b.x, 0u);
    let first = U32_mul_add_wide(a.y, b.x, lowest.y);
    let second = U32_mul_add_wide(a.x, b.y, first.x);
    return Words_4(lowest.x, second.x, U64_add_word(U32_mul_add_wide(a.y, b.y, first.y), second.y));
}

fn Philox_round(state: Words_8, key_low: U64, key_high: U64) -> Words_8 {
    let first = U64_mul_wide(state[0].xy, U64(0xe14c6c93u, 0xd2e7470eu));
    let second = U64_mul_wide(state[1].xy, U64(0x95121157u, 0xca5a8263u));
    return Words_8(
        Words_4(second.zw ^ state[0].zw ^ key_low, second.xy),
        Words_4(first.zw ^ state[1].zw ^ key_high, first.xy),
    );
}

// The block whose counter is `first + number`. The rounds are written out, so that a draw takes no loop trips.
fn Philox_block(number: u32, key_low: U64, key_high: U64, first: U64) -> Words_8 {
    var state = Words_8(Words_4(U64_add_word(first, number), 0u, 0u), Words_4());
    var low = key_low;
    var high = key_high;
#for ROUND in 0..10
    state = Philox_round(state, low, high);
    low = U64_add(low, U64(0x7f4a7c15u, 0x9e3779b9u));
    high = U64_add(high, U64(0x84caa73bu, 0xbb67ae85u));
#end
    return state;
}

// The words of a block for the element `index`, where each element takes that many.
fn Philox_part_4(block: Words_8, index: u32) -> Words_4 {
    return select(block[0], block[1], (index & 1u) != 0u);
}

fn Philox_part_2(block: Words_8, index: u32) -> Words_2 {
    let words = Philox_part_4(block, index >> 1u);
    return select(words.xy, words.zw, (index & 1u) != 0u);
}

fn Philox_part_1(block: Words_8, index: u32) -> Words_1 {
    let words = Philox_part_2(block, index >> 1u);
    return select(words.x, words.y, (index & 1u) != 0u);
}
