// A product of tiles cannot leave out what is hidden, and a weight of 0 does not cancel an infinity or a NaN. So the tiles get
// zeros in place of these. Where there were any, a last pass over their lines adds them to the sums of those who see them.

var<private> own_first_spoilt: u32 = 0xffffffffu;
var<workgroup> first_spoilt: atomic<u32>;

fn are_finite(bits: vec4<u32>) -> vec4<bool> {
    return (bits & vec4(F32_INFINITY_BITS)) != vec4(F32_INFINITY_BITS);
}

fn finite_part(line: u32, quad: Quad) -> vec4<f32> {
    let bits = bitcast<vec4<u32>>(vector(quad));
    own_first_spoilt = min(own_first_spoilt, select(line, 0xffffffffu, all(are_finite(bits))));
    return bitcast<vec4<f32>>(select(vec4(0u), bits, are_finite(bits)));
}

// The bits of the rest.
fn spoilt_part(quad: Quad) -> vec4<u32> {
    let bits = bitcast<vec4<u32>>(vector(quad));
    return select(bits, vec4(0u), are_finite(bits));
}

// The first line of which any thread has left something out. All threads have to call it together.
fn first_spoilt_line() -> u32 {
    atomicStore(&first_spoilt, 0xffffffffu);
    workgroupBarrier();
    atomicMin(&first_spoilt, own_first_spoilt);
    workgroupBarrier();
    return atomicLoad(&first_spoilt);
}
