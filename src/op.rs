//! The table of elementwise ops. An op on dtype `T` is the WGSL function `T_<name>`.

use crate::dtype::{DType, Kind};
use crate::error::{Result, error};
use crate::text::Joined;

/// One row of the table.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Op {
    pub name: &'static str,
    pub accepts: Kinds,
    pub gives: Gives,
}

/// The kinds of dtype that an op accepts after promotion: Bool, Int, Float and Complex.
/// `V` is float-valued: floats, with bool and ints cast to the device's default float.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kinds(pub &'static str);

/// How an op's result dtype follows from its operands'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gives {
    Same,
    Bool,
    /// Bool, and a scalar operand is rounded to the tensor's dtype first.
    Comparison,
    /// The part's dtype of a complex operand, else the same.
    Part,
    Complex,
    /// `u32`, or `u64` for a wider operand.
    Key,
    /// For an op that makes values of its own out of ints.
    C64,
    C128,
}

impl Kinds {
    /// The dtype that operands promoted to `dtype` are given to the op in.
    pub fn admit(self, dtype: DType, default_float: DType) -> Result<DType> {
        let kinds = [
            ('B', Kind::Bool, "bool"),
            ('I', Kind::Int, "int"),
            ('F', Kind::Float, "float"),
            ('C', Kind::Complex, "complex"),
        ];
        let float_valued = self.0.contains('V');
        let accepted = kinds
            .iter()
            .filter(|(letter, kind, _)| self.0.contains(*letter) || (float_valued && *kind != Kind::Complex));
        if accepted.clone().any(|(_, kind, _)| *kind == dtype.kind()) {
            return Ok(if float_valued { dtype.float_valued(default_float) } else { dtype });
        }
        let names: Vec<_> = accepted.map(|(.., name)| *name).collect();
        Err(error!(DType, "not defined for {dtype}, only for {} dtypes", names.joined(", ")))
    }
}

impl Gives {
    pub fn dtype(self, operands: DType) -> DType {
        match self {
            Self::Same => operands,
            Self::Bool | Self::Comparison => DType::Bool,
            Self::Part => operands.part(),
            Self::Complex => operands.complex(),
            Self::Key if operands.size_in_bytes() > 4 => DType::U64,
            Self::Key => DType::U32,
            Self::C64 => DType::C64,
            Self::C128 => DType::C128,
        }
    }
}

macro_rules! ops {
    ($($accepts:literal $gives:ident: $($name:ident)+;)*) => {$($(
        // Spelled as the method and the WGSL function are, so that one search finds all three.
        #[allow(non_upper_case_globals)]
        pub const $name: &Op = &Op { name: stringify!($name), accepts: Kinds($accepts), gives: Gives::$gives };
    )+)*};
}

/// Where their operands and result all fit `f16`, these are the cheaper WGSL function `F32_short_<name>`.
pub const WITH_SHORT_FORM: [&Op; 3] = [div, sqrt, exp];

ops! {
    "BIFC" Same: add mul maximum minimum fmax fmin select;
    "IFC" Same: sub neg square pow mul_add conj;
    "IFC" Part: abs real imag;
    "IF" Same: remainder fmod floor_div sign floor ceil trunc round relu clamp;
    "BIFC" Comparison: eq ne lt le gt ge nan_eq;
    "BIFC" Bool: logical_and logical_or logical_xor logical_not is_nan is_inf is_finite;
    "BI" Same: bitwise_and bitwise_or bitwise_xor bitwise_not;
    "I" Same: shift_left shift_right rotate_left rotate_right count_ones;
    "VC" Same: div recip sqrt exp log sin cos tan sinh cosh tanh;
    "V" Same: copysign rsqrt exp2 expm1 log2 log10 log1p asin acos atan asinh acosh atanh erf atan2 hypot logaddexp;
    "V" Same: sigmoid softplus silu gelu fast_gelu hardswish;
    "V" Bool: signbit;
    "V" Complex: complex;
    "C" Part: angle norm_sqr;
    "BIFC" Key: sort_key;
    "I" C64: chirp_C64;
    "I" C128: chirp_C128;
}
