//! The ops: how to call each one, and what it has to give.

/// Starts the row of a method of `Tensor`.
macro_rules! op {
    ($name:ident($first:ident $(, $rest:ident)*)) => {
        $crate::ops::row::Row::new(stringify!($name), |[$first $(, $rest)*]| $first.$name($($rest),*))
    };
}

mod arithmetic;
pub(crate) mod folds;
mod functions;
mod logic;
mod row;

use std::sync::LazyLock;

use wgtensor::{DType, Result, Tensor};

use self::row::{Output, Rule, Truth};
use crate::reference::annex_g::Specials;
use crate::reference::dtypes::{Kind, computed, float_valued, is_whole, kind, part};
use crate::reference::{Array, Element, Format, Near, Want};

/// Every elementwise op and epilogue whose operands share a dtype.
pub fn all() -> &'static [Op] {
    static TABLE: LazyLock<Vec<Op>> = LazyLock::new(|| {
        let families =
            [arithmetic::rows, logic::comparisons, logic::bits, functions::elementary, functions::activations];
        families.into_iter().flat_map(|rows| rows()).collect()
    });
    &TABLE
}

/// The op of [`all`] that has this method's name.
///
/// # Panics
/// If there is none.
pub fn named(name: &str) -> &'static Op {
    all().iter().find(|op| op.name == name).unwrap_or_else(|| panic!("the reference has no op {name}"))
}

type Call = dyn Fn(&[Tensor]) -> Result<Tensor> + Send + Sync;
type IntRule = dyn Fn(&[Element]) -> i128 + Send + Sync;

/// An elementwise op and its reference.
pub struct Op {
    /// The method's name.
    pub name: &'static str,
    /// How many operands it takes, `self` among them.
    pub arity: usize,
    call: Box<Call>,
    takes_bools: bool,
    ints: Option<Box<IntRule>>,
    reals: Option<Rule>,
    complexes: Option<Rule>,
    specials: Option<Specials>,
    output: Output,
    keeps_subnormals: bool,
    signed_zero: bool,
    /// Whether it is a loop or a long formula even where it is exact.
    pub(crate) is_long: bool,
    /// Whether its complex form is made of other ops, and so has no WGSL of its own to try on every driver.
    pub is_composed: bool,
    pub(crate) gives_whole_numbers: bool,
}

impl Op {
    /// Calls the library.
    pub fn call(&self, operands: &[Tensor]) -> Result<Tensor> {
        (self.call)(operands)
    }

    /// The dtype of the result for operands of `dtype`; nothing if the op refuses them.
    pub fn output(&self, dtype: DType) -> Option<DType> {
        let dtype = self.operand_dtype(dtype);
        let is_accepted = match kind(dtype) {
            Kind::Bool => self.takes_bools,
            Kind::Int => self.ints.is_some(),
            _ => self.rule(dtype).is_some(),
        };
        is_accepted.then_some(match self.output {
            Output::Same | Output::Saturated => dtype,
            Output::Bool => DType::Bool,
            Output::Part => part(dtype),
            Output::Complex if dtype == DType::F64 => DType::C128,
            Output::Complex => DType::C64,
        })
    }

    /// The correctly rounded result for arrays of one dtype, broadcast; nothing where any element is left open.
    pub fn apply(&self, operands: &[&Array]) -> Option<Array> {
        let output = self.output(operands[0].dtype)?;
        let (shape, wants) = self.wants(operands);
        let elements: Option<Vec<Element>> = wants.iter().map(|want| want.nearest(output)).collect();
        Some(Array::vector(output, elements?).reshape(&shape))
    }

    /// The broadcast shape, and what each of its elements may be.
    pub(crate) fn wants(&self, operands: &[&Array]) -> (Vec<usize>, Vec<Want>) {
        let shape = Array::broadcast_shape(operands.iter().map(|array| array.shape()));
        let columns: Vec<Array> = operands.iter().map(|array| array.broadcast_to(&shape)).collect();
        let want = |at| self.want(&columns.iter().map(|column| column.elements[at]).collect::<Vec<_>>(), false);
        let wants = (0..shape.iter().product()).map(want).collect();
        (shape, wants)
    }

    /// The dtype that operands of `dtype` are converted to.
    pub(crate) fn operand_dtype(&self, dtype: DType) -> DType {
        if self.ints.is_none() && self.reals.is_some() { float_valued(dtype) } else { dtype }
    }

    /// The promised error in ULP.
    pub(crate) fn bound(&self, dtype: DType) -> f64 {
        self.rule(self.operand_dtype(dtype)).map_or(0.0, |rule| rule.bound)
    }

    pub(crate) fn keeps_subnormals(&self, dtype: DType) -> bool {
        self.keeps_subnormals && self.bound(dtype) == 0.0
    }

    pub(crate) fn want(&self, operands: &[Element], flushes: bool) -> Want {
        let dtype = self.operand_dtype(operands[0].dtype);
        if dtype != operands[0].dtype {
            return self.want(&operands.iter().map(|operand| operand.cast(dtype)).collect::<Vec<_>>(), flushes);
        }
        let specials = self.specials.filter(|_| kind(dtype) == Kind::Complex);
        if let Some(special) = specials.and_then(|specials| specials(operands[0].parts())) {
            return Want::Special(special, self.bound(dtype));
        }
        match (self.output(dtype), self.rule(dtype), &self.ints) {
            (Some(output), None, Some(ints)) => Want::Bits(Element::from_int(output, ints(operands))),
            (Some(output), Some(rule), _) => match (rule.truth)(operands) {
                Some(truth) if is_whole(output) => Want::Bits(Element::from_float(output, truth.value.re.to_f64())),
                Some(truth) => self.want_near(truth, dtype, rule.bound, flushes),
                None => Want::Anything,
            },
            _ => Want::Anything,
        }
    }

    fn want_near(&self, truth: Truth, dtype: DType, bound: f64, flushes: bool) -> Want {
        let format = Format::of(computed(dtype));
        let is_complex_formula = kind(dtype) == Kind::Complex && bound > 0.0;
        // A bound in ULP of the magnitude says nothing once that has overflowed.
        let has_no_bound =
            is_complex_formula && (!truth.value.is_finite() || truth.value.size().max(truth.scale) > format.largest);
        let (smallest, largest) = truth.intermediates;
        if has_no_bound || smallest < format.smallest_normal() || largest >= format.largest {
            return Want::Anything;
        }
        let signed_zero = self.signed_zero && !is_complex_formula;
        let saturates = self.output == Output::Saturated;
        Want::Near(Near { signed_zero, flushes, saturates, ..Near::new(truth.value, bound, truth.scale) })
    }

    fn rule(&self, dtype: DType) -> Option<&Rule> {
        match kind(dtype) {
            Kind::Bool | Kind::Int => None,
            Kind::Float => self.reals.as_ref(),
            Kind::Complex => self.complexes.as_ref(),
        }
    }
}
