// What the rejection samplers share: the random bits of an element's trials, and reals that are F32 or F80.

// Each element owns `Blocks` counters, so its value depends on no other's trials.
fn random_block(element: u32, number: u32) -> Words_8 {
    let first = U64_add(counter_block(0u, 0u, 0u)[0], U32_mul_wide(element, $($Blocks)u));
    return Philox_block(number, key_low_block(0u, 0u, 0u)[0], key_high_block(0u, 0u, 0u)[0], first);
}

var<private> held_block: Words_8;

// The words of a trial that takes half a block. Trials have to come in order.
fn random_half_block(element: u32, trial: u32) -> Words_4 {
    if (trial & 1u) == 0u {
        held_block = random_block(element, trial >> 1u);
    }
    return Philox_part_4(held_block, trial);
}

fn store(element: u32, value: $T) {
    out_store(0u, 0u, element, array<$T, 1>(value));
}

// `real` takes a normal number, `open` is above 0 and below 1 and leaves the lowest bit unused, and `is_smaller`
// compares magnitudes.
#if $R == F32
fn real(x: f32) -> F32 {
    return x;
}

fn unpacked(x: F32) -> F32 {
    return x;
}

fn packed(x: F32) -> F32 {
    return x;
}

fn open(bits: Words_2) -> F32 {
    return F32_draw_open(bits.x);
}

fn is_smaller(a: F32, b: F32) -> bool {
    return F32_is_within(a, b);
}

fn negated_if(condition: bool, x: F32) -> F32 {
    return F32_negated_if(condition, x);
}
#else
fn real(x: f32) -> F80 {
    let bits = bitcast<u32>(x);
    return F80(U64(0u, (bits << 8u) | 0x80000000u), i32((bits >> 23u) & 0xffu) - 127, F32_signbit(x), false);
}

fn unpacked(x: F64) -> F80 {
    return F80_from_F64(x);
}

fn packed(x: F80) -> F64 {
    return F64_from_F80(x);
}

fn open(bits: Words_2) -> F80 {
    return F80_draw_open(bits);
}

fn is_smaller(a: F80, b: F80) -> bool {
    return F80_is_smaller(a, b);
}

fn negated_if(condition: bool, x: F80) -> F80 {
    return F80_with_sign(x, x.is_negative != condition);
}
#end
