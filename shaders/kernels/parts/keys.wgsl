// The sort keys of values of type `T`, which have `KeyWords` words.

alias Key = Words_$KeyWords;

fn key_word(key: Key, word: u32) -> u32 {
#if $KeyWords == 1
    return key;
#else
    return key[word];
#end
}

fn key_lt(a: Key, b: Key) -> bool {
    var is_less = false;
#for W in 0..$KeyWords
    is_less = select(key_word(a, $W) < key_word(b, $W), is_less, key_word(a, $W) == key_word(b, $W));
#end
    return is_less;
}
