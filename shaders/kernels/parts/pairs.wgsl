// Words as 64-bit ints. lavapipe moves each component of a vector on its own, and takes no longer over a wide one.

alias Pairs_4 = vec2<u64>;
alias Pairs_8 = vec4<u64>;

fn Pairs_4_to_words(pairs: Pairs_4) -> Words_4 {
    return Words_4(vec2<u32>(pairs), vec2<u32>(pairs >> vec2(32u))).xzyw;
}

fn Pairs_4_from_words(words: Words_4) -> Pairs_4 {
    return Pairs_4(words.xz) | (Pairs_4(words.yw) << vec2(32u));
}

fn Pairs_8_to_words(pairs: Pairs_8) -> Words_8 {
    return Words_8(Pairs_4_to_words(pairs.xy), Pairs_4_to_words(pairs.zw));
}

fn Pairs_8_from_words(words: Words_8) -> Pairs_8 {
    return Pairs_8(Pairs_4_from_words(words[0]), Pairs_4_from_words(words[1]));
}
