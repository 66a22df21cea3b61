// Tiles of 64 x 64 in f32. The threads form 16 x 16. Each has 4 neighbouring rows, along which its vectors run, and 4 columns
// that lie 16 apart.

alias Exchanged = array<i32, 4>;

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

// Adds the infinities and NaNs among four columns of a line to the rows that have `seen` it.
fn with_spoilt(sums: mat4x4<f32>, seen: vec4<bool>, quad: Quad) -> mat4x4<f32> {
    let bits = spoilt_part(quad);
    return mat4x4(
#for L in 0..4
        sums[$L] + bitcast<vec4<f32>>(select(vec4(0u), vec4(bits[$L]), seen)),
#end
    );
}
