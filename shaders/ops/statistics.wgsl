// The accumulators of variance, softmax and the norms. sums.wgsl describes their form, but
// kernels/reduce/block.wgsl makes `Moments` and `Squares` of a whole block at once.

fn F32_from_setting(setting: vec2<u32>) -> F32 {
    return F32_from_bits(setting.x);
}

fn F64_from_setting(setting: vec2<u32>) -> F64 {
    return F64_from_bits(setting);
}

// A weight needs no correct rounding, and this runs for every block.
fn F32_share(part: u32, whole: u32) -> F32 {
    return F32_barrier(f32(part) / f32(whole));
}

fn F32_from_count(count: u32) -> F32 {
    return f32(count);
}

fn F64_from_count(count: u32) -> F64 {
    return F64_from_U32(count);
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
// In the unit of its scale. The mean is the sum of two floats, so that deviations keep their digits when it dwarfs them.
struct $F_Moments {
    mean: $F,
    mean_rest: $F,
    squared_deviations: $F,
    count: u32,
    scale: u32,
}

fn $F_Moments_empty() -> $F_Moments {
    return $F_Moments($F(), $F(), $F(), 0u, 1u);
}

fn $F_Moments_rescaled(moments: $F_Moments, scale: u32) -> $F_Moments {
    let factor = $F_rescaling(moments.scale, scale);
    let squares = $F_mul($F_mul(moments.squared_deviations, factor), factor);
    let mean = $F_exact_mul(moments.mean, factor);
    return $F_Moments(mean, $F_exact_mul(moments.mean_rest, factor), squares, moments.count, scale);
}

// Chan's update.
fn $F_Moments_merge(first: $F_Moments, second: $F_Moments) -> $F_Moments {
    let a = $F_Moments_rescaled(first, max(first.scale, second.scale));
    let b = $F_Moments_rescaled(second, a.scale);
    let count = a.count + b.count;
    let gap = $F_add($F_sub(b.mean, a.mean), $F_sub(b.mean_rest, a.mean_rest));
    let shift = $F_mul(gap, $F_share(b.count, max(count, 1u)));
    let between = $F_mul($F_mul(gap, shift), $F_from_count(a.count));
    let rest = $F_add(a.mean_rest, shift);
    let mean = $F_add(a.mean, rest);
    return $F_Moments(
        $F_select(a.count == 0u, b.mean, mean),
        $F_select(a.count == 0u, b.mean_rest, $F_sub(rest, $F_sub(mean, a.mean))),
        $F_add($F_add(a.squared_deviations, b.squared_deviations), between),
        count,
        a.scale,
    );
}

// The setting is the correction.
fn $F_scaled_variance(moments: $F_Moments, count: u32, setting: vec2<u32>) -> $F {
    return $F_div(moments.squared_deviations, $F_from_U32(count - min(count, setting.x)));
}

fn $F_var_finish(moments: $F_Moments, count: u32, setting: vec2<u32>) -> $F {
    return $F_mul($F_mul($F_scaled_variance(moments, count, setting), $F_unit(moments.scale)), $F_unit(moments.scale));
}

fn $F_std_finish(moments: $F_Moments, count: u32, setting: vec2<u32>) -> $F {
    return $F_mul($F_sqrt($F_scaled_variance(moments, count, setting)), $F_unit(moments.scale));
}

// In the square of its scale's unit.
struct $F_Squares {
    sum: $F,
    scale: u32,
}

fn $F_Squares_empty() -> $F_Squares {
    return $F_Squares($F_zero(), 1u);
}

fn $F_Squares_at(squares: $F_Squares, scale: u32) -> $F {
    let factor = $F_rescaling(squares.scale, scale);
    return $F_mul($F_mul(squares.sum, factor), factor);
}

fn $F_Squares_merge(a: $F_Squares, b: $F_Squares) -> $F_Squares {
    let scale = max(a.scale, b.scale);
    return $F_Squares($F_add($F_Squares_at(a, scale), $F_Squares_at(b, scale)), scale);
}

// A value is brought to its row's scale, has the mean taken off, and is multiplied by the factor.
struct $F_Standardiser {
    per_unit: $F,
    mean: $F,
    mean_rest: $F,
    factor: $F,
}

// The setting is epsilon, which may dwarf the squares or vanish beside them. Its root's scale is used if that is greater.
fn $F_rms_norm_finish(squares: $F_Squares, count: u32, setting: vec2<u32>) -> $F_Standardiser {
    let epsilon = $F_from_setting(setting);
    let scale = max(squares.scale, select(($F_scale_of(epsilon) + $F_UNIT_SCALE) / 2u, 1u, $F_is_zero(epsilon)));
    let per_unit = $F_per_unit(scale);
    let scaled = $F_mul($F_mul(epsilon, per_unit), per_unit);
    let sum = $F_add($F_div($F_Squares_at(squares, scale), $F_from_U32(count)), scaled);
    // Equal values have no deviation, and 0 over the root of a vanished epsilon is still 0.
    let has_vanished = $F_scale_of(sum) == 1u && !$F_is_zero(epsilon);
    let factor = $F_mul($F_select(has_vanished, $F_one(), $F_rsqrt(sum)), $F_rescaling(squares.scale, scale));
    return $F_Standardiser($F_per_unit(squares.scale), $F(), $F(), factor);
}

fn $F_rms_norm_apply(value: $F, by: $F_Standardiser) -> $F {
    return $F_mul($F_mul(value, by.per_unit), by.factor);
}

fn $F_layer_norm_finish(moments: $F_Moments, count: u32, setting: vec2<u32>) -> $F_Standardiser {
    let uncentred = $F_rms_norm_finish($F_Squares(moments.squared_deviations, moments.scale), count, setting);
    return $F_Standardiser(uncentred.per_unit, moments.mean, moments.mean_rest, uncentred.factor);
}

fn $F_layer_norm_apply(value: $F, by: $F_Standardiser) -> $F {
    return $F_mul($F_sub($F_sub($F_exact_mul(value, by.per_unit), by.mean), by.mean_rest), by.factor);
}

// The peak is the largest x so far. The sum of exp(x - peak) leaves it out, so that a small sum keeps its digits.
struct $F_Exponentials {
    peak: $F,
    others: $F,
}

fn $F_Exponentials_empty() -> $F_Exponentials {
    return $F_Exponentials($F_neg($F_infinity()), $F_zero());
}

fn $F_Exponentials_lift(value: $F, index: u32) -> $F_Exponentials {
    return $F_Exponentials(value, $F());
}

fn $F_Exponentials_merge(a: $F_Exponentials, b: $F_Exponentials) -> $F_Exponentials {
    // Equal infinities have no difference, but do weigh the same.
    let tied = $F_is_inf(a.peak) & $F_is_inf(b.peak) & ($F_signbit(a.peak) == $F_signbit(b.peak));
    let lead = $F_select(tied, $F_zero(), $F_sub(a.peak, b.peak));
    let b_leads = $F_signbit(lead);
    let weight = $F_exp($F_neg($F_abs(lead)));
    let lesser = $F_mul_add($F_select(b_leads, a.others, b.others), weight, weight);
    return $F_Exponentials($F_select(b_leads, b.peak, a.peak), $F_add($F_select(b_leads, b.others, a.others), lesser));
}

fn $F_logsumexp_finish(sum: $F_Exponentials, count: u32, setting: vec2<u32>) -> $F {
    return $F_add(sum.peak, $F_log1p(sum.others));
}

// What is applied to each element of a row: the reciprocal or the logarithm of its sum of exponentials.
struct $F_Normaliser {
    peak: $F,
    norm: $F,
}

// A row whose peak is infinite has no softmax: `peak - peak` makes all of it NaN.
fn $F_softmax_finish(sum: $F_Exponentials, count: u32, setting: vec2<u32>) -> $F_Normaliser {
    return $F_Normaliser(sum.peak, $F_recip($F_add($F_add(sum.others, $F_one()), $F_sub(sum.peak, sum.peak))));
}

fn $F_softmax_apply(value: $F, by: $F_Normaliser) -> $F {
    return $F_mul($F_exp_below(value, by.peak), by.norm);
}

fn $F_log_softmax_finish(sum: $F_Exponentials, count: u32, setting: vec2<u32>) -> $F_Normaliser {
    return $F_Normaliser(sum.peak, $F_log1p($F_add(sum.others, $F_sub(sum.peak, sum.peak))));
}

fn $F_log_softmax_apply(value: $F, by: $F_Normaliser) -> $F {
    return $F_sub($F_sub(value, by.peak), by.norm);
}
#end
