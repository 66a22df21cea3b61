// Joins the splits of the keys, with a thread for four columns of a query.

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    let unit = group * $Threads + thread;
    let quad = unit % params.quads;
    let row = unit / params.quads % params.rows;
    let head = unit / params.quads / params.rows;
    if group >= params.end_group || head >= params.heads {
        return;
    }
    let first = first_partial(head, row, quad);
    var sum = Sum(Quad(), $T(), nothing());
    for (var at = first; at < first + params.splits; at++) {
        sum.peak = $T_maximum(sum.peak, partials[at].peak);
    }
    for (var at = first; at < first + params.splits; at++) {
        let part = partials[at];
        let weight = $T_weight(part.peak, sum.peak);
        let weights = $T_accumulate(sum.weights, weight, part.weights);
        let so_far = scaled(sum.values, rescaling(sum.weights, weights));
        sum.values = weighted_onto(so_far, $T_mul(weight, rescaling(part.weights, weights)), part.values);
        sum.weights = weights;
    }
    finish(head, row, quad, 0u, sum);
}
