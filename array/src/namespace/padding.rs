//! Margins around an array.

use std::marker::PhantomData;

use super::prelude::*;
use super::{Input, Type};

#[derive(Clone, Copy, PartialEq)]
pub enum Margin {
    Constant,
    Empty,
    Edge,
    Reflect,
    Symmetric,
    Wrap,
    LinearRamp,
    Statistic(usize),
}

const STATISTICS: [fn(usize) -> Pad; 4] = [Pad::Maximum, Pad::Minimum, Pad::Mean, Pad::Median];

pub struct Odd(bool);

choices! {
    Margin {
        "constant" => Margin::Constant, "empty" => Margin::Empty, "edge" => Margin::Edge, "reflect" => Margin::Reflect,
        "symmetric" => Margin::Symmetric, "wrap" => Margin::Wrap, "linear_ramp" => Margin::LinearRamp,
        "maximum" => Margin::Statistic(0), "minimum" => Margin::Statistic(1), "mean" => Margin::Statistic(2),
        "median" => Margin::Statistic(3),
    }
    Odd { "even" => Odd(false), "odd" => Odd(true) }
}

/// One value, one pair, or either for each axis.
pub struct Sides<T>(Argument, PhantomData<T>);

impl<T: Input> Input for Sides<T> {
    const TYPE: Type = Vec::<Vec<T>>::TYPE;

    fn convert(given: &Argument, _: &Device) -> Result<Option<Self>> {
        Ok(Some(Self(given.clone(), PhantomData)))
    }
}

fn has_entries(given: &Argument) -> bool {
    matches!(given, Argument::Array(x) if x.rank() > 0) || given.items().is_some()
}

/// The entries of a list, or of an array that has axes.
fn entries(given: &Argument) -> Result<Option<Vec<Argument>>> {
    match given {
        Argument::Array(x) if x.rank() > 0 => {
            Ok(Some(super::joining::unstack(x.device(), x.clone(), 0)?.into_iter().map(Argument::Array).collect()))
        }
        _ => Ok(given.items().map(Vec::from)),
    }
}

/// The value before and the one after each axis.
fn pairs(what: &str, given: &Argument, rank: usize) -> Result<Vec<[Argument; 2]>> {
    let refusal = || error!(Value, "each of the {rank} axes has one {what} or two, not {given}");
    let pair = |items: &[Argument]| match items {
        _ if items.iter().any(has_entries) => Err(refusal()),
        [both] => Ok([both.clone(), both.clone()]),
        [before, after] => Ok([before.clone(), after.clone()]),
        _ => Err(refusal()),
    };
    // Each entry of an array takes a view, so a large one is refused first.
    if matches!(given, Argument::Array(x) if x.shape().iter().any(|&size| size > rank.max(2))) {
        return Err(refusal());
    }
    let Some(items) = entries(given)? else { return Ok(vec![[given.clone(), given.clone()]; rank]) };
    let lists = items.iter().filter_map(|item| entries(item).transpose()).collect::<Result<Vec<_>>>()?;
    if lists.is_empty() && !items.is_empty() {
        return Ok(vec![pair(&items)?; rank]);
    }
    if lists.len() != items.len() || lists.len() != 1 && lists.len() != rank {
        return Err(refusal());
    }
    lists.iter().cycle().take(rank).map(|list| pair(list)).collect()
}

fn width(given: &Argument) -> Result<usize> {
    given.int().and_then(|int| int.try_into().ok()).ok_or_else(|| error!(Value, "a width cannot be {given}"))
}

/// How many entries a statistic is of.
fn length(given: &Argument, needs_one: bool) -> Result<usize> {
    let length = if let Argument::None = given { Some(f64::INFINITY) } else { given.number().map(Number::real) };
    let length = length.map(f64::round_ties_even).filter(|&length| length >= f64::from(needs_one));
    length.map(|length| length as usize).ok_or_else(|| error!(Value, "`stat_length` cannot be {given}"))
}

functions! { device;
    /// `array` extended before and after each axis: by one width, one pair of widths, or a pair for each axis. A statistic is
    /// that of the nearest `stat_length` entries. That, the `constant_values` and the `end_values` of a ramp may differ as
    /// widths do.
    fn pad(
        array: Array, pad_width: Sides<usize>, mode: Margin = "constant"; constant_values: Option<Sides<Value>> = null,
        end_values: Option<Sides<Value>> = null, stat_length: Option<Sides<Option<f64>>> = null,
        reflect_type: Option<Odd> = null,
    ) -> Array {
        let is_statistic = matches!(mode, Margin::Statistic(_));
        for (name, is_stray) in [
            ("constant_values", constant_values.is_some() && mode != Margin::Constant),
            ("end_values", end_values.is_some() && mode != Margin::LinearRamp),
            ("stat_length", stat_length.is_some() && !is_statistic),
            ("reflect_type", reflect_type.is_some() && !matches!(mode, Margin::Reflect | Margin::Symmetric)),
        ] {
            ensure!(!is_stray, Value, "`{name}` is for another `mode`");
        }
        let (x, is_odd) = (array.tensor()?, reflect_type.is_some_and(|odd| odd.0));
        // A scalar's widths are checked too.
        let widths = pairs("width", &pad_width.0, x.rank().max(1))?;
        let mut widths = widths.iter().map(|[before, after]| Ok((width(before)?, width(after)?))).collect::<Result<Vec<_>>>()?;
        widths.truncate(x.rank());
        let margin = |value: &Argument| -> Result<Pad> {
            Ok(match mode {
                Margin::Constant | Margin::Empty => Pad::Constant(value.value(device)?.assigned(device, x.dtype())?.into()),
                Margin::LinearRamp => Pad::LinearRamp(value.value(device)?.plain(device)?),
                Margin::Edge => Pad::Edge,
                Margin::Wrap => Pad::Wrap,
                Margin::Reflect => if is_odd { Pad::OddReflect } else { Pad::Reflect },
                Margin::Symmetric => if is_odd { Pad::OddSymmetric } else { Pad::Symmetric },
                Margin::Statistic(which) => STATISTICS[which](length(value, which < 2)?),
            })
        };
        let values = constant_values.or(end_values).map(|values| values.0).or(stat_length.map(|lengths| lengths.0));
        let values = values.unwrap_or(if is_statistic { Argument::None } else { Argument::Number(Number::Int(0)) });
        let mut padded = x.clone();
        if !has_entries(&values) {
            padded = x.pad(&widths, margin(&values)?)?;
        } else {
            for (axis, ([first, last], (before, after))) in pairs("value", &values, x.rank())?.iter().zip(widths).enumerate() {
                let only = |pair| Vec::from_iter((0..x.rank()).map(|each| if each == axis { pair } else { (0, 0) }));
                let end = padded.pad(only((0, after)), margin(last)?).narrow(axis, padded.shape()[axis], after)?;
                padded = Tensor::concat(&[padded.pad(only((before, 0)), margin(first)?)?, end], axis)?;
            }
        }
        if array.is_row_major() { Ok(Array::new(padded)) } else { array.like(padded, Order::A) }
    }
}
