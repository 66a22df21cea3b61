//! How a row of the op table is written.

use std::array::from_fn;

use wgtensor::{DType, Result, Tensor};

use super::Op;
use crate::reference::annex_g::Specials;
use crate::reference::{Complex, Element, Real};

#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    Same,
    Saturated,
    Bool,
    Part,
    Complex,
}

/// An op's true result.
pub struct Truth {
    pub value: Complex,
    /// The bound is in ULP of this, where it is larger than the value.
    pub scale: f64,
    /// The smallest and largest magnitude on the way. Outside the normal range they void the bound.
    pub intermediates: (f64, f64),
}

impl Truth {
    pub fn scaled(value: impl Into<Complex>, scale: f64) -> Self {
        Self { value: value.into(), scale, intermediates: (1.0, 1.0) }
    }

    /// `a + b`, in ULP of the larger.
    pub fn sum(a: impl Into<Complex>, b: impl Into<Complex>) -> Self {
        let (a, b) = (a.into(), b.into());
        Self::scaled(a + b, a.size().max(b.size()))
    }

    pub fn by_way_of(mut self, steps: &[Real]) -> Self {
        for size in steps.iter().filter(|step| step.is_finite() && !step.is_zero()).map(|step| step.rough().abs()) {
            self.intermediates = (self.intermediates.0.min(size), self.intermediates.1.max(size));
        }
        self
    }
}

/// What a formula may return. `None` leaves the result open.
pub trait Answer {
    fn truth(self) -> Option<Truth>;
}

impl Answer for Truth {
    fn truth(self) -> Option<Truth> {
        Some(self)
    }
}

impl<T: Answer> Answer for Option<T> {
    fn truth(self) -> Option<Truth> {
        self?.truth()
    }
}

impl Answer for Complex {
    fn truth(self) -> Option<Truth> {
        Some(Truth::scaled(self, 0.0))
    }
}

impl Answer for Real {
    fn truth(self) -> Option<Truth> {
        Complex::from(self).truth()
    }
}

impl Answer for f64 {
    fn truth(self) -> Option<Truth> {
        Real::Double(self).truth()
    }
}

impl Answer for bool {
    fn truth(self) -> Option<Truth> {
        f64::from(self).truth()
    }
}

type Formula = dyn Fn(&[Element]) -> Option<Truth> + Send + Sync;

pub struct Rule {
    pub bound: f64,
    pub truth: Box<Formula>,
}

impl Rule {
    fn new(bound: u8, truth: impl Fn(&[Element]) -> Option<Truth> + Shared) -> Option<Self> {
        Some(Self { bound: bound.into(), truth: Box::new(truth) })
    }
}

pub trait Shared: Send + Sync + 'static {}

impl<T: Send + Sync + 'static> Shared for T {}

/// An op of `N` operands. It accepts the kinds that it is given a formula for, and is float-valued if that is reals
/// but not ints.
pub struct Row<const N: usize>(Op);

impl<const N: usize> Row<N> {
    pub fn new(name: &'static str, call: fn([&Tensor; N]) -> Result<Tensor>) -> Self {
        Self(Op {
            name,
            arity: N,
            call: Box::new(move |operands| call(from_fn(|at| &operands[at]))),
            takes_bools: false,
            ints: None,
            reals: None,
            complexes: None,
            specials: None,
            output: Output::Same,
            keeps_subnormals: false,
            signed_zero: true,
            is_long: false,
            is_composed: false,
            gives_whole_numbers: false,
        })
    }

    /// The result wraps to the dtype.
    pub fn ints<T: Into<i128>>(self, formula: impl Fn([i128; N]) -> T + Shared) -> Self {
        self.elements(move |operands| formula(operands.map(Element::int)).into())
    }

    /// As `ints`, for a formula that depends on their width.
    pub fn elements(self, formula: impl Fn([Element; N]) -> i128 + Shared) -> Self {
        Self(Op { ints: Some(Box::new(move |operands| formula(from_fn(|at| operands[at])))), ..self.0 })
    }

    /// Bools count as the ints 0 and 1, and a result is true unless it is 0.
    pub fn and_bools(self) -> Self {
        Self(Op { takes_bools: true, ..self.0 })
    }

    /// An exact op, by the CPU's f64. Rounding that again to f32 or narrower is harmless for IEEE 754's operations.
    pub fn floats<T: Answer>(self, formula: impl Fn([f64; N]) -> T + Shared) -> Self {
        let reals = Rule::new(0, move |operands| formula(from_fn(|at| operands[at].parts()[0])).truth());
        Self(Op { reals, ..self.0 })
    }

    /// An exact op on complex numbers.
    pub fn pairs<T: Answer>(self, formula: impl Fn([Complex; N]) -> T + Shared) -> Self {
        let complexes = Rule::new(0, move |operands| formula(from_fn(|at| operands[at].double())).truth());
        Self(Op { complexes, ..self.0 })
    }

    /// An exact op on complex numbers, and on floats as those with no imaginary part.
    pub fn floats_and_pairs<T: Answer>(self, formula: impl Fn([Complex; N]) -> T + Shared + Copy) -> Self {
        self.pairs(formula).floats(move |operands| formula(operands.map(|x| Real::Double(x).into())))
    }

    /// An op within `bound` ULP.
    pub fn reals<T: Answer>(self, bound: u8, formula: impl Fn([Real; N]) -> T + Shared) -> Self {
        self.reals_in_dtype(bound, move |operands, _| formula(operands))
    }

    pub fn reals_in_dtype<T: Answer>(self, bound: u8, formula: impl Fn([Real; N], DType) -> T + Shared) -> Self {
        let truth =
            move |operands: &[Element]| formula(from_fn(|at| operands[at].precise().re), operands[0].dtype).truth();
        Self(Op { reals: Rule::new(bound, truth), ..self.0 })
    }

    /// An op within `bound` ULP of the magnitude, for finite operands.
    pub fn complexes<T: Answer>(self, bound: u8, formula: impl Fn([Complex; N]) -> T + Shared) -> Self {
        let truth = move |operands: &[Element]| {
            let operands: [Complex; N] = from_fn(|at| operands[at].precise());
            operands.iter().all(|z| z.is_finite()).then(|| formula(operands)).truth()
        };
        Self(Op { complexes: Rule::new(bound, truth), ..self.0 })
    }

    /// The results for the complex operands that `complexes` leaves open.
    pub fn specials(self, specials: Specials) -> Self {
        Self(Op { specials: Some(specials), ..self.0 })
    }

    pub fn gives(self, output: Output) -> Self {
        Self(Op { output, ..self.0 })
    }

    /// Where the op is exact.
    pub fn keeps_subnormals(self) -> Self {
        Self(Op { keeps_subnormals: true, ..self.0 })
    }

    pub fn either_zero(self) -> Self {
        Self(Op { signed_zero: false, ..self.0 })
    }

    pub fn long(self) -> Self {
        Self(Op { is_long: true, ..self.0 })
    }

    pub fn composed(self) -> Self {
        Self(Op { is_composed: true, ..self.0 })
    }

    pub fn whole(self) -> Self {
        Self(Op { gives_whole_numbers: true, ..self.0 })
    }

    pub fn done(self) -> Op {
        self.0
    }
}

/// A list of ops from rows of any arity.
macro_rules! table {
    ($($row:expr),* $(,)?) => { vec![$($row.done()),*] };
}
pub(super) use table;
