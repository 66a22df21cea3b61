// Zipf draws below 2^63. The proposal is an int of a random octave, as if all had the probability of the octave's first,
// so the lowest bits of a large draw are as random as the highest.

fn draw(element: u32) -> I64 {
    let power = unpacked(first_block(0u, 0u, element)[0]);
    let decay = F80_mul(F80_sub(power, F80_ONE), F80_LN2);
    for (var trial = 0u; trial < $Trials; trial++) {
        let bits = random_block(element, trial);
        // A geometric draw modulo 64 is one that is cut off there.
        let octaves = F80_div(F80_log(open(bits[0].xy)), decay);
        let octave = Q64_from_F80(F80_scaled(octaves, -6)).y >> 26u;
        let value = U64_shr(bits[0].zw | U64(0u, 0x80000000u), 63u - octave);
        let fall = F80_mul(power, F80_log(F80_from_parts(false, value, -i32(octave))));
        if (octave == 0u) | ((octave < 63u) & is_smaller(fall, F80_log(open(bits[1].xy)))) {
            return value;
        }
    }
    return I64(1u, 0u);
}

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    let element = group * $Threads + thread;
    if group < params.end_group && element <= params.out_last_col {
        store(element, draw(element));
    }
}
