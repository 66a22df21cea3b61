//! Discrete Fourier transforms whose length has only small prime factors, in as few passes over memory as will do.

mod in_registers;
mod mixed_radix;

use crate::dtype::{Constant, DType, Scalar};
use crate::error::Result;
use crate::kernel::{Hole, Weight};
use crate::layout::PerAxis;
use crate::plan::budgets::SHORT_TRIPS;
use crate::plan::draft::Draft;
use crate::plan::window::Window;
use crate::plan::{Call, Capabilities, Expression, Family, Place, Plan, Room, Routine, count};

const PRIMES: [usize; 6] = [13, 11, 7, 5, 3, 2];
/// The code that may produce an input or follow an output, of which a thread has 16 copies.
const FUSED: Weight = Weight { code: 96, trips: SHORT_TRIPS };

/// A transform of one axis. Its operand is padded with zeros to `len`, and its result may stop short of that.
#[derive(Hash)]
pub struct Fourier {
    pub name: &'static str,
    pub axis: usize,
    pub len: usize,
    pub is_inverse: bool,
    /// The bits of the `f64` by which the result is multiplied.
    pub scale: u64,
    pub dtype: DType,
    /// The bytes of all its rows at their whole length, as they lie between passes.
    pub bytes: u64,
}

impl Fourier {
    /// Whether it can transform this length.
    pub fn takes(len: usize) -> bool {
        prime_factors(len).iter().product::<usize>() == len
    }

    /// On most GPUs c128 is bound by its arithmetic, so a pass saved is not worth another kernel that is slow to compile.
    fn fuses(&self) -> bool {
        self.dtype == DType::C64
    }

    /// The lengths of the fewest passes that the strategies hold, as nearly equal as may be.
    fn pass_lengths(&self, device: &Capabilities, is_last_axis: bool) -> PerAxis<usize> {
        let primes = prime_factors(self.len);
        let in_passes = |passes: usize| {
            let mut lengths = PerAxis::from_elem(1, passes);
            for prime in &primes {
                lengths.iter_mut().min().into_iter().for_each(|shortest| *shortest *= prime);
            }
            lengths
        };
        let fits = |lengths: &PerAxis<usize>| {
            // Rows that lie across memory are read several at a time, so that more of each cache line is used.
            let is_unbroken = is_last_axis && lengths.len() == 1;
            lengths.iter().all(|&len| match in_registers::suits(len) {
                true => len <= in_registers::capacity(device) / if is_unbroken { 1 } else { 2 },
                false => len <= mixed_radix::capacity(device, self.dtype) / if is_unbroken { 1 } else { 4 },
            })
        };
        (1..primes.len()).map(in_passes).find(fits).unwrap_or_else(|| in_passes(primes.len().max(1)))
    }
}

impl Routine for Fourier {
    fn name(&self) -> &'static str {
        self.name
    }

    fn family(&self) -> Family<'_> {
        Family::Fourier(self)
    }

    /// The first pass may write to more bindings than the result takes.
    fn operand_room(&self, _: usize, device: &Capabilities, bindings: usize) -> Option<Room> {
        let room = Room { weight: FUSED, bindings: bindings.saturating_sub(device.bindings_for(self.bytes) - 1) };
        self.fuses().then_some(room)
    }

    fn epilogue_room(&self, device: &Capabilities) -> Option<Weight> {
        (self.fuses() && device.bindings_for(self.bytes) == 1).then_some(FUSED)
    }

    fn plan(&self, plan: &mut Plan, Call { operands, epilogue, targets }: Call) -> Result<()> {
        let mut x = plan.cast(operands[0].values.clone(), self.dtype);
        let mut shape = x.shape.clone();
        shape[self.axis] = self.len;
        let (before, after): (PerAxis<_>, PerAxis<_>) =
            ((0..self.axis).collect(), (self.axis + 1..shape.len()).collect());
        let window = Window { groups: [&before, &after, &[self.axis]], block: [1, 1] };
        let (elements, after) = (shape.iter().product::<usize>(), count(&shape, &after));

        let lengths = self.pass_lengths(plan.device, after == 1);
        let scratch = (0..(lengths.len() - 1).min(2)).map(|_| plan.add_tensor(self.dtype, &shape));
        let (scratch, unchanged) = (scratch.collect::<Result<Vec<_>>>()?, Expression::product(self.dtype));
        let mut done = 1;
        for (number, &len) in lengths.iter().enumerate() {
            let (epilogue, target, scale) = match number + 1 == lengths.len() {
                true => (&epilogue, &targets[0], f64::from_bits(self.scale)),
                false => (&unchanged, &scratch[number % 2], 1.0),
            };
            let (rows, scale) = (elements / len, Scalar::Float(scale).to(self.dtype.part())?);
            let pass = FftPass { whole: self, len, done, rows, after, scale, window, x: &x, epilogue, target };
            match in_registers::suits(len) {
                true => plan.transform_in_registers(&pass),
                false => plan.transform_by_radices(&pass),
            }
            (x, done) = (Expression::of(target.clone()), done * len);
        }
        Ok(())
    }
}

/// What `fft/pass.wgsl` describes.
struct FftPass<'a> {
    whole: &'a Fourier,
    len: usize,
    done: usize,
    rows: usize,
    /// The elements that the axes after the transformed one span.
    after: usize,
    scale: Constant,
    window: Window<'a>,
    x: &'a Expression,
    epilogue: &'a Expression,
    target: &'a Place,
}

impl FftPass<'_> {
    /// Whether its results are neighbours in memory across its rows, not along them.
    fn writes_across(&self) -> bool {
        self.after > 1 || self.done > 1
    }

    /// What the kernel of either strategy is told.
    fn describe<'p, 'd>(&self, draft: Draft<'p, 'd>) -> Draft<'p, 'd> {
        let Fourier { axis, dtype, is_inverse, .. } = *self.whole;
        let (spacing, step) = (self.whole.len / self.len, share_of_turn((self.done * self.len) as u64, 96));
        let lies_across = match self.x.main_input().and_then(|input| input.layout.fastest_axis()) {
            Some(fastest) => fastest != axis,
            None => self.after > 1,
        };
        let mut scale = self.scale.words().map(|word| word as usize);
        draft
            .barriers(true)
            .computing_in(dtype)
            .hole("Part", Hole::Type(dtype.part()))
            .param("len", self.len)
            .param("done", self.done)
            .param("spacing", spacing)
            .param("after", self.after)
            .param("last_row", self.rows - 1)
            .param("step_low", step as u32 as usize)
            .param("step_middle", (step >> 32) as u32 as usize)
            .param("step_high", (step >> 64) as u32 as usize)
            .param("scale_low", scale.next().unwrap_or(0))
            .param("scale_high", scale.next().unwrap_or(0))
            .param("is_inverse", is_inverse.into())
            .param("reads_across", (lies_across || spacing > 1).into())
            .param("writes_across", self.writes_across().into())
            .reads("x", self.x, self.window)
            .writes(self.epilogue, self.target, self.window)
    }

    /// The estimated instructions for each element, where it takes this many roots, products and sums.
    fn element_work(&self, plan: &Plan, counts: [usize; 3]) -> u64 {
        let weights = ["turn", "loose_mul", "loose_add"].map(|name| plan.weigh(self.whole.dtype, &[name]).compiled());
        let arithmetic: u64 = counts.into_iter().zip(weights).map(|(count, code)| count as u64 * u64::from(code)).sum();
        arithmetic + self.x.work() + self.epilogue.work()
    }
}

/// `1 / parts` of a turn in this many bits, up to 128. It is rounded up, so that a multiple of it which should be a
/// whole number of quarters is that once its low bits are dropped.
pub fn share_of_turn(parts: u64, bits: u32) -> u128 {
    ((u128::MAX >> (128 - bits)) / u128::from(parts)).wrapping_add(1)
}

/// Those of `PRIMES` that divide `len`, each as often as it does, from the largest down.
fn prime_factors(mut len: usize) -> Vec<usize> {
    let mut factors = Vec::new();
    for prime in PRIMES {
        while len > 1 && len.is_multiple_of(prime) {
            factors.push(prime);
            len /= prime;
        }
    }
    factors
}
