//! The functions that make arrays.

use wgtensor::Window;

use super::prelude::*;
use crate::arranging::lies_in;

pub struct Cartesian(bool);

choices! { Cartesian { "xy" => Cartesian(true), "ij" => Cartesian(false) } }

fn filled(device: &Device, shape: &[usize], value: Number, dtype: DType, order: Order) -> Result<Array> {
    crate::full(device, shape, &value.into(), Some(dtype), order)
}

/// The first `len` of a range, along `axis`. One without its endpoint is made with it.
fn placed(values: Result<Tensor>, len: usize, axis: isize) -> Result<Tensor> {
    values.narrow(0, 0, len).moveaxis(0, axis)
}

fn with_endpoint(len: usize, endpoint: bool) -> usize {
    len.saturating_add(usize::from(!endpoint))
}

fn float_dtype<const N: usize>(values: [&Value; N]) -> DType {
    Value::common_dtype(values.into_iter().chain([&Value::Weak(Number::Float(1.0))]))
}

fn at_least_zero(len: isize) -> usize {
    len.try_into().unwrap_or(0)
}

/// A vector stands for the square matrix that has it in every row.
fn matrices(m: Tensor) -> Result<Tensor> {
    if m.rank() == 1 { m.broadcast_to([m.len(); 2]) } else { Ok(m) }
}

functions! { device;
    /// A new array of a number, nested lists or another array, with new first axes if it has fewer than `ndmin`.
    fn array(
        object: Argument, dtype: Option<DType> = null; copy: Option<bool> = true, order: Order = "K", ndmin: usize = 0,
    ) -> Kept {
        super::shapes::with_rank(asarray(device, object, dtype, order, copy)?.0, ndmin).map(Kept)
    }

    /// As `array`, but of an array that has the dtype and order already it is a view, unless `copy` is true.
    fn asarray(a: Argument, dtype: Option<DType> = null, order: Order = "K"; copy: Option<bool> = null) -> Kept {
        let (x, is_new) = (a.array(device, dtype)?.as_array()?, !matches!(a, Argument::Array(_)));
        let dtype = dtype.unwrap_or(x.dtype());
        let fits = dtype == x.dtype() && lies_in(&x, order);
        ensure!(copy != Some(false) || fits && !is_new, Value, "another place, dtype or order takes a copy");
        if fits && (is_new || copy != Some(true)) { Ok(x) } else { x.converted(dtype, order, Casting::Unsafe) }.map(Kept)
    }

    /// An array of at least one axis, in row-major order.
    fn ascontiguousarray(a: Argument, dtype: Option<DType> = null) -> Kept {
        array(device, a, dtype, None, Order::C, 1)
    }

    /// An array of at least one axis, in column-major order.
    fn asfortranarray(a: Argument, dtype: Option<DType> = null) -> Kept {
        array(device, a, dtype, None, Order::F, 1)
    }

    /// An array that shares nothing with `a`, and holds its own elements alone.
    fn copy(a: Array, order: Order = "K") -> Array {
        a.as_array()?.converted(a.dtype(), order, Casting::No)
    }

    /// `x` cast to `dtype`. Floats become ints by truncating and saturating. Complex to real is an error.
    fn astype(x: Array, dtype: DType; order: Order = "K", casting: Casting = "unsafe", copy: bool = true) -> Kept {
        let is_dense = order != Order::A || x.is_row_major() || x.is_column_major();
        let fits = dtype == x.dtype() && lies_in(&x, order) && is_dense;
        if fits && !copy { Ok(x) } else { x.converted(dtype, order, casting) }.map(Kept)
    }

    /// An array with `fill_value` everywhere. It takes no memory until it is assigned to or evaluated.
    fn full(shape: Vec<usize>, fill_value: Argument, dtype: Option<DType> = null, order: Order = "C") -> Array {
        let is_typed = matches!(fill_value, Argument::Number(_) | Argument::Typed(..));
        let value = if is_typed { fill_value.value(device)? } else { fill_value.array(device, dtype)?.into() };
        crate::full(device, &shape, &value, dtype, order)
    }

    /// An array of zeros.
    #[alias(empty)]
    fn zeros(shape: Vec<usize>, dtype: DType = "float64", order: Order = "C") -> Array {
        filled(device, &shape, Number::Int(0), dtype, order)
    }

    /// An array of ones.
    fn ones(shape: Vec<usize>, dtype: DType = "float64", order: Order = "C") -> Array {
        filled(device, &shape, Number::Int(1), dtype, order)
    }

    /// `full`, by default with the shape, dtype and order of `a`.
    fn full_like(
        a: Array, fill_value: Argument, dtype: Option<DType> = null, order: Order = "K";
        shape: Option<Vec<usize>> = null,
    ) -> Array {
        let (shape, dtype) = (shape.unwrap_or_else(|| a.shape().into()), dtype.or(Some(a.dtype())));
        let values = full(device, shape, fill_value, dtype, Order::C)?;
        if order == Order::K && a.is_row_major() { Ok(values) } else { a.like(values.tensor()?, order) }
    }

    /// `zeros`, by default with the shape, dtype and order of `a`.
    #[alias(empty_like)]
    fn zeros_like(
        a: Array, dtype: Option<DType> = null, order: Order = "K"; shape: Option<Vec<usize>> = null,
    ) -> Array {
        full_like(device, a, Argument::Number(Number::Int(0)), dtype, order, shape)
    }

    /// `ones`, by default with the shape, dtype and order of `a`.
    fn ones_like(a: Array, dtype: Option<DType> = null, order: Order = "K"; shape: Option<Vec<usize>> = null) -> Array {
        full_like(device, a, Argument::Number(Number::Int(1)), dtype, order, shape)
    }

    /// `start`, `start + step` and so on, short of `stop`. With one argument, from 0 up to that. Whole numbers give `int64`.
    fn arange(start: Number, stop: Option<Number> = null, step: Number = 1, dtype: Option<DType> = null) -> Tensor {
        let numbers = stop.map_or([Number::Int(0), start, step], |stop| [start, stop, step]);
        let are_ints = numbers.iter().all(|number| number.kind() <= Kind::Int);
        let [start, stop, step] = numbers.map(|number| number.beside(DType::F64));
        Tensor::arange_by(device, start?, stop?, step?, dtype.unwrap_or(if are_ints { DType::I64 } else { DType::F64 }))
    }

    /// `num` evenly spaced values from `start` to `stop`, which is the last of them if `endpoint` is true. The ends may be
    /// arrays, and the values then lie along a new `axis`.
    fn linspace(
        start: Value, stop: Value, num: usize = 50, endpoint: bool = true;
        dtype: Option<DType> = null, axis: isize = 0,
    ) -> Tensor {
        let (count, dtype) = (with_endpoint(num, endpoint), dtype.unwrap_or(float_dtype([&start, &stop])));
        placed(Tensor::linspace(device, start.plain(device)?, stop.plain(device)?, count, dtype), num, axis)
    }

    /// `base` to the power of each value of `linspace`.
    fn logspace(
        start: Value, stop: Value, num: usize = 50, endpoint: bool = true, base: Value = 10,
        dtype: Option<DType> = null, axis: isize = 0,
    ) -> Tensor {
        let natural = Value::common_dtype([&Value::Typed(Number::Int(0), float_dtype([&start, &stop])), &base]);
        let (start, stop, base) = (start.plain(device)?, stop.plain(device)?, base.plain(device)?);
        let count = with_endpoint(num, endpoint);
        placed(Tensor::logspace(device, start, stop, count, base, dtype.unwrap_or(natural)), num, axis)
    }

    /// A geometric progression, with the arguments of `linspace`.
    fn geomspace(
        start: Value, stop: Value, num: usize = 50, endpoint: bool = true, dtype: Option<DType> = null, axis: isize = 0,
    ) -> Tensor {
        let (count, natural) = (with_endpoint(num, endpoint), promote(float_dtype([&start, &stop]), DType::F64));
        let (start, stop) = (start.plain(device)?, stop.plain(device)?);
        placed(Tensor::geomspace(device, start, stop, count, dtype.unwrap_or(natural)), num, axis)
    }

    /// A matrix with ones on diagonal `k`, which counts up from the main one, and zeros elsewhere.
    fn eye(N: usize, M: Option<usize> = null, k: i64 = 0, dtype: DType = "float64") -> Tensor {
        Tensor::shifted_eye(device, N, M.unwrap_or(N), k, dtype)
    }

    /// The square matrix with ones on its main diagonal.
    fn identity(n: usize, dtype: DType = "float64") -> Tensor {
        Tensor::eye(device, n, dtype)
    }

    /// A matrix with ones on and below diagonal `k`, and zeros above it.
    fn tri(N: isize, M: Option<isize> = null, k: i64 = 0, dtype: DType = "float64") -> Tensor {
        Tensor::ones(device, [N, M.unwrap_or(N)].map(at_least_zero), dtype).tril(k)
    }

    /// Diagonal `k` of a matrix, or the square matrix that has a vector there and zeros elsewhere.
    fn diag(v: Array, k: isize = 0) -> Array {
        crate::diag(&v, k)
    }

    /// The matrices of the last two axes, with zeros above diagonal `k`.
    fn tril(m: Tensor, k: i64 = 0) -> Tensor {
        matrices(m).tril(k)
    }

    /// The matrices of the last two axes, with zeros below diagonal `k`.
    fn triu(m: Tensor, k: i64 = 0) -> Tensor {
        matrices(m).triu(k)
    }

    /// Coordinate grids, with an axis for each vector. With "xy", the first two axes are swapped. `sparse` grids have size
    /// 1 in all other axes. Without `copy` they are views, read-only where they repeat.
    fn meshgrid(arrays: Rest<Array>; copy: bool = true, sparse: bool = false, indexing: Cartesian = "xy") -> Vec<Array> {
        let rank = arrays.0.len();
        let grid = |(at, vector): (usize, &Array)| {
            let own = if indexing.0 && rank > 1 && at < 2 { 1 - at } else { at };
            vector.reshape(&Vec::from_iter((0..rank).map(|axis| if axis == own { -1 } else { 1 })), Order::C, None)
        };
        let grids = arrays.0.iter().enumerate().map(grid).collect::<Result<_>>()?;
        let grids = if sparse { grids } else { super::shapes::broadcast_together(grids)? };
        grids.into_iter().map(|grid| if copy { self::copy(device, grid, Order::C) } else { Ok(grid) }).collect()
    }

    /// A triangle of `M` points, which is 0 at its ends.
    fn bartlett(M: isize) -> Tensor {
        Tensor::window(device, Window::Bartlett, at_least_zero(M), DType::F64)
    }

    /// `0.42 + 0.5 * cos(t) + 0.08 * cos(2 * t)` at `M` points from -pi to pi.
    fn blackman(M: isize) -> Tensor {
        Tensor::window(device, Window::Blackman, at_least_zero(M), DType::F64)
    }

    /// `0.54 + 0.46 * cos(t)` at `M` points from -pi to pi.
    fn hamming(M: isize) -> Tensor {
        Tensor::window(device, Window::Hamming, at_least_zero(M), DType::F64)
    }

    /// `0.5 + 0.5 * cos(t)` at `M` points from -pi to pi.
    fn hanning(M: isize) -> Tensor {
        Tensor::window(device, Window::Hann, at_least_zero(M), DType::F64)
    }

    /// `i0(beta * sqrt(1 - t ** 2)) / i0(beta)` at `M` points from -1 to 1.
    fn kaiser(M: isize, beta: f64) -> Tensor {
        Tensor::window(device, Window::Kaiser(beta), at_least_zero(M), DType::F64)
    }
}
