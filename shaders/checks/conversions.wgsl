// Compares the conversions of F16 that kernels would get with those made of integer operations. There is a thread for
// each half. It counts successes, so that a check that never ran passes nothing.

struct Counts {
    widened: atomic<u32>,
    signs_kept: atomic<u32>,
    narrowed: atomic<u32>,
}

@group(0) @binding(0) var<uniform> zeros: vec4<u32>;
@group(0) @binding(1) var<storage, read_write> counts: Counts;

// A NaN's payload is free.
fn narrows_right(bits: u32) -> bool {
    let x = bitcast<f32>(bits);
    let got = F16_from_F32(x);
    return select(got == F16_encoded(x), (got <= 0xffffu) & ((got & 0x7fffu) > 0x7c00u), F32_is_nan(x));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    opaque_zero = zeros.x;
    let code = id.x;
    let value = F16_decoded(code);
    let got = F32_from_F16(code);
    let widens = select(bitcast<u32>(got) == bitcast<u32>(value), F32_is_nan(got), F32_is_nan(value));
    atomicAdd(&counts.widened, u32(widens));
    atomicAdd(&counts.signs_kept, u32(F32_signbit(got) == F32_signbit(value)));

    // The half itself, and the tie between it and the next with a neighbour on each side.
    let half_step = F32_power_of_two(i32(max((code >> 10u) & 31u, 1u)) - 26);
    let tie = bitcast<u32>(F32_add(value, F32_copysign(half_step, value)));
    var narrows = narrows_right(bitcast<u32>(value));
#for BITS in tie-1u, tie, tie+1u
    narrows &= narrows_right($BITS);
#end
    // Each exponent of F32, so overflow, underflow, and NaNs whose payload is all in the bits that are dropped.
#for LOW in 0u, 1u, 0xffffu
    narrows &= narrows_right((code << 16u) | $LOW);
#end
    atomicAdd(&counts.narrowed, u32(narrows));
}
