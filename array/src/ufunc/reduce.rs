//! A ufunc's `reduce` and `accumulate`.

use wgtensor::binding::{axis_of, renamed};
use wgtensor::prelude::*;
use wgtensor::{Axes, Kind, Result};

use super::Ufunc;
use super::rules::Grouping;
use crate::error::Sizes;
use crate::promotion::{is_unsigned, promote};
use crate::value::cast;
use crate::{Array, Casting, Number, Value};

/// The keywords of a reduction.
#[derive(Clone, Default)]
pub struct Reduction {
    /// With `None`, all.
    pub axes: Option<Vec<isize>>,
    /// Whether they stay, with size 1.
    pub keepdims: bool,
    /// The dtype to compute in.
    pub dtype: Option<DType>,
    /// The array that takes the result.
    pub out: Option<Array>,
    /// A value that comes before all others.
    pub initial: Option<Value>,
    /// NumPy's `where`: the elements that count.
    pub mask: Option<Array>,
}

impl Reduction {
    /// Its axes of `shape`, as the tensor crate takes them.
    pub(crate) fn axes_of(&self, shape: &[usize]) -> Axes {
        let axes = match self.axes.as_deref() {
            // NumPy lets an array without axes pass for a vector here.
            Some([0 | -1]) if shape.is_empty() => Axes::from(..),
            Some(axes) => axes.into(),
            None => Axes::from(..),
        };
        if self.keepdims { keepdims(axes) } else { axes }
    }

    fn places(&self, shape: &[usize]) -> Result<Vec<usize>> {
        match &self.axes {
            Some(axes) if !shape.is_empty() => axes.iter().map(|&axis| axis_of(shape, axis)).collect(),
            _ => Ok((0..shape.len()).collect()),
        }
    }

    pub(crate) fn mask_for(&self, shape: &[usize]) -> Result<Option<Tensor>> {
        self.mask.as_ref().map(|mask| mask.as_mask()?.broadcast_to(shape)).transpose()
    }

    /// `result` as a new array, or in `out`.
    pub(crate) fn deliver(&self, op: &'static str, result: Tensor) -> Result<Array> {
        let result = Array::result(result);
        match &self.out {
            Some(out) => out.store(op, &result, Casting::Unsafe).map(|()| out.clone()),
            None => Ok(result),
        }
    }
}

impl Ufunc {
    /// The dtype in which it reduces or accumulates `x`.
    pub(super) fn running_dtype(&self, x: &Array, asked: Option<DType>, out: Option<&Array>) -> DType {
        let own = out.map_or(x.dtype, |out| promote(x.dtype, out.dtype));
        let typed = || Value::Typed(Number::Int(0), own);
        asked.unwrap_or_else(|| match own.kind() {
            _ if self.declared.is_test() => DType::Bool,
            Kind::Bool | Kind::Int if self.rules.widens => [DType::I64, DType::U64][usize::from(is_unsigned(own))],
            _ => self.loop_dtype(&[typed(), typed()]),
        })
    }

    /// The values of `x` for a reduction in `dtype`. The tensor crate's own widen theirs as they read them.
    fn terms(x: &Array, dtype: DType, widens_itself: bool, options: &Reduction) -> Result<Tensor> {
        let is_plain = options.dtype.is_none() && options.out.is_none() && options.mask.is_none();
        if widens_itself && is_plain { x.tensor() } else { cast(x.tensor()?, dtype) }
    }

    /// The elements along some axes, put together from the left.
    pub fn reduce(&self, x: &Array, options: &Reduction) -> Result<Array> {
        let name = self.rules.reduce.map_or_else(|| self.name(), |(name, _)| name);
        let result = renamed(name, || {
            self.check_binary("reduce")?;
            let dtype = self.running_dtype(x, options.dtype, options.out.as_ref());
            let initial = options.initial.as_ref().map(|value| value.assigned(x.device(), dtype)).transpose()?;
            ensure!(initial.as_ref().is_none_or(|value| value.rank() == 0), Value, "`initial` has to be one number");
            self.reduced(Self::terms(x, dtype, self.rules.reduce.is_some(), options)?, dtype, initial, options)
        })?;
        options.deliver(name, result)
    }

    fn reduced(&self, mut x: Tensor, dtype: DType, initial: Option<Tensor>, options: &Reduction) -> Result<Tensor> {
        let (axes, mask) = (options.axes_of(x.shape()), options.mask_for(x.shape())?);
        if let (Some((_, reduce)), None, None) = (self.rules.reduce, &mask, &initial) {
            return cast(reduce(&x, axes)?, dtype);
        }
        let identity =
            self.rules.identity.map(|identity| Value::Weak(identity).tensor(x.device()).cast(dtype)).transpose()?;
        let start = initial.clone().or(identity.clone());
        ensure!(mask.is_none() || start.is_some(), Value, "it has no identity, so `where` needs an `initial`");
        // This checks the axes, and is never computed.
        let shape = x.any(axes.clone())?.shape().to_vec();
        let places = options.places(x.shape())?;
        let count: usize = places.iter().map(|&axis| x.shape()[axis]).product();
        if count == 0 {
            let refusal =
                || error!(Value, "it has no identity, and these axes of shape {} are empty", Sizes(x.shape()));
            return start.ok_or_else(refusal)?.broadcast_to(shape);
        }
        let rows =
            |x: &Tensor| x.moveaxis(&places, Vec::from_iter(0..places.len())).reshape([&[count], &shape[..]].concat());
        if self.rules.grouping != Grouping::Free {
            ensure!(places.len() <= 1, Value, "the order of its operands counts, so it reduces along one axis alone");
            return self.in_turn(&rows(&x)?, mask.as_ref().map(rows).transpose()?, initial);
        }
        if let (Some(mask), Some(neutral)) = (mask, identity.or(initial.clone())) {
            // Without an identity it is a maximum or minimum, which a repeat of `initial` does not change.
            x = mask.select(x, neutral)?;
        }
        let (total, start) = match self.rules.reduce {
            Some((_, reduce)) => (cast(reduce(&x, axes)?, dtype)?, initial),
            None => (self.by_halves(rows(&x)?)?, start),
        };
        start.map_or(Ok(total.clone()), |start| self.step(&start, &total))
    }

    fn by_halves(&self, mut rows: Tensor) -> Result<Tensor> {
        let mut odd_ones = Vec::new();
        while let len @ 2.. = rows.shape()[0] {
            odd_ones.extend((len % 2 == 1).then(|| rows.slice(s![-1])));
            rows = self.step(&rows.narrow(0, 0, len / 2)?, &rows.narrow(0, len / 2, len / 2)?)?;
        }
        odd_ones.into_iter().try_fold(rows.squeeze(0)?, |total, row| self.step(&total, &row?))
    }

    fn in_turn(&self, rows: &Tensor, mask: Option<Tensor>, initial: Option<Tensor>) -> Result<Tensor> {
        let (len, skipped) = (rows.shape()[0], usize::from(initial.is_none()));
        let first = initial.map_or_else(|| rows.slice(s![0]).contiguous(), Ok)?;
        if self.rules.grouping == Grouping::Negated {
            let others = mask.map_or(Ok(rows.clone()), |mask| mask.select(rows, 0)).slice(s![skipped..]);
            return self.step(&first, &cast(others.sum(0)?, rows.dtype())?);
        }
        (skipped..len).try_fold(first, |total, at| {
            let next = self.step(&total, &rows.slice(s![at])?)?;
            mask.as_ref().map_or(Ok(next.clone()), |mask| mask.slice(s![at]).select(next, total))
        })
    }

    /// The reduction of each start of an axis. Of `options`, only `dtype` and `out` count.
    pub fn accumulate(&self, x: &Array, axis: isize, options: &Reduction) -> Result<Array> {
        let name = self.rules.scan.map_or(self.name(), |(name, _)| name);
        let result = renamed(name, || {
            self.check_binary("accumulate")?;
            ensure!(x.rank() > 0, DType, "an array without axes cannot be accumulated");
            let (axis, dtype) = (axis_of(x.shape(), axis)?, self.running_dtype(x, options.dtype, options.out.as_ref()));
            let terms = Self::terms(x, dtype, self.rules.scan.is_some(), options)?;
            match self.rules.scan {
                Some((_, scan)) => cast(scan(&terms, axis)?, dtype),
                None => self.running(terms.moveaxis(axis, 0)?)?.moveaxis(0, axis),
            }
        })?;
        options.deliver(name, result)
    }

    /// The standard's form of that, which needs no axis for a vector and may start with the identity.
    pub fn cumulative(&self, x: &Array, axis: Option<isize>, has_initial: bool, options: &Reduction) -> Result<Array> {
        let shape = Sizes(x.shape());
        ensure!(axis.is_some() || x.rank() <= 1, Value, "shape {shape} has several axes, so `axis` has to name one");
        let (x, axis) =
            (if x.rank() == 0 { Array::new(x.tensor()?.reshape(1)?) } else { x.clone() }, axis.unwrap_or(0));
        let (true, Some(identity)) = (has_initial, self.identity()) else { return self.accumulate(&x, axis, options) };
        let running = self.accumulate(&x, axis, &Reduction { out: None, ..options.clone() })?.tensor()?;
        let mut widths = vec![(0, 0); x.rank()];
        widths[axis_of(x.shape(), axis)?].0 = 1;
        let first = Value::Weak(identity).tensor(x.device()).cast(running.dtype());
        options.deliver(self.name(), running.pad(widths, Pad::Constant(first.into()))?)
    }

    fn running(&self, mut rows: Tensor) -> Result<Tensor> {
        // This refuses a dtype that it does not keep, even for a single row.
        _ = self.step(&rows, &rows)?;
        let len = rows.shape()[0];
        let column = [&[len], &vec![1; rows.rank() - 1][..]].concat();
        let places = Tensor::arange(rows.device(), 0..len, DType::I64).reshape(column)?;
        match self.rules.grouping {
            _ if len <= 1 => rows.contiguous(),
            Grouping::Negated => cast(places.eq(0).select(&rows, rows.neg()).cumsum(0)?, rows.dtype()),
            Grouping::Free => {
                for distance in (0..=(len - 1).ilog2()).map(|power| 1_usize << power) {
                    rows = places.ge(distance).select(self.step(&rows.roll(distance, 0)?, &rows)?, rows)?;
                }
                Ok(rows)
            }
            Grouping::InTurn => {
                let mut totals = vec![rows.slice(s![0])?];
                for at in 1..len {
                    totals.push(self.step(&totals[at - 1], &rows.slice(s![at])?)?);
                }
                Tensor::stack(&totals, 0)
            }
        }
    }
}
