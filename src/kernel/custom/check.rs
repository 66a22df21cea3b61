//! Refuses what a pure function cannot hold, and weighs the rest.

use naga::{Block, Expression, Function, Handle, Module, Statement};

use super::tokens::Token;
use super::{UserWgsl, loops};
use crate::error::Result;
use crate::kernel::Weight;

/// What a loop counts for when its bound is not in sight. It is enough to get its op a kernel of its own.
pub const UNKNOWN_TRIPS: u32 = 2048;
/// Weights stop here, where they already rule out all fusion, so that sums of them cannot overflow.
const HEAVIEST: Weight = Weight { code: 1 << 20, trips: UNKNOWN_TRIPS };
/// The instructions of a built-in such as `exp` or `smoothstep`.
const BUILT_IN_CODE: u32 = 12;

/// Allows only functions, constants and types at module scope.
pub fn declarations(source: UserWgsl, tokens: &[Token]) -> Result<()> {
    let mut before = "";
    for token in tokens {
        let what = match (before, token.text) {
            ("@", "must_use" | "align" | "size") => None,
            ("@", "group" | "binding") => Some("a binding"),
            ("@", "compute" | "vertex" | "fragment" | "workgroup_size") => Some("an entry point"),
            ("@", _) => Some("this attribute"),
            (_, "enable" | "requires" | "diagnostic") if token.depth == 0 => Some("a directive"),
            (_, "var") if token.depth == 0 => Some("a variable outside a function"),
            (_, "override") => Some("an override"),
            _ => None,
        };
        if let Some(what) = what {
            return Err(impure(source, token.span(), what));
        }
        before = token.text;
    }
    Ok(())
}

fn impure(source: UserWgsl, at: naga::Span, what: &str) -> crate::Error {
    source.refusal(at, &format!("a custom op is a pure function, and cannot have {what}"))
}

/// The weight of each function of `module`, all of which have to keep to their own thread.
pub fn weigh_functions(source: UserWgsl, module: &Module) -> Result<Vec<Weight>> {
    let mut weights = Vec::new();
    // naga puts a function after those that it calls.
    for (_, function) in module.functions.iter() {
        let weight = Weigher { source, module, function, callees: &weights }.block(&function.body)?;
        weights.push(Weight { code: weight.code.min(HEAVIEST.code), trips: weight.trips.min(HEAVIEST.trips) });
    }
    Ok(weights)
}

struct Weigher<'a> {
    source: UserWgsl<'a>,
    module: &'a Module,
    function: &'a Function,
    callees: &'a [Weight],
}

impl Weigher<'_> {
    fn block(&self, block: &Block) -> Result<Weight> {
        sum(block.span_iter().map(|(statement, at)| self.statement(statement, *at)))
    }

    fn statement(&self, statement: &Statement, at: naga::Span) -> Result<Weight> {
        match statement {
            Statement::Emit(range) => sum(range.clone().map(|expression| self.expression(expression))),
            Statement::Block(block) => self.block(block),
            Statement::If { accept, reject, .. } => Ok(self.block(accept)? + self.block(reject)?),
            Statement::Switch { cases, .. } => sum(cases.iter().map(|case| self.block(&case.body))),
            Statement::Loop { body, continuing, .. } => {
                let once = self.block(body)? + self.block(continuing)?;
                let trips = loops::most_trips(self.module, self.function, body, continuing).unwrap_or(UNKNOWN_TRIPS);
                Ok(Weight { trips: trips.saturating_mul(once.trips.saturating_add(1)), ..once })
            }
            Statement::Call { function, .. } => Ok(self.callees.get(function.index()).copied().unwrap_or(HEAVIEST)),
            Statement::Break | Statement::Continue | Statement::Return { .. } | Statement::Store { .. } => {
                Ok(Weight::default())
            }
            _ => Err(impure(self.source, at, "barriers, atomics, subgroup calls or `discard`")),
        }
    }

    fn expression(&self, handle: Handle<Expression>) -> Result<Weight> {
        let code = match self.function.expressions[handle] {
            Expression::Derivative { .. } | Expression::ImageSample { .. } => {
                return Err(impure(self.source, self.function.expressions.get_span(handle), "derivatives"));
            }
            Expression::Math { .. } => BUILT_IN_CODE,
            Expression::Load { .. } | Expression::AccessIndex { .. } => 0,
            _ => 1,
        };
        Ok(Weight { code, trips: 0 })
    }
}

fn sum(mut weights: impl Iterator<Item = Result<Weight>>) -> Result<Weight> {
    weights.try_fold(Weight::default(), |total, weight| Ok(total + weight?))
}
