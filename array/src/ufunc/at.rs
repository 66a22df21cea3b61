//! A ufunc's `at` and `reduceat`, in which several values meet at one element.

use wgtensor::binding::{Combine, axis_of, renamed, unless};
use wgtensor::prelude::*;
use wgtensor::{Kind, Result};

use super::Ufunc;
use super::rules::Grouping;
use crate::error::Sizes;
use crate::index::{Places, Selection};
use crate::value::cast;
use crate::{Array, Index, Value, Write};

impl Ufunc {
    /// Applies it to `x[key]`, with `value` if it takes two operands, as often as the key names each element.
    ///
    /// Where the order of its operands counts, it waits for how often that is.
    pub async fn at(self, x: Array, key: Vec<Index>, value: Option<Value>) -> Result<Write> {
        let name = self.name();
        let operands = Vec::from_iter([x.clone().into()].into_iter().chain(value.clone()));
        let selection = renamed(name, || {
            ensure!(operands.len() == self.arity(), Value, "`at` needs {} values after the indices", self.arity() - 1);
            ensure!(!x.is_scalar, DType, "`at` changes an array, not a scalar");
            Selection::new(&x, &key)
        })?;
        if selection.picks.is_empty() {
            let view = selection.view;
            let operands = Vec::from_iter([view.clone().into()].into_iter().chain(value));
            let result = renamed(name, || self.apply(view.device(), &operands))?;
            return view.assignment(Vec::new(), result.into()).await;
        }
        let selection = selection.without_masks().await?;
        let dtype = if self.declared.is_test() && value.is_some() { DType::Bool } else { self.loop_dtype(&operands) };
        let values = renamed(name, || value.map(|value| value.cast(x.device(), dtype)).transpose())?;
        // Within a kind no cast is needed after each value: ints wrap, floats keep their bound, and an extreme saturates.
        let is_same_kind = dtype.kind() == x.dtype.kind() && dtype.kind() != Kind::Bool;
        match (self.rules.grouping, self.rules.combine, values) {
            (Grouping::Negated, _, Some(values)) if is_same_kind => {
                Write::combining(name, Places::new(&selection, true)?, values.neg()?, Combine::Add)
            }
            (_, Some(combine), Some(values)) if dtype == x.dtype || is_same_kind => {
                Write::combining(name, Places::new(&selection, true)?, values, combine)
            }
            (grouping, _, values) => {
                let is_free = grouping == Grouping::Free && (dtype == x.dtype || is_same_kind);
                let values = values.map(|values| cast(values, if is_free { x.dtype } else { dtype })).transpose()?;
                let places = Places::new(&selection, false)?;
                let runs = renamed(name, || Runs::new(&places, values))?;
                if is_free { self.by_doubling(places, runs) } else { self.by_rounds(places, runs).await }
            }
        }
    }

    /// Each run is reduced by a scan that stops at its start, and its last entry is written.
    fn by_doubling(self, places: Places, Runs { rows, mut values, ranks }: Runs) -> Result<Write> {
        for distance in (0..=rows.len().max(1).ilog2()).map(|power| 1_usize << power) {
            let further =
                |values: Tensor| ranks.ge(distance).select(self.step(&values.roll(distance, 0)?, &values)?, values);
            values = renamed(self.name(), || values.map(further).transpose())?;
        }
        let scatter = move |places: &Places, table: Tensor| self.applied_once(places, &table, &rows, values.clone());
        Ok(Write::scattered(self.name(), places, Box::new(scatter)))
    }

    /// The first entries of all runs are applied together, then the second, and so on.
    async fn by_rounds(self, places: Places, Runs { rows, values, ranks }: Runs) -> Result<Write> {
        let counts = ranks.bincount_async(None, 0).await?.to_vec_async::<i64>().await?;
        let order = ranks.argsort(0, false)?;
        let (rows, values) = (rows.take(&order, 0)?, values.map(|values| values.take(&order, 0)).transpose()?);
        let scatter = move |places: &Places, mut table: Tensor| {
            let mut start = 0;
            for &count in &counts {
                let round = |all: &Tensor| all.narrow(0, start, count as usize);
                table = self.applied_once(places, &table, &round(&rows)?, values.as_ref().map(round).transpose()?)?;
                start += count;
            }
            Ok(table)
        };
        Ok(Write::scattered(self.name(), places, Box::new(scatter)))
    }

    fn applied_once(&self, places: &Places, table: &Tensor, rows: &Tensor, values: Option<Tensor>) -> Result<Tensor> {
        // The row for ints that are out of range is past the end.
        let old = table.take(rows.minimum(table.len() - 1), 0)?;
        let operands = Vec::from_iter([old].into_iter().chain(values).map(Value::from));
        places.scatter(table, rows, &cast(self.apply(table.device(), &operands)?, table.dtype())?, Combine::Replace)
    }

    /// The reductions of an axis from each of `indices` to the next, or to the end. Where the next is no greater, it is the
    /// entry itself. It waits for their length in all.
    pub async fn reduceat(self, x: Array, indices: Array, axis: isize, dtype: Option<DType>) -> Result<Array> {
        let (axis, rows, starts, further) = renamed(self.name(), || {
            self.check_binary("reduceat")?;
            let (axis, given) = (axis_of(x.shape(), axis)?, Sizes(indices.shape()));
            ensure!(indices.rank() == 1, Shape, "the indices have to be a vector, not of shape {given}");
            ensure!(indices.dtype.kind() == Kind::Int, DType, "the indices have to be ints, not {}", indices.dtype);
            let rows = cast(x.tensor()?, self.running_dtype(&x, dtype, None))?.moveaxis(axis, 0)?;
            let (len, starts) = (rows.shape()[0], indices.tensor().saturating_cast(DType::I64)?);
            let outside = starts.lt(0).bitwise_or(starts.ge(len)).select(&starts, 0).cast(DType::U64)?;
            let refusal = |bits: u64| error!(Index, "index {} is out of range", bits.cast_signed());
            let starts = unless(&starts.clamp(0, len)?, &outside, self.name(), refusal)?;
            let further = starts.pad([(0, 1)], len).diff(1, 0).sub(1).maximum(0)?;
            Ok((axis, rows, starts, further))
        })?;
        let segments = Tensor::arange(x.device(), 0..starts.len(), DType::I64)?.repeat_by_async(&further, 0).await?;
        let shifts = starts.add(1).add(&further).sub(further.cumsum(0)).take(&segments, 0);
        let others = rows.take(Tensor::arange(x.device(), 0..segments.len(), DType::I64).add(shifts), 0)?;
        let totals = Array::new(rows.take(&starts, 0)?);
        let key = vec![Index::Bounded(Array::new(segments), 0, starts.len() as i128 - 1)];
        self.at(totals.clone(), key, Some(others.into())).await?.apply()?;
        Ok(Array::new(totals.tensor().moveaxis(0, axis)?))
    }
}

/// The entries of a scatter, sorted so that those of one element are neighbours, in their first order.
struct Runs {
    rows: Tensor,
    values: Option<Tensor>,
    /// How many of its run come before each.
    ranks: Tensor,
}

impl Runs {
    fn new(places: &Places, values: Option<Tensor>) -> Result<Self> {
        let len = places.rows.len();
        let unsorted = places.rows.reshape(len)?;
        let order = unsorted.argsort(0, false)?;
        let values = values.map(|values| places.arranged(values).reshape(len).take(&order, 0)).transpose()?;
        let (rows, numbers) = (unsorted.take(&order, 0)?, Tensor::arange(order.device(), 0..len, DType::I64)?);
        let ranks = numbers.sub(rows.ne(rows.roll(1, 0)).select(&numbers, 0).cummax(0))?;
        Ok(Self { rows, values, ranks })
    }
}
