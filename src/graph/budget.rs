//! How much goes into one kernel.

use std::ops::Add;

use crate::dtype::DType;
use crate::kernel::Weight;
use crate::plan::{ACCESS_WORK, Capabilities, KERNEL_CODE, Reducer, SHORT_TRIPS, THREAD_TRIPS, UNROLLED_CODE};
use crate::runtime::Storage;

/// Has many divisors, so that a loop's body of few ops is cut at the same place each time and reuses its pipeline.
const STEPS: u32 = 60;
const READS: u32 = 16;
/// Of code that loops, a thread computes at most 64 elements. A step that loops longer gets a kernel of its own.
const ELEMENT_TRIPS: u32 = THREAD_TRIPS / 64;
/// A graph of more than a few buffers is cut once it keeps this many bytes alive.
const PINNED_BYTES: u64 = 512 << 20;
const FEW_BUFFERS: u32 = 4;
/// Where an intermediate is too large to store, a kernel takes up to this many steps, however slowly it compiles.
pub const MOST_STEPS: u32 = 256;
const MOST_READS: u32 = 4 * READS;
/// Such code leaves a thread one element, or the few that fill a word.
const MOST_TRIPS: u32 = THREAD_TRIPS / 8;

/// What fusing an expression takes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub weight: Weight,
    pub steps: u32,
    /// Loads for each element.
    pub reads: u32,
    pub buffers: u32,
    pub bindings: u32,
    pub bytes: u64,
}

impl Cost {
    pub fn of_step(weight: Weight) -> Self {
        Self { weight, steps: 1, ..Self::default() }
    }

    pub fn of_buffer(storage: &Storage, device: &Capabilities) -> Self {
        let bindings = device.bindings_for(storage.bytes) as u32;
        Self { reads: 1, buffers: 1, bindings, bytes: storage.bytes, ..Self::default() }
    }

    /// The instructions that computing one element again would take.
    pub fn effort(&self) -> u32 {
        self.weight.code.saturating_add(self.reads.saturating_mul(ACCESS_WORK))
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            weight: self.weight + other.weight,
            steps: self.steps.saturating_add(other.steps),
            reads: self.reads.saturating_add(other.reads),
            buffers: self.buffers.saturating_add(other.buffers),
            bindings: self.bindings.saturating_add(other.bindings),
            bytes: self.bytes.saturating_add(other.bytes),
        }
    }
}

/// The room that a kernel leaves for a fused expression.
#[derive(Clone, Copy)]
pub struct Budget {
    pub bindings: u32,
    weight: Weight,
    /// Whether a matrix product may be part of it, with the rest as its epilogue.
    pub takes_matmul: bool,
}

impl Budget {
    /// For an elementwise kernel whose result takes `taken` bindings.
    pub fn elementwise(device: &Capabilities, taken: usize) -> Self {
        let weight = Weight { code: KERNEL_CODE, trips: ELEMENT_TRIPS };
        Self { bindings: device.bindings.saturating_sub(taken) as u32, weight, takes_matmul: true }
    }

    /// For the producer in a kernel that has code and loops of its own, and needs `taken` bindings.
    pub fn producer(device: &Capabilities, taken: usize) -> Self {
        let weight = Weight { code: 2 * UNROLLED_CODE, trips: SHORT_TRIPS };
        Self { weight, takes_matmul: false, ..Self::elementwise(device, taken) }
    }

    /// For the producer of a reduction or scan that is computed in `dtype`, along rows of `len`.
    pub fn along_rows(device: &Capabilities, taken: usize, dtype: DType, len: usize) -> Self {
        let code = Reducer::fused_code(device, dtype, len);
        // One more binding may hold the partial results of long rows.
        Self {
            weight: Weight { code, trips: Reducer::producer_trips(dtype, len) },
            ..Self::producer(device, taken + 1)
        }
    }

    /// The same, in a kernel that computes a matrix product too.
    pub fn as_epilogue(self) -> Self {
        // One binding may hold the partial sums of a long product.
        Self {
            bindings: self.bindings.saturating_sub(1),
            weight: Weight { code: UNROLLED_CODE, trips: SHORT_TRIPS },
            ..self
        }
    }

    pub fn suits(&self, cost: &Cost) -> bool {
        self.can_run(cost)
            && cost.weight.compiled() <= self.weight.code
            && self.affords_loops(cost)
            && cost.steps <= STEPS
            && cost.reads <= READS
            && (cost.buffers <= FEW_BUFFERS || cost.bytes <= PINNED_BYTES)
    }

    /// Whether the loops in `cost` are short enough.
    pub fn affords_loops(&self, cost: &Cost) -> bool {
        cost.weight.trips <= self.weight.trips
    }

    /// Whether such a kernel works at all, however slowly.
    pub fn can_run(&self, cost: &Cost) -> bool {
        cost.bindings <= self.bindings
            && cost.steps <= MOST_STEPS
            && cost.reads <= MOST_READS
            && cost.weight.trips <= MOST_TRIPS
    }
}
