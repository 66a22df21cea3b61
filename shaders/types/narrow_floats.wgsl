// The floats of 8 and 16 bits, to and from F32, on any device. No float operation here has a subnormal that matters as
// an operand. half_instructions.wgsl has the shorter ways of some devices.

fn F32_from_BF16(x: BF16) -> F32 {
    return bitcast<f32>(x << 16u);
}

fn BF16_from_F32(x: F32) -> BF16 {
    let bits = bitcast<u32>(x);
    return select((bits + 0x7fffu + ((bits >> 16u) & 1u)) >> 16u, 0x7fc0u, F32_is_nan(x));
}

// A format is its sign bit's place, its fraction bits, its exponent bias, the code just past its largest finite value,
// and a NaN.
#let E4M3 = F8E4M3 7u 3u 7u 0x7fu 0x7fu, F8E4M3FNUZ 7u 3u 8u 0x80u 0x80u
#for T, SIGN, FRACTION, BIAS, OVERFLOW, NAN in $E4M3, F8E5M2 7u 2u 15u 0x7cu 0x7eu, F16 15u 10u 15u 0x7c00u 0x7e00u
const $T_DROPPED = 23u - $FRACTION;
const $T_REBIAS = (127u - $BIAS) << 23u;
const $T_SMALLEST_NORMAL = (128u - $BIAS) << 23u;
const $T_SMALLEST_SUBNORMAL = (128u - $BIAS - $FRACTION) << 23u;

fn $T_decoded(x: $T) -> F32 {
    let code = x & ((1u << $SIGN) - 1u);
    let normal = (code << $T_DROPPED) + $T_REBIAS;
    let subnormal = bitcast<u32>(f32(i32(code)) * bitcast<f32>($T_SMALLEST_SUBNORMAL));
    let finite = select(normal, subnormal, code < (1u << $FRACTION));
#if $T == F8E4M3FNUZ
    let special = select(0u, F32_QUIET_BITS, x == $NAN);
#else
    // The fraction bits stay, and they tell a NaN from infinity.
    let special = select(0u, F32_INFINITY_BITS, code >= $OVERFLOW);
#end
    return bitcast<f32>(finite | special | ((x >> $SIGN) << 31u));
}

fn $T_encoded(x: F32) -> $T {
    let magnitude = min(F32_magnitude_bits(x), ($OVERFLOW << $T_DROPPED) + $T_REBIAS);
    let binade = max(magnitude & F32_INFINITY_BITS, $T_SMALLEST_NORMAL);
    // Adding a float whose last place is the result's has the hardware round, and leaves the digits in the low bits.
    // Their leading one, and a carry, add themselves to the exponent.
    let digits = bitcast<u32>(bitcast<f32>(magnitude) + bitcast<f32>(binade + ($T_DROPPED << 23u)));
    let rounded = (digits + (binade >> $T_DROPPED) - ($T_SMALLEST_NORMAL >> $T_DROPPED)) & ((2u << $SIGN) - 1u);
    // The e4m3 formats overflow to NaN and could do without this, but lavapipe 22 then runs F8E4M3 a third slower.
    let code = select(rounded, $NAN, F32_is_nan(x));
    let sign_bit = (bitcast<u32>(x) >> (31u - $SIGN)) & (1u << $SIGN);
#if $T == F8E4M3FNUZ
    // What would be -0 is this format's NaN.
    return select(code | sign_bit, 0u, code == 0u);
#else
    return code | sign_bit;
#end
}
#end
