// The arithmetic of the worst driver that WGSL allows. FLOAT is f32 or a vector of it, BITS the u32 type of that shape,
// and LANES its length.

fn hostile_flush_LANES(x: FLOAT) -> FLOAT {
    let bits = bitcast<BITS>(x);
    return bitcast<FLOAT>(select(bits, bits & BITS(0x80000000u), (bits & BITS(0x7f800000u)) == BITS(0u)));
}

// Whether the biased exponent is from `first` to `last`.
fn hostile_has_exponent_LANES(x: FLOAT, first: u32, last: u32) -> BOOLS {
    return ((bitcast<BITS>(x) >> BITS(23u)) & BITS(255u)) - first <= BITS(last - first);
}

// 3 ULP up or down, as a hash of the value has it.
fn hostile_blur_LANES(x: FLOAT) -> FLOAT {
    let bits = bitcast<BITS>(x);
    let blurred = bitcast<FLOAT>(select(bits - 3u, bits + 3u, bits * 0x9e3779b9u >= BITS(0x80000000u)));
    return select(x, blurred, hostile_has_exponent_LANES(x, 1u, 254u) & hostile_has_exponent_LANES(blurred, 1u, 254u));
}

// GPUs multiply by the reciprocal, which is flushed for a divisor past 2^126.
fn hostile_divide_LANES(a: FLOAT, b: FLOAT) -> FLOAT {
    let has_no_reciprocal = (bitcast<BITS>(b) & BITS(0x7fffffffu)) > BITS(0x7e800000u);
    let infinite = bitcast<FLOAT>((bitcast<BITS>(b) & BITS(0x80000000u)) | BITS(0x7f800000u));
    return hostile_blur_LANES(a / select(b, infinite, has_no_reciprocal & hostile_has_exponent_LANES(b, 1u, 254u)));
}

// Keeps the real driver from simplifying the error terms below to zero.
fn hostile_keep_LANES(x: FLOAT) -> FLOAT {
    return bitcast<FLOAT>(bitcast<BITS>(x) | BITS(opaque_zero));
}

// a * b + c, adding back what the two roundings lost (Dekker's product and Knuth's sum), since `fma` may be unfused.
fn hostile_contract_LANES(a: FLOAT, b: FLOAT, c: FLOAT) -> FLOAT {
    let a_high = bitcast<FLOAT>(bitcast<BITS>(a) & BITS(0xfffff000u));
    let b_high = bitcast<FLOAT>(bitcast<BITS>(b) & BITS(0xfffff000u));
    let a_low = hostile_keep_LANES(a - a_high);
    let b_low = hostile_keep_LANES(b - b_high);
    let product = hostile_keep_LANES(a * b);
    var product_lost = hostile_keep_LANES(a_high * b_high - product);
    product_lost = hostile_keep_LANES(product_lost + a_high * b_low);
    product_lost = hostile_keep_LANES(product_lost + a_low * b_high);
    product_lost = hostile_keep_LANES(product_lost + a_low * b_low);

    let sum = hostile_keep_LANES(product + c);
    let from_c = hostile_keep_LANES(sum - product);
    let from_product = hostile_keep_LANES(sum - from_c);
    let sum_lost = hostile_keep_LANES(hostile_keep_LANES(product - from_product) + hostile_keep_LANES(c - from_c));
    let lost = hostile_keep_LANES(sum_lost + product_lost);

    // Near the ends of the range the terms themselves underflow or overflow, and the two roundings stay.
    let factors_split = hostile_has_exponent_LANES(a, 32u, 254u) & hostile_has_exponent_LANES(b, 32u, 254u);
    let terms_hold = hostile_has_exponent_LANES(product, 56u, 254u) & hostile_has_exponent_LANES(lost, 1u, 254u);
    return select(sum, sum + lost, factors_split & terms_hold);
}
