//! Jacobians and Hessians: one pass, mapped over all unit vectors.

use super::grad::recorded;
use super::replay::Batched;
use super::vmap::over_batch;
use crate::dtype::Kind;
use crate::error::{Result, composed, ensure};
use crate::prelude::*;
use crate::tensor::argument::{AsTensor, listed};

/// The Jacobian of `f` by each of `inputs`, in one batched backward pass. That suits a function with few results.
///
/// A block has the axes of the result and then those of the input. Where `f` gives a list, the blocks of its first result come
/// first. For a complex input, each row is a [gradient](crate::grad).
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let x = Tensor::from_slice(&gpu, &[1.0_f32, 3.0], [2])?;
/// let blocks = wgtensor::jacrev(|x| x[0].square().cumsum(0), &[x])?;
/// assert_eq!((blocks[0].shape(), blocks[0].to_vec::<f32>()?), (&[2, 2][..], vec![2.0, 0.0, 2.0, 6.0]));
/// # Ok::<(), wgtensor::Error>(())
/// ```
///
/// # Errors
///
/// As [`vjp`](crate::vjp), and if a result is no real float.
#[doc(alias = "jacobian")]
pub fn jacrev<Y: AsRef<[Tensor]>>(
    f: impl FnOnce(&[Tensor]) -> Result<Y>,
    inputs: &[impl AsTensor],
) -> Result<Vec<Tensor>> {
    let inputs = listed(inputs)?;
    by_rows("jacrev", f, &inputs, &inputs)
}

/// The blocks of [`jacrev`], in one batched forward pass. That suits a function with few inputs. Results may be complex.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let (rate, times) = (Tensor::zeros(&gpu, (), DType::F32)?, Tensor::arange(&gpu, 0..3, DType::F32)?);
/// assert_eq!(wgtensor::jacfwd(|k| k[0].mul(&times).exp(), &[rate])?[0].to_vec::<f32>()?, [0.0, 1.0, 2.0]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
///
/// # Errors
///
/// As [`vjp`](crate::vjp), and if an input is complex. For a holomorphic function, differentiate `f(z + t)` by a real `t`.
pub fn jacfwd<Y: AsRef<[Tensor]>>(
    f: impl FnOnce(&[Tensor]) -> Result<Y>,
    inputs: &[impl AsTensor],
) -> Result<Vec<Tensor>> {
    let (name, inputs) = ("jacfwd", listed(inputs)?);
    composed(name, || check_real(&inputs))?;
    let (_, pullback) = recorded(name, f, Y::as_ref, &inputs, &inputs)?;
    composed(name, || {
        let inputs = pullback.inputs.clone();
        let columns = for_each_element(name, &inputs, |tangents| pullback.transposed(name, tangents))?;
        let blocks = columns.iter().flat_map(|all| stretches(&inputs).map(move |(start, x)| (all, start, x)));
        blocks
            .map(|(all, start, x)| {
                all.part(0, start, x.len()).moveaxis(0, -1).reshape([&all.shape()[1..], x.shape()].concat())
            })
            .collect()
    })
}

/// The second derivatives of `f`: the Jacobian of its [Jacobian](jacrev). For `n` inputs, block `i * n + j` is by inputs `i`
/// and `j`.
///
/// ```
/// # use wgtensor::prelude::*;
/// # let gpu = Device::new()?;
/// let x = Tensor::from_slice(&gpu, &[1.0_f32, 3.0], [2])?;
/// let blocks = wgtensor::hessian(|x| x[0].prod(..).square(), &[x])?;
/// assert_eq!(blocks[0].to_vec::<f32>()?, [18.0, 12.0, 12.0, 2.0]);
/// # Ok::<(), wgtensor::Error>(())
/// ```
///
/// # Errors
///
/// As `jacrev`, and if an input is complex.
pub fn hessian<Y: AsRef<[Tensor]>>(
    f: impl FnOnce(&[Tensor]) -> Result<Y>,
    inputs: &[impl AsTensor],
) -> Result<Vec<Tensor>> {
    let (name, given) = ("hessian", listed(inputs)?);
    composed(name, || check_real(&given))?;
    by_rows(name, |inputs| by_rows(name, f, &Vec::from_iter(inputs), &given), &given, &given)
}

fn check_real(inputs: &[&Tensor]) -> Result<()> {
    for (position, dtype) in inputs.iter().map(|input| input.dtype()).enumerate() {
        let is_real = dtype.kind() != Kind::Complex;
        ensure!(is_real, DType, "input {position} is {dtype}, which can move in two directions; pass its parts");
    }
    Ok(())
}

/// `originals` are the tensors that `f` must not capture in place of `inputs`.
fn by_rows<Y: AsRef<[Tensor]>>(
    name: &'static str,
    f: impl FnOnce(&[Tensor]) -> Result<Y>,
    inputs: &[&Tensor],
    originals: &[&Tensor],
) -> Result<Vec<Tensor>> {
    let (_, pullback) = recorded(name, f, Y::as_ref, inputs, originals)?;
    composed(name, || {
        let outputs = pullback.outputs.clone();
        for (position, dtype) in outputs.iter().map(Tensor::dtype).enumerate() {
            ensure!(dtype.is_float(), DType, "result {position} is {dtype}, not a real float; `jacfwd` takes any");
        }
        let rows = for_each_element(name, &outputs, |cotangents| pullback.run(cotangents))?;
        let blocks = stretches(&outputs).flat_map(|(start, y)| rows.iter().map(move |all| (all, start, y)));
        blocks
            .map(|(all, start, y)| all.part(0, start, y.len()).reshape([y.shape(), &all.shape()[1..]].concat()))
            .collect()
    })
}

/// Each tensor, after the number of elements in those before it.
fn stretches(tensors: &[Tensor]) -> impl Iterator<Item = (usize, &Tensor)> {
    tensors.iter().scan(0, |end, x| Some((std::mem::replace(end, *end + x.len()), x)))
}

/// What `pass` gives for tensors `like` these that are 0 but for a 1, along a first axis for each place of that.
fn for_each_element(
    name: &'static str,
    like: &[Tensor],
    pass: impl FnOnce(&[Tensor]) -> Result<Vec<Tensor>>,
) -> Result<Vec<Tensor>> {
    let size = like.iter().map(Tensor::len).fold(0, usize::saturating_add);
    let units = stretches(like).map(|(start, x)| {
        if size == 1 {
            return x.ones_like().map(Batched::shared);
        }
        let own = Tensor::indices(x.device(), x.len()).add(start).reshape(x.shape())?;
        let all = Tensor::indices(x.device(), size)?;
        all.with_layout(all.layout().repeat_at(1, x.shape())).eq(own).cast(x.dtype()).map(Batched::mapped)
    });
    let (results, are_mapped) = over_batch(name, &units.collect::<Result<Vec<_>>>()?, pass)?;
    Ok(results
        .into_iter()
        .zip(are_mapped)
        .map(|(tensor, is_mapped)| Batched { tensor, is_mapped }.for_each(size))
        .collect())
}
