// The gradients of the norms in one pass. An element is a pair: the norm's operand x as its real part, and the gradient g
// by the norm's result as its imaginary one. sums.wgsl describes the form of an accumulator.

// x and g are each in the unit of their own scale, and as in `Moments` a mean is the sum of two floats. The products are
// the sums of the deviations of x times those of x and of g.
struct C64_Covariance {
    mean: C64,
    mean_rest: C64,
    products: C64,
    x_scale: u32,
    g_scale: u32,
    count: u32,
}

fn C64_times_parts(pair: C64, x: F32, g: F32) -> C64 {
    return C64(F32_exact_mul(pair.re, x), F32_exact_mul(pair.im, g));
}

fn C64_Covariance_empty() -> C64_Covariance {
    return C64_Covariance(C64(), C64(), C64(), 1u, 1u, 0u);
}

fn C64_Covariance_lift(pair: C64, index: u32) -> C64_Covariance {
    let x_scale = F32_scale_of(pair.re);
    let g_scale = F32_scale_of(pair.im);
    let mean = C64_times_parts(pair, F32_per_unit(x_scale), F32_per_unit(g_scale));
    return C64_Covariance(mean, C64(), C64(), x_scale, g_scale, 1u);
}

fn C64_Covariance_rescaled(sums: C64_Covariance, other: C64_Covariance) -> C64_Covariance {
    let x_scale = max(sums.x_scale, other.x_scale);
    let g_scale = max(sums.g_scale, other.g_scale);
    let x = F32_rescaling(sums.x_scale, x_scale);
    let g = F32_rescaling(sums.g_scale, g_scale);
    let products = C64_times_parts(sums.products, x * x, x * g);
    return C64_Covariance(C64_times_parts(sums.mean, x, g), C64_times_parts(sums.mean_rest, x, g), products, x_scale, g_scale, sums.count);
}

// Chan's update.
fn C64_Covariance_merge(first: C64_Covariance, second: C64_Covariance) -> C64_Covariance {
    let a = C64_Covariance_rescaled(first, second);
    let b = C64_Covariance_rescaled(second, first);
    let count = a.count + b.count;
    let gap = C64_add(C64_sub(b.mean, a.mean), C64_sub(b.mean_rest, a.mean_rest));
    let share = F32_share(b.count, max(count, 1u));
    let shift = C64(F32_mul(gap.re, share), F32_mul(gap.im, share));
    let weight = F32_mul(gap.re, f32(a.count));
    let rest = C64_add(a.mean_rest, shift);
    let mean = C64_add(a.mean, rest);
    return C64_Covariance(
        C64_select(a.count == 0u, b.mean, mean),
        C64_select(a.count == 0u, b.mean_rest, C64_sub(rest, C64_sub(mean, a.mean))),
        C64_add(C64_add(a.products, b.products), C64(F32_mul(shift.re, weight), F32_mul(shift.im, weight))),
        a.x_scale,
        a.g_scale,
        count,
    );
}

// The gradient is (deviation of g - deviation of x * slope) factor.
struct C64_Projection {
    sums: C64_Covariance,
    slope: F32,
    factor: F32,
}

fn C64_layer_norm_gradient_finish(sums: C64_Covariance, count: u32, setting: vec2<u32>) -> C64_Projection {
    let share = F32_share(1u, count);
    let unit = F32_unit(sums.x_scale);
    let spread = F32_hypot(F32_mul(F32_sqrt(F32_mul(sums.products.re, share)), unit), F32_sqrt(F32_from_setting(setting)));
    // The unit of equal values may be any multiple of epsilon's root.
    let per_spread = F32_select(F32_is_zero(sums.products.re), F32(), F32_div(unit, spread));
    let slope = F32_mul(F32_mul(F32_mul(sums.products.im, share), per_spread), per_spread);
    return C64_Projection(sums, slope, F32_div(F32_unit(sums.g_scale), spread));
}

fn C64_rms_norm_gradient_finish(sums: C64_Covariance, count: u32, setting: vec2<u32>) -> C64_Projection {
    let total = F32_mul(sums.mean.re, f32(count));
    let products = C64_add(sums.products, C64(F32_mul(sums.mean.re, total), F32_mul(sums.mean.im, total)));
    return C64_layer_norm_gradient_finish(C64_Covariance(C64(), C64(), products, sums.x_scale, sums.g_scale, count), count, setting);
}

#for Op in layer_norm_gradient, rms_norm_gradient
fn C64_$Op_apply(pair: C64, by: C64_Projection) -> C64 {
    let scaled = C64_times_parts(pair, F32_per_unit(by.sums.x_scale), F32_per_unit(by.sums.g_scale));
    let deviation = C64_sub(C64_sub(scaled, by.sums.mean), by.sums.mean_rest);
    return C64(F32_mul(F32_sub(deviation.im, F32_mul(deviation.re, by.slope)), by.factor), 0.0);
}
#end
