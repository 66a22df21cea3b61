// The arithmetic of an FFT. The hardware's has no barrier: however a driver fuses it, it is within the transform's
// bound.

fn C64_to_hardware(z: C64) -> vec2<f32> {
    return vec2(z.re, z.im);
}

fn C64_from_hardware(z: vec2<f32>) -> C64 {
    return C64(z.x, z.y);
}

#if $HardwareF64
fn C128_to_hardware(z: C128) -> vec2<f64> {
    return vec2(F64_to_hardware(z.re), F64_to_hardware(z.im));
}

fn C128_from_hardware(z: vec2<f64>) -> C128 {
    let re = bitcast<u64>(z.x);
    let im = bitcast<u64>(z.y);
    return C128(F64(u32(re), u32(re >> 32u)), F64(u32(im), u32(im >> 32u)));
}
#end

#for C, HARDWARE in C64 true, C128 $HardwareF64
#if $HARDWARE
fn $C_loose_mul(a: $C, b: $C) -> $C {
    let left = $C_to_hardware(a);
    let right = $C_to_hardware(b);
    return $C_from_hardware(vec2(left.x * right.x - left.y * right.y, left.x * right.y + left.y * right.x));
}

#for NAME, OPERATOR in add +, sub -
fn $C_loose_$NAME(a: $C, b: $C) -> $C {
    return $C_from_hardware($C_to_hardware(a) $OPERATOR $C_to_hardware(b));
}
#end
#else
#for NAME in add, sub, mul
fn $C_loose_$NAME(a: $C, b: $C) -> $C {
    return $C_$NAME(a, b);
}
#end
#end
#end
