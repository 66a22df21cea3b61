// The accumulators of variance, softmax and the norms. reductions.wgsl describes their form.

fn F32_from_setting(setting: vec2<u32>) -> F32 {
    return F32_from_bits(setting.x);
}

fn F64_from_setting(setting: vec2<u32>) -> F64 {
    return F64_from_bits(setting);
}

// A weight needs no correct rounding, and this runs for every element.
fn F32_share(part: u32, whole: u32) -> F32 {
    return F32_barrier(f32(part) / f32(whole));
}

fn F64_share(part: u32, whole: u32) -> F64 {
    return F64_div(F64_from_U32(part), F64_from_U32(whole));
}

// exp(x - peak). Rounding the difference costs up to 64 ULP before an f32 result underflows.
fn F32_exp_below(x: F32, peak: F32) -> F32 {
    return F32_exp(F32_sub(x, peak));
}

// In f64 it would cost up to 512, so the rounding error is recovered with Knuth's two-sum and put back.
fn F64_exp_below(x: F64, peak: F64) -> F64 {
    let difference = F64_sub(x, peak);
    let peak_part = F64_sub(x, difference);
    let lost = F64_add(F64_sub(x, F64_add(difference, peak_part)), F64_sub(peak_part, peak));
    let power = F64_exp(difference);
    return F64_select(F64_is_finite(lost), F64_add(power, F64_mul(power, lost)), power);
}

#for F in F32, F64
// The mean is the sum of two floats, so that deviations keep their digits when the mean dwarfs them.
struct $F_Moments {
    mean: $F,
    mean_rest: $F,
    squared_deviations: $F,
    count: u32,
}

fn $F_Moments_empty() -> $F_Moments {
    return $F_Moments();
}

fn $F_Moments_lift(value: $F, index: u32) -> $F_Moments {
    // `value - value` is 0, or the NaN that an infinity makes of the variance.
    return $F_Moments(value, $F_zero(), $F_sub(value, value), 1u);
}

// Chan's update.
fn $F_Moments_merge(a: $F_Moments, b: $F_Moments) -> $F_Moments {
    let count = a.count + b.count;
    let gap = $F_add($F_sub(b.mean, a.mean), $F_sub(b.mean_rest, a.mean_rest));
    let shift = $F_mul(gap, $F_share(b.count, max(count, 1u)));
    let between = $F_mul($F_mul(gap, shift), $F_from_U32(a.count));
    let rest = $F_add(a.mean_rest, shift);
    let mean = $F_add(a.mean, rest);
    var merged = $F_Moments(
        mean,
        $F_sub(rest, $F_sub(mean, a.mean)),
        $F_add($F_add(a.squared_deviations, b.squared_deviations), between),
        count,
    );
    if a.count == 0u {
        merged = b;
    } else if b.count == 0u {
        merged = a;
    }
    return merged;
}

// The setting is the correction.
fn $F_var_finish(moments: $F_Moments, count: u32, setting: vec2<u32>) -> $F {
    return $F_div(moments.squared_deviations, $F_from_U32(count - min(count, setting.x)));
}

fn $F_std_finish(moments: $F_Moments, count: u32, setting: vec2<u32>) -> $F {
    return $F_sqrt($F_var_finish(moments, count, setting));
}

// The setting is epsilon.
fn $F_rms_norm_finish(squares: $F, count: u32, setting: vec2<u32>) -> $F {
    return $F_rsqrt($F_add($F_div(squares, $F_from_U32(count)), $F_from_setting(setting)));
}

fn $F_rms_norm_apply(value: $F, scale: $F) -> $F {
    return $F_mul(value, scale);
}

struct $F_Standardiser {
    mean: $F,
    mean_rest: $F,
    scale: $F,
}

fn $F_layer_norm_finish(moments: $F_Moments, count: u32, setting: vec2<u32>) -> $F_Standardiser {
    let scale = $F_rms_norm_finish(moments.squared_deviations, count, setting);
    return $F_Standardiser(moments.mean, moments.mean_rest, scale);
}

fn $F_layer_norm_apply(value: $F, by: $F_Standardiser) -> $F {
    return $F_mul($F_sub($F_sub(value, by.mean), by.mean_rest), by.scale);
}

alias $F_Squares = $F;

fn $F_Squares_empty() -> $F {
    return $F_zero();
}

fn $F_Squares_lift(value: $F, index: u32) -> $F {
    return $F_mul(value, value);
}

fn $F_Squares_merge(a: $F, b: $F) -> $F {
    return $F_add(a, b);
}

// The sum of exp(x - peak), where the peak is the largest x so far.
struct $F_Exponentials {
    peak: $F,
    total: $F,
}

fn $F_Exponentials_empty() -> $F_Exponentials {
    return $F_Exponentials($F_Greatest_empty(), $F_zero());
}

fn $F_Exponentials_lift(value: $F, index: u32) -> $F_Exponentials {
    return $F_Exponentials(value, $F_one());
}

fn $F_Exponentials_merge(a: $F_Exponentials, b: $F_Exponentials) -> $F_Exponentials {
    // Equal infinities have no difference, but do weigh the same.
    let tied = $F_is_inf(a.peak) && $F_eq(a.peak, b.peak);
    let lead = $F_select(tied, $F_zero(), $F_sub(a.peak, b.peak));
    let b_leads = $F_signbit(lead);
    let lesser = $F_mul($F_select(b_leads, a.total, b.total), $F_exp($F_neg($F_abs(lead))));
    return $F_Exponentials($F_select(b_leads, b.peak, a.peak), $F_add($F_select(b_leads, b.total, a.total), lesser));
}

fn $F_logsumexp_finish(sum: $F_Exponentials, count: u32, setting: vec2<u32>) -> $F {
    return $F_add(sum.peak, $F_log(sum.total));
}

// What is applied to each element of a row: the reciprocal or the logarithm of its sum of exponentials.
struct $F_Normaliser {
    peak: $F,
    norm: $F,
}

// A row whose peak is infinite has no softmax: `peak - peak` makes all of it NaN.
fn $F_softmax_finish(sum: $F_Exponentials, count: u32, setting: vec2<u32>) -> $F_Normaliser {
    return $F_Normaliser(sum.peak, $F_recip($F_add(sum.total, $F_sub(sum.peak, sum.peak))));
}

fn $F_softmax_apply(value: $F, by: $F_Normaliser) -> $F {
    return $F_mul($F_exp_below(value, by.peak), by.norm);
}

fn $F_log_softmax_finish(sum: $F_Exponentials, count: u32, setting: vec2<u32>) -> $F_Normaliser {
    return $F_Normaliser(sum.peak, $F_log($F_add(sum.total, $F_sub(sum.peak, sum.peak))));
}

fn $F_log_softmax_apply(value: $F, by: $F_Normaliser) -> $F {
    return $F_sub($F_sub(value, by.peak), by.norm);
}
#end
