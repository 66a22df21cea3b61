//! What goes between square brackets.

mod get;
mod mapped;
mod places;
mod set;

pub(crate) use mapped::Original;
pub(crate) use places::Places;
pub use set::Write;

use wgtensor::binding::{axis_of, renamed};
use wgtensor::prelude::*;
use wgtensor::{Kind, Result, Slice};

use crate::Array;
use crate::error::Sizes;

/// One part of a key.
#[derive(Clone)]
pub enum Index {
    /// One entry, which drops its axis.
    Int(isize),
    /// A range with a step.
    Range(Slice),
    /// A new axis of size 1.
    NewAxis,
    /// The axes that the other parts leave.
    Ellipsis,
    /// Ints, or a mask.
    Array(Array),
    /// Ints whose least and greatest the host knows, so that they are checked at the call.
    Bounded(Array, i128, i128),
}

/// The ints or the mask that some axes are indexed by.
pub(crate) struct Pick {
    pub indices: Tensor,
    pub is_in_range: bool,
}

/// A key, taken apart.
pub(crate) struct Selection {
    /// What its ints, ranges and new axes give.
    pub view: Array,
    pub picks: Vec<Pick>,
    /// The axes of `view` that those index.
    pub axes: Vec<usize>,
    /// Where the axes of the picks stand in the result.
    pub place: usize,
}

impl Index {
    fn array(&self) -> Option<&Array> {
        if let Self::Array(array) | Self::Bounded(array, ..) = self { Some(array) } else { None }
    }

    /// The number of axes that it uses up.
    fn axes(&self) -> usize {
        match self {
            Self::NewAxis | Self::Ellipsis => 0,
            Self::Array(mask) if mask.dtype == DType::Bool => mask.rank(),
            _ => 1,
        }
    }

    /// The scalar, if it is an int on the device. NumPy takes that as it does an int.
    fn int_scalar(&self) -> Option<&Array> {
        self.array().filter(|array| array.is_scalar && array.dtype.kind() == Kind::Int)
    }

    /// All entries of an axis in turn, as ints with `after` further axes.
    pub(crate) fn counting(device: &Device, size: usize, after: usize) -> Result<Self> {
        let shape: Vec<usize> = [size].into_iter().chain(std::iter::repeat_n(1, after)).collect();
        Ok(Self::Bounded(Array::new(Tensor::arange(device, 0..size, DType::I64).reshape(shape)?), 0, size as i128 - 1))
    }

    /// The key to the elements that `take_along_axis` would read.
    pub fn along_axis(x: &Array, indices: Self, axis: isize) -> Result<Vec<Self>> {
        renamed("put_along_axis", || {
            let (axis, rank) = (axis_of(x.shape(), axis)?, x.rank());
            let given = indices.array().filter(|given| given.dtype.kind() == Kind::Int);
            let given = Sizes(given.ok_or_else(|| error!(Index, "the indices have to be an array of ints"))?.shape());
            ensure!(given.0.len() == rank, Shape, "indices of shape {given} do not fit shape {}", Sizes(x.shape()));
            let other = |other: usize| Self::counting(x.device(), x.shape()[other], rank - 1 - other);
            (0..rank).map(|each| if each == axis { Ok(indices.clone()) } else { other(each) }).collect()
        })
    }
}

impl Pick {
    fn is_mask(&self) -> bool {
        self.indices.dtype() == DType::Bool
    }
}

impl Selection {
    pub fn new(x: &Array, key: &[Index]) -> Result<Self> {
        let (shape, used) = (Sizes(x.shape()), key.iter().map(Index::axes).sum::<usize>());
        let ellipses = key.iter().filter(|part| matches!(part, Index::Ellipsis)).count();
        ensure!(ellipses <= 1, Index, "an index can have one ellipsis, not {ellipses}");
        ensure!(used <= x.rank(), Index, "too many indices for shape {shape}: {used}");
        let (mut slices, mut picks, mut axes) = (Vec::with_capacity(key.len()), Vec::new(), Vec::new());
        // NumPy counts ints beside an array as arrays, and puts their axes first unless they all stand together.
        let (mut axis, mut new_axis, mut place, mut last_advanced) = (0, 0, 0, None);
        for (at, part) in key.iter().enumerate() {
            let known = part.int_scalar().and_then(|scalar| scalar.base.known_index()).map(Index::Int);
            let part = known.as_ref().unwrap_or(part);
            if matches!(part, Index::Int(_)) || part.array().is_some() {
                match last_advanced.replace(at) {
                    None => place = new_axis,
                    Some(last) if last + 1 < at => place = 0,
                    Some(_) => {}
                }
            }
            let (slice, taken, given) = match part {
                Index::Int(index) => (Slice::from(*index), 1, 0),
                Index::Range(range) => (*range, 1, 1),
                Index::NewAxis => (Slice::NEW_AXIS, 0, 1),
                Index::Ellipsis => (Slice::ELLIPSIS, x.rank() - used, x.rank() - used),
                Index::Array(indices) | Index::Bounded(indices, ..) => {
                    picks.push(pick(part, indices, x.shape(), axis)?);
                    let taken = part.axes();
                    axes.extend(new_axis..new_axis + taken.max(1));
                    // NumPy lets an empty axis of a mask stand for one of any size.
                    let is_empty = |own: usize| indices.dtype == DType::Bool && indices.shape()[own] == 0;
                    let range = |own: usize| if is_empty(own) { Slice::from(0..0) } else { Slice::from(..) };
                    slices.extend((0..taken.saturating_sub(1)).map(range));
                    (taken.checked_sub(1).map_or(Slice::NEW_AXIS, range), taken, taken.max(1))
                }
            };
            slices.push(slice);
            (axis, new_axis) = (axis + taken, new_axis + given);
        }
        Ok(Self { view: Array { layout: x.layout.slice(&slices)?.into(), ..x.clone() }, picks, axes, place })
    }

    /// The view with the indexed axes first.
    pub fn moved(&self) -> Array {
        let others = (0..self.view.rank()).filter(|axis| !self.axes.contains(axis));
        Array { layout: self.view.layout.pick(self.axes.iter().copied().chain(others)).into(), ..self.view.clone() }
    }

    /// Its mask, if it has nothing else.
    pub fn only_mask(&self) -> Option<&Tensor> {
        if let [pick] = &self.picks[..] { pick.is_mask().then_some(&pick.indices) } else { None }
    }

    /// With ints for each axis in place of its masks. That waits for their counts.
    pub async fn without_masks(mut self) -> Result<Self> {
        for pick in std::mem::take(&mut self.picks) {
            if pick.is_mask() {
                let each = pick.indices.nonzero_async().await?;
                self.picks.extend(each.into_iter().map(|indices| Pick { indices, is_in_range: true }));
            } else {
                self.picks.push(pick);
            }
        }
        Ok(self)
    }

    /// The shape that its ints broadcast to.
    pub fn joint_shape(&self) -> Result<Vec<usize>> {
        self.picks.iter().try_fold(Vec::new(), |joint, pick| {
            let (so_far, own) = (Sizes(&joint), Sizes(pick.indices.shape()));
            let both = wgtensor::binding::broadcast_shapes(so_far.0, own.0).map(|both| both.to_vec());
            both.map_err(|_| error!(Index, "indices of shapes {so_far} and {own} do not broadcast"))
        })
    }
}

/// Checks what can be known now of `indices` into `shape` from `axis` on.
fn pick(part: &Index, indices: &Array, shape: &[usize], axis: usize) -> Result<Pick> {
    let (dtype, given, whole) = (indices.dtype, Sizes(indices.shape()), Sizes(shape));
    if dtype == DType::Bool {
        let fits = given.0.iter().zip(&shape[axis..]).all(|(&own, &size)| own == size || own == 0);
        ensure!(fits, Index, "a mask of shape {given} does not fit shape {whole} from axis {axis} on");
        let mask = indices.tensor()?;
        return Ok(Pick { indices: if mask.rank() == 0 { mask.unsqueeze(0)? } else { mask }, is_in_range: true });
    }
    ensure!(dtype.kind() == Kind::Int, Index, "an index is an array of ints or bools, not an array of {dtype}");
    let (size, is_empty) = (shape[axis] as i128, indices.size() == 0);
    ensure!(size > 0 || is_empty, Index, "axis {axis} of shape {whole} has no index to take");
    if let Index::Bounded(_, least, greatest) = *part {
        for index in [least, greatest] {
            let fits = (-size..size).contains(&index) || is_empty;
            ensure!(fits, Index, "index {index} is out of range for axis {axis} of shape {whole}");
        }
    }
    Ok(Pick { indices: indices.tensor()?, is_in_range: is_empty || matches!(part, Index::Bounded(..)) })
}
