// Wide, in which sliced products are summed: a signed integer of 96 bits times a power of two. It is never normalised. A
// term takes 77 bits, which leaves room for the sum of 2^18 of them.

struct Wide {
    // The lowest first.
    words: vec3<u32>,
    exponent: i32,
}

// `fill` is the word that comes in from the left. A count stops at 95.
fn shifted_right(words: vec3<u32>, count: u32, fill: u32) -> vec3<u32> {
    let once = select(words, vec3(words.yz, fill), count >= 32u);
    let twice = select(once, vec3(once.yz, fill), count >= 64u);
    let within = min(count, 95u) & 31u;
    return (twice >> vec3(within)) | ((vec3(twice.yz, fill) << vec3(1u)) << vec3(31u - within));
}

fn Wide_select(condition: bool, a: Wide, b: Wide) -> Wide {
    return Wide(select(b.words, a.words, condition), select(b.exponent, a.exponent, condition));
}

// The exponent of zero must not push a smaller term out.
fn Wide_scale(x: Wide) -> i32 {
    return select(x.exponent, -F80_INFINITE_EXPONENT, (x.words.x | x.words.y | x.words.z) == 0u);
}

// Rounds to an even number of the larger unit, since a shift alone would turn any tiny negative term into -1.
fn Wide_add(a: Wide, b: Wide) -> Wide {
    let ahead = Wide_scale(a) - Wide_scale(b);
    let large = Wide_select(ahead < 0, b, a);
    let small = Wide_select(ahead < 0, a, b).words;
    let addend = shifted_right(small, u32(abs(ahead)), u32(bitcast<i32>(small.z) >> 31u));
    let low = U64_add(large.words.xy | vec2(1u, 0u), addend.xy);
    return Wide(vec3(low.x & ~1u, low.y, large.words.z + addend.z + u32(U64_lt(low, addend.xy))), large.exponent);
}

fn Wide_from_F80(x: F80) -> Wide {
    let value = I64_negated_if(x.is_negative, U64_shr_short(x.mantissa, 1u));
    return Wide(vec3(U64_shl_short(value, 13u), u32(bitcast<i32>(value.y) >> 19u)), x.exponent - 75);
}

fn F64_from_Wide(x: Wide) -> F64 {
    let is_negative = I64_signbit(x.words.yz);
    let high = F80_from_parts(is_negative, I64_negated_if(is_negative, x.words.yz), x.exponent + 32);
    return F64_from_F80(F80_add(high, F80_from_parts(false, U64(x.words.x, 0u), x.exponent)));
}
