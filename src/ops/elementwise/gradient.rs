//! How an elementwise op passes a gradient to its operands.

use super::DECLARATIONS;
use crate::dtype::Kind;
use crate::error::Result;
use crate::kernel::{Function, Step};
use crate::op::Gives;
use crate::prelude::*;
use crate::transform::grad::{Backward, Shares, conjugated, missing, widened};

#[derive(Clone, Copy)]
pub enum Gradient {
    /// The result is no float, or is constant between its jumps.
    Zero,
    /// `g` times the derivative, for an op that has one in the complex plane too, or takes only real numbers. `g` should
    /// come in first, since the derivative alone may be out of range.
    Derivative(fn(&Point) -> Result<Tensor>),
    /// What it passes of `g`, as it is.
    Share(fn(&Point) -> Result<Tensor>),
    /// The same for complex numbers, and zero for real ones.
    ComplexShare(fn(&Point) -> Result<Tensor>),
}

/// Where a gradient is taken. Narrow floats are widened to `f32`.
pub struct Point<'a> {
    pub operands: &'a [Tensor],
    /// The operand whose share is wanted, and its position.
    pub x: &'a Tensor,
    pub at: usize,
    /// The second operand if `x` is the first, and otherwise the first.
    pub other: &'a Tensor,
    /// The result, and the gradient by it.
    pub y: &'a Tensor,
    pub g: &'a Tensor,
}

impl Point<'_> {
    pub fn is_real(&self) -> bool {
        self.x.dtype().is_float()
    }

    pub fn times_square(&self, root: &Tensor) -> Result<Tensor> {
        self.g.mul(root).mul(root)
    }

    pub fn over_square(&self, root: &Tensor) -> Result<Tensor> {
        self.g.div(root).div(root)
    }
}

pub fn gradient_of_step(step: &Step, call: &Backward) -> Result<Shares> {
    match step.function {
        Function::Cast => call.each(|_| call.cotangent(0)),
        Function::SaturatingCast => {
            call.each(|_| call.inputs[0].cast(step.dtype).is_finite().select(call.cotangent(0), 0))
        }
        Function::Bitcast if step.computed_in == step.dtype => call.each(|_| call.cotangent(0)),
        Function::Op(op) => {
            let mut declared = DECLARATIONS.iter().copied().flatten().flatten();
            let listed = || Some(&declared.find(|declared| std::ptr::eq(declared.op, op))?.gradient);
            let gradient = op.own_rule.0.and_then(|rule| rule.downcast_ref::<Gradient>()).or_else(listed);
            gradient.ok_or_else(|| missing(op.name))?.shares(op.gives, call)
        }
        ref other => Err(missing(other.name())),
    }
}

impl Gradient {
    /// What `compute` makes of `inputs`, with this gradient in place of those of its steps.
    pub fn of(self, inputs: &[&Tensor], compute: impl FnOnce(&[&Tensor]) -> Result<Tensor>) -> Result<Tensor> {
        Tensor::by_rule(inputs, move |call| self.shares(Gives::Same, call), compute)
    }

    pub fn of_unary(self, x: &Tensor, compute: impl FnOnce(&Tensor) -> Result<Tensor>) -> Result<Tensor> {
        self.of(&[x], |x| compute(x[0]))
    }

    fn shares(self, gives: Gives, call: &Backward) -> Result<Shares> {
        let (share, is_derivative) = match self {
            Self::Derivative(share) => (share, true),
            Self::Share(share) => (share, false),
            Self::ComplexShare(share) if call.outputs[0].dtype().kind() == Kind::Complex => (share, false),
            Self::ComplexShare(_) | Self::Zero => return Ok(Shares::new()),
        };
        let [_, y, g] = call.widened()?;
        // An operand may be of a lower kind than the result, or of another width.
        let as_result = |x: &Tensor| match (x.dtype().kind(), gives) {
            (Kind::Complex, _) => Ok(x.clone()),
            (_, Gives::Choice) => widened(x),
            (_, Gives::Complex) => x.converted(y.dtype().part()),
            _ => x.converted(y.dtype()),
        };
        let operands = &call.inputs.iter().map(as_result).collect::<Result<Vec<_>>>()?;
        let turned = |x: &Tensor| if is_derivative { conjugated(x) } else { Ok(x.clone()) };
        call.each(|at| {
            let other = &operands[usize::from(operands.len() > 1 && at == 0)];
            turned(&share(&Point { operands, x: &operands[at], at, other, y: &y, g: &turned(&g)? })?)
        })
    }
}
