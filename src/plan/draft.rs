//! Builds one launch: the kernel's description, and the numbers that it leaves to run time.

use std::ops::Range;

use smallvec::SmallVec;

use super::window::Window;
use super::{Expression, Launch, PADDING, Place, Plan, Slot, Uniform, count};
use crate::dtype::{Constant, DType};
use crate::kernel::{Access, Buffer, Field, Group, Hole, Kernel, Lanes, Port, Role, Strategy};
use crate::layout::Run;

pub struct Draft<'p, 'd> {
    plan: &'p mut Plan<'d>,
    launch: Launch,
    threads: usize,
    /// The slots of which only some bytes are bound.
    stretches: Vec<(Slot, Range<u64>)>,
}

impl<'p, 'd> Draft<'p, 'd> {
    pub fn new(plan: &'p mut Plan<'d>, strategy: &'static Strategy) -> Self {
        let threads = plan.device.threads();
        Self::with_threads(plan, strategy, threads)
    }

    /// A draft whose workgroups are not of the usual size.
    pub fn with_threads(plan: &'p mut Plan<'d>, strategy: &'static Strategy, threads: usize) -> Self {
        let kernel = Kernel {
            strategy,
            holes: SmallVec::new(),
            buffers: SmallVec::new(),
            ports: Vec::with_capacity(3),
            hoists_params: plan.device.hoists_params,
            touches: false,
        };
        let launch = Launch {
            kernel,
            slots: SmallVec::new(),
            params: Vec::with_capacity(24),
            given: Vec::new(),
            groups: 0,
            work_per_group: 0,
            bytes_moved: 0,
        };
        Self { plan, launch, threads, stretches: Vec::new() }.number("Threads", threads)
    }

    pub fn number(self, name: &'static str, value: usize) -> Self {
        self.hole(name, Hole::Number(value))
    }

    pub fn flag(self, name: &'static str, value: bool) -> Self {
        self.hole(name, Hole::Flag(value))
    }

    /// Says whether the kernel has barriers. Chrome refuses those where control flow depends on a thread's own copy of
    /// the parameters.
    pub fn barriers(mut self, has_barriers: bool) -> Self {
        self.launch.kernel.hoists_params &= !(has_barriers && cfg!(target_family = "wasm"));
        self
    }

    /// Sets up `parts/team.wgsl` for teams of `size` threads that exchange `leaves`.
    pub fn teams(self, size: usize, leaves: Hole) -> Self {
        let subgroups = self.plan.device.subgroups;
        self.flag("Subgroups", subgroups).hole("Leaves", leaves).param("team_shift", size.ilog2() as usize)
    }

    /// Sets the type `T` that the kernel computes in.
    pub fn computing_in(self, dtype: DType) -> Self {
        self.hole("T", Hole::Type(dtype))
    }

    /// Sets the `Rows` and `Cols` of a thread's block.
    pub fn block(self, [rows, cols]: [usize; 2]) -> Self {
        self.number("Rows", rows).number("Cols", cols)
    }

    /// A flag that makes the template call its ports' `touch` functions.
    pub fn touch_flag(mut self, name: &'static str, value: bool) -> Self {
        self.launch.kernel.touches |= value;
        self.flag(name, value)
    }

    pub fn name(self, name: &'static str, value: &'static str) -> Self {
        self.hole(name, Hole::Name(value))
    }

    pub fn hole(mut self, name: &'static str, value: Hole) -> Self {
        self.launch.kernel.holes.push((name, value));
        self
    }

    pub fn param(mut self, name: &'static str, value: usize) -> Self {
        self.launch.params.push((Field::Named(name), value as u32));
        self
    }

    /// Promises that the kernel reaches no tensor but these, so that one binding may do for part of a large buffer.
    pub fn reaching<'a>(mut self, places: impl Iterator<Item = &'a Place> + Clone) -> Self {
        let slots = places.clone().filter_map(|place| place.slot);
        self.stretches = slots.filter_map(|slot| Some((slot, self.plan.stretch(slot, places.clone())?))).collect();
        self
    }

    /// Binds a buffer that the template declares itself.
    pub fn own(mut self, slot: Slot, writes: bool) -> Self {
        self.bind(slot, Role::Own { writes });
        self.launch.bytes_moved += self.plan.slots[slot];
        self
    }

    /// Adds a port that gives blocks of `expression`.
    pub fn reads(self, name: &'static str, expression: &Expression, window: Window) -> Self {
        self.port(name, expression, None, window)
    }

    /// The same for a port from which only `len` elements are picked.
    pub fn picks(self, name: &'static str, expression: &Expression, window: Window, len: usize) -> Self {
        let before = self.launch.bytes_moved;
        let mut draft = self.reads(name, expression, window);
        let picked: u64 = expression.places().map(|place| place.dtype.bytes_for(len)).sum();
        draft.launch.bytes_moved = draft.launch.bytes_moved.min(before + picked);
        draft
    }

    /// Adds the port `out`, which passes blocks through `epilogue` into `target`.
    pub fn writes(self, epilogue: &Expression, target: &Place, window: Window) -> Self {
        self.port("out", epilogue, Some(target), window)
    }

    /// Adds a port for a further result, which stores blocks unchanged.
    pub fn also_writes(self, name: &'static str, target: &Place, window: Window) -> Self {
        self.port(name, &Expression::product(target.dtype), Some(target), window)
    }

    /// The same for a port through which at most `len` elements are stored.
    pub fn updates(self, epilogue: &Expression, target: &Place, window: Window, len: usize) -> Self {
        let bytes = self.launch.bytes_moved + target.dtype.bytes_for(len.min(target.layout.len()));
        self.writes(epilogue, target, window).moving(bytes)
    }

    /// Replaces the count of the bytes that it moves, for a kernel that reaches only part of its tensors.
    pub fn moving(mut self, bytes: u64) -> Self {
        self.launch.bytes_moved = bytes;
        self
    }

    /// Sets the type `T`, and the size of its keys for `parts/keys.wgsl`.
    pub fn ordering(self, dtype: DType) -> Self {
        self.computing_in(dtype).number("KeyWords", dtype.size_in_bytes().div_ceil(4))
    }

    /// Adds the launch to the plan. `thread_work` estimates the instructions of one thread.
    pub fn finish(mut self, groups: usize, thread_work: u64) {
        self.launch.groups = groups as u64;
        self.launch.work_per_group = thread_work.saturating_mul(self.threads as u64);
        self.plan.launches.push(self.launch);
    }

    fn port(mut self, port: &'static str, expression: &Expression, target: Option<&Place>, window: Window) -> Self {
        let shape = target.map_or(&expression.shape[..], |target| target.layout.shape());
        for group in [Group::Row, Group::Col] {
            let last = count(shape, window.groups[group as usize]).saturating_sub(1);
            self.launch.params.push((Field::Last { port, group }, last as u32));
        }
        for (scalar, value) in expression.scalars.iter().enumerate() {
            let constant = match *value {
                Uniform::Fixed(constant) => constant,
                Uniform::Given(number, dtype) => {
                    self.launch.given.push((self.launch.params.len(), number));
                    Constant::zero(dtype)
                }
            };
            let words = constant.words().enumerate();
            self.launch.params.extend(words.map(|(word, bits)| (Field::Scalar { port, scalar, word }, bits)));
        }
        let inputs = expression.inputs.iter().enumerate();
        let reads = inputs.map(|(number, input)| self.access(port, number, input, Role::Read, window)).collect();
        let targets = (expression.inputs.len()..).zip(target.into_iter().chain(&expression.side_targets));
        let writes = targets.map(|(number, target)| self.access(port, number, target, Role::Write, window)).collect();
        let tables = expression
            .tables
            .iter()
            .map(|table| self.table(table, shape.iter().fold(1, |len: usize, &size| len.saturating_mul(size))))
            .collect();
        let (program, block, drawn_together) =
            (expression.program.clone(), window.block, expression.drawn_together(window));
        self.launch.kernel.ports.push(Port { name: port, block, program, reads, tables, writes, drawn_together });
        self
    }

    fn access(&mut self, port: &'static str, access: usize, place: &Place, role: Role, window: Window) -> Access {
        let runs = window.runs(&place.layout);
        let buffer = place.slot.map(|slot| self.bind(slot, role));
        let unbound = buffer.map_or(0, |buffer| self.launch.slots[buffer].1.start / place.dtype.bytes_for(1));
        self.launch.bytes_moved += buffer.map_or(0, |_| place.dtype.bytes_for(place.layout.distinct().len()));
        let params = &mut self.launch.params;
        params.push((Field::Offset { port, access }, (place.layout.offset() - unbound as i64) as u32));
        for (group, runs) in Group::ALL.into_iter().zip(&runs) {
            for (run, &Run { size, stride }) in runs.iter().enumerate() {
                params.push((Field::Stride { port, access, group, run }, stride as u32));
                params.extend((run > 0).then_some((Field::Size { port, access, group, run }, size as u32)));
            }
        }
        let written_bytes = place.slot.filter(|_| role == Role::Write).map(|slot| self.plan.slots[slot]);
        let (lanes, straddles) = window.class(place, &runs, written_bytes, self.plan.device);
        Access { buffer, dtype: place.dtype, ranks: runs.each_ref().map(|runs| runs.len()), lanes, straddles }
    }

    fn table(&mut self, table: &Place, lookups: usize) -> Access {
        self.launch.bytes_moved += table.dtype.bytes_for(table.layout.len().min(lookups));
        let buffer = table.slot.map(|slot| self.bind(slot, Role::Read));
        Access { buffer, dtype: table.dtype, ranks: [0; 3], lanes: [Lanes::Apart; 2], straddles: false }
    }

    /// The position of `slot` among the kernel's buffers. One that ports both read and write is bound once.
    fn bind(&mut self, slot: Slot, role: Role) -> usize {
        let position = self.launch.slots.iter().position(|(bound, _)| *bound == slot).unwrap_or_else(|| {
            let stretch = self.stretches.iter().find(|(of, _)| *of == slot).map(|(_, bytes)| bytes.clone());
            let bytes = stretch.unwrap_or(0..self.plan.slots[slot].max(1).next_multiple_of(PADDING));
            let segmented = self.plan.device.bindings_for(bytes.end - bytes.start) > 1;
            self.launch.kernel.buffers.push(Buffer { role, segmented });
            self.launch.slots.push((slot, bytes));
            self.launch.slots.len() - 1
        });
        if role == Role::Write {
            self.launch.kernel.buffers[position].role = role;
        }
        position
    }
}

impl Plan<'_> {
    /// One binding's worth of `slot` that holds all of `places` in it, if the slot is larger and there is one.
    pub(super) fn stretch<'p>(&self, slot: Slot, places: impl Iterator<Item = &'p Place>) -> Option<Range<u64>> {
        if self.device.bindings_for(self.slots[slot]) == 1 {
            return None;
        }
        let reached = places.filter(|place| place.slot == Some(slot) && !place.layout.is_empty()).map(|place| {
            let elements = place.layout.reach();
            place.dtype.bytes_for(elements.start)..place.dtype.bytes_for(elements.end)
        });
        let Range { start, end } = reached.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))?;
        let stretch = start - start % self.device.binding_alignment..end.next_multiple_of(PADDING);
        (self.device.bindings_for(stretch.end - stretch.start) == 1).then_some(stretch)
    }
}
