//! What a family of ops tells the scheduler, and how it is asked for its launches.

use std::any::TypeId;
use std::hash::{Hash, Hasher};

use super::budgets::{KERNEL_CODE, THREAD_TRIPS};
use super::families::linalg::{Elimination, Reflect, Schur};
use super::{
    Assemble, Attend, AttendBackwards, Capabilities, Convolution, Count, Cumulative, Expression, Fourier, Gather,
    Matmul, Place, Plan, QuantizedProduct, Reduce, Scatter, Sort,
};
use crate::error::Result;
use crate::kernel::Weight;

/// An op that is not elementwise. It may take any number of launches, and scratch memory.
///
/// Its hash has to cover all that its plan depends on beside its operands and results, since plans are cached by it.
pub trait Routine: Fingerprint + Send + Sync {
    /// What its errors start with.
    fn name(&self) -> &'static str;

    /// Which it is, for its gradient and its batch rule.
    fn family(&self) -> Family<'_>;

    /// How much elementwise work it computes in reading an operand, given that its results leave `bindings` free. With
    /// `None` the operand is stored first.
    fn operand_room(&self, _operand: usize, _device: &Capabilities, _bindings: usize) -> Option<Room> {
        None
    }

    /// How much elementwise work it applies to its one result before storing that. One binding is left it for scratch.
    fn epilogue_room(&self, _device: &Capabilities) -> Option<Weight> {
        None
    }

    /// The same where that result is too large to store, so that only an epilogue to a narrower dtype lets it run.
    fn narrowing_room(&self, device: &Capabilities) -> Option<Weight> {
        self.epilogue_room(device)
    }

    /// Whether its result is its first operand with some changes, so that it begins with [`Plan::start_from`].
    fn updates(&self) -> bool {
        false
    }

    /// Whether it moves its operands to fixed places, so that its gradient depends on no value.
    fn only_moves(&self) -> bool {
        false
    }

    /// Whether `synchronize` finishes it, where the program still holds it.
    fn is_awaited(&self) -> bool {
        true
    }

    /// Adds its launches. No result is empty.
    fn plan(&self, plan: &mut Plan, call: Call) -> Result<()>;

    /// The error for the words that its kernels left in the slot of [`Plan::add_fault`].
    fn explain_fault(&self, _report: [u32; 3]) -> Result<()> {
        Ok(())
    }
}

/// What the tables of gradients and of batch rules are matched on, so that a routine compiles only with a row in each. Those
/// rules are no methods of theirs, so that a program links them only if it uses them.
pub enum Family<'a> {
    Assemble(&'a Assemble),
    Attend(&'a Attend),
    AttendBackwards(&'a AttendBackwards),
    Convolution(&'a Convolution),
    Count(&'a Count),
    Cumulative(&'a Cumulative),
    Elimination(&'a Elimination),
    Fourier(&'a Fourier),
    Gather(&'a Gather),
    Matmul(&'a Matmul),
    /// Another step of a factorisation. Its operands and results start with an axis of matrices, each of which it takes alone.
    Matrices,
    QuantizedProduct(&'a QuantizedProduct),
    Reduce(&'a Reduce),
    Reflect(&'a Reflect),
    Rejection,
    Scatter(&'a Scatter),
    Schur(&'a Schur),
    Search,
    Sort(&'a Sort),
}

/// The room that a kernel leaves for a fused expression.
#[derive(Clone, Copy)]
pub struct Room {
    pub weight: Weight,
    pub bindings: usize,
}

impl Room {
    /// That in an elementwise kernel. Of code that loops, its threads compute at most 64 elements.
    pub fn elementwise(bindings: usize) -> Self {
        Self { weight: Weight { code: KERNEL_CODE, trips: THREAD_TRIPS / 64 }, bindings }
    }
}

/// The tensors of one call of a routine.
pub struct Call {
    pub operands: Vec<Input>,
    /// Takes the first result, in its own dtype, as its product.
    pub epilogue: Expression,
    pub targets: Vec<Place>,
}

pub struct Input {
    /// With what is fused into it.
    pub values: Expression,
    /// The same as if it were stored, for choices that must not depend on that. Nothing may read from this.
    pub as_stored: Expression,
}

/// [`Hash`] for a trait object.
pub trait Fingerprint {
    fn fingerprint(&self, state: &mut dyn Hasher);
}

impl<T: Hash + 'static> Fingerprint for T {
    fn fingerprint(&self, mut state: &mut dyn Hasher) {
        (TypeId::of::<T>(), self).hash(&mut state);
    }
}
