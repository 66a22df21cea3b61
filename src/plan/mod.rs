//! Chooses kernels and their parameters for a piece of work. Nothing here knows of wgpu.
//!
//! Each family has a folder with a file for each of its strategies on a GPU. `software/` has those for software adapters.

mod budgets;
mod capabilities;
mod draft;
mod expression;
mod gather;
mod launch;
mod map;
mod matmul;
mod reduce;
mod scan;
mod software;
mod window;

pub use budgets::{GPU_THREADS, KERNEL_CODE, SHORT_TRIPS, THREAD_TRIPS, UNROLLED_CODE};
pub use capabilities::{Capabilities, Tuning};
pub use expression::{ACCESS_WORK, Expression};
pub use launch::Launch;
pub use matmul::Orientation;
pub use reduce::{Reducer, Reduction};
pub use software::THREADS as SOFTWARE_THREADS;

use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::{Step, Weight};
use crate::layout::Layout;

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
        Self { device, slots: Vec::new(), launches: Vec::new() }
    }

    pub fn add_slot(&mut self, bytes: u64) -> Slot {
        self.slots.push(bytes);
        self.slots.len() - 1
    }

    /// A new row-major tensor.
    pub fn add_tensor(&mut self, dtype: DType, shape: &[usize]) -> Result<Place> {
        let slot = self.add_slot(self.device.stored_bytes(dtype, shape)?);
        Ok(Place { slot: Some(slot), dtype, layout: Layout::contiguous(shape) })
    }

    /// The weight of the library's function of `dtype` whose name goes on with `words`.
    fn weigh(&self, dtype: DType, words: &[&str]) -> Weight {
        self.device.library().weight(&[&[dtype.wgsl()], words].concat().join("_"))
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
mod tests;
