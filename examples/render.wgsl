// The render pipeline of render.rs: a pixel for each temperature, from black through red and yellow to white.

override width: u32;
@group(0) @binding(0) var<storage, read> temperatures: array<f32>;

@vertex
fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4(select(-1.0, 3.0, index == 1u), select(-1.0, 3.0, index == 2u), 0.0, 1.0);
}

@fragment
fn colour(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let temperature = temperatures[u32(pixel.y) * width + u32(pixel.x)];
    return vec4(saturate(3.0 * temperature - vec3(0.0, 1.0, 2.0)), 1.0);
}
