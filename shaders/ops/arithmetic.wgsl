// Arithmetic that follows from a type's `add`, `mul` and `div`.

#for T in $REALS, C64, C128
fn $T_square(x: $T) -> $T {
    return $T_mul(x, x);
}

fn $T_mul_add(a: $T, b: $T, c: $T) -> $T {
    return $T_add($T_mul(a, b), c);
}
#end

#for T in F32, F64, C64, C128
fn $T_recip(x: $T) -> $T {
    return $T_div($T_one(), x);
}
#end

#for T in $REALS
#for NAME in conj, real
fn $T_$NAME(x: $T) -> $T {
    return x;
}
#end

fn $T_imag(x: $T) -> $T {
    return $T_zero();
}
#end
