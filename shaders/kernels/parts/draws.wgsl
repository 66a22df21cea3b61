// The random words of a block of `Len` elements, with one copy of Philox for all that share its output.

#let PerBlock = $(8 / $Words)
fn $Name(indices: array<u32, $Len>, key_low: U64, key_high: U64, first: U64) -> array<Words_$Words, $Len> {
    var drawn: array<Words_$Words, $Len>;
#if $Together > 1 || $Len == 1
    // Each `Together` elements have consecutive indices, from a multiple of that on.
#for G in 0..$Len / $Together
    let index_$G = indices[$($G * $Together)];
    let block_$G = Philox_block(index_$G / $($PerBlock)u, key_low, key_high, first);
#for L in 0..$Together
    drawn[$($G * $Together + $L)] = Philox_part_$Words(block_$G, (index_$G & $($PerBlock - $Together)u) | $($L)u);
#end
#end
#else
    var numbers = indices;
    var block: Words_8;
    var held = 0xffffffffu;
    for (var at = 0u; at < $Len; at++) {
        let number = numbers[at] / $($PerBlock)u;
        if number != held {
            held = number;
            block = Philox_block(number, key_low, key_high, first);
        }
        drawn[at] = Philox_part_$Words(block, numbers[at]);
    }
#end
    return drawn;
}
