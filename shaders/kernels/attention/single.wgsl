// Attention for one query a workgroup, as in decoding, which is bound by reading the keys and values. They go by in tiles
// of a key to a thread. First each thread scores its key. Then the threads regroup, so that 2^quad_shift neighbours
// read one key's values, and each such team sums as many keys.

#let Ports = query params.depth, key params.depth, value params.width
alias Exchanged = Quad;

var<workgroup> scaled_query: array<Quad, 64>;
// That of a hidden key is -0.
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
    if 4u * thread < params.depth {
        scaled_query[thread] = scaled(query_quad(head, row, 4u * thread), early_scale());
    }
    workgroupBarrier();

    let late = late_scale();
    var sum = Sum(Quad(), $T(), nothing());
    for (var base = split * params.split_len; base < end; base += $Threads) {
        let term = bias(head, row, base + thread, end);
        var product = $T();
        for (var col = 0u; col < select(params.depth, 0u, is_nothing(term)); col += 4u) {
            let query = scaled_query[col / 4u];
            let key = key_quad(head, base + thread, col);
#for L in 0..4
            product = $T_accumulate(product, query[$L], key[$L]);
#end
        }
        let own = score($T_mul(product, late), term);
        var peak = $T_maximum(sum.peak, own);
        for (var apart = 1u; apart < $Threads; apart <<= 1u) {
            let both = partners(Quad(peak, peak, peak, peak), apart);
            peak = $T_maximum(both.lower[0], both.upper[0]);
        }
        weights[thread] = $T_negated_if(is_nothing(term), $T_weight(own, peak));
        workgroupBarrier();

        let count = min($Threads, end - base);
        let teams = $($Threads)u >> params.quad_shift;
        var total = $T();
        for (var at = thread >> params.quad_shift; at < count; at += teams) {
            total = $T_add(total, weights[at]);
        }
        let fading = $T_weight(sum.peak, peak);
        total = $T_accumulate(total, fading, sum.weights);
        var part = Quad();
        for (var at = thread >> params.quad_shift; at < count; at += teams) {
            // A row past the last gives zeros.
            let key = select(base + at, 0xffffffffu, $T_signbit(weights[at]));
            part = weighted_onto(part, $T_mul(weights[at], shrinking(total)), value_quad(head, key, 4u * quad));
        }
        sum = Sum(weighted_onto(part, $T_mul(fading, rescaling(sum.weights, total)), sum.values), total, peak);
        workgroupBarrier();
    }

    var total = sum.weights;
    for (var apart = team; apart < $Threads; apart <<= 1u) {
        let both = partners(Quad(total, total, total, total), apart);
        total = $T_add(both.lower[0], both.upper[0]);
    }
    var values = scaled(sum.values, rescaling(sum.weights, total));
    for (var apart = team; apart < $Threads; apart <<= 1u) {
        let both = partners(values, apart);
        values = added(both.lower, both.upper);
    }
    finish(head, row, thread, split, Sum(values, total, sum.peak));
}
