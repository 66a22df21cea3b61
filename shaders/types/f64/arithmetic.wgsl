// Correctly rounded F64 arithmetic. Hardware is trusted with `+` and `*` alone: Vulkan promises no more accuracy for
// f64 division and square root than for those of f32.

// This stays packed, as subnormals need no normalising here and every sum and matmul leans on it.
fn F64_software_add(a: F64, b: F64) -> F64 {
    let is_swapped = U64_lt(F64_abs(a), F64_abs(b));
    let large = select(a, b, is_swapped);
    let small = select(b, a, is_swapped);
    let are_opposed = (a.y ^ b.y) >= F64_SIGN_BIT;
    let field = max(F64_exponent_field(large), 1u);
    let small_field = max(F64_exponent_field(small), 1u);

    let augend = U64_shl_short(F64_significand(large), 10u);
    let addend = U64_shr_sticky(U64_shl_short(F64_significand(small), 10u), field - small_field);
    let sum = select(U64_add(augend, addend), U64_sub(augend, addend), are_opposed);
    // Counting zeros is a dozen instructions on software drivers, so only one word is counted.
    let is_short = sum.y == 0u;
    let count = min(countLeadingZeros(select(sum.y, sum.x, is_short)) + select(0u, 32u, is_short), field);
    let rounded = F64_copysign(F64_rounded(U64_shl(sum, count), field - count), large);

    let finite = F64(rounded.x, select(rounded.y, a.y & b.y & F64_SIGN_BIT, (sum.x | sum.y) == 0u));
    let special = F64(large.x, select(large.y, F64_NAN.y, are_opposed & (small_field == 0x7ffu)));
    return select(finite, special, field == 0x7ffu);
}

#if $HardwareF64
fn F64_to_hardware(x: F64) -> f64 {
    return bitcast<f64>((u64(x.y) << 32u) | u64(x.x));
}

fn F64_from_hardware(x: f64) -> F64 {
    let bits = bitcast<u64>(x);
    return F64(u32(bits), u32(bits >> 32u));
}

// The operands are made opaque in different words, so that no driver folds `x - x` or `x * 0`. Being opaque, the result
// has to be rounded here.
#for NAME, OPERATOR in add +, mul *
fn F64_$NAME(a: F64, b: F64) -> F64 {
    let left = F64_to_hardware(F64(a.x | opaque_zero, a.y));
    let right = F64_to_hardware(F64(b.x, b.y | opaque_zero));
    return F64_from_hardware(left $OPERATOR right) | F64(opaque_zero);
}
#end
#else
fn F64_add(a: F64, b: F64) -> F64 {
    return F64_software_add(a, b);
}

fn F64_mul(a: F64, b: F64) -> F64 {
    return F64_from_F80(F80_mul_sticky(F80_from_F64(a), F80_from_F64(b)));
}
#end

fn F64_sub(a: F64, b: F64) -> F64 {
    return F64_add(a, F64_neg(b));
}

fn F64_div(a: F64, b: F64) -> F64 {
    return F64_from_F80(F80_div(F80_from_F64(a), F80_from_F64(b)));
}

fn F64_sqrt(x: F64) -> F64 {
    return F64_from_F80(F80_sqrt(F80_from_F64(x)));
}
