//! Chooses kernels and their parameters for a piece of work. Nothing here knows of wgpu.
//!
//! This folder is the framework, and `families/` has what is planned with it.

mod budgets;
mod capabilities;
mod draft;
mod draws;
mod expression;
pub mod families;
mod launch;
mod routine;
mod window;

pub use budgets::{GPU_THREADS, THREAD_TRIPS};
pub use capabilities::{Capabilities, Tuning};
pub use expression::{ACCESS_WORK, Expression, Uniform};
pub use families::assemble::Assemble;
pub use families::attention::{Attend, AttendBackwards};
pub use families::conv::{ConvAxis, Convolution};
pub use families::count::Count;
pub use families::fft::{Fourier, share_of_turn};
pub use families::gather::Gather;
pub use families::matmul::{Matmul, UnitKernel};
#[cfg(not(target_family = "wasm"))]
pub use families::matmul::{OnUnits, Orientation};
pub use families::quantized::QuantizedProduct;
pub use families::reduce::{Reduce, Reducer};
pub use families::scan::Cumulative;
pub use families::scatter::Scatter;
pub use families::search::Search;
pub use families::software::THREADS as SOFTWARE_THREADS;
pub use families::sort::{Sort, Sorted};
pub use launch::Launch;
pub use routine::{Call, Family, Input, Room, Routine};

use crate::dtype::DType;
use crate::error::{Result, ensure};
use crate::kernel::{Role, Step, Weight};
use crate::layout::Layout;
use crate::text::Joined;

/// Kernels may move this many bytes at once, so buffers are padded to a multiple of it.
pub const PADDING: u64 = 64;

/// A buffer, by its position among a [`Plan`]'s.
pub type Slot = usize;

/// Kernel launches, and the sizes of the buffers between them.
pub struct Plan<'a> {
    pub device: &'a Capabilities,
    /// The bytes of each slot.
    pub slots: Vec<u64>,
    pub launches: Vec<Launch>,
    /// How many of the launches only copy what a routine then updates.
    pub copying_launches: usize,
    /// The slot in which kernels report bad input.
    pub fault: Option<Slot>,
    /// Whether the device's matrix units get a kernel right.
    pub trusts_matrix_units: &'a dyn Fn(UnitKernel) -> bool,
}

/// Elements in a buffer.
#[derive(Clone, Debug)]
pub struct Place {
    /// With `None`, there is no buffer and each element is its own index.
    pub slot: Option<Slot>,
    pub dtype: DType,
    pub layout: Layout,
}

impl<'a> Plan<'a> {
    pub fn new(device: &'a Capabilities) -> Self {
        Self {
            device,
            slots: Vec::new(),
            launches: Vec::new(),
            copying_launches: 0,
            fault: None,
            trusts_matrix_units: &|_| false,
        }
    }

    pub fn add_slot(&mut self, bytes: u64) -> Slot {
        self.slots.push(bytes);
        self.slots.len() - 1
    }

    /// Three words that start as zeros. If a kernel changes them, the routine's results are an error.
    pub fn add_fault(&mut self) -> Slot {
        let slot = self.add_slot(12);
        *self.fault.insert(slot)
    }

    /// Copies `base` to `target`, unless that turns out to be in the same buffer. It has to come before any other launch.
    pub fn start_from(&mut self, base: &Expression, target: &Place) {
        self.map(base, target);
        self.copying_launches = self.launches.len();
    }

    /// Refuses more buffers than a kernel can bind, and scratch memory that its one binding does not hold.
    pub fn check_bindings(&self) -> Result<()> {
        for launch in &self.launches {
            let needed: usize = launch.kernel.buffers.iter().map(|buffer| 1 + usize::from(buffer.segmented)).sum();
            let limit = self.device.bindings;
            ensure!(needed <= limit, Limit, "it takes {needed} storage bindings, past this device's limit of {limit}");
        }
        let limit = self.device.max_partial_bytes();
        for (buffer, &(slot, _)) in
            self.launches.iter().flat_map(|launch| launch.kernel.buffers.iter().zip(&launch.slots))
        {
            let bytes = self.slots[slot];
            let fits = bytes <= limit || !matches!(buffer.role, Role::Own { .. });
            ensure!(fits, TooLarge, "its partial results take {bytes} bytes, past this device's limit of {limit}");
        }
        Ok(())
    }

    /// A new row-major tensor.
    pub fn add_tensor(&mut self, dtype: DType, shape: &[usize]) -> Result<Place> {
        let slot = self.add_slot(self.device.stored_bytes(dtype, shape)?);
        Ok(Place { slot: Some(slot), dtype, layout: Layout::contiguous(shape) })
    }

    /// The weight of the library's function of `dtype` whose name goes on with `words`.
    fn weigh(&self, dtype: DType, words: &[&str]) -> Weight {
        self.device.library().weight(&[&[dtype.wgsl()], words].concat().joined("_"))
    }

    /// `epilogue` on a product of `dtype`, which it first casts to the dtype that it took so far.
    fn taking(&self, mut epilogue: Expression, dtype: DType) -> Expression {
        if let Some(taken) = epilogue.program.products().next() {
            epilogue.weight = epilogue.weight + self.cast(Expression::product(dtype), taken).weight;
        }
        epilogue.program.take_product_as(dtype);
        epilogue
    }

    /// `expression` with its result cast to `dtype`.
    pub fn cast(&self, mut expression: Expression, dtype: DType) -> Expression {
        let from = expression.program.dtype();
        if from != dtype {
            expression.weight =
                expression.weight + Step::cast(from, dtype).weight([from].into_iter(), self.device.library());
            expression.program.cast(dtype);
        }
        expression
    }
}

/// The number of indices that `axes` of `shape` span.
fn count(shape: &[usize], axes: &[usize]) -> usize {
    axes.iter().map(|&axis| shape[axis]).product()
}

#[cfg(test)]
pub mod tests;
