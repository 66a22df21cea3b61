//! A fused elementwise expression, and the WGSL function that computes one element of it.

use std::fmt::{self, Write};

use smallvec::{SmallVec, smallvec};

use super::draw::{SHARED_WEIGHT, STREAM_OPERANDS};
use super::{Access, Field, Law, Library, Weight};
use crate::dtype::DType;
use crate::modules::Module;
use crate::op::Op;
use crate::text::Joined;

/// Values in the order they are computed. The last is the result.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Program {
    pub values: Vec<ProgramValue>,
    /// The positions of any further results, which a port stores too.
    pub side_results: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ProgramValue {
    /// An element of the next input.
    Input(DType),
    /// The next scalar parameter.
    Scalar(DType),
    /// The next value that the kernel's template computed, such as a matrix product.
    Product(DType),
    /// The element of the next table whose index is the earlier value at this position.
    Lookup(DType, usize),
    /// A step on the earlier values at these positions.
    Step(Step, SmallVec<[usize; 3]>),
}

/// One op: its operands are converted to `computed_in`, and its result to `dtype`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    pub function: Function,
    pub computed_in: DType,
    pub dtype: DType,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    Op(&'static Op),
    Cast,
    SaturatingCast,
    Bitcast,
    /// A random value, of the operands that `draw.rs` describes.
    Draw(Law),
    #[cfg(feature = "custom-op")]
    Custom(super::Custom),
}

impl Function {
    pub fn name(&self) -> &str {
        match self {
            Self::Op(op) => op.name,
            Self::Cast => "cast",
            Self::SaturatingCast => "saturating_cast",
            Self::Bitcast => "bitcast",
            Self::Draw(_) => "draw",
            #[cfg(feature = "custom-op")]
            Self::Custom(custom) => &custom.name,
        }
    }

    pub(super) fn module(&self) -> Option<&'static Module> {
        match self {
            Self::Op(op) => op.module,
            Self::Draw(law) => law.module,
            _ => None,
        }
    }

    /// The WGSL that it needs beside the library, and its weight.
    pub(super) fn user_part(&self) -> Option<(&str, Weight)> {
        match self {
            #[cfg(feature = "custom-op")]
            Self::Custom(custom) => Some((&custom.code, custom.weight)),
            _ => None,
        }
    }
}

impl ProgramValue {
    pub fn dtype(&self) -> DType {
        match self {
            Self::Input(dtype) | Self::Scalar(dtype) | Self::Product(dtype) | Self::Lookup(dtype, _) => *dtype,
            Self::Step(step, _) => step.dtype,
        }
    }

    fn with_positions(&self, moved: impl Fn(usize) -> usize) -> Self {
        match self {
            Self::Step(step, operands) => Self::Step(step.clone(), operands.iter().copied().map(moved).collect()),
            Self::Lookup(dtype, index) => Self::Lookup(*dtype, moved(*index)),
            other => other.clone(),
        }
    }
}

impl Step {
    pub fn cast(from: DType, to: DType) -> Self {
        Self { function: Function::Cast, computed_in: from, dtype: to }
    }

    /// What it costs on operands of these dtypes.
    pub fn weight(&self, operands: impl Iterator<Item = DType>, library: &Library) -> Weight {
        let own = match self.function {
            Function::Draw(_) => SHARED_WEIGHT,
            _ => self.function.user_part().map(|(_, weight)| weight).unwrap_or_default(),
        };
        let library = self.function.module().map_or(library, |module| library.with(module));
        own + library.weigh(&self.call(operands.map(|dtype| (dtype, String::new()))))
    }

    /// The WGSL expression for these operands.
    fn call(&self, operands: impl Iterator<Item = (DType, String)>) -> String {
        let mut is_short = self.dtype.fits_f16();
        let operands = operands.inspect(|(dtype, _)| is_short &= dtype.fits_f16());
        let converted = operands.enumerate().map(|(at, (dtype, operand))| match &self.function {
            Function::Op(op) if at < op.conditions() => operand,
            Function::Draw(_) => operand,
            #[cfg(feature = "custom-op")]
            Function::Custom(custom) => isolated(convert(operand, dtype, custom.takes[at]), custom.takes[at]),
            _ => convert(operand, dtype, self.computed_in),
        });
        let operands = converted.collect::<Vec<_>>().joined(", ");
        let (from, to) = (self.computed_in.wgsl(), self.dtype.wgsl());
        match &self.function {
            Function::Op(op) => {
                let form = if is_short && op.has_short_form { "short_" } else { "" };
                convert(format!("{from}_{form}{}({operands})", op.name), op.gives.dtype(self.computed_in), self.dtype)
            }
            Function::Cast => convert(operands, self.computed_in, self.dtype),
            Function::SaturatingCast => format!("{to}_saturating_from_{from}({operands})"),
            Function::Bitcast => format!("{to}_from_bits({from}_to_bits({operands}))"),
            Function::Draw(law) => format!("{to}_draw_{}({operands})", law.name),
            #[cfg(feature = "custom-op")]
            Function::Custom(custom) => isolated(format!("{}({operands})", custom.function), self.dtype),
        }
    }
}

/// Keeps a driver from merging a user's float arithmetic with what is fused around it.
#[cfg(feature = "custom-op")]
fn isolated(expression: String, dtype: DType) -> String {
    if dtype == DType::F32 { format!("F32_barrier({expression})") } else { expression }
}

fn convert(expression: String, from: DType, to: DType) -> String {
    if from == to { expression } else { format!("{}_from_{}({expression})", to.wgsl(), from.wgsl()) }
}

impl Program {
    pub fn of(value: ProgramValue) -> Self {
        Self { values: vec![value], side_results: Vec::new() }
    }

    /// The dtype of its result.
    pub fn dtype(&self) -> DType {
        self.values.last().map_or(DType::Bool, ProgramValue::dtype)
    }

    /// Appends a value and returns its position.
    pub fn push(&mut self, value: ProgramValue) -> usize {
        self.values.push(value);
        self.values.len() - 1
    }

    /// Casts its result to `dtype`.
    pub fn cast(&mut self, dtype: DType) {
        if self.dtype() != dtype {
            self.push(ProgramValue::Step(Step::cast(self.dtype(), dtype), smallvec![self.values.len() - 1]));
        }
    }

    /// Appends the values of `other` and returns the position of its result.
    pub fn append(&mut self, other: &Self) -> usize {
        let base = self.values.len();
        self.values.extend(other.values.iter().map(|value| value.with_positions(|at| base + at)));
        self.values.len() - 1
    }

    /// Makes it take its product in `dtype`, and cast that to the dtype that it took so far.
    pub fn take_product_as(&mut self, dtype: DType) {
        let Some(taken) = self.products().next().filter(|&taken| taken != dtype) else { return };
        let rest = self.values.iter().map(|value| match value {
            ProgramValue::Product(_) => ProgramValue::Step(Step::cast(dtype, taken), smallvec![0]),
            other => other.with_positions(|at| at + 1),
        });
        self.values = [ProgramValue::Product(dtype)].into_iter().chain(rest).collect();
        self.side_results.iter_mut().for_each(|at| *at += 1);
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.values.iter().filter_map(|value| if let ProgramValue::Step(step, _) = value { Some(step) } else { None })
    }

    /// The dtype of each [`ProgramValue::Product`] that it takes.
    pub fn products(&self) -> impl Iterator<Item = DType> {
        self.values
            .iter()
            .filter_map(|value| if let ProgramValue::Product(dtype) = value { Some(*dtype) } else { None })
    }

    /// The type that `{port}_value` returns.
    pub(super) fn result_type(&self, port: &str) -> String {
        if self.side_results.is_empty() { self.dtype().wgsl().into() } else { format!("{port}_Results") }
    }

    /// Writes `fn {port}_value(inputs.., products.., the words of draws..)`.
    pub(super) fn write(&self, port: &'static str, tables: &[Access], out: &mut String) -> fmt::Result {
        let (mut parameters, mut products, mut body) = (Vec::new(), Vec::new(), String::new());
        let (mut scalar, mut tables, mut drawn) = (0, tables.iter(), Vec::new());
        for (at, value) in self.values.iter().enumerate() {
            match value {
                ProgramValue::Input(dtype) => parameters.push(format!("v{at}: {}", dtype.wgsl())),
                ProgramValue::Product(dtype) => products.push(format!("v{at}: {}", dtype.wgsl())),
                ProgramValue::Lookup(dtype, index) => {
                    let bits = tables.next().ok_or(fmt::Error)?.load(&format!("v{index}"));
                    writeln!(body, "    let v{at} = {}_from_bits({bits});", dtype.wgsl())?;
                }
                ProgramValue::Scalar(dtype) => {
                    let words = 0..dtype.size_in_bytes().div_ceil(4);
                    let words = words.map(|word| format!("params.{}", Field::Scalar { port, scalar, word }));
                    writeln!(body, "    let v{at} = {}_from_bits({});", dtype.wgsl(), vector_of(words.collect()))?;
                    scalar += 1;
                }
                ProgramValue::Step(step @ Step { function: Function::Draw(law), .. }, operands) => {
                    let is_given = self.draws().any(|draw| draw.at == at);
                    drawn.extend(is_given.then(|| format!("drawn{at}: Words_{}", law.words)));
                    let words = if is_given { format!("drawn{at}") } else { law.lone_words(operands) };
                    let own = operands[STREAM_OPERANDS..].iter().map(|at| format!("v{at}"));
                    let operands = [words].into_iter().chain(own).map(|operand| (step.dtype, operand));
                    writeln!(body, "    let v{at} = {};", step.call(operands))?;
                }
                ProgramValue::Step(step, operands) => {
                    let operands = operands.iter().map(|&at| (self.values[at].dtype(), format!("v{at}")));
                    writeln!(body, "    let v{at} = {};", step.call(operands))?;
                }
            }
        }
        let (result_type, mut result) = (self.result_type(port), format!("v{}", self.values.len() - 1));
        if !self.side_results.is_empty() {
            writeln!(out, "\nstruct {result_type} {{\n    result0: {},", self.dtype().wgsl())?;
            for (number, &at) in (1..).zip(&self.side_results) {
                writeln!(out, "    result{number}: {},", self.values[at].dtype().wgsl())?;
                write!(result, ", v{at}")?;
            }
            writeln!(out, "}}")?;
            result = format!("{result_type}({result})");
        }
        writeln!(
            out,
            "\nfn {port}_value({}) -> {result_type} {{",
            [parameters, products, drawn].concat().joined(", ")
        )?;
        writeln!(out, "{body}    return {result};\n}}")
    }
}

/// One WGSL value made of `words`: a `u32`, or a vector of them.
pub(super) fn vector_of(words: Vec<String>) -> String {
    match &words[..] {
        [word] => word.clone(),
        _ => format!("vec{}<u32>({})", words.len(), words.joined(", ")),
    }
}
