//! Brings an op's operands to one device, shape and dtype, and makes its node.

use smallvec::SmallVec;

use super::operand::Value;
use super::{Operand, Tensor};
use crate::Device;
use crate::dtype::{DType, Kind};
use crate::error::{Result, error, named};
use crate::graph::Argument;
use crate::kernel::{Function, Step};
use crate::layout::{PerAxis, broadcast_shapes, checked_len};
use crate::op::{Gives, Kinds, Op};

/// The operands of one call, on one device and with shapes that broadcast.
pub struct Operands {
    pub device: Device,
    pub shape: PerAxis<usize>,
    pub values: SmallVec<[Value; 3]>,
}

impl Operands {
    pub fn new(operands: impl IntoIterator<Item = Operand>) -> Result<Self> {
        let mut values = operands.into_iter().map(|operand| operand.0).collect::<Result<SmallVec<_>>>()?;
        if tensors(&values).any(|tensor| tensor.dtype().part() == DType::F64) {
            for value in &mut values {
                if let Value::Tensor(tensor) = value {
                    *tensor = tensor.beside(DType::F64).clone();
                }
            }
        }
        let mut tensors = tensors(&values);
        let first = tensors.next().ok_or_else(|| error!(Value, "one of the operands has to be a tensor"))?;
        let (device, mut shape) = (first.device.clone(), PerAxis::from_slice(first.shape()));
        for tensor in tensors {
            device.check_same(&tensor.device)?;
            shape = broadcast_shapes(&shape, tensor.shape())?;
        }
        checked_len(&shape)?;
        Ok(Self { device, shape, values })
    }

    /// The common dtype of the operands from `first` on: tensors left to right, then scalars.
    pub fn promoted(&self, first: usize) -> Result<DType> {
        let values = &self.values[first..];
        let of_tensors = tensors(values).try_fold(DType::Bool, |dtype, tensor| dtype.promote(tensor.dtype()))?;
        Ok(values.iter().fold(of_tensors, |dtype, value| match value {
            Value::Scalar(scalar) => dtype.promote_scalar(scalar.kind(), self.device.default_float()),
            Value::Tensor(_) => dtype,
        }))
    }

    /// Operand `at` in the common shape. A scalar becomes a constant of `scalar_dtype`.
    pub fn argument(&self, at: usize, scalar_dtype: DType) -> Result<Argument> {
        Ok(match &self.values[at] {
            Value::Scalar(scalar) => Argument::Constant(scalar.to(scalar_dtype)?),
            Value::Tensor(tensor) => {
                Argument::View(tensor.view.with_layout(tensor.layout().broadcast_to(&self.shape)?))
            }
        })
    }

    pub fn node(&self, step: Step, arguments: SmallVec<[Argument; 2]>) -> Result<Tensor> {
        Ok(Tensor::on(&self.device, self.device.engine().elementwise(step, arguments, &self.shape)?))
    }

    /// The WGSL function `op` on the operands.
    pub fn apply(mut self, op: &'static Op) -> Result<Tensor> {
        let first = op.conditions();
        let dtype = op.accepts.admit(self.promoted(first)?, self.device.default_float())?;
        let has_scalar = self.values.iter().any(|value| matches!(value, Value::Scalar(_)));
        // Choosing between tensors needs no conversion, and so keeps every bit.
        let computed_in = if first > 0 && !has_scalar { dtype } else { dtype.computed_in() };
        let scalar_dtype = if op.gives == Gives::Comparison { dtype } else { computed_in };
        for value in &mut self.values[first..] {
            // A step converts its operands to the computed dtype itself, but an int has to be rounded to a narrow
            // float on its way there.
            if let Value::Tensor(tensor) = value
                && dtype != computed_in
                && tensor.dtype().kind() == Kind::Int
            {
                *tensor = tensor.converted(dtype)?;
            }
        }
        let arguments = (0..self.values.len()).map(|at| self.argument(at, scalar_dtype)).collect::<Result<_>>()?;
        self.node(Step { function: Function::Op(op), computed_in, dtype: op.gives.dtype(dtype) }, arguments)
    }
}

impl Tensor {
    /// The dtype that an op which `accepts` these kinds takes this tensor in.
    pub(crate) fn admitted(&self, accepts: Kinds) -> Result<DType> {
        accepts.admit(self.dtype(), self.device.default_float())
    }
}

fn tensors(values: &[Value]) -> impl Iterator<Item = &Tensor> {
    values.iter().filter_map(|value| if let Value::Tensor(tensor) = value { Some(tensor) } else { None })
}

/// The whole of a public elementwise op.
pub fn apply(op: &'static Op, operands: impl IntoIterator<Item = Operand>) -> Result<Tensor> {
    apply_by(op, operands, |op, operands| operands.apply(op))
}

/// The same for an op that `body` makes of the operands.
pub fn apply_by(
    op: &'static Op,
    operands: impl IntoIterator<Item = Operand>,
    body: fn(&'static Op, Operands) -> Result<Tensor>,
) -> Result<Tensor> {
    named(op.name, || body(op, Operands::new(operands)?))
}
