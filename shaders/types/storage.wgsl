// What every dtype can do without arithmetic: go to and from its stored bits, be 0 or 1, and be selected.

fn BOOL_from_bits(bits: u32) -> BOOL {
    return bits != 0u;
}

fn BOOL_to_bits(x: BOOL) -> u32 {
    return u32(x);
}

// Bits past the type's width are dropped, which is also how arithmetic wraps.
#for T, SPARE in I8 24u, I16 16u, I32 0u, U8 24u, U16 16u, U32 0u
fn $T_from_bits(bits: u32) -> $T {
    return $T(bits << $SPARE) >> $SPARE;
}

fn $T_to_bits(x: $T) -> u32 {
    return u32(x) & (0xffffffffu >> $SPARE);
}
#end

#for T in I64, U64, F64, $NARROW
fn $T_from_bits(bits: $T) -> $T {
    return bits;
}

fn $T_to_bits(x: $T) -> $T {
    return x;
}
#end

fn F32_from_bits(bits: u32) -> F32 {
    return bitcast<f32>(bits);
}

fn F32_to_bits(x: F32) -> u32 {
    return bitcast<u32>(x);
}

fn C64_from_bits(bits: vec2<u32>) -> C64 {
    return C64(F32_from_bits(bits.x), F32_from_bits(bits.y));
}

fn C64_to_bits(z: C64) -> vec2<u32> {
    return vec2(F32_to_bits(z.re), F32_to_bits(z.im));
}

fn C128_from_bits(bits: vec4<u32>) -> C128 {
    return C128(bits.xy, bits.zw);
}

fn C128_to_bits(z: C128) -> vec4<u32> {
    return vec4(z.re, z.im);
}

#for T in $WORDINTS
fn $T_one() -> $T {
    return $T(1);
}
#end

#for T in I64, U64
fn $T_one() -> $T {
    return $T(1u, 0u);
}
#end

#for T in $WORDINTS, I64, U64
fn $T_zero() -> $T {
    return $T();
}
#end

// Float constants are opaque, or a driver would fold `x * 0` and `x + 0` and lose NaN and the sign of zero.
fn F32_zero() -> F32 {
    return F32_from_bits(opaque_zero);
}

fn F32_one() -> F32 {
    return F32_from_bits(0x3f800000u | opaque_zero);
}

fn F64_zero() -> F64 {
    return F64(opaque_zero, 0u);
}

fn F64_one() -> F64 {
    return F64(opaque_zero, 0x3ff00000u);
}

#for T in BOOL, $WORDINTS, I64, U64, F64, $NARROW
fn $T_select(condition: bool, a: $T, b: $T) -> $T {
    return select(b, a, condition);
}
#end

// On bits, because a select between floats may flush subnormals or become a min or max.
fn F32_select(condition: bool, a: F32, b: F32) -> F32 {
    return bitcast<f32>(select(bitcast<u32>(b), bitcast<u32>(a), condition));
}

#for C, F in C64 F32, C128 F64
fn $C_zero() -> $C {
    return $C($F_zero(), $F_zero());
}

fn $C_one() -> $C {
    return $C($F_one(), $F_zero());
}

fn $C_select(condition: bool, a: $C, b: $C) -> $C {
    return $C($F_select(condition, a.re, b.re), $F_select(condition, a.im, b.im));
}
#end
