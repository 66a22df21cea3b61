// The complex ops that work part by part, and so are the same at both widths.

#for C, F in C64 F32, C128 F64
fn $F_complex(re: $F, im: $F) -> $C {
    return $C(re, im);
}

#for NAME, PART in real re, imag im
fn $C_$NAME(z: $C) -> $F {
    return z.$PART;
}
#end

fn $C_conj(z: $C) -> $C {
    return $C(z.re, $F_neg(z.im));
}

fn $C_neg(z: $C) -> $C {
    return $C($F_neg(z.re), $F_neg(z.im));
}

#for NAME in add, sub
fn $C_$NAME(a: $C, b: $C) -> $C {
    return $C($F_$NAME(a.re, b.re), $F_$NAME(a.im, b.im));
}
#end

#for TEST, OPERATOR in is_nan |, is_inf |, is_finite &, is_zero &
fn $C_$TEST(z: $C) -> BOOL {
    return $F_$TEST(z.re) $OPERATOR $F_$TEST(z.im);
}
#end

fn $C_eq(a: $C, b: $C) -> BOOL {
    return $F_eq(a.re, b.re) & $F_eq(a.im, b.im);
}

// By real part, then imaginary part. A NaN in any part makes it false.
#for ORDER in lt, le
fn $C_$ORDER(a: $C, b: $C) -> BOOL {
    let by_real = $F_lt(a.re, b.re) & !$F_is_nan(a.im) & !$F_is_nan(b.im);
    return by_real | ($F_eq(a.re, b.re) & $F_$ORDER(a.im, b.im));
}
#end
#end
