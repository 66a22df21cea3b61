// Chooses how F16 and the 8-bit floats are converted: by the hardware's instructions for halves where the device has
// passed checks/conversions.wgsl with them, else as narrow_floats.wgsl does.

#if $Widening == Bits
#for T in F8E4M3, F8E4M3FNUZ, F8E5M2, F16
fn F32_from_$T(x: $T) -> F32 {
    return $T_decoded(x);
}
#end
#else
fn F32_from_F16(x: F16) -> F32 {
#if $Widening == Unpack
    return unpack2x16float(x).x;
#else
    return F32_copysign(unpack2x16float(x).x, bitcast<f32>(x << 16u));
#end
}

fn F32_from_F8E5M2(x: F8E5M2) -> F32 {
    return F32_from_F16(x << 8u);
}

// With one more exponent bit below the sign it is an F16, subnormals included, that is too small by `SCALE`.
#for T, SCALE, MASK, NAN in F8E4M3 256.0 0x7fu 0x7fu, F8E4M3FNUZ 128.0 0xffu 0x80u
fn F32_from_$T(x: $T) -> F32 {
    let scaled = bitcast<u32>(F32_from_F16((x + (x & 0x80u)) << 7u) * $SCALE);
    return bitcast<f32>(scaled | select(opaque_zero, F32_QUIET_BITS, (x & $MASK) == $NAN));
}
#end
#end

#for T in F8E4M3, F8E4M3FNUZ, F8E5M2
fn $T_from_F32(x: F32) -> $T {
    return $T_encoded(x);
}
#end

// Between barriers the instruction is the same in every kernel as in the check: no driver can merge it with the
// arithmetic before it, or cancel it against a widening after it.
fn F16_from_F32(x: F32) -> F16 {
#if $Narrowing == Bits
    return F16_encoded(x);
#end
#if $Narrowing == Pack
    return pack2x16float(vec2(F32_barrier(x), 0.0)) | opaque_zero;
#end
#if $Narrowing == Cast
    let narrowed = f16(F32_barrier(x));
    return bitcast<u32>(vec2<f16>(narrowed, 0.0)) | opaque_zero;
#end
}
