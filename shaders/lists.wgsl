// The lists of types that every other file can loop over.

#let NARROW = F8E4M3, F8E4M3FNUZ, F8E5M2, F16, BF16
#let WORDINTS = I8, I16, I32, U8, U16, U32
#let REALS = $WORDINTS, I64, U64, F32, F64
// Each int with the type of its magnitude.
#let MAGNITUDES = I8 U32, I16 U32, I32 U32, U8 U32, U16 U32, U32 U32, I64 U64, U64 U64
