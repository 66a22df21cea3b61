//! One call of a distribution, and the plain draws that it is made of.

use super::parameter::{ANY, Domain, NOT_NEGATIVE, Parameter, Site};
use super::stream::Stream;
use super::{Operand, Rng, Tensor, computed_in};
use crate::DType;
use crate::error::{Result, error};
use crate::layout::{Shape, checked_len, sizes};
use crate::plan::families::random::Sampler;

/// A real parameter as a call got it: what errors call it, what it may be, and its value.
pub type Given = (&'static str, Domain, Operand);

pub struct Draw<'a> {
    pub op: &'static str,
    pub stream: &'a mut Stream,
    pub shape: &'a [usize],
    /// `f32` or `f64`.
    pub float: DType,
}

impl Rng {
    /// Runs the draw `op`, whose `body` gives floats that become `dtype`.
    pub(super) fn floats<const N: usize>(
        &mut self,
        op: &'static str,
        given: [Given; N],
        shape: impl Shape,
        dtype: DType,
        body: impl FnOnce(&mut Draw, &[Parameter; N]) -> Result<Tensor>,
    ) -> Result<Tensor> {
        self.computing_in(op, given, shape, dtype, |draw, parameters| body(draw, parameters)?.converted(dtype))
    }

    /// The same for a law with a location and a scale, of which `standard` draws that with 0 and 1.
    pub(super) fn placed(
        &mut self,
        op: &'static str,
        [loc, scale]: [Operand; 2],
        shape: impl Shape,
        dtype: DType,
        standard: impl FnOnce(&mut Draw) -> Result<Tensor>,
    ) -> Result<Tensor> {
        let given = [("the location", ANY, loc), ("the scale", NOT_NEGATIVE, scale)];
        self.floats(op, given, shape, dtype, |draw, [loc, scale]| standard(draw)?.mul_add(&scale.values, &loc.values))
    }

    /// The same for a result of any dtype, which is computed in the float for `dtype`.
    pub(super) fn computing_in<const N: usize>(
        &mut self,
        op: &'static str,
        given: [Given; N],
        shape: impl Shape,
        dtype: DType,
        body: impl FnOnce(&mut Draw, &[Parameter; N]) -> Result<Tensor>,
    ) -> Result<Tensor> {
        let shape = &sizes(op, shape)?[..];
        self.drawing(op, &given.each_ref().map(|(.., value)| value), |stream| {
            let mut draw = Draw { op, stream, shape, float: computed_in(dtype)? };
            let parameters = given.iter().cloned().map(|given| draw.real(given)).collect::<Result<Vec<_>>>()?;
            body(&mut draw, &std::array::from_fn(|at| parameters[at].clone()))
        })
    }
}

impl Draw<'_> {
    pub fn site(&self) -> Site<'_> {
        Site { op: self.op, device: &self.stream.device, shape: self.shape }
    }

    pub fn real(&self, (name, domain, value): Given) -> Result<Parameter> {
        Parameter::real(self.site(), name, domain, value, self.float)
    }

    pub fn count(&self, name: &'static str, value: Operand) -> Result<Parameter<i64>> {
        Parameter::count(self.site(), name, value)
    }

    /// The shape of a draw of vectors like those along the last axis of the parameter `name`, and their length.
    pub fn shape_of_vectors(&self, name: &str, vectors: &Tensor) -> Result<(Vec<usize>, usize)> {
        let &len = vectors.shape().last().ok_or_else(|| error!(Shape, "{name} has to have an axis, but has rank 0"))?;
        let shape = [self.shape, &[len]].concat();
        checked_len(&shape)?;
        Ok((shape, len))
    }

    /// The same call, for a part that has another shape.
    pub fn in_shape<'s>(&'s mut self, shape: &'s [usize]) -> Draw<'s> {
        Draw { op: self.op, stream: self.stream, shape, float: self.float }
    }

    /// Evenly spread above 0 and below 1. Small values have more digits.
    pub fn open(&mut self) -> Result<Tensor> {
        self.stream.floats("open", 1, self.shape, self.float)
    }

    pub fn normal(&mut self) -> Result<Tensor> {
        self.stream.floats("normal", 2, self.shape, self.float)
    }

    /// Of mean 1, and above 0. Large values have more digits.
    pub fn exponential(&mut self) -> Result<Tensor> {
        self.open()?.log()?.neg()
    }

    /// `magnitudes` with random signs, so that both tails are as fine as theirs.
    pub fn signed(&mut self, magnitudes: &Tensor) -> Result<Tensor> {
        self.stream.floats("unit", 1, self.shape, DType::F32)?.lt(0.5)?.select(magnitudes.neg(), magnitudes)
    }

    /// What `sampler` makes of `reals` and then `counts`.
    pub fn by_rejection(
        &mut self,
        sampler: &'static Sampler,
        reals: &[&Parameter],
        counts: &[&Parameter<i64>],
        dtype: DType,
    ) -> Result<Tensor> {
        let reals = reals.iter().map(|real| (real.without_gradient(), real.number.is_some()));
        let counts = counts.iter().map(|count| (Ok(&count.values), count.number.is_some()));
        let spread =
            |(values, is_constant): (Result<&Tensor>, bool)| Ok((values?.broadcast_to(self.shape)?, is_constant));
        let parameters = reals.chain(counts).map(spread).collect::<Result<Vec<_>>>()?;
        self.stream.sample(self.op, sampler, &parameters, self.shape, dtype)
    }
}
