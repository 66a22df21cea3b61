//! NumPy's elementwise functions.

mod at;
mod reduce;
mod rules;

use std::sync::OnceLock;

pub use reduce::Reduction;
use rules::{Call, Ints, PLAIN, RULES, Rules};

use wgtensor::binding::{self, NumpyBools, Op, op, renamed};
use wgtensor::prelude::*;
use wgtensor::{Kind, Operand, Result};

use crate::promotion::{float_valued, int_range, is_unsigned, promote};
use crate::value::cast;
use crate::{Array, Casting, Number, Value};

/// An elementwise op of the tensor crate, with NumPy's dtypes, options and methods.
#[derive(Clone, Copy)]
pub struct Ufunc {
    declared: &'static binding::Ufunc,
    names: &'static str,
    rules: Rules,
    mirror: Option<Call>,
}

/// The keywords of a call.
#[derive(Clone, Default)]
pub struct Options {
    /// The array that takes the result.
    pub out: Option<Array>,
    /// NumPy's `where`: the elements of `out` that change.
    pub mask: Option<Array>,
    /// The dtype of the result.
    pub dtype: Option<DType>,
    /// The casts that the operands and the result may take.
    pub casting: Casting,
}

fn declaration(op: &'static Op) -> Option<&'static binding::Ufunc> {
    binding::ufuncs().find(|declared| std::ptr::eq(declared.op, op))
}

/// Operands that get no gradient where `mask` is false, which is often where that would be NaN.
fn sheltered(operands: &[Value], mask: &Tensor) -> Result<Vec<Value>> {
    let sheltered = |operand: &Value| match operand {
        Value::Array(array) if array.is_traced() => {
            let values = array.tensor()?;
            mask.select(&values, values.stop_gradient()).map(Value::from)
        }
        constant => Ok(constant.clone()),
    };
    operands.iter().map(sheltered).collect()
}

impl Ufunc {
    fn new(declared: &'static binding::Ufunc) -> Self {
        let rules = RULES.iter().find(|(op, _)| std::ptr::eq(*op, declared.op)).map_or(PLAIN, |row| row.1);
        Self {
            declared,
            names: declared.names,
            rules,
            mirror: rules.mirror.and_then(declaration).map(|mirror| mirror.call),
        }
    }

    pub(crate) fn of(op: &'static Op) -> Result<Self> {
        declaration(op).map(Self::new).ok_or_else(|| error!(Driver, "an op has no declaration"))
    }

    /// Each that NumPy or `scipy.special` has.
    pub fn all() -> impl Iterator<Item = Self> {
        let rules = Rules { call: Some(rules::positive), ..PLAIN };
        let positive = Self::of(&op::neg).map(|negative| Self { names: "positive", rules, ..negative });
        binding::ufuncs().filter(|declared| !declared.names.is_empty()).map(Self::new).chain(positive)
    }

    /// Those, and then the tensor crate's other elementwise ops under their own names.
    pub fn with_the_crates() -> &'static [Self] {
        static TABLE: OnceLock<Vec<Ufunc>> = OnceLock::new();
        let own = |declared: &'static binding::Ufunc| Self { names: declared.op.name, ..Self::new(declared) };
        TABLE.get_or_init(|| {
            Self::all().chain(binding::ufuncs().filter(|declared| declared.names.is_empty()).map(own)).collect()
        })
    }

    /// Its first name.
    pub fn name(&self) -> &'static str {
        self.names.split_once(' ').map_or(self.names, |(first, _)| first)
    }

    /// Its names in NumPy and the array API standard.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.names.split_whitespace()
    }

    /// The op that it calls.
    pub fn declared(&self) -> &'static binding::Ufunc {
        self.declared
    }

    /// The number of its operands.
    pub fn arity(&self) -> usize {
        1 + self.declared.operands.len()
    }

    /// The value that its reduction of no elements has.
    pub fn identity(&self) -> Option<Number> {
        self.rules.identity
    }

    /// A new array of its results, or else `options.out` with them.
    pub fn call(&self, device: &Device, operands: &[Value], options: &Options) -> Result<Array> {
        renamed(self.name(), || {
            let mask = options.mask.as_ref().map(Array::as_mask).transpose()?;
            let sheltered = mask.as_ref().map(|mask| sheltered(operands, mask)).transpose()?;
            let operands = sheltered.as_deref().unwrap_or(operands);
            let result = match options.dtype {
                None if options.casting == Casting::SameKind => self.apply(device, operands)?,
                asked => self.apply_as(device, operands, asked, options.casting)?,
            };
            match (&options.out, mask) {
                (Some(out), mask) => out.store_where(result, mask.as_ref(), options.casting).map(|()| out.clone()),
                // NumPy leaves the other elements unset.
                (None, Some(mask)) => Ok(Array::result(mask.select(&result, result.zeros_like())?)),
                (None, None) => Ok(Array::result(result)),
            }
        })
    }

    /// [`call`](Self::call) without options, as an operator makes it.
    pub fn plainly(&self, device: &Device, operands: &[Value]) -> Result<Array> {
        self.apply(device, operands).map(Array::result).or_else(|error| renamed(self.name(), || Err(error)))
    }

    /// An operator such as `+=`. It changes an array, and for a scalar gives the new one.
    pub fn in_place(&self, target: &Array, other: Value) -> Result<Option<Array>> {
        let options = Options { out: (!target.is_scalar).then(|| target.clone()), ..Options::default() };
        let result = self.call(target.device(), &[target.clone().into(), other], &options)?;
        Ok(target.is_scalar.then_some(result))
    }

    /// The operands that are brought to one dtype.
    fn promoted<'v>(&self, operands: &'v [Value]) -> &'v [Value] {
        if self.rules.ints == Ints::Scale { operands.get(..1).unwrap_or_default() } else { operands }
    }

    /// The dtype that it computes in for these operands.
    pub(crate) fn loop_dtype(&self, operands: &[Value]) -> DType {
        let dtype = self.numpys_loop_dtype(operands);
        // SciPy has no loops for narrow floats.
        if self.declared.is_special { promote(dtype, DType::F32) } else { dtype }
    }

    fn numpys_loop_dtype(&self, operands: &[Value]) -> DType {
        let common = Value::common_dtype(self.promoted(operands));
        match self.rules.ints {
            Ints::Widest => promote(common, DType::F64),
            _ if common.kind() >= Kind::Float => common,
            Ints::Scale => match (operands[0].strong_dtype(), operands.last().and_then(Value::strong_dtype)) {
                (Some(own), _) => float_valued(own),
                // Beside an array of ints, NumPy takes a plain int for the narrowest there is.
                (None, Some(exponents)) if exponents.kind() == Kind::Int => DType::F16,
                _ => DType::F64,
            },
            Ints::Double => DType::F64,
            Ints::Usual if self.declared.is_float_valued() && !self.declared.is_test() => {
                let strong = || operands.iter().filter_map(Value::strong_dtype);
                match strong().any(|dtype| dtype.kind() == common.kind()) {
                    true => strong().map(float_valued).fold(DType::Bool, promote),
                    false => float_valued(common),
                }
            }
            ints if common == DType::Bool && (ints == Ints::Kept || self.declared.bools != NumpyBools::Alike) => {
                DType::I8
            }
            _ => common,
        }
    }

    pub(crate) fn apply(&self, device: &Device, operands: &[Value]) -> Result<Tensor> {
        ensure!(operands.len() == self.arity(), DType, "it takes {} operands, not {}", self.arity(), operands.len());
        if let [a, b] = operands
            && let Some(result) = self.without_promotion(device, a, b)?
        {
            return Ok(result);
        }
        let result = self.apply_in(device, operands, self.loop_dtype(operands))?;
        let keeps_bools = self.declared.bools == NumpyBools::Kept && Value::common_dtype(operands) == DType::Bool;
        if keeps_bools { result.cast(DType::Bool) } else { Ok(result) }
    }

    /// The logical ops and comparisons of ints, which a common dtype could round or refuse.
    fn without_promotion(&self, device: &Device, a: &Value, b: &Value) -> Result<Option<Tensor>> {
        let call = |a: Tensor, b: Operand| (self.declared.call)(&a, &mut || b.clone()).map(Some);
        if self.declared.is_test() {
            let truth = |value: &Value| match value.number() {
                Some(number) => Tensor::full(device, (), number.is_nonzero(), DType::Bool),
                None => value.cast(device, DType::Bool),
            };
            return call(truth(a)?, truth(b)?.into());
        }
        if !self.declared.is_comparison() || [a, b].iter().any(|value| value.dtype().kind() != Kind::Int) {
            return Ok(None);
        }
        let fits = |number: Number, dtype: DType| matches!(number, Number::Int(int) if (int_range(dtype).0..=int_range(dtype).1).contains(&int));
        match (a, b, a.number(), b.number()) {
            (Value::Array(a), Value::Array(b), ..) => call(a.tensor()?, b.tensor()?.into()),
            (Value::Array(array), _, _, Some(number)) | (_, Value::Array(array), Some(number), _) => {
                let (dtype, beyond) = (array.dtype, Number::Float(f64::INFINITY.copysign(number.real())));
                let (number, dtype) = if fits(number, dtype) { (number, dtype) } else { (beyond, DType::F32) };
                let operands = [a, b].map(|value| if value.number().is_some() { number.into() } else { value.clone() });
                self.apply_in(device, &operands, dtype).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// The same where the caller limits the casts, or names the result's dtype.
    fn apply_as(&self, device: &Device, operands: &[Value], asked: Option<DType>, casting: Casting) -> Result<Tensor> {
        let (usual, usual_loop) = (self.apply(device, operands), self.loop_dtype(operands));
        let keeps_loop = |asked: DType| usual.as_ref().is_ok_and(|usual| usual.dtype() == asked);
        let new_loop = asked.filter(|&asked| !keeps_loop(asked));
        let dtype = new_loop.unwrap_or(usual_loop);
        let (promoted, others) = operands.split_at(self.promoted(operands).len());
        for operand in promoted {
            let weak = || crate::result_type([dtype], operand.dtype().kind());
            casting.check("an operand", operand.strong_dtype().unwrap_or_else(weak), dtype)?;
        }
        let Some(dtype) = new_loop else { return usual };
        let operands = promoted.iter().map(|operand| operand.cast(device, dtype).map(Value::from));
        let operands = operands.chain(others.iter().cloned().map(Ok));
        let result = self.apply(device, &operands.collect::<Result<Vec<_>>>()?)?;
        ensure!(result.dtype() == dtype, DType, "it has no form that gives {dtype}");
        Ok(result)
    }

    fn apply_in(&self, device: &Device, operands: &[Value], dtype: DType) -> Result<Tensor> {
        let call = self.rules.call.unwrap_or(self.declared.call);
        let operand =
            |value: &Value| value.operand(device, dtype).unwrap_or_else(|error| Err::<Tensor, _>(error).into());
        match (operands, self.mirror) {
            ([base, exponent], _) if self.rules.ints == Ints::Exponent && dtype.kind() == Kind::Int => {
                let exponent = match (exponent, exponent.number()) {
                    (_, Some(Number::Int(int @ ..0))) => return Err(rules::negative_power(int)),
                    (Value::Array(given), _) if given.dtype.kind() == Kind::Int && !is_unsigned(given.dtype) => {
                        cast(rules::exponents(&given.tensor()?)?, dtype)?.into()
                    }
                    _ => operand(exponent),
                };
                call(&base.cast(device, dtype)?, &mut || exponent.clone())
            }
            ([x, exponent], _) if self.rules.ints == Ints::Scale => {
                let exponent = exponent.operand(device, exponent.dtype())?;
                call(&x.cast(device, dtype)?, &mut || exponent.clone())
            }
            // A number on the right needs no tensor.
            ([number, array @ Value::Array(_)], Some(mirror)) if number.number().is_some() => {
                mirror(&array.cast(device, dtype)?, &mut || operand(number))
            }
            ([first, others @ ..], _) => {
                let mut others = others.iter();
                call(&first.cast(device, dtype)?, &mut || operand(others.next().unwrap_or(first)))
            }
            ([], _) => Err(error!(DType, "it has no operands")),
        }
    }

    /// It on two tensors, as a step of a reduction in the dtype of the first.
    fn step(&self, a: &Tensor, b: &Tensor) -> Result<Tensor> {
        let result = self.apply(a.device(), &[a.clone().into(), b.clone().into()])?;
        ensure!(
            result.dtype() == a.dtype(),
            DType,
            "it gives {} for {}, so it cannot reduce",
            result.dtype(),
            a.dtype()
        );
        Ok(result)
    }

    fn check_binary(&self, method: &str) -> Result<()> {
        ensure!(self.arity() == 2, Value, "`{method}` is for functions of two operands");
        Ok(())
    }

    /// Its result for each element of `a` with each of `b`.
    pub fn outer(&self, a: &Array, b: &Array, options: &Options) -> Result<Array> {
        let column = renamed(self.name(), || {
            self.check_binary("outer")?;
            a.tensor()?.reshape([a.shape(), &vec![1; b.rank()]].concat())
        })?;
        self.call(a.device(), &[column.into(), b.clone().into()], options)
    }
}
