// The weights of an online softmax. Its peak is the largest score so far, and tells at the end whether one was NaN.

// exp(score - peak), and 0 for a score of -inf whatever the peak.
fn F32_weight(score: F32, peak: F32) -> F32 {
    let power = F32_mul(F32_sub(score, peak), F32_LOG2_E);
    return F32_select(F32_is_finite(score) & F32_is_within(power, 125.0), F32_quick_exp2(power), 0.0);
}

fn F64_weight(score: F64, peak: F64) -> F64 {
    return F64_select(F64_is_finite(score), F64_exp(F64_sub(score, peak)), F64());
}

#for F in F32, F64
// What turns a weighted sum into a mean: 0 where every key is masked, and NaN where a score is NaN or +inf.
fn $F_per_weight(peak: $F, weights: $F) -> $F {
    let is_masked = $F_is_inf(peak) & $F_signbit(peak);
    return $F_select(is_masked, $F(), $F_add($F_recip(weights), $F_sub(peak, peak)));
}
#end
