// Attention for one query a workgroup, as in decoding, which is bound by reading the keys and values. They go by in tiles
// of a key to a thread. First each thread scores its key. Then the threads regroup, so that 2^quad_shift neighbours
// read one key's values, and each such team sums as many keys.

#let Ports = query params.depth, key params.depth, value params.width
alias Exchanged = Quad;

var<workgroup> weights: array<$T, $Threads>;

fn added(a: Quad, b: Quad) -> Quad {
    return Quad(
#for L in 0..4
        $T_add(a[$L], b[$L]),
#end
    );
}

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, invocation: Invocation) {
    let group = begin(id);
    if group >= params.end_group {
        return;
    }
    number_thread(invocation);
    let split = group % params.splits;
    let row = group / params.splits % params.rows;
    let head = group / params.splits / params.rows;
    let team = 1u << params.quad_shift;
    let quad = thread & (team - 1u);
    let end = end_of(split, row);

    var sum = Sum(Quad(), $T(), nothing());
    for (var base = split * params.split_len; base < end; base += $Threads) {
        var product = $T();
        for (var col = 0u; col < select(0u, params.depth, base + thread < end); col += 4u) {
            let query = query_quad(head, row, col);
            let key = key_quad(head, base + thread, col);
#for L in 0..4
            product = $T_accumulate(product, query[$L], key[$L]);
#end
        }
        let own = score(product, head, row, base + thread, end);
        var peak = $T_maximum(sum.peak, own);
        for (var apart = 1u; apart < $Threads; apart <<= 1u) {
            let both = partners(Quad(peak, peak, peak, peak), apart);
            peak = $T_maximum(both.lower[0], both.upper[0]);
        }
        weights[thread] = $T_weight(own, peak);
        workgroupBarrier();

        var part = Sum();
        for (var at = thread >> params.quad_shift; at < min($Threads, end - base); at += $($Threads)u >> params.quad_shift) {
            part.values = weighted_onto(part.values, weights[at], value_quad(head, base + at, 4u * quad));
            part.weights = $T_add(part.weights, weights[at]);
        }
        let fading = $T_weight(sum.peak, peak);
        sum = Sum(weighted_onto(part.values, fading, sum.values), $T_accumulate(part.weights, fading, sum.weights), peak);
        workgroupBarrier();
    }

    for (var apart = team; apart < $Threads; apart <<= 1u) {
        let values = partners(sum.values, apart);
        let totals = partners(Quad(sum.weights, sum.weights, sum.weights, sum.weights), apart);
        sum = Sum(added(values.lower, values.upper), $T_add(totals.lower[0], totals.upper[0]), sum.peak);
    }
    finish(head, row, thread, split, sum);
}
