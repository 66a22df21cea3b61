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

#for T in U64, F64, C128
fn $T_accumulate(sum: $T, a: $T, b: $T) -> $T {
    return $T_add(sum, $T_mul(a, b));
}
#end
