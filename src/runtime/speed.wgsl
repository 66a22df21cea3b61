// Each workgroup does 2^20 multiply-adds. They are not linear, so that no compiler can fold two into one.

@group(0) @binding(1) var<storage, read_write> result: f32;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    // Every value tends to 0.276.
    let c = vec4(0.2);
    var a = vec4(0.1, 0.2, 0.3, 0.4) / f32(id.x + id.y + 1u);
    var b = a + 0.25;
    for (var trip = 0u; trip < 1024u; trip++) {
        a = fma(a, a, c);
        b = fma(b, b, c);
        a = fma(a, a, c);
        b = fma(b, b, c);
    }
    if dot(a, b) < result {
        result = 1.0;
    }
}
