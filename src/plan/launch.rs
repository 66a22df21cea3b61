//! A kernel with its parameters, and its division into dispatches.

use std::ops::Range;

use smallvec::SmallVec;

use super::Slot;
use crate::dtype::Constant;
use crate::error::Result;
use crate::kernel::{Field, Kernel, Library};

const MAX_GROUPS_ACROSS: u64 = 65_535;

/// The fields that differ between a launch's dispatches. `zero` is the value behind the float barrier.
const HEADER: [&str; 4] = ["zero", "first_group", "end_group", "groups_across"];

pub struct Launch {
    pub kernel: Kernel,
    /// The slot behind each of the kernel's buffers, and the bytes of it that are bound.
    pub slots: SmallVec<[(Slot, Range<u64>); 4]>,
    pub(super) params: Vec<(Field, u32)>,
    /// Where among those each scalar starts that is given at run time, and its position among the given ones.
    pub(super) given: Vec<(usize, usize)>,
    pub(super) groups: u64,
    /// Estimated instructions.
    pub(super) work_per_group: u64,
    /// The bytes of the elements that it reads and writes, each counted once.
    pub(super) bytes_moved: u64,
}

/// A stretch of a launch's workgroups that is short enough for one submit.
pub struct LaunchPart {
    pub params: Vec<u32>,
    pub grid: [u32; 2],
    pub work: u64,
    pub bytes_moved: u64,
}

impl Launch {
    pub fn source(&self, library: &Library) -> Result<String> {
        let fields = HEADER.into_iter().map(Field::Named).chain(self.params.iter().map(|(field, _)| *field));
        self.kernel.source(&fields.collect::<Vec<_>>(), library)
    }

    /// Its strategy, then each variable and named parameter, and its size, as in `matmul/tiled Rows=8 batches=1 groups=4`.
    #[cfg(feature = "unstable-testing")]
    pub fn describe(&self, device: &super::Capabilities) -> String {
        use crate::kernel::Access;

        let holes = self.kernel.holes.iter().map(|(name, hole)| format!(" {name}={}", hole.text(device.library())));
        let named = self.params.iter().filter(|(field, _)| matches!(field, Field::Named(_)));
        let params = named.map(|(field, value)| format!(" {field}={value}"));
        let accesses = self.kernel.ports.iter().flat_map(|port| {
            let reads = port.reads.iter().map(|access| ("reads", access));
            reads.chain(port.writes.iter().map(|access| ("writes", access)))
        });
        let classes = accesses.map(|(role, Access { lanes: [rows, cols], straddles, .. })| {
            format!(" {role}={rows:?},{cols:?}{}", if *straddles { ",straddling" } else { "" })
        });
        let size = format!(" groups={} group_work={}", self.groups, self.work_per_group);
        [self.kernel.strategy.name.to_owned()]
            .into_iter()
            .chain(holes)
            .chain(params)
            .chain(classes)
            .chain([size])
            .collect()
    }

    /// Its estimated instructions.
    pub fn work(&self) -> u64 {
        self.groups.saturating_mul(self.work_per_group)
    }

    /// Its dispatches, of about `most_work` each at most.
    pub fn parts(&self, most_work: u64, scalars: &[Constant]) -> impl Iterator<Item = LaunchPart> {
        let parts = self.work().div_ceil(most_work).max(1);
        let groups_per_part = self.groups.div_ceil(parts).max(1);
        (0..self.groups.div_ceil(groups_per_part)).map(move |part| {
            let first = part * groups_per_part;
            let groups = groups_per_part.min(self.groups - first);
            let down = groups.div_ceil(MAX_GROUPS_ACROSS);
            let across = groups.div_ceil(down);
            let header = [0, first, first + groups, across].map(|value| value as u32);
            let mut params: Vec<u32> = header.into_iter().chain(self.params.iter().map(|(_, value)| *value)).collect();
            for &(start, number) in &self.given {
                params[HEADER.len() + start..]
                    .iter_mut()
                    .zip(scalars[number].words())
                    .for_each(|(param, word)| *param = word);
            }
            LaunchPart {
                params,
                grid: [across as u32, down as u32],
                bytes_moved: if part == 0 { self.bytes_moved } else { 0 },
                work: groups.saturating_mul(self.work_per_group),
            }
        })
    }
}
