//! Forward mode, from the rules of reverse mode: a pullback is linear, and its own pullback multiplies by the Jacobian.

use super::grad::{Pullback, recorded};
use super::replay::Batched;
use super::trace::{Purpose, staged};
use crate::dtype::Kind;
use crate::error::{Result, composed, ensure};
use crate::prelude::*;
use crate::tensor::argument::{AsTensor, listed};

/// The result of `f`, which is a tensor or other [`Params`], and how fast that changes as `inputs` move along `tangents`.
///
/// `f` may do all that it may for [`grad`](crate::grad). The tangent of a result of ints or bools is 0.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let x = Tensor::from_slice(&gpu, &[1.0_f32, 3.0], [2])?;
/// let (y, change) = wgtensor::jvp(|x| x[0].square().cumsum(0), &[&x], &[x.ones_like()])?;
/// assert_eq!((y.to_vec::<f32>()?, change.to_vec::<f32>()?), (vec![1.0, 10.0], vec![2.0, 8.0]));
/// # Ok::<(), wgtensor::Error>(())
/// ```
///
/// # Errors
///
/// As [`vjp`](crate::vjp), and if `tangents` do not have the shapes of `inputs`, or that of a real input is complex.
pub fn jvp<Y: Params + Clone>(
    f: impl FnOnce(&[Tensor]) -> Result<Y>,
    inputs: &[impl AsTensor],
    tangents: &[impl AsTensor],
) -> Result<(Y, Y)> {
    let (inputs, tangents) = (listed(inputs)?, listed(tangents)?);
    composed("jvp", || check_tangents(&inputs, &tangents))?;
    let with_list = |inputs: &[Tensor]| {
        let mut result = f(inputs)?;
        let list = Vec::from_iter(result.tensors_mut().into_iter().map(|tensor| tensor.clone()));
        Result::<_>::Ok((result, list))
    };
    let ((result, _), pullback) = recorded("jvp", with_list, |(_, list)| list, &inputs, &inputs)?;
    let changes = composed("jvp", || pullback.transposed("jvp", &Vec::from_iter(tangents.into_iter().cloned())))?;
    let mut alike = result.clone();
    alike.tensors_mut().into_iter().zip(changes).for_each(|(own, change)| *own = change);
    Ok((result, alike))
}

fn check_tangents(inputs: &[&Tensor], tangents: &[&Tensor]) -> Result<()> {
    let [given, wanted] = [tangents, inputs].map(|all| Vec::from_iter(all.iter().map(|tensor| tensor.shape())));
    ensure!(given == wanted, Shape, "tangents of shapes {given:?} do not fit inputs of shapes {wanted:?}");
    for (position, (input, tangent)) in inputs.iter().zip(tangents).enumerate() {
        let (own, given) = (input.dtype(), tangent.dtype());
        let fits = given.kind() < Kind::Complex || own.kind() == Kind::Complex;
        ensure!(fits, DType, "input {position} is {own}, so its tangent cannot be {given}");
    }
    Ok(())
}

impl Pullback {
    /// The Jacobian times `tangents`, a tensor for each input.
    ///
    /// The pullback is differentiated at cotangents that are placeholders, so it is computed only where a rule looks at their
    /// values, as one does that refuses the vectors of tied eigenvalues.
    pub(super) fn transposed(self, name: &'static str, tangents: &[Tensor]) -> Result<Vec<Tensor>> {
        let cotangents = self
            .outputs
            .iter()
            .map(|output| arbitrary_like(output).map(Batched::shared))
            .collect::<Result<Vec<_>>>()?;
        let transposed = |cotangents: &[Tensor]| Self::of(|seeds| self.run(seeds), cotangents)?.run(tangents);
        Ok(staged(name, Purpose::Transposing, &cotangents, transposed)?.0)
    }
}

/// Values that are neither 0 nor alike, so that all that the results depend on shows.
pub(super) fn arbitrary_like(x: &Tensor) -> Result<Tensor> {
    let angles = Tensor::indices(x.device(), x.len()).add(1).reshape(x.shape()).cast(DType::F32)?;
    let values =
        if x.dtype().kind() == Kind::Complex { Tensor::complex(angles.cos(), angles.sin()) } else { angles.cos() };
    values?.converted(x.dtype())
}
