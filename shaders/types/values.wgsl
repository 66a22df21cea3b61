// How a value of each dtype is held in a kernel.

alias BOOL = bool;

// Narrow ints are kept sign- or zero-extended.
#for T in I8, I16, I32
alias $T = i32;
#end
#for T in U8, U16, U32
alias $T = u32;
#end

// The low word, then the high word. An f64 stays in this form on hardware that has f64, too.
#for T in I64, U64, F64
alias $T = vec2<u32>;
#end

// Narrow floats are their bits, zero-extended. All they can do is convert: their ops run on F32.
#for T in $NARROW
alias $T = u32;
#end

alias F32 = f32;

#for C, F in C64 F32, C128 F64
struct $C {
    re: $F,
    im: $F,
}
#end

// Every kernel sets this to 0 from a parameter, so that no compiler knows its value.
var<private> opaque_zero: u32;

// Forces `value` to be rounded here: drivers otherwise reassociate, fuse and fold `x - x` to 0.
// It is `|` because two `^` would cancel.
fn F32_barrier(value: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(value) | opaque_zero);
}
