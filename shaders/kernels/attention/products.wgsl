// The two products of attention in f32. Both go through workgroup memory, 16 of their inner indices at a time, so all threads
// have to call them together.

// A line of four quads is followed by a spare one, which puts neighbouring lines in different banks.
var<workgroup> left: array<vec4<f32>, 64 * 5>;
var<workgroup> right: array<vec4<f32>, 64 * 5>;

#for Down, Across, Len in $Products
// Of the rows of one port with those of another. Those of the queries are taken times `early_scale`.
fn $Down_by_$Across(head: u32, first_row: u32, first_col: u32) -> mat4x4<f32> {
    var products = mat4x4<f32>();
    for (var inner = 0u; inner < $Len; inner += 16u) {
        let line = thread >> 2u;
#for Stage, Port, First in left $Down first_row, right $Across first_col
        let $Stage_part = vector($Port_quad(head, $First + line, inner + 4u * (thread & 3u)));
#if $Port == query
        $Stage[thread + line] = $Stage_part * early_scale();
#else
        $Stage[thread + line] = $Stage_part;
#end
#end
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
// The sum of the finite part of 64 of the port's rows by a tile of weights. A thread gets 4 neighbouring columns of the 64 from
// `first_col` on.
fn weighted_$Port(tile: mat4x4<f32>, head: u32, first_row: u32, first_col: u32) -> mat4x4<f32> {
    let across = thread & 15u;
    let down = thread >> 4u;
    var weights = tile;
    var sums = mat4x4<f32>();
    for (var done = 0u; done < 64u; done += 16u) {
        left[across * 17u + down] = weights[0];
        weights = mat4x4(weights[1], weights[2], weights[3], weights[0]);
        let line = first_row + done + down;
        right[thread] = finite_part(line, $Port_quad(head, line, first_col + 4u * across));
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
