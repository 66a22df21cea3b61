// Tiles of 64 x 64 in f32. The threads form 16 x 16. Each has 4 neighbouring rows, along which its vectors run, and 4 columns
// that lie 16 apart.

alias Exchanged = array<i32, 4>;

fn vector(quad: Quad) -> vec4<f32> {
    return vec4(quad[0], quad[1], quad[2], quad[3]);
}

// The greatest, or the sum, among the 16 threads that share four rows. Floats travel as ints, which order as they do.
fn across_team(own: vec4<i32>, adds: bool) -> vec4<i32> {
    var all = own;
    for (var apart = 1u; apart < 16u; apart <<= 1u) {
        let both = partners(Exchanged(all.x, all.y, all.z, all.w), apart);
        let lower = vec4(both.lower[0], both.lower[1], both.lower[2], both.lower[3]);
        let upper = vec4(both.upper[0], both.upper[1], both.upper[2], both.upper[3]);
        all = select(max(lower, upper), bitcast<vec4<i32>>(bitcast<vec4<f32>>(lower) + bitcast<vec4<f32>>(upper)), adds);
    }
    return all;
}

fn team_sum(own: vec4<f32>) -> vec4<f32> {
    return bitcast<vec4<f32>>(across_team(bitcast<vec4<i32>>(own), true));
}

fn row_of(sums: mat4x4<f32>, own: u32) -> Quad {
    return Quad(sums[0][own], sums[1][own], sums[2][own], sums[3][own]);
}
