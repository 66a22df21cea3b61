//! A convolution's input, as `conv/windows.wgsl` reads it.

use super::sweep::{Sweep, gcd};
use crate::kernel::Hole;
use crate::layout::Layout;
use crate::plan::draft::Draft;
use crate::plan::window::Window;
use crate::plan::{Expression, Place};

/// The names of a parameter for each spatial axis.
macro_rules! per_axis {
    ($name:literal) => {
        [concat!($name, 0), concat!($name, 1), concat!($name, 2)]
    };
}

pub struct Windows<'a> {
    /// `[images, groups, channels, spatial..]`.
    pub input: &'a Place,
    pub sweeps: &'a [Sweep],
}

impl Windows<'_> {
    pub(super) fn channels(&self) -> usize {
        self.input.layout.shape()[2]
    }

    /// Whether the inner axis runs through the channels of each tap, because those are neighbours in memory.
    pub fn are_by_channels(&self) -> bool {
        self.channels() == 1 || self.input.layout.fastest_axis() == Some(2)
    }

    /// The step in memory that all strides but the channels' are multiples of. It tells the port how they are aligned.
    fn unit(&self) -> i64 {
        let strides = self.input.layout.strides().iter().enumerate().filter(|&(axis, _)| axis != 2);
        strides.fold(0, |unit, (_, stride)| gcd(unit, stride.unsigned_abs())).max(1) as i64
    }

    /// The input as the port `x` has it. The second size only counts the elements: an index may lie beyond it.
    pub(super) fn table(&self) -> Place {
        let layout = &self.input.layout;
        let others = layout.narrow(2, 0, 1, 1).distinct().len();
        let axes = [(self.channels(), layout.strides()[2]), (others, self.unit())];
        Place { layout: Layout::new(axes, layout.offset()), ..*self.input }
    }

    /// Adds the port `x` for `values` of the table, of which a thread wants `taps` inner indices at a time.
    pub(super) fn describe<'p, 'd>(&self, draft: Draft<'p, 'd>, values: &Expression, taps: usize) -> Draft<'p, 'd> {
        let (layout, unit) = (&self.input.layout, self.unit());
        let stride = |axis: usize| (layout.strides()[axis] / unit) as usize;
        let together = if self.are_by_channels() { gcd(taps as u64, self.channels() as u64) as usize } else { 1 };
        let mut draft = divisor(draft, ["channels", "channels_reciprocal", "channels_shift"], self.channels())
            .number("Axes", self.sweeps.len())
            .number("Channels", together)
            .flag("ByChannels", self.are_by_channels())
            .hole("Element", Hole::Type(values.program.dtype()))
            .param("image_stride", stride(0))
            .param("group_stride", stride(1));
        for (axis, sweep) in self.sweeps.iter().enumerate() {
            let names = [per_axis!("taps"), per_axis!("taps_reciprocal"), per_axis!("taps_shift")];
            draft = divisor(draft, names.map(|name| name[axis]), sweep.taps.max(1))
                .param(per_axis!("size")[axis], layout.shape()[3 + axis])
                .param(per_axis!("stride")[axis], stride(3 + axis))
                .param(per_axis!("results")[axis], sweep.results)
                .param(per_axis!("start")[axis], sweep.start as usize)
                .param(per_axis!("step")[axis], sweep.step)
                .param(per_axis!("spacing")[axis], sweep.spacing);
        }
        draft.reads("x", values, Window { groups: [&[], &[0], &[1]], block: [together, 1] })
    }

    /// Adds what `conv/unfolded.wgsl` needs to give blocks of so many windows and taps in place of `port`.
    pub fn unfold<'p, 'd>(
        &self,
        draft: Draft<'p, 'd>,
        port: &'static str,
        values: &Expression,
        [windows, taps]: [usize; 2],
    ) -> Draft<'p, 'd> {
        self.describe(draft, values, taps).name("Unfolded", port).number("Windows", windows).number("Taps", taps)
    }
}

/// Adds `value`, and the two numbers with which `quotient_by` divides by it.
fn divisor<'p, 'd>(draft: Draft<'p, 'd>, names: [&'static str; 3], value: usize) -> Draft<'p, 'd> {
    let shift = value.next_power_of_two().ilog2();
    let reciprocal = (1_u64 << (31 + shift)).div_ceil(value as u64);
    draft.param(names[0], value).param(names[1], reciprocal as usize).param(names[2], shift as usize)
}
