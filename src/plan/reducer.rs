//! The ops along axes that the reduction kernel runs.

use super::Capabilities;
use super::tuning::SHORT_TRIPS;
use crate::dtype::{DType, Kind};

/// The loop trips of the producers in a block of a long row, and in the whole of a short one. Up to these, the way in
/// which threads share a row does not depend on its producer.
const BLOCK_TRIPS: usize = 48;
const ROW_TRIPS: usize = 4096;
/// Shorter rows gain little from wide vectors, and more from fusing a heavy producer.
const WIDE_ROW: usize = 64;

/// An op of `shaders/ops/reductions.wgsl` or `statistics.wgsl`.
#[derive(Clone, Copy, Debug)]
pub struct Reducer {
    pub name: &'static str,
    pub(super) accumulator: Accumulator,
    /// Whether it gives a result for each element, as softmax does.
    pub applies: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Accumulator {
    pub name: &'static str,
    /// Its size, in values.
    pub fields: usize,
    /// Whether merging floats rounds.
    rounds: bool,
    /// Whether it holds an index, which is then the op's result.
    pub indexed: bool,
}

const fn arithmetic(name: &'static str, fields: usize) -> Accumulator {
    Accumulator { name, fields, rounds: true, indexed: false }
}

const fn search(name: &'static str, indexed: bool) -> Accumulator {
    Accumulator { name, fields: 1 + indexed as usize, rounds: false, indexed }
}

const MOMENTS: Accumulator = arithmetic("Moments", 4);
const EXPONENTIALS: Accumulator = arithmetic("Exponentials", 2);

impl Reducer {
    pub const SUM: Self = Self::per_row("sum", arithmetic("Sum", 1));
    pub const PROD: Self = Self::per_row("prod", arithmetic("Product", 1));
    pub const MEAN: Self = Self::per_row("mean", arithmetic("Sum", 1));
    pub const MAX: Self = Self::per_row("max", search("Greatest", false));
    pub const MIN: Self = Self::per_row("min", search("Least", false));
    pub const ARGMAX: Self = Self::per_row("argmax", search("Greatest_At", true));
    pub const ARGMIN: Self = Self::per_row("argmin", search("Least_At", true));
    pub const VAR: Self = Self::per_row("var", MOMENTS);
    pub const STD: Self = Self::per_row("std", MOMENTS);
    pub const LOGSUMEXP: Self = Self::per_row("logsumexp", EXPONENTIALS);
    pub const SOFTMAX: Self = Self::per_element("softmax", EXPONENTIALS);
    pub const LOG_SOFTMAX: Self = Self::per_element("log_softmax", EXPONENTIALS);
    pub const LAYER_NORM: Self = Self::per_element("layer_norm", MOMENTS);
    pub const RMS_NORM: Self = Self::per_element("rms_norm", arithmetic("Squares", 1));

    const fn per_row(name: &'static str, accumulator: Accumulator) -> Self {
        Self { name, accumulator, applies: false }
    }

    const fn per_element(name: &'static str, accumulator: Accumulator) -> Self {
        Self { name, accumulator, applies: true }
    }

    /// Whether its results on values of `dtype` depend on the order of the merges.
    pub(super) fn rounds(self, dtype: DType) -> bool {
        self.accumulator.rounds && dtype.kind() >= Kind::Float
    }

    /// The most times that a kernel repeats the code that produces its floats of `dtype`, before widening.
    pub fn producer_copies(dtype: DType) -> usize {
        if dtype.size_in_bytes() > 4 { 2 } else { 4 }
    }

    /// How many times as many elements a block of a row of `len` may take on `device`.
    pub fn widening(device: &Capabilities, len: usize) -> usize {
        if len >= WIDE_ROW { device.widening() } else { 1 }
    }

    /// The loop trips that producing one value may take without changing how a row of `len` is shared among threads.
    pub fn producer_trips(dtype: DType, len: usize) -> u32 {
        ((ROW_TRIPS / len.max(1)) as u32).clamp(Self::long_row_trips(dtype), SHORT_TRIPS)
    }

    /// The same for a row of any length.
    pub(super) fn long_row_trips(dtype: DType) -> u32 {
        (BLOCK_TRIPS / Self::producer_copies(dtype)) as u32
    }

    /// The dtype of its results on values of `dtype`.
    pub fn gives(self, dtype: DType) -> DType {
        if self.accumulator.indexed { DType::U32 } else { dtype }
    }
}
