// The two products of attention in f32, on tiles of 64 x 64. The threads form 16 x 16. Each has 4 neighbouring rows, along
// which its vectors run, and 4 columns that lie 16 apart. Both products go through workgroup memory, 16 of their inner
// indices at a time, so all threads have to call them together.

alias Exchanged = array<i32, 4>;

// A line of four quads is followed by a spare one, which puts neighbouring lines in different banks.
var<workgroup> left: array<vec4<f32>, 64 * 5>;
var<workgroup> right: array<vec4<f32>, 64 * 5>;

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

#for Down, Across, Size in $Products
// Of the rows of one port with those of another.
fn $Down_by_$Across(head: u32, first_row: u32, first_col: u32) -> mat4x4<f32> {
    var products = mat4x4<f32>();
    for (var inner = 0u; inner < $Size; inner += 16u) {
        let line = thread >> 2u;
        left[thread + line] = vector($Down_quad(head, first_row + line, inner + 4u * (thread & 3u)));
        right[thread + line] = vector($Across_quad(head, first_col + line, inner + 4u * (thread & 3u)));
        workgroupBarrier();
#for Q in 0..4
#for R in 0..4
        let row_$Q_$R = left[(thread >> 4u) * 20u + $(5 * $R + $Q)];
#end
#for C in 0..4
        let col_$Q_$C = right[(thread & 15u) * 5u + $(80 * $C + $Q)];
#for L in 0..4
        products[$C] += vec4(row_$Q_0[$L], row_$Q_1[$L], row_$Q_2[$L], row_$Q_3[$L]) * col_$Q_$C[$L];
#end
#end
#end
        workgroupBarrier();
    }
    return products;
}
#end

#for Port in $Weighted
// The sum of 64 of the port's rows by a tile of weights. A thread gets 4 neighbouring columns of the 64 from `first_col` on.
fn weighted_$Port(tile: mat4x4<f32>, head: u32, first_row: u32, first_col: u32) -> mat4x4<f32> {
    let across = thread & 15u;
    let down = thread >> 4u;
    var weights = tile;
    var sums = mat4x4<f32>();
    for (var done = 0u; done < 64u; done += 16u) {
        left[across * 17u + down] = weights[0];
        weights = mat4x4(weights[1], weights[2], weights[3], weights[0]);
        right[thread] = vector($Port_quad(head, first_row + done + down, first_col + 4u * across));
        workgroupBarrier();
        for (var inner = 0u; inner < 16u; inner += 8u) {
#for K in 0..8
            let weight_$K = left[(inner + $K) * 17u + down];
            let value_$K = right[(inner + $K) * 16u + across];
#for L in 0..4
            sums[$L] += weight_$K * value_$K[$L];
#end
#end
        }
        workgroupBarrier();
    }
    return sums;
}
#end

fn row_of(sums: mat4x4<f32>, own: u32) -> Quad {
    return Quad(sums[0][own], sums[1][own], sums[2][own], sums[3][own]);
}
