// The tangent of half a von Mises angle. As in Best and Fisher's method (1979), the proposal is a wrapped Cauchy angle,
// so that this tangent is `width * y / x` for a point in the unit disc. That point's distance decides whether it is kept.
// Nothing cancels, whatever the concentration.

fn draw(element: u32) -> $T {
    let kappa = unpacked(first_block(0u, 0u, element)[0]);
    let width = $R_div(real(0.5), $R_sqrt($R_add(kappa, real(0.25))));
    var x = width;
    var rise = width;
    for (var trial = 0u; trial < $Trials; trial++) {
        let bits = random_half_block(element, trial);
        let y = open(bits.zw);
        x = negated_if((bits.x & 1u) != 0u, open(bits.xy));
        rise = $R_mul(width, y);
        // The density over the proposal's is `c e^(1 - c)`, where `c` is the squared distance over `norm`.
        let run = $R_square(x);
        let norm = $R_mul(real(2.0), $R_add(run, $R_square(rise)));
        let c = $R_div($R_add(run, $R_square(y)), norm);
        if is_smaller(norm, $R_exp($R_sub(real(1.0), c))) {
            break;
        }
    }
    return packed($R_div(rise, x));
}

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    let element = group * $Threads + thread;
    if group < params.end_group && element <= params.out_last_col {
        store(element, draw(element));
    }
}
