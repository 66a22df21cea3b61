// The vector that starts `byte` bytes into `low` and goes on in `high`. Elements of `size` 4 or more shift by whole words.

fn Words_1_shifted(low: Words_1, high: Words_1, byte: u32, size: u32) -> Words_1 {
    let bits = select(0u, (byte & 3u) * 8u, size < 4u);
    return select(low, (low >> bits) | ((high << 1u) << (31u - bits)), size < 4u);
}

fn Words_2_shifted(low: Words_2, high: Words_2, byte: u32, size: u32) -> Words_2 {
    let words = select(vec3(low, high.x), vec3(low.y, high), (byte & 4u) != 0u);
    return Words_2(Words_1_shifted(words.x, words.y, byte, size), Words_1_shifted(words.y, words.z, byte, size));
}

fn Words_4_shifted(low: Words_4, high: Words_4, byte: u32, size: u32) -> Words_4 {
    let words = select(low, vec4(low.zw, high.xy), (byte & 8u) != 0u);
    let next = select(high.xy, high.zw, (byte & 8u) != 0u);
    return Words_4(Words_2_shifted(words.xy, words.zw, byte, size), Words_2_shifted(words.zw, next, byte, size));
}
