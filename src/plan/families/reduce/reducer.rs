//! The ops along axes that the reduction and scan kernels run, and their accumulators.

use crate::dtype::{DType, Kind};
use crate::kernel::Weight;
use crate::plan::budgets::{SHORT_TRIPS, UNROLLED_CODE};
use crate::plan::{Capabilities, Plan, Room, Tuning};

/// The loop trips of the producers in a block of a long row, and in the whole of a short one. Up to these, the way in
/// which threads share a row does not depend on its producer.
const BLOCK_TRIPS: usize = 48;
const ROW_TRIPS: usize = 4096;

/// An op under `shaders/ops/`, in the form that `sums.wgsl` describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reducer {
    pub name: &'static str,
    pub(in crate::plan) accumulator: Accumulator,
    /// Whether it gives a result for each element, as softmax does.
    pub applies: bool,
}

/// Named as in the library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::plan) enum Accumulator {
    Sum,
    Running,
    Mean,
    Product,
    Greatest,
    Least,
    GreatestAt,
    LeastAt,
    Moments,
    Squares,
    Exponentials,
    Covariance,
}

impl Accumulator {
    pub fn name(self) -> &'static str {
        match self {
            Self::Sum => "Sum",
            Self::Running => "Running",
            Self::Mean => "Mean",
            Self::Product => "Product",
            Self::Greatest => "Greatest",
            Self::Least => "Least",
            Self::GreatestAt => "Greatest_At",
            Self::LeastAt => "Least_At",
            Self::Moments => "Moments",
            Self::Squares => "Squares",
            Self::Exponentials => "Exponentials",
            Self::Covariance => "Covariance",
        }
    }

    /// The most bytes that it takes in an array, on values of `dtype`.
    pub fn bytes(self, dtype: DType) -> usize {
        let size = dtype.size_in_bytes();
        match self {
            Self::Product if dtype.kind() == Kind::Complex => size + 16,
            Self::Product if dtype.is_float() => 2 * size + 8,
            Self::Sum | Self::Running | Self::Product | Self::Greatest | Self::Least => size,
            Self::Mean | Self::GreatestAt | Self::LeastAt | Self::Squares | Self::Exponentials => 2 * size,
            Self::Moments => 3 * size + 8,
            Self::Covariance => 3 * size + 12,
        }
    }

    /// Whether it holds an index, which is then the op's result.
    pub fn is_indexed(self) -> bool {
        matches!(self, Self::GreatestAt | Self::LeastAt)
    }

    /// Whether it is made of a block at once, for little more than one merge.
    pub fn takes_blocks(self) -> bool {
        matches!(self, Self::Moments | Self::Squares)
    }
}

impl Reducer {
    pub const SUM: Self = Self::per_row("sum", Accumulator::Sum);
    pub const PROD: Self = Self::per_row("prod", Accumulator::Product);
    pub const MEAN: Self = Self::per_row("mean", Accumulator::Mean);
    pub const MAX: Self = Self::per_row("max", Accumulator::Greatest);
    pub const MIN: Self = Self::per_row("min", Accumulator::Least);
    pub const ARGMAX: Self = Self::per_row("argmax", Accumulator::GreatestAt);
    pub const ARGMIN: Self = Self::per_row("argmin", Accumulator::LeastAt);
    pub const VAR: Self = Self::per_row("var", Accumulator::Moments);
    pub const STD: Self = Self::per_row("std", Accumulator::Moments);
    pub const LOGSUMEXP: Self = Self::per_row("logsumexp", Accumulator::Exponentials);
    pub const SOFTMAX: Self = Self::per_element("softmax", Accumulator::Exponentials);
    pub const LOG_SOFTMAX: Self = Self::per_element("log_softmax", Accumulator::Exponentials);
    pub const LAYER_NORM: Self = Self::per_element("layer_norm", Accumulator::Moments);
    pub const RMS_NORM: Self = Self::per_element("rms_norm", Accumulator::Squares);
    pub const LAYER_NORM_GRADIENT: Self = Self::per_element("layer_norm_gradient", Accumulator::Covariance);
    pub const RMS_NORM_GRADIENT: Self = Self::per_element("rms_norm_gradient", Accumulator::Covariance);

    const fn per_row(name: &'static str, accumulator: Accumulator) -> Self {
        Self { name, accumulator, applies: false }
    }

    const fn per_element(name: &'static str, accumulator: Accumulator) -> Self {
        Self { name, accumulator, applies: true }
    }

    /// Whether its results on values of `dtype` depend on the order of the merges.
    pub(in crate::plan) fn rounds(self, dtype: DType) -> bool {
        use Accumulator::{Greatest, GreatestAt, Least, LeastAt};
        dtype.kind() >= Kind::Float && !matches!(self.accumulator, Greatest | Least | GreatestAt | LeastAt)
    }

    /// Whether it adds floats, whose errors grow with the length of a chain of merges.
    pub(in crate::plan) fn adds_floats(self, dtype: DType) -> bool {
        self.rounds(dtype) && self.accumulator != Accumulator::Product
    }

    /// The code that takes one value of `dtype` into its accumulator.
    pub(in crate::plan) fn merge_code(self, plan: &Plan, dtype: DType) -> u32 {
        ["lift", "merge"].map(|step| plan.weigh(dtype, &[self.accumulator.name(), step]).compiled()).iter().sum()
    }

    /// A sum that starts from -0, as a sequential one that starts from its first term does.
    pub(in crate::plan) fn keeping_signed_zeros(self, dtype: DType) -> Self {
        Self { accumulator: if self.adds_floats(dtype) { Accumulator::Running } else { self.accumulator }, ..self }
    }

    /// The usual number of times that a kernel repeats the code that produces its floats of `dtype`.
    pub(in crate::plan) fn producer_copies(dtype: DType) -> usize {
        if dtype.size_in_bytes() > 4 { 2 } else { 4 }
    }

    /// The code that may produce one value of `dtype` in a row of `len`, or follow one of its results.
    pub(in crate::plan) fn fused_code(device: &Capabilities, dtype: DType, len: usize) -> u32 {
        let widening = match device.tuning {
            Tuning::Gpu => 2,
            Tuning::Software => crate::plan::families::software::widening(device, len),
        };
        4 * UNROLLED_CODE / (Self::producer_copies(dtype) * widening) as u32
    }

    /// The room for producing one such value without changing how the row is shared among threads.
    pub(in crate::plan) fn producer_room(device: &Capabilities, dtype: DType, len: usize, bindings: usize) -> Room {
        let trips = Self::spare_trips(len).max(Self::long_row_trips(dtype));
        // One binding may hold the partial results of long rows.
        Room {
            weight: Weight { code: Self::fused_code(device, dtype, len), trips },
            bindings: bindings.saturating_sub(1),
        }
    }

    /// The loop trips for each element of a row of `len` that no plan has to make room for.
    pub(in crate::plan) fn spare_trips(len: usize) -> u32 {
        ((ROW_TRIPS / len.max(1)) as u32).min(SHORT_TRIPS)
    }

    /// Those that every plan makes room for.
    pub(in crate::plan) fn long_row_trips(dtype: DType) -> u32 {
        (BLOCK_TRIPS / Self::producer_copies(dtype)) as u32
    }

    /// The dtype of its results on values of `dtype`.
    pub fn gives(self, dtype: DType) -> DType {
        if self.accumulator.is_indexed() { DType::U32 } else { dtype }
    }
}
