//! Chooses kernels and their parameters for a piece of work. Nothing here knows of wgpu.

mod capabilities;
mod draft;
mod gather;
mod launch;
mod map;
mod matmul;
mod pieces;
mod reduce;
mod reducer;
mod scan;
mod sharing;
mod tuning;
mod window;

pub use capabilities::Capabilities;
pub use launch::Launch;
pub use reduce::Reduction;
pub use reducer::Reducer;
pub use tuning::{KERNEL_CODE, SHORT_TRIPS, THREAD_TRIPS, Tuning, UNROLLED_CODE};

use crate::dtype::{Constant, DType};
use crate::error::Result;
use crate::kernel::{Program, Step, Value, Weight};
use crate::layout::{Layout, PerAxis};

/// Kernels may move this many bytes at once, so buffers are padded to a multiple of it.
pub const PADDING: u64 = 64;

/// The code weight of finding, loading and unpacking one element...
const ACCESS_CODE: u32 = 4;
/// ...and the instructions that it takes as long as.
pub const ACCESS_WORK: u32 = 8;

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

/// A fused expression with its operands.
#[derive(Clone, Debug, Default)]
pub struct Expression {
    pub shape: PerAxis<usize>,
    pub program: Program,
    pub inputs: Vec<Place>,
    pub scalars: Vec<Constant>,
    /// Of one element.
    pub weight: Weight,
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

impl Expression {
    /// The elements at `place`, unchanged.
    pub fn of(place: Place) -> Self {
        let program = Program { values: vec![Value::Input(place.dtype)] };
        Self { shape: place.layout.shape().into(), program, inputs: vec![place], ..Self::default() }
    }

    /// What a kernel's template computed, unchanged.
    pub fn product(dtype: DType) -> Self {
        Self { program: Program { values: vec![Value::Product(dtype)] }, ..Self::default() }
    }

    /// The expression under a view, which `view` makes of each of its operands.
    pub fn viewed(mut self, view: impl Fn(&Layout) -> Layout) -> Self {
        self.shape = view(&Layout::new(self.shape.iter().map(|&size| (size, 0)), 0)).shape().into();
        for input in &mut self.inputs {
            input.layout = view(&input.layout);
        }
        self
    }

    /// The input with the most bytes to read, whose layout should decide the order of the work.
    fn main_input(&self) -> Option<&Place> {
        let stored = self.inputs.iter().rev().filter(|input| input.slot.is_some());
        stored.max_by_key(|input| input.dtype.bytes_for(input.layout.distinct().len()))
    }

    /// How many elements along `axes` fill a 16-byte load of the widest input that varies along them, or of `dtype`.
    fn lanes_along(&self, axes: &[usize], dtype: DType) -> usize {
        let varies =
            |input: &&Place| input.slot.is_some() && axes.iter().any(|&axis| input.layout.strides()[axis] != 0);
        let sizes = self.inputs.iter().filter(varies).map(|input| input.dtype.size_in_bytes());
        16 / sizes.fold(dtype.size_in_bytes(), usize::max)
    }

    /// The code that a driver compiles for one element, loads included.
    fn code(&self) -> u32 {
        self.weight.compiled().saturating_add(ACCESS_CODE * self.inputs.len() as u32)
    }

    /// An estimate of the instructions for one element, loads and the store included.
    fn work(&self) -> u64 {
        u64::from(self.weight.compiled()) + u64::from(ACCESS_WORK) * (self.inputs.len() as u64 + 1)
    }
}

/// The number of indices that `axes` of `shape` span.
fn count(shape: &[usize], axes: &[usize]) -> usize {
    axes.iter().map(|&axis| shape[axis]).product()
}

#[cfg(test)]
mod tests;
