//! Ops of several steps that round only once.

use smallvec::SmallVec;

use crate::DType;
use crate::error::{Result, named};
use crate::graph::Argument;
use crate::kernel::{Function, Step};
use crate::op::{Kinds, Op};
use crate::ops::elementwise::op;
use crate::tensor::promote::Operands;
use crate::tensor::{Operand, Tensor};

/// An epilogue's operands, and the wide dtype that its steps work in.
struct EpilogueOperands {
    operands: Operands,
    wide: DType,
}

impl EpilogueOperands {
    fn step<const N: usize>(&self, op: &'static Op, arguments: [Argument; N]) -> Result<Argument> {
        let step = Step { function: Function::Op(op), computed_in: self.wide, dtype: self.wide };
        Ok(Argument::View(self.operands.node(step, arguments.into_iter().collect())?.view))
    }
}

/// The op and arguments of an epilogue's last step.
type LastStep = (&'static Op, SmallVec<[Argument; 2]>);

fn last<const N: usize>(op: &'static Op, arguments: [Argument; N]) -> Result<LastStep> {
    Ok((op, arguments.into_iter().collect()))
}

/// Runs `steps` on the operands, and rounds the last one to the promoted dtype unless it is to `stay_wide`.
fn epilogue<const N: usize>(
    name: &'static str,
    accepts: Kinds,
    operands: [Operand; N],
    stay_wide: bool,
    steps: impl FnOnce(&EpilogueOperands, [Argument; N]) -> Result<LastStep>,
) -> Result<Tensor> {
    named(name, || {
        let operands = Operands::new(operands)?;
        let dtype = accepts.admit(operands.promoted(0)?, operands.device.default_float())?;
        let wide = dtype.computed_in();
        let arguments = (0..N).map(|at| operands.argument(at, wide)).collect::<Result<Vec<_>>>()?;
        let context = EpilogueOperands { operands, wide };
        let (op, arguments) = steps(&context, std::array::from_fn(|at| arguments[at].clone()))?;
        let step = Step { function: Function::Op(op), computed_in: wide, dtype: if stay_wide { wide } else { dtype } };
        context.operands.node(step, arguments)
    })
}

/// `activation` of `combine` of two operands.
fn activated(
    name: &'static str,
    operands: [Operand; 2],
    combine: &'static Op,
    activation: &'static Op,
) -> Result<Tensor> {
    epilogue(name, activation.accepts, operands, false, |steps, operands| {
        last(activation, [steps.step(combine, operands)?])
    })
}

/// # Epilogues
///
/// These work in `f32` throughout (`f64` for `f64`) and round once, where a chain of single ops on a narrow float would
/// round after each. Every parameter is an operand, so a scale can be a tensor. For another output dtype, add a
/// [`cast`](Self::cast): it fuses away.
impl Tensor {
    /// `relu(self + other)`, for ints and floats.
    #[doc = example!([-3, 1], "add_relu(1)", i32: [0, 2])]
    /// # Errors
    ///
    /// If the op does not accept the operands' dtypes, or they do not broadcast.
    pub fn add_relu(&self, other: impl Into<Operand>) -> Result<Self> {
        activated("add_relu", [self.into(), other.into()], &op::add, &op::relu)
    }

    /// `silu(self + other)`, float-valued.
    #[doc = example!([-1, 0], "add_silu(1)", about [0.0, 0.7311])]
    /// # Errors
    ///
    /// If the op does not accept the operands' dtypes, or they do not broadcast.
    pub fn add_silu(&self, other: impl Into<Operand>) -> Result<Self> {
        activated("add_silu", [self.into(), other.into()], &op::add, &op::silu)
    }

    /// `hardswish(self + other)`, float-valued.
    #[doc = example!([-4, 3], "add_hardswish(1)", about [0.0, 4.0])]
    /// # Errors
    ///
    /// If the op does not accept the operands' dtypes, or they do not broadcast.
    pub fn add_hardswish(&self, other: impl Into<Operand>) -> Result<Self> {
        activated("add_hardswish", [self.into(), other.into()], &op::add, &op::hardswish)
    }

    /// `fast_gelu(self + other)`, float-valued.
    #[doc = example!([-1, 0], "add_fast_gelu(1)", about [0.0, 0.8412])]
    /// # Errors
    ///
    /// If the op does not accept the operands' dtypes, or they do not broadcast.
    pub fn add_fast_gelu(&self, other: impl Into<Operand>) -> Result<Self> {
        activated("add_fast_gelu", [self.into(), other.into()], &op::add, &op::fast_gelu)
    }

    /// `fast_gelu(self * other)`, float-valued.
    #[doc = example!([0, 2], "mul_fast_gelu(0.5)", about [0.0, 0.8412])]
    /// # Errors
    ///
    /// If the op does not accept the operands' dtypes, or they do not broadcast.
    pub fn mul_fast_gelu(&self, other: impl Into<Operand>) -> Result<Self> {
        activated("mul_fast_gelu", [self.into(), other.into()], &op::mul, &op::fast_gelu)
    }

    /// `clamp(self + other, low, high)`, for ints and floats.
    #[doc = example!([-3, 1, 9], "add_clamp(1, 0, 6)", i32: [0, 2, 6])]
    /// # Errors
    ///
    /// If the op does not accept the operands' dtypes, or they do not broadcast.
    pub fn add_clamp(
        &self,
        other: impl Into<Operand>,
        low: impl Into<Operand>,
        high: impl Into<Operand>,
    ) -> Result<Self> {
        let operands = [self.into(), other.into(), low.into(), high.into()];
        epilogue("add_clamp", Kinds::INTS_AND_FLOATS, operands, false, |steps, [a, b, low, high]| {
            last(&op::clamp, [steps.step(&op::add, [a, b])?, low, high])
        })
    }

    /// `scale * self + other`, float-valued, within 4 ULP of the larger term.
    #[doc = example!([2, 4], "scale_add(1, 0.5)", f32: [2.0, 3.0])]
    /// # Errors
    ///
    /// If an operand is complex, or they do not broadcast.
    pub fn scale_add(&self, other: impl Into<Operand>, scale: impl Into<Operand>) -> Result<Self> {
        epilogue(
            "scale_add",
            Kinds::FLOAT_VALUED,
            [self.into(), other.into(), scale.into()],
            false,
            |_, [a, b, scale]| last(&op::mul_add, [a, scale, b]),
        )
    }

    /// `alpha * self + beta * other`, float-valued, within 4 ULP of the larger term.
    #[doc = example!([0, 4], "bilinear(8, 0.75, 0.25)", f32: [2.0, 5.0])]
    /// # Errors
    ///
    /// If an operand is complex, or they do not broadcast.
    pub fn bilinear(
        &self,
        other: impl Into<Operand>,
        alpha: impl Into<Operand>,
        beta: impl Into<Operand>,
    ) -> Result<Self> {
        let operands = [self.into(), other.into(), alpha.into(), beta.into()];
        epilogue("bilinear", Kinds::FLOAT_VALUED, operands, false, |steps, [a, b, alpha, beta]| {
            last(&op::mul_add, [a, alpha, steps.step(&op::mul, [b, beta])?])
        })
    }

    /// Requantises a convolution's result: `(self * scale_in * scale_wei + addend) * scale_out`, float-valued and
    /// within 4 ULP of the larger term, then [`saturating_cast`](Self::saturating_cast) to `dtype`.
    #[doc = example!([16, 9000], "conv_scale_add(4, 0.5, 0.5, 0.25, DType::I8)", i8: [2, 127])]
    /// # Errors
    ///
    /// If an operand or `dtype` is complex, or the operands do not broadcast.
    pub fn conv_scale_add(
        &self,
        addend: impl Into<Operand>,
        scale_in: impl Into<Operand>,
        scale_wei: impl Into<Operand>,
        scale_out: impl Into<Operand>,
        dtype: DType,
    ) -> Result<Self> {
        let operands = [self.into(), addend.into(), scale_in.into(), scale_wei.into(), scale_out.into()];
        let wide = epilogue(
            "conv_scale_add",
            Kinds::FLOAT_VALUED,
            operands,
            true,
            |steps, [c, d, scale_in, scale_wei, scale_out]| {
                let scaled = steps.step(&op::mul, [c, scale_in])?;
                last(&op::mul, [steps.step(&op::mul_add, [scaled, scale_wei, d])?, scale_out])
            },
        )?;
        named("conv_scale_add", || wide.saturated(dtype))
    }
}
