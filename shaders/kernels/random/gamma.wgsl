// Gamma draws, by Marsaglia and Tsang's method (2000): `d (1 + t)^3`, where `t` is a normal draw over `3 sqrt(d)` and `d`
// is the shape less a third. A shape below 1 is raised by 1, which the caller makes up for.

#if $R == F32
const THIRD = 0.33333334f;
// Below this `|t|`, three terms of a series are more accurate than the logarithm, which cancels.
const SERIES_LIMIT = 0x1p-4f;

fn normal(bits: Words_4) -> F32 {
    return F32_draw_normal(bits.xy);
}
#else
const THIRD = F80(F80_SIXTH.mantissa, F80_SIXTH.exponent + 1, false, false);
const SERIES_LIMIT = 0x1p-11f;

fn normal(bits: Words_4) -> F80 {
    return unpacked(F64_draw_normal(bits));
}
#end

// The logarithm of the probability of keeping `t`, which came from the normal draw `x`.
fn log_acceptance(d: $R, x: $R, t: $R) -> $R {
    let series = $R_add(real(-1.0 / 12.0), $R_mul(t, $R_add(real(1.0 / 15.0), $R_mul(t, real(-1.0 / 18.0)))));
    let near = $R_mul($R_square($R_mul(x, t)), series);
    let curve = $R_mul(real(3.0), $R_sub($R_log1p(t), t));
    let far = $R_mul(d, $R_add(curve, $R_mul($R_square(t), $R_sub(real(1.5), t))));
    return $R_select(is_smaller(t, real(SERIES_LIMIT)), near, far);
}

fn draw(element: u32) -> $T {
    let one = real(1.0);
    let shape = unpacked(first_block(0u, 0u, element)[0]);
    let d = $R_add(shape, $R_select(is_smaller(shape, one), $R_sub(one, THIRD), negated_if(true, THIRD)));
    let spread = $R_div(THIRD, $R_sqrt(d));
    var t = one;
    for (var trial = 0u; trial < $Trials; trial++) {
        let bits = random_block(element, trial);
        let x = normal(bits[0]);
        t = $R_mul(spread, x);
#if $R == F32
        let is_positive = !F32_signbit(t) | is_smaller(t, one);
#else
        let is_positive = !t.is_negative | is_smaller(t, one);
#end
        if is_positive & is_smaller(log_acceptance(d, x, t), $R_log(open(bits[1].xy))) {
            break;
        }
    }
    let root = $R_add(one, t);
    var cube = $R_mul(root, $R_square(root));
#if $R == F32
    // The cubes of floats near 1 are only every third float.
    let growth = F32_mul(t, F32_mul_add(t, F32_add(t, 3.0), 3.0));
    cube = F32_select(is_smaller(t, SERIES_LIMIT), F32_add(one, growth), cube);
#end
    return packed($R_mul(d, cube));
}

@compute @workgroup_size($Threads)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let group = begin(id);
    let element = group * $Threads + thread;
    if group < params.end_group && element <= params.out_last_col {
        store(element, draw(element));
    }
}
