// The gradients of the norms in one pass. An element is a pair: the norm's operand x as its real part, and the gradient g
// by the norm's result as its imaginary one. sums.wgsl describes the form of an accumulator.

alias C64_Pair = vec2<f32>;

// The means of x and g, and the sums of the deviations of x times those of x and of g.
struct C64_Covariance {
    means: C64_Pair,
    products: C64_Pair,
    count: u32,
}

fn C64_Covariance_empty() -> C64_Covariance {
    return C64_Covariance();
}

fn C64_Covariance_lift(pair: C64, index: u32) -> C64_Covariance {
    return C64_Covariance(vec2(pair.re, pair.im), vec2(0.0), 1u);
}

// Chan's update.
fn C64_Covariance_merge(a: C64_Covariance, b: C64_Covariance) -> C64_Covariance {
    let count = a.count + b.count;
    let gaps = vec2(F32_sub(b.means.x, a.means.x), F32_sub(b.means.y, a.means.y));
    let shifts = gaps * F32_share(b.count, max(count, 1u));
    return C64_Covariance(a.means + shifts, a.products + b.products + shifts * (gaps.x * f32(a.count)), count);
}

// The gradient is (g - mean of g - (x - mean of x) slope) factor.
struct C64_Projection {
    means: C64_Pair,
    slope: f32,
    factor: f32,
}

fn C64_layer_norm_gradient_finish(sums: C64_Covariance, count: u32, setting: vec2<u32>) -> C64_Projection {
    let moments = sums.products * F32_share(1u, count);
    let factor = F32_rsqrt(F32_add(moments.x, F32_from_setting(setting)));
    return C64_Projection(sums.means, F32_mul(F32_mul(moments.y, factor), factor), factor);
}

fn C64_rms_norm_gradient_finish(sums: C64_Covariance, count: u32, setting: vec2<u32>) -> C64_Projection {
    let about_zero = sums.products + sums.means * (sums.means.x * f32(count));
    return C64_layer_norm_gradient_finish(C64_Covariance(vec2(0.0), about_zero, count), count, setting);
}

#for Op in layer_norm_gradient, rms_norm_gradient
fn C64_$Op_apply(pair: C64, by: C64_Projection) -> C64 {
    let along = F32_mul(F32_sub(pair.re, by.means.x), by.slope);
    return C64(F32_mul(F32_sub(F32_sub(pair.im, by.means.y), along), by.factor), 0.0);
}
#end
