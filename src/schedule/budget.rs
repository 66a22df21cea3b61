//! How much goes into one kernel.

use std::ops::Add;

use crate::kernel::Weight;
use crate::plan::{ACCESS_WORK, Capabilities, Room, THREAD_TRIPS};

/// Has many divisors, so that a loop's body of few ops is cut at the same place each time and reuses its pipeline.
const STEPS: u32 = 60;
const READS: u32 = 16;
/// A kernel of more than a few buffers is cut once it keeps this many bytes alive.
const PINNED_BYTES: u64 = 512 << 20;
const FEW_BUFFERS: u32 = 4;
/// Where an intermediate is too large to store, a kernel takes up to this many steps, however slowly it compiles.
pub const MOST_STEPS: u32 = 256;
const MOST_READS: u32 = 4 * READS;
/// Such code leaves a thread one element, or the few that fill a word.
const MOST_TRIPS: u32 = THREAD_TRIPS / 8;

/// What fusing an expression takes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub weight: Weight,
    pub steps: u32,
    /// Loads for each element.
    pub reads: u32,
    pub buffers: u32,
    pub bindings: u32,
    pub bytes: u64,
}

impl Cost {
    pub const READ: Self =
        Self { weight: Weight { code: 0, trips: 0 }, steps: 0, reads: 1, buffers: 0, bindings: 0, bytes: 0 };

    pub fn of_step(weight: Weight) -> Self {
        Self { weight, steps: 1, ..Self::default() }
    }

    pub fn of_buffer(bytes: u64, device: &Capabilities) -> Self {
        Self { buffers: 1, bindings: device.bindings_for(bytes) as u32, bytes, ..Self::READ }
    }

    /// The instructions that computing one element again would take.
    pub fn effort(&self) -> u32 {
        self.weight.code.saturating_add(self.reads.saturating_mul(ACCESS_WORK))
    }

    pub fn suits(&self, room: Room) -> bool {
        self.can_run(room)
            && self.weight.compiled() <= room.weight.code
            && self.weight.trips <= room.weight.trips
            && self.steps <= STEPS
            && self.reads <= READS
            && (self.buffers <= FEW_BUFFERS || self.bytes <= PINNED_BYTES)
    }

    /// Whether such a kernel works at all, however slowly.
    pub fn can_run(&self, room: Room) -> bool {
        self.bindings as usize <= room.bindings
            && self.steps <= MOST_STEPS
            && self.reads <= MOST_READS
            && self.weight.trips <= MOST_TRIPS
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            weight: self.weight + other.weight,
            steps: self.steps.saturating_add(other.steps),
            reads: self.reads.saturating_add(other.reads),
            buffers: self.buffers.saturating_add(other.buffers),
            bindings: self.bindings.saturating_add(other.bindings),
            bytes: self.bytes.saturating_add(other.bytes),
        }
    }
}
