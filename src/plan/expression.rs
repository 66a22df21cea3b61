//! A fused expression with the tensors that it reads.

use super::Place;
use super::budgets::stored_lanes;
use crate::dtype::{Constant, DType};
use crate::kernel::{Program, ProgramValue, Weight};
use crate::layout::{Layout, PerAxis};

/// The code weight of finding, loading and unpacking one element...
const ACCESS_CODE: u32 = 4;
/// ...and the instructions that it takes as long as.
pub const ACCESS_WORK: u32 = 8;

/// A value that is the same for every element.
#[derive(Clone, Copy, Debug)]
pub enum Uniform {
    Fixed(Constant),
    /// The one at this position among those that a plan is run with.
    Given(usize, DType),
}

impl Uniform {
    pub fn dtype(self) -> DType {
        match self {
            Self::Fixed(constant) => constant.dtype,
            Self::Given(_, dtype) => dtype,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Expression {
    pub shape: PerAxis<usize>,
    pub program: Program,
    pub inputs: Vec<Place>,
    /// The whole buffer behind each of the program's lookups.
    pub tables: Vec<Place>,
    pub scalars: Vec<Uniform>,
    /// Where the program's side results go.
    pub side_targets: Vec<Place>,
    /// Of one element.
    pub weight: Weight,
}

impl Expression {
    /// The elements at `place`, unchanged.
    pub fn of(place: Place) -> Self {
        let program = Program::of(ProgramValue::Input(place.dtype));
        Self { shape: place.layout.shape().into(), program, inputs: vec![place], ..Self::default() }
    }

    /// What a kernel's template computed, unchanged.
    pub fn product(dtype: DType) -> Self {
        Self { program: Program::of(ProgramValue::Product(dtype)), ..Self::default() }
    }

    /// The expression under a view, which `view` makes of each of its operands.
    pub fn viewed(mut self, view: impl Fn(&Layout) -> Layout) -> Self {
        self.shape = view(&Layout::new(self.shape.iter().map(|&size| (size, 0)), 0)).shape().into();
        for place in self.inputs.iter_mut().chain(&mut self.side_targets) {
            place.layout = view(&place.layout);
        }
        self
    }

    /// Adds the values of `other`, which has its shape, and returns the position of that one's result.
    pub(super) fn append(&mut self, other: &Self) -> usize {
        self.inputs.extend_from_slice(&other.inputs);
        self.tables.extend_from_slice(&other.tables);
        self.scalars.extend_from_slice(&other.scalars);
        self.weight = self.weight + other.weight;
        self.program.append(&other.program)
    }

    /// Every tensor that it reads or writes, but for its result.
    pub(super) fn places(&self) -> impl Iterator<Item = &Place> + Clone {
        self.inputs.iter().chain(&self.side_targets).chain(&self.tables)
    }

    /// How many of its results along `axes` a thread stores together.
    pub(super) fn stored_lanes(&self, axes: &[usize], target: &Place) -> usize {
        let dtypes = || self.side_targets.iter().chain([target]).map(|place| place.dtype);
        let widest = dtypes().max_by_key(|dtype| dtype.size_in_bytes()).unwrap_or(target.dtype);
        let narrowest = dtypes().map(DType::size_in_bytes).min().unwrap_or(1);
        if axes.is_empty() { 1 } else { stored_lanes(self.lanes_along(axes, widest), narrowest, self.code()) }
    }

    /// The input with the most bytes to read, whose layout should decide the order of the work.
    pub(super) fn main_input(&self) -> Option<&Place> {
        let stored = self.inputs.iter().rev().filter(|input| input.slot.is_some());
        stored.max_by_key(|input| input.dtype.bytes_for(input.layout.distinct().len()))
    }

    /// How many elements along `axes` fill a 16-byte load of the widest input that varies along them, or of `dtype`.
    pub(super) fn lanes_along(&self, axes: &[usize], dtype: DType) -> usize {
        let varies =
            |input: &&Place| input.slot.is_some() && axes.iter().any(|&axis| input.layout.strides()[axis] != 0);
        let sizes = self.inputs.iter().filter(varies).map(|input| input.dtype.size_in_bytes());
        16 / sizes.fold(dtype.size_in_bytes(), usize::max)
    }

    /// The code that a driver compiles for one element, loads included.
    pub(super) fn code(&self) -> u32 {
        self.weight.compiled().saturating_add(ACCESS_CODE * self.places().count() as u32)
    }

    /// An estimate of the instructions for one element, loads and the store included.
    pub(super) fn work(&self) -> u64 {
        u64::from(self.weight.compiled()) + u64::from(ACCESS_WORK) * (self.places().count() as u64 + 1)
    }
}
