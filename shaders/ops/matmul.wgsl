// The inner step of a matrix product: `sum + a * b`.

// No barrier: whether a driver fuses these is within the product's bound, and fused they run twice as fast.
#for T in U32, F32
fn $T_accumulate(sum: $T, a: $T, b: $T) -> $T {
    return sum + a * b;
}
#end

fn C64_accumulate(sum: C64, a: C64, b: C64) -> C64 {
    return C64(sum.re + (a.re * b.re - a.im * b.im), sum.im + (a.re * b.im + a.im * b.re));
}

#for T, Wanted in U64 true, F64 !$HardwareF64, C128 !$HardwareF64
#if $Wanted
fn $T_accumulate(sum: $T, a: $T, b: $T) -> $T {
    return $T_add(sum, $T_mul(a, b));
}
#end
#end

#if $HardwareF64
fn F64_accumulate(sum: F64, a: F64, b: F64) -> F64 {
    return F64_from_hardware(F64_to_hardware(sum) + F64_to_hardware(a) * F64_to_hardware(b));
}

fn C128_accumulate(sum: C128, a: C128, b: C128) -> C128 {
    let re = F64_accumulate(F64_accumulate(sum.re, a.re, b.re), F64_neg(a.im), b.im);
    return C128(re, F64_accumulate(F64_accumulate(sum.im, a.re, b.im), a.im, b.re));
}
#end
