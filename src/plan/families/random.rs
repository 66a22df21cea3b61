//! Random draws by rejection: a thread tries candidates for its element until it keeps one.

use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::{Strategy, strategy};
use crate::layout::PerAxis;
use crate::plan::draft::Draft;
use crate::plan::window::Window;
use crate::plan::{Call, Capabilities, Family, Plan, Room, Routine};

/// The operands that say where in its stream a draw starts. The law's parameters follow.
const STREAM_PORTS: [&str; 3] = ["key_low", "key_high", "counter"];
const PARAMETER_PORTS: [&str; 3] = ["first", "second", "third"];

/// A kernel that draws from one law.
#[derive(Hash)]
pub struct Sampler {
    strategy: &'static Strategy,
    /// So many that all fail with a probability under 2⁻⁶⁴, whatever the parameters.
    trials: usize,
    /// The blocks of Philox that an element may use up.
    pub blocks: usize,
    /// The cells of the table in `random/counts`.
    cells: usize,
    /// Roughly the instructions until all threads of a subgroup have kept a candidate, in 64 bits.
    work: u64,
}

/// A trial succeeds with a probability of at least 0.95.
pub static GAMMA: Sampler =
    Sampler { strategy: &strategy!("random/gamma", "parts/trials"), trials: 16, blocks: 16, cells: 0, work: 12_000 };
/// At least 0.51.
pub static VON_MISES: Sampler = Sampler {
    strategy: &strategy!("random/von_mises", "parts/trials"),
    trials: 64,
    blocks: 32,
    cells: 0,
    work: 16_000,
};
/// At least 0.67.
pub static ZIPF: Sampler =
    Sampler { strategy: &strategy!("random/zipf", "parts/trials"), trials: 48, blocks: 48, cells: 0, work: 20_000 };
pub static POISSON: Sampler = counts(1);
pub static BINOMIAL: Sampler = counts(2);
pub static HYPERGEOMETRIC: Sampler = counts(4);

/// At least 0.28.
const fn counts(cells: usize) -> Sampler {
    static COUNTS: Strategy = strategy!("random/counts", "random/stirling", "parts/trials");
    Sampler { strategy: &COUNTS, trials: 144, blocks: 72, cells, work: 16_000 * (1 + cells as u64) }
}

/// Draws from its operands: three `u64` that name the stream, then parameters in the result's shape.
///
/// Its kernel is slow to compile and not bound by memory. So no ops fuse into it, and all laws that are built on one
/// sampler share a few pipelines.
#[derive(Hash)]
pub struct Rejection {
    pub name: &'static str,
    pub sampler: &'static Sampler,
    /// Which parameters are constants, and so need no buffer.
    pub is_constant: [bool; PARAMETER_PORTS.len()],
}

impl Routine for Rejection {
    fn name(&self) -> &'static str {
        self.name
    }

    fn family(&self) -> Family<'_> {
        Family::Rejection
    }

    fn operand_room(&self, operand: usize, _: &Capabilities, _: usize) -> Option<Room> {
        let is_constant = operand.checked_sub(STREAM_PORTS.len()).is_none_or(|parameter| self.is_constant[parameter]);
        is_constant.then(|| Room::elementwise(1))
    }

    fn plan(&self, plan: &mut Plan, Call { operands, epilogue, targets }: Call) -> Result<()> {
        let (target, &Sampler { strategy, trials, blocks, cells, work }) = (&targets[0], self.sampler);
        let axes: PerAxis<usize> = (0..target.layout.shape().len()).collect();
        let (threads, is_narrow) = (plan.device.threads(), target.dtype == DType::F32);
        let window = |rank: usize| Window { groups: [&[], &[], &axes[..rank]], block: [1, 1] };
        let mut draft = Draft::new(plan, strategy)
            .computing_in(target.dtype)
            .name("R", if is_narrow { "F32" } else { "F80" })
            .number("Trials", trials)
            .number("Blocks", blocks)
            .number("Cells", cells);
        for (port, operand) in STREAM_PORTS.into_iter().chain(PARAMETER_PORTS).zip(&operands) {
            draft = draft.reads(port, &operand.values, window(operand.values.shape.len()));
        }
        let work = if is_narrow { work / 3 } else { work };
        draft.writes(&epilogue, target, window(axes.len())).finish(target.layout.len().div_ceil(threads), work);
        Ok(())
    }
}
