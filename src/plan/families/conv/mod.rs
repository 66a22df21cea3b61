//! Convolutions: matrix products of the filters with the windows of the input, which are unfolded as they are read.

mod depthwise;
mod sweep;
mod windows;

use std::ops::Range;

pub use sweep::ConvAxis;
use sweep::Sweep;
pub(in crate::plan) use windows::Windows;

use super::matmul::{Factor, FactorSource, Product, THIN};
use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::Weight;
use crate::layout::{Layout, PerAxis};
use crate::plan::budgets::{SHORT_TRIPS, UNROLLED_CODE};
use crate::plan::{Call, Capabilities, Expression, Family, Place, Plan, Routine, Tuning, count};

/// With fewer products than this for each element of the input, a copy of it costs more than it saves.
const WORTH_A_COPY: usize = 64;

/// Of `[images, groups, channels, spatial..]` by `[groups, filters, channels, taps..]`, neither of them empty. It gives
/// `[images, groups, filters, spatial..]`.
#[derive(Hash)]
pub struct Convolution {
    pub name: &'static str,
    pub axes: PerAxis<ConvAxis>,
    pub is_transposed: bool,
    /// What its terms are summed in.
    pub dtype: DType,
}

/// The results of one sweep along each axis.
struct ConvPart<'a> {
    dtype: DType,
    windows: Windows<'a>,
    /// `[groups, filters, phases.., inner..]`, where the inner axes are in the order of the windows' elements.
    weights: Place,
    epilogue: &'a Expression,
    /// `[groups, filters, phases.., images, results..]`.
    target: &'a Place,
}

impl Routine for Convolution {
    fn name(&self) -> &'static str {
        self.name
    }

    fn family(&self) -> Family<'_> {
        Family::Convolution(self)
    }

    fn epilogue_room(&self, _: &Capabilities) -> Option<Weight> {
        Some(Weight { code: UNROLLED_CODE, trips: SHORT_TRIPS })
    }

    fn plan(&self, plan: &mut Plan, Call { operands, epilogue, targets }: Call) -> Result<()> {
        let [input, weights] = [0, 1].map(|operand| &operands[operand].values.inputs[0]);
        let (input, target) = (plan.with_channels_last_if_faster(input, weights)?, &targets[0]);
        let mut parts = vec![PerAxis::<Sweep>::new()];
        for (axis, settings) in self.axes.iter().enumerate() {
            let (taps, results) = (weights.layout.shape()[3 + axis], target.layout.shape()[3 + axis]);
            let sweeps = match self.is_transposed {
                true => settings.transposed(taps, results),
                false => vec![settings.forward(taps, results)],
            };
            let longer = |part: &PerAxis<Sweep>, sweep: &Sweep| part.iter().chain([sweep]).copied().collect();
            parts = parts.iter().flat_map(|part| sweeps.iter().map(|sweep| longer(part, sweep))).collect();
        }

        let epilogue = Expression { shape: target.layout.shape().into(), ..epilogue };
        for sweeps in &parts {
            let windows = Windows { input: &input, sweeps };
            let weights = Place { layout: weights_of(&windows, &weights.layout), ..*weights };
            let epilogue = epilogue.clone().viewed(|layout| results_of(sweeps, layout));
            let target = Place { layout: results_of(sweeps, &target.layout), ..*target };
            plan.convolve(ConvPart { dtype: self.dtype, windows, weights, epilogue: &epilogue, target: &target })?;
        }
        Ok(())
    }
}

/// The view of all `results` that [`ConvPart::target`] has.
fn results_of(sweeps: &[Sweep], results: &Layout) -> Layout {
    let axis = |axis: usize| (results.shape()[axis], results.strides()[axis]);
    let spatial = || sweeps.iter().zip(results.strides()[3..].iter().copied());
    let phases = spatial().map(|(sweep, stride)| (sweep.phases, stride));
    let own = spatial().map(|(sweep, stride)| (sweep.results, stride * sweep.result_step as i64));
    let first: i64 = spatial().map(|(sweep, stride)| sweep.first_result as i64 * stride).sum();
    Layout::new([axis(1), axis(2)].into_iter().chain(phases).chain([axis(0)]).chain(own), results.offset() + first)
}

/// The view of all `weights` that [`ConvPart::weights`] has.
fn weights_of(windows: &Windows, weights: &Layout) -> Layout {
    let spatial = || windows.sweeps.iter().zip(weights.strides()[3..].iter().copied());
    let phases = spatial().map(|(sweep, stride)| (sweep.phases, stride));
    let mut inner: PerAxis<_> = spatial().map(|(sweep, stride)| (sweep.taps, stride * sweep.tap_step)).collect();
    inner.insert(if windows.are_by_channels() { inner.len() } else { 0 }, (weights.shape()[2], weights.strides()[2]));
    let first: i64 = spatial().map(|(sweep, stride)| sweep.first_tap as i64 * stride).sum();
    Layout::new(weights.axes().take(2).chain(phases).chain(inner), weights.offset() + first)
}

impl ConvPart<'_> {
    /// The filters and their phases.
    fn row_axes(&self) -> Range<usize> {
        1..2 + self.windows.sweeps.len()
    }

    /// Of the weights. The target has its images and results there.
    fn inner_axes(&self) -> PerAxis<usize> {
        (self.row_axes().end..self.weights.layout.rank()).collect()
    }

    fn inner(&self) -> usize {
        count(self.weights.layout.shape(), &self.inner_axes())
    }
}

impl Plan<'_> {
    fn convolve(&mut self, mut part: ConvPart) -> Result<()> {
        let (rows, inner): (PerAxis<_>, _) = (part.row_axes().collect(), part.inner_axes());
        let is_depthwise = depthwise::suits(&part);
        // An index that stands for several strides takes divisions, on every step of the inner loop.
        let is_scattered = [&rows, &inner].iter().any(|axes| part.weights.layout.runs(axes.iter().copied()).len() > 1);
        if self.device.tuning == Tuning::Software && !is_depthwise {
            part.weights = self.reordered(&part.weights, &[&[0], &inner[..], &rows].concat())?;
        } else if is_scattered {
            part.weights = self.reordered(&part.weights, &[&[0], &rows[..], &inner].concat())?;
        }
        if is_depthwise {
            self.convolve_depthwise(&part);
            return Ok(());
        }

        let (table, shape, cols) = (part.windows.table(), part.target.layout.shape(), &inner);
        let values = [&part.weights, &table].map(|place| self.cast(Expression::of(place.clone()), part.dtype));
        let epilogue = self.taking(part.epilogue.clone(), part.dtype);
        let product = Product {
            dtype: part.dtype,
            a: Factor { place: &part.weights, values: &values[0], inner_axes: &inner, source: FactorSource::Matrices },
            b: Factor {
                place: &table,
                values: &values[1],
                inner_axes: &[],
                source: FactorSource::Windows(&part.windows),
            },
            epilogue: &epilogue,
            target: part.target,
            groups: [&[0], &rows, cols],
            batches: shape[0],
            height: count(shape, &rows),
            width: count(shape, cols),
            inner: part.inner(),
        };
        self.multiply(&product)
    }

    /// Windows start at any element, so only their channels can be loaded as vectors. A GPU's own arithmetic hides single
    /// loads, but its matrix units are too fast for that, and a software adapter pays for each load.
    fn with_channels_last_if_faster(&mut self, input: &Place, weights: &Place) -> Result<Place> {
        let ([_, filters, channels], taps) =
            (std::array::from_fn(|at| weights.layout.shape()[at]), &weights.layout.shape()[3..]);
        let is_on_units = self.device.matrix_size.is_some() && [input.dtype, weights.dtype] == [DType::F16; 2];
        let gains = match self.device.tuning {
            Tuning::Software => channels.is_multiple_of(4),
            Tuning::Gpu => is_on_units && channels.is_multiple_of(8) && filters > THIN,
        };
        let is_reused = filters * taps.iter().product::<usize>() >= WORTH_A_COPY;
        if !gains || !is_reused || input.layout.fastest_axis() == Some(2) {
            return Ok(input.clone());
        }
        let order: PerAxis<usize> = [0, 1].into_iter().chain(3..input.layout.rank()).chain([2]).collect();
        self.reordered(input, &order)
    }

    /// The same elements with their axes in this `order` in memory, if one binding holds such a copy.
    fn reordered(&mut self, place: &Place, order: &[usize]) -> Result<Place> {
        let source = Place { layout: place.layout.pick(order.iter().copied()), ..*place };
        if source.layout.is_contiguous() || place.dtype.bytes_for(place.layout.len()) > self.device.max_partial_bytes()
        {
            return Ok(place.clone());
        }
        let copy = self.add_tensor(place.dtype, source.layout.shape())?;
        self.map(&Expression::of(source), &copy);
        let back = (0..order.len()).filter_map(|axis| order.iter().position(|&moved| moved == axis));
        Ok(Place { layout: copy.layout.pick(back), ..copy })
    }
}
