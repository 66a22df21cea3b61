//! What the engine knows of an elementwise op, and the dtypes that ops take and give.

use std::any::Any;
use std::hash::{Hash, Hasher};

use crate::dtype::{DType, Kind};
use crate::error::{Result, error};
use crate::modules::Module;
use crate::text::Joined;

/// On the dtype `T` it is the WGSL function `T_<name>`.
#[derive(Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub struct Op {
    pub name: &'static str,
    pub accepts: Kinds,
    pub gives: Gives,
    /// Whether it is the cheaper function `F32_short_<name>` where its operands and result all fit `f16`.
    pub has_short_form: bool,
    /// Where its WGSL is, if not in the common library.
    pub module: Option<&'static Module>,
    pub own_rule: OwnRule,
}

/// The gradient of an op that has a module, in a type of the layers above. A table of all gradients would link every module.
#[derive(Clone, Copy, Debug)]
pub struct OwnRule(pub Option<&'static (dyn Any + Send + Sync)>);

// It has no bearing on a kernel.
impl PartialEq for OwnRule {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for OwnRule {}

impl Hash for OwnRule {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// The kinds of dtype that an op accepts after promotion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kinds {
    /// It takes these two and those between them.
    lowest: Kind,
    highest: Kind,
    /// Whether it casts bool and ints to the device's default float.
    pub is_float_valued: bool,
}

/// How an op's result dtype follows from its operands'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gives {
    Same,
    /// That of all operands but the first, which is a condition.
    Choice,
    Bool,
    /// Bool, and a scalar operand is rounded to the tensor's dtype first.
    Comparison,
    /// The part's dtype of a complex operand, else the same.
    Part,
    Complex,
    /// `u8`.
    Count,
    /// `u32`, or `u64` for a wider operand.
    Key,
    /// For an op that makes values of its own out of ints.
    Always(DType),
}

// The steps that schedules and plans add of their own, which no gradient meets.
pub const CONJ: &Op = &Op::new("conj", Kinds::NUMBERS, Gives::Same);
pub const MUL: &Op = &Op::new("mul", Kinds::ALL, Gives::Same);
pub const MUL_ADD: &Op = &Op::new("mul_add", Kinds::NUMBERS, Gives::Same);
pub const SUB: &Op = &Op::new("sub", Kinds::NUMBERS, Gives::Same);

impl Op {
    pub const fn new(name: &'static str, accepts: Kinds, gives: Gives) -> Self {
        Self { name, accepts, gives, has_short_form: false, module: None, own_rule: OwnRule(None) }
    }

    /// How many of its first operands are conditions, which are not promoted.
    pub fn conditions(&self) -> usize {
        usize::from(self.gives == Gives::Choice)
    }
}

impl Kinds {
    pub const ALL: Self = Self::between(Kind::Bool, Kind::Complex);
    pub const NUMBERS: Self = Self::between(Kind::Int, Kind::Complex);
    pub const NOT_COMPLEX: Self = Self::between(Kind::Bool, Kind::Float);
    pub const BOOL_AND_INTS: Self = Self::between(Kind::Bool, Kind::Int);
    pub const INTS: Self = Self::between(Kind::Int, Kind::Int);
    pub const INTS_AND_FLOATS: Self = Self::between(Kind::Int, Kind::Float);
    pub const COMPLEX: Self = Self::between(Kind::Complex, Kind::Complex);
    pub const FLOAT_VALUED: Self = Self { is_float_valued: true, ..Self::NOT_COMPLEX };
    pub const FLOAT_VALUED_AND_COMPLEX: Self = Self { is_float_valued: true, ..Self::ALL };

    const fn between(lowest: Kind, highest: Kind) -> Self {
        Self { lowest, highest, is_float_valued: false }
    }

    /// The dtype that operands promoted to `dtype` are given to the op in.
    pub fn admit(self, dtype: DType, default_float: DType) -> Result<DType> {
        if (self.lowest..=self.highest).contains(&dtype.kind()) {
            return Ok(if self.is_float_valued { dtype.float_valued(default_float) } else { dtype });
        }
        let names = &["bool", "int", "float", "complex"][self.lowest as usize..=self.highest as usize];
        Err(error!(DType, "not defined for {dtype}, only for {} dtypes", names.joined(", ")))
    }
}

impl Gives {
    pub fn dtype(self, operands: DType) -> DType {
        match self {
            Self::Same | Self::Choice => operands,
            Self::Bool | Self::Comparison => DType::Bool,
            Self::Part => operands.part(),
            Self::Complex => operands.complex(),
            Self::Count => DType::U8,
            Self::Key if operands.size_in_bytes() > 4 => DType::U64,
            Self::Key => DType::U32,
            Self::Always(dtype) => dtype,
        }
    }
}
