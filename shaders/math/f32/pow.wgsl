// pow, as exp(y log x). The exponential turns its argument's absolute error into relative error, so the logarithm
// needs about 8 digits more than an f32 has.

// log(x) of a positive normal number, by way of 2 atanh((m - 1) / (m + 1)) for its factor m near 1.
fn F32_pair_log(x: F32) -> F32_Pair {
    let power = F32_as_power(x);
    let denominator = F32_exact_sum(2.0, power.excess);
    let reciprocal = F32_barrier(1.0 / denominator.high);
    let guess = F32_mul(power.excess, reciprocal);
    let back = F32_pair_product(F32_Pair(guess, 0.0), denominator);
    let ratio = F32_exact_sum(guess, F32_mul(F32_sub(F32_sub(power.excess, back.high), back.low), reciprocal));

    let squared = F32_pair_product(ratio, ratio);
    // The two constants add up to a third.
    let series = F32_exact_sum(0.33333334, F32_mul_add(squared.high, F32_atanh_polynomial(squared.high), -9.934108e-9));
    let half_log = F32_pair_sum(ratio, F32_pair_product(ratio, F32_pair_product(squared, series)));

    let doublings = f32(power.exponent);
    let of_doublings = F32_exact_sum(doublings * F32_LN2_HIGH, F32_mul(doublings, F32_LN2_LOW));
    return F32_pair_sum(of_doublings, F32_Pair(half_log.high * 2.0, half_log.low * 2.0));
}

// Rounds only once to speak of, so that a power which an f32 can hold, such as 3^5, comes out exactly.
fn F32_exp_of_pair(x: F32_Pair) -> F32 {
    let high = F32_capped(x.high, F32_EXP_LIMIT);
    let whole = F32_nearest_whole(F32_mul(high, F32_LOG2_E));
    let low = F32_mul_add(whole.value, -F32_LN2_LOW, F32_capped(x.low, 0x1p-10f));
    let rest = F32_exact_sum(F32_add(high, whole.value * -F32_LN2_HIGH), low);
    let linear = F32_exact_sum(1.0, rest.high);
    let small_terms = F32_add(F32_exp_curve(rest.high), F32_mul_add(rest.low, linear.high, linear.low));
    return F32_scaled(F32_add(linear.high, small_terms), whole.count);
}

fn F32_pow(x: F32, y: F32) -> F32 {
    // From 2^32 on, infinity included, every exponent is even and takes any base but 1 out of range.
    let exponent = F32_capped(y, 0x1p32f);
    let is_whole = F32_eq(F32_trunc(exponent), exponent);
    let is_odd = is_whole & F32_ne(F32_trunc(exponent * 0.5), exponent * 0.5);

    let ordinary = F32_exp_of_pair(F32_pair_product(F32_pair_log(F32_abs(x)), F32_Pair(exponent, 0.0)));
    let extreme = F32_select(F32_is_tiny(x) == F32_signbit(y), F32_infinity(), F32_zero());
    let is_extreme = F32_is_tiny(x) | F32_is_inf(x);
    let result = F32_negated_if(F32_signbit(x) & is_odd, F32_select(is_extreme, extreme, ordinary));
    let is_undefined = F32_is_nan(x) | F32_is_nan(y) | (F32_signbit(x) & !is_extreme & !is_whole);
    let is_one = F32_is_tiny(y) | (bitcast<u32>(x) == bitcast<u32>(1.0f));
    return F32_select(is_one, F32_one(), F32_select(is_undefined, F32_nan(), result));
}
