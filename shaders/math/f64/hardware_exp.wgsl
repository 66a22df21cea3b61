// F64's exp on the adapter's own f64, in a fraction of the instructions that F80 takes.

#if $HardwareF64
// As F32_barrier. One opaque word is enough to hide the value.
fn F64_barrier(value: f64) -> f64 {
    return bitcast<f64>(bitcast<u64>(value) | u64(opaque_zero));
}

fn F64_exp(x: F64) -> F64 {
    // Magnitudes from 1024 on, NaN among them, become one just past it.
    let bounded = F64_to_hardware(F64_copysign(F64(x.x, min(F64_abs(x).y, 0x40900000u)), x));
    // The sum's last place is 1, so its low word counts the doublings.
    let sum = F64_barrier(F64_barrier(bounded * F64_LOG2E) + 0x1.8p52lf);
    let doublings = F64_barrier(sum - 0x1.8p52lf);
    let count = i32(u32(bitcast<u64>(sum)));
    let rest = F64_barrier(F64_barrier(bounded - doublings * F64_LN2_HEAD) - F64_barrier(doublings * F64_LN2_TAIL));

    let curve = F64_barrier(F64_barrier(rest * rest) * F64_exp_polynomial(rest));
    let factor = bitcast<u64>(1.0 + F64_barrier(rest + curve));
    // Half of the doublings go straight into the exponent, and a product with the others overflows or underflows.
    let first = count >> 1u;
    let shifted = F64(u32(factor), u32(factor >> 32u) + (u32(first) << 20u));
    return select(F64_mul(shifted, F64(0u, u32(count - first + 1023) << 20u)), x, F64_is_nan(x));
}
#else
fn F64_exp(x: F64) -> F64 {
    return F64_from_F80(F80_exp(F80_from_F64(x)));
}
#end
