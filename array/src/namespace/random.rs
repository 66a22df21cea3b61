//! The draws of a generator. A parameter is a number, or an array that broadcasts to `size`.

use std::sync::PoisonError;

use wgtensor::{Factoring, Rng};

use super::Stream;
use super::prelude::*;

pub(super) type Size = Option<Vec<usize>>;

type Law<'a> = &'a dyn Fn(&mut Rng, &mut dyn FnMut() -> Operand, Vec<usize>) -> Result<Tensor>;

pub struct ByCholesky(bool);

choices! { ByCholesky { "svd" => ByCholesky(false), "eigh" => ByCholesky(false), "cholesky" => ByCholesky(true) } }

fn with<T>(device: &Device, stream: &Stream, body: impl FnOnce(&mut Rng) -> Result<T>) -> Result<T> {
    let mut state = stream.lock().unwrap_or_else(PoisonError::into_inner);
    let mut rng = Rng::from_state(device, *state);
    let result = body(&mut rng)?;
    *state = rng.state();
    Ok(result)
}

fn shape_of(value: &Value) -> &[usize] {
    if let Value::Array(array) = value { array.shape() } else { &[] }
}

/// The axes before the last, along which a parameter's categories lie.
fn batch_of(x: &Tensor) -> &[usize] {
    x.shape().split_last().map_or(&[], |(_, batch)| batch)
}

/// `size`, or by default what the parameters' shapes broadcast to.
fn drawn_shape(size: Size, shapes: &[&[usize]]) -> Result<Vec<usize>> {
    size.map_or_else(|| super::common_shape(shapes), Ok)
}

/// A draw of elementwise parameters, which `law` takes one after another.
pub(super) fn draw(device: &Device, stream: &Stream, size: Size, parameters: &[Value], law: Law) -> Result<Tensor> {
    let shape = drawn_shape(size, &Vec::from_iter(parameters.iter().map(shape_of)))?;
    let mut operands = parameters.iter().map(|each| each.plain(device)).collect::<Result<Vec<_>>>()?.into_iter();
    with(device, stream, |rng| law(rng, &mut || operands.next().unwrap_or(0.into()), shape))
}

functions! { device;
    /// Ints from `low` to below `high`, or with `endpoint` up to it. With one bound, from 0 to that.
    #[alias(randint)]
    fn integers(
        stream: Stream, low: Whole, high: Option<Whole> = null, size: Size = null, dtype: DType = "int64",
        endpoint: bool = false,
    ) -> Tensor {
        let (low, high) = high.map_or((Number::Int(0).into(), low.0.clone()), |high| (low.0, high.0));
        let high = match high {
            Value::Weak(Number::Int(int)) if endpoint => Number::Int(int.saturating_add(1)).into(),
            high if endpoint && high.dtype() == DType::U64 => high.tensor(device).add(1)?.into(),
            high if endpoint => high.cast(device, promote(high.dtype(), DType::I64)).add(1)?.into(),
            high => high,
        };
        draw(device, &stream, size, &[low, high], &|rng, next, size| {
            // No int at all may come from an empty range.
            if size.contains(&0) { rng.integers(0, 1, size, dtype) } else { rng.integers(next(), next(), size, dtype) }
        })
    }

    /// Floats from 0 to below 1, in the shape that the arguments give.
    fn rand(stream: Stream, sizes: Rest<usize>) -> Tensor {
        with(device, &stream, |rng| rng.random(sizes.0, DType::F64))
    }

    /// Standard normal floats, in the shape that the arguments give.
    fn randn(stream: Stream, sizes: Rest<usize>) -> Tensor {
        with(device, &stream, |rng| rng.standard_normal(sizes.0, DType::F64))
    }

    /// Shares that sum to 1 along a last axis, whose means are in proportion to `alpha`.
    fn dirichlet(stream: Stream, alpha: Tensor, size: Size = null; dtype: DType = "float64") -> Tensor {
        let shape = drawn_shape(size, &[batch_of(&alpha)])?;
        with(device, &stream, |rng| rng.dirichlet(alpha, shape, dtype))
    }

    /// How often each category along the last axis of `pvals` comes in `n` trials. The last takes what is left of 1.
    fn multinomial(stream: Stream, n: Whole, pvals: Tensor, size: Size = null) -> Tensor {
        let shape = drawn_shape(size, &[shape_of(&n.0), batch_of(&pvals)])?;
        with(device, &stream, |rng| rng.multinomial(n.0.plain(device)?, pvals, shape))
    }

    /// How many of each kind along the last axis of `colors` are among `nsample` items.
    fn multivariate_hypergeometric(stream: Stream, colors: Whole, nsample: Whole, size: Size = null) -> Tensor {
        let colors = colors.0.tensor(device)?;
        let shape = drawn_shape(size, &[shape_of(&nsample.0), batch_of(&colors)])?;
        with(device, &stream, |rng| rng.multivariate_hypergeometric(colors, nsample.0.plain(device)?, shape))
    }

    /// Normal vectors along a last axis. A `cov` that is not positive semidefinite within `tol` is an error when the result
    /// is read.
    fn multivariate_normal(
        stream: Stream, mean: Tensor, cov: Tensor, size: Size = null;
        tol: f64 = 1e-8, method: ByCholesky = "svd", dtype: DType = "float64",
    ) -> Tensor {
        let factoring = if method.0 { Factoring::Cholesky } else { Factoring::Eigh { tolerance: tol } };
        with(device, &stream, |rng| rng.multivariate_normal(mean, cov, factoring, size.unwrap_or_default(), dtype))
    }

    /// An index along `axis` with the probabilities `softmax(logits)`, for the other axes broadcast to `size`.
    fn categorical(stream: Stream, logits: Tensor, axis: isize = -1, size: Size = null) -> Tensor {
        let Some(size) = size else { return with(device, &stream, |rng| rng.categorical(logits, axis)) };
        let rows = logits.moveaxis(axis, -1)?;
        let shape = [&size, &rows.shape()[rows.rank() - 1..]].concat();
        with(device, &stream, |rng| rng.categorical(rows.broadcast_to(shape), -1))
    }

    /// Entries of an axis of `a`, or for an int of `arange(a)`. `p` need not sum to 1, and an entry whose `p` is 0 is never
    /// drawn.
    fn choice(
        stream: Stream, a: Either<usize, Tensor>, size: Size = null, replace: bool = true, p: Option<Tensor> = null,
        axis: isize = 0,
    ) -> Tensor {
        let shape = size.unwrap_or_default();
        let items = match a {
            Either::First(len @ 1..) if replace && p.is_none() => {
                return with(device, &stream, |rng| rng.integers(0, len, shape, DType::I64));
            }
            Either::First(len) => Tensor::arange(device, 0..len, DType::I64)?,
            Either::Second(items) => items,
        };
        let (place, drawn) = (axis_of(items.shape(), axis)?, 0..shape.len());
        let picked = with(device, &stream, |rng| rng.choice(items.moveaxis(place, 0), shape, replace, p.as_ref()))?;
        picked.moveaxis(Vec::from_iter(drawn.clone()), Vec::from_iter(drawn.map(|axis| axis + place)))
    }

    /// The entries of an axis of `x` in a random order, or for an int those of `arange(x)`.
    fn permutation(stream: Stream, x: Either<usize, Tensor>, axis: isize = 0) -> Tensor {
        with(device, &stream, |rng| match x {
            Either::First(len) => rng.permutation(len),
            Either::Second(x) => x.take(rng.permutation(x.shape()[axis_of(x.shape(), axis)?]), axis),
        })
    }

    /// Puts the entries of an axis of `x` in a random order.
    fn shuffle(stream: Stream, x: Destination, axis: isize = 0) -> () {
        x.0.check_writeable()?;
        x.0.write(permutation(device, stream, Either::Second(x.0.tensor()?), axis)?, None)
    }

    /// `x` with each row along `axis` in a random order of its own, or by default all its elements.
    fn permuted(stream: Stream, x: Tensor; axis: Option<isize> = null) -> Tensor {
        let (rows, axis) = super::shapes::along(x.clone(), axis)?;
        with(device, &stream, |rng| rng.permuted(rows, axis).reshape(x.shape()))
    }

    /// A vector of random `uint8`.
    fn bytes(stream: Stream, length: usize) -> Tensor {
        with(device, &stream, |rng| rng.bytes(length))
    }
}
