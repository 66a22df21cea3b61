//! Factorisations. Every operand and result here is `[matrices, rows, cols]`, in f32, f64, c64 or c128.
//!
//! Matrices that fit in workgroup memory take one launch. Larger ones are changed in place by many, so these kernels
//! bind their buffers themselves. They do so before any port, which makes those bindings 1, 2 and so on.

/// The [`Strategy`](crate::kernel::Strategy) of a kernel that works in teams.
macro_rules! in_teams {
    ($name:literal $(, $part:literal)*) => {
        $crate::kernel::strategy!($name, "linalg/scalars", "linalg/teams", "parts/team" $(, $part)*)
    };
}

mod balance;
mod blocked;
mod elimination;
mod householder;
mod jacobi;
mod panel;
mod qr;
mod reduction;
mod schur;
mod tridiagonal;

pub use balance::{Balance, BlockOffsets, SIZE_FRACTION};
pub use elimination::{Elimination, Job, Triangle};
pub use householder::Reflect;
pub use jacobi::Jacobi;
pub use qr::{BlockedQr, SmallQr};
pub use reduction::{Condense, Form};
pub use schur::{Eigenvectors, Schur};
pub use tridiagonal::Tridiagonal;

use crate::dtype::DType;
use crate::error::{Error, Result, ensure, error};
use crate::kernel::{Function, Hole, ProgramValue, Step, Strategy};
use crate::op::{self, Op};
use crate::plan::draft::Draft;
use crate::plan::window::Window;
use crate::plan::{ACCESS_WORK, Capabilities, Expression, Matmul, Place, Plan, Slot, Tuning};

/// The threads of a workgroup that holds small matrices. More would leave each of them too little memory.
const SMALL_THREADS: usize = 64;
/// The workgroup memory that such a workgroup takes at most, which is what wgpu's downlevel limits allow.
const WORKGROUP_BYTES: usize = 16_352;
/// Of that, the teams need this much to pass values.
const EXCHANGE_BYTES: usize = 16 * SMALL_THREADS + 32;
/// Rows of scratch matrices start at a multiple of this many entries, so that products of their blocks share kernels.
const ALIGNMENT: usize = 8;
/// The instructions that an access takes as long as, where it has a cache line to itself.
const LINE_WORK: u64 = 32 * ACCESS_WORK as u64;

/// Single entries of a stack of matrices.
const ENTRIES: Window = Window { groups: [&[0], &[1], &[2]], block: [1, 1] };
const TRANSPOSED: Window = Window { groups: [&[0], &[2], &[1]], block: [1, 1] };

/// The entries that one workgroup can hold.
fn capacity(device: &Capabilities, dtype: DType) -> usize {
    (device.workgroup_bytes.min(WORKGROUP_BYTES) - EXCHANGE_BYTES) / dtype.size_in_bytes()
}

/// The first on a GPU, and the second on a software adapter.
fn tuned<T>(device: &Capabilities, [gpu, software]: [T; 2]) -> T {
    if device.tuning == Tuning::Gpu { gpu } else { software }
}

/// How a launch's threads share its units of work, as `linalg/teams.wgsl` describes it.
#[derive(Clone, Copy)]
struct Teams {
    units: usize,
    threads: usize,
    size: usize,
    /// Whether neighbouring threads belong to neighbouring teams.
    are_interleaved: bool,
}

impl Teams {
    /// Of about `lanes` threads each.
    fn new(device: &Capabilities, units: usize, lanes: usize) -> Self {
        let threads = device.threads();
        Self { units, threads, size: lanes.next_power_of_two().min(threads), are_interleaved: false }
    }

    /// The same for units that each keep `entries` in workgroup memory, which may take larger teams.
    fn holding(device: &Capabilities, dtype: DType, units: usize, entries: usize, lanes: usize) -> Self {
        let fewest = SMALL_THREADS.div_ceil((capacity(device, dtype) / entries).max(1));
        let size = lanes.max(fewest).next_power_of_two().min(SMALL_THREADS);
        Self { units, threads: SMALL_THREADS, size, are_interleaved: false }
    }

    fn groups(&self) -> usize {
        self.units.div_ceil(self.threads / self.size)
    }
}

impl<'d> Plan<'d> {
    /// A draft with the variables of `linalg/scalars.wgsl`.
    fn on_matrices(&mut self, strategy: &'static Strategy, dtype: DType, threads: usize) -> Draft<'_, 'd> {
        Draft::with_threads(self, strategy, threads)
            .computing_in(dtype)
            .hole("R", Hole::Type(dtype.part()))
            .number("Words", dtype.size_in_bytes() / 4)
    }

    /// The same, and those of `linalg/teams.wgsl`.
    fn with_teams(&mut self, strategy: &'static Strategy, dtype: DType, teams: Teams) -> Draft<'_, 'd> {
        let lane_shift = if teams.are_interleaved { (teams.threads / teams.size).ilog2() } else { 0 };
        self.on_matrices(strategy, dtype, teams.threads)
            .barriers(true)
            .teams(teams.size, Hole::Name("[0]"))
            .param("lane_shift", lane_shift as usize)
            .param("units", teams.units)
    }

    /// The instructions of `trips` loop trips that each multiply and add.
    fn work_of(&self, dtype: DType, trips: usize) -> u64 {
        trips as u64 * u64::from(self.weigh(dtype, &["accumulate"]).code + 4 * ACCESS_WORK)
    }

    /// The instructions of `terms` multiplications and additions, and of `accesses` that go through memory in order.
    fn streaming_work(&self, dtype: DType, terms: usize, accesses: usize) -> u64 {
        let words = (accesses * dtype.size_in_bytes() / 4) as u64;
        terms as u64 * u64::from(self.weigh(dtype, &["accumulate"]).code) + words * u64::from(ACCESS_WORK)
    }

    /// Scratch matrices, for a kernel to bind itself.
    fn add_matrices(&mut self, dtype: DType, shape: [usize; 3]) -> Result<Place> {
        check_bindable(self.device, dtype, &shape)?;
        self.add_tensor(dtype, &shape)
    }

    fn multiply_blocks(&mut self, a: &Place, b: &Place, target: &Place) -> Result<()> {
        let matmul = Matmul { promoted: target.dtype };
        self.matmul(&matmul, [a, b], Expression::product(target.dtype), target)
    }

    /// Takes `a` times `b` from `target` in place. They may be in its buffer, but must not overlap it.
    fn subtract_product(&mut self, a: &Place, b: &Place, target: &Place) -> Result<()> {
        let mut both = Expression::of(target.clone());
        let product = both.append(&Expression::product(target.dtype));
        let matmul = Matmul { promoted: target.dtype };
        self.matmul(&matmul, [a, b], self.applied(op::SUB, both, &[0, product]), target)
    }

    /// `op` of the values of `expression` at the positions `operands`, all in one dtype.
    fn applied(&self, op: &'static Op, mut expression: Expression, operands: &[usize]) -> Expression {
        let dtype = expression.program.dtype();
        let step = Step { function: Function::Op(op), computed_in: dtype, dtype };
        expression.weight = expression.weight + step.weight(operands.iter().map(|_| dtype), self.device.library());
        expression.program.push(ProgramValue::Step(step, operands.into()));
        expression
    }
}

/// Refuses matrices that kernels would have to change in place across two bindings.
pub fn check_bindable(device: &Capabilities, dtype: DType, shape: &[usize]) -> Result<()> {
    let bytes = shape.iter().fold(dtype.bytes_for(1), |bytes, &size| bytes.saturating_mul(size as u64));
    let limit = device.max_partial_bytes();
    ensure!(
        bytes <= limit,
        TooLarge,
        "it works on {dtype} {shape:?}, whose {bytes} bytes are past this device's limit of {limit}"
    );
    Ok(())
}

/// Some rows and columns of each matrix.
fn block(matrices: &Place, rows: std::ops::Range<usize>, cols: std::ops::Range<usize>) -> Place {
    let layout = matrices.layout.narrow(1, rows.start, rows.len(), 1).narrow(2, cols.start, cols.len(), 1);
    Place { layout, ..*matrices }
}

/// With the last two axes swapped.
fn transposed(matrices: &Place) -> Place {
    let rank = matrices.layout.rank();
    Place { layout: matrices.layout.pick((0..rank - 2).chain([rank - 1, rank - 2])), ..*matrices }
}

fn sides(matrices: &Place) -> [usize; 3] {
    [0, 1, 2].map(|axis| matrices.layout.shape()[axis])
}

/// The buffer of a result or of scratch, which always has one.
fn slot(place: &Place) -> Slot {
    place.slot.unwrap_or_default()
}

/// The error for a fault whose first word is the complement of a matrix's number.
fn bad_matrix(name: &'static str, batch: &[usize], [complement, ..]: [u32; 3], what: &str) -> Error {
    let (mut index, mut rest) = (batch.to_vec(), !complement as usize);
    for size in index.iter_mut().rev() {
        (*size, rest) = (rest % *size, rest / *size);
    }
    let which = if batch.is_empty() { "the matrix".to_owned() } else { format!("the matrix at {index:?}") };
    error!(LinAlg, "{which} {what}").during(name)
}
