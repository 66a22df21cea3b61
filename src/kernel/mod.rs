//! Turns the description of a kernel into WGSL. Nothing here knows of wgpu, sizes or values.

mod access;
mod conversions;
#[cfg(feature = "custom-op")]
mod custom;
mod draw;
mod library;
mod params;
mod port;
mod program;
mod strategy;
mod subgroups;
mod template;

use std::sync::OnceLock;

use smallvec::SmallVec;

pub use access::{Access, Lanes};
#[cfg(feature = "unstable-testing")]
pub use conversions::Widening;
pub use conversions::{Conversions, Narrowing};
#[cfg(feature = "custom-op")]
pub use custom::Custom;
pub use draw::Law;
pub use library::{Library, Weight};
pub use params::Field;
pub use port::{Group, Port};
pub use program::{Function, Program, ProgramValue, Step};
pub(crate) use strategy::strategy;
pub use strategy::{Hole, Strategy};

use crate::error::Result;
use crate::text::Joined;

/// The WGSL library for adapters with or without f64, and with these conversions.
pub fn library(hardware_f64: bool, conversions: Conversions) -> &'static Library {
    const FILES: &[&str] = include!(concat!(env!("OUT_DIR"), "/library.rs"));
    static LIBRARIES: [[[OnceLock<Library>; 3]; 3]; 2] = [const { [const { [const { OnceLock::new() }; 3] }; 3] }; 2];
    let Conversions { widening, narrowing } = conversions;
    LIBRARIES[usize::from(hardware_f64)][widening as usize][narrowing as usize].get_or_init(|| {
        let (widening, narrowing) = (format!("{widening:?}"), format!("{narrowing:?}"));
        Library::new(FILES, hardware_f64, &[("Widening", &widening), ("Narrowing", &narrowing)])
    })
}

/// Everything that a kernel's WGSL depends on, which makes it the key of the pipeline cache.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Kernel {
    pub strategy: &'static Strategy,
    /// The variables of its template.
    pub holes: SmallVec<[(&'static str, Hole); 4]>,
    pub buffers: SmallVec<[Buffer; 8]>,
    pub ports: Vec<Port>,
    /// Whether each thread first copies the parameters.
    pub hoists_params: bool,
    /// Whether its ports have a function that brings an element into the cache.
    pub touches: bool,
}

/// How a kernel binds one buffer. Bindings are numbered from 1 in the order of the buffers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Buffer {
    pub role: Role,
    /// Whether it is too large for one binding, and takes two.
    pub segmented: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Read,
    Write,
    /// The strategy's template declares it, at the binding that the variable `OwnBinding` gives.
    Own {
        writes: bool,
    },
}

impl Buffer {
    pub fn is_written(self) -> bool {
        matches!(self.role, Role::Write | Role::Own { writes: true })
    }
}

impl Kernel {
    /// The complete WGSL module, whose parameter block holds `fields`.
    pub fn source(&self, fields: &[Field], library: &Library) -> Result<String> {
        let mut text = String::new();
        self.write(fields, library, &mut text)?;
        if cfg!(target_family = "wasm") && self.holes.contains(&("Subgroups", Hole::Flag(true))) {
            text = subgroups::for_browser(&text);
        }
        let modules: Vec<_> = self.steps().filter_map(|step| Some(library.with(step.function.module()?))).collect();
        let mut linked = library.link(&text, &modules)?;
        linked.insert_str(0, self.strategy.directives);
        // After linking, so that none of a user's names is taken for one of the library's.
        self.user_code().into_iter().for_each(|code| linked.extend(["\n", code, "\n"]));
        Ok(linked)
    }

    /// The WGSL of each custom op in it.
    pub fn user_code(&self) -> Vec<&str> {
        let mut codes = Vec::new();
        for (code, _) in self.steps().filter_map(|step| step.function.user_part()) {
            if !codes.contains(&code) {
                codes.push(code);
            }
        }
        codes
    }

    fn steps(&self) -> impl Iterator<Item = &Step> {
        self.ports.iter().flat_map(|port| port.program.steps())
    }

    /// What GPU debuggers show for it, such as `wgtensor map/flat: add silu cast -> bf16`.
    pub fn label(&self) -> String {
        let reduction =
            self.holes.iter().filter_map(|hole| if let ("Op", Hole::Name(op)) = hole { Some(*op) } else { None });
        let steps = self.steps().map(|step| step.function.name());
        let names: Vec<_> = reduction.chain(steps).take(8).collect();
        let dtype = self.ports.last().map(|port| port.program.dtype().to_string());
        format!("wgtensor {}: {} -> {}", self.strategy.name, names.joined(" "), dtype.unwrap_or_default())
    }

    fn write(&self, fields: &[Field], library: &Library, out: &mut String) -> Result<()> {
        let fields = fields.iter().map(Field::to_string).collect::<Vec<_>>().joined(", ");
        let variables: [(&str, &dyn ToString); 2] = [("Fields", &fields), ("Hoisted", &self.hoists_params)];
        template::expand(strategy!(@text "parts/prelude"), &variables, out)?;

        if self.pairs_words() {
            template::expand(strategy!(@text "parts/pairs"), &[], out)?;
        }
        if self.ports.iter().flat_map(|port| &port.reads).any(Access::is_shifted) {
            template::expand(strategy!(@text "parts/shifts"), &[], out)?;
        }
        let (mut binding, mut own_binding) = (1, 0);
        for (number, buffer) in self.buffers.iter().enumerate() {
            match buffer.role {
                Role::Own { .. } => own_binding = binding,
                Role::Read | Role::Write => self.write_buffer(number, binding, out)?,
            }
            binding += 1 + usize::from(buffer.segmented);
        }
        self.ports.iter().try_for_each(|port| port.write_draws(out))?;
        // Writing to a `String` cannot fail.
        let _ = self.ports.iter().try_for_each(|port| port.write(out));
        if self.touches {
            let _ = self.ports.iter().try_for_each(|port| port.write_touch(|buffer| self.unit_words(buffer), out));
        }

        let holes: Vec<_> = self.holes.iter().map(|(name, hole)| (*name, hole.text(library))).collect();
        let mut variables: Vec<(&str, &dyn ToString)> =
            vec![("OwnBinding", &own_binding), ("Browser", &cfg!(target_family = "wasm"))];
        variables.extend(holes.iter().map(|(name, value)| (*name, value as &dyn ToString)));
        template::expand(self.strategy.template, &variables, out)
    }

    fn accesses(&self, buffer: usize) -> impl Iterator<Item = &Access> {
        let accesses = self.ports.iter().flat_map(|port| port.reads.iter().chain(&port.tables).chain(&port.writes));
        accesses.filter(move |access| access.buffer == Some(buffer))
    }

    /// The fewest bytes that each load or store of a buffer may move.
    fn access_bytes(&self, buffer: usize) -> impl Iterator<Item = usize> {
        let is_written = self.buffers[buffer].is_written();
        let shares_words = move |access: &Access| is_written && access.is_shifted() && access.dtype.size_in_bytes() < 4;
        self.accesses(buffer).map(move |access| if shares_words(access) { 1 } else { access.bytes() })
    }

    /// Whether vectors are moved as 64-bit ints. Only those of 32 bytes need that, and a kernel that is too heavy for
    /// them loses by it: the driver's 512-bit registers slow its arithmetic.
    fn pairs_words(&self) -> bool {
        (0..self.buffers.len()).any(|buffer| self.access_bytes(buffer).any(|bytes| bytes > 16))
    }

    /// A buffer is declared as an array of its narrowest access, which has this many words.
    fn unit_words(&self, buffer: usize) -> usize {
        self.access_bytes(buffer).min().unwrap_or(1).div_ceil(4)
    }

    /// Declares a buffer, with a function for each width up to the widest in use.
    fn write_buffer(&self, number: usize, binding: usize, out: &mut String) -> Result<()> {
        let (narrowest, widest) = (self.unit_words(number), self.access_bytes(number).max().unwrap_or(0) / 4);
        let wider = [2, 4, 8].into_iter().filter(|&words| narrowest < words && words <= widest);
        let wider: Vec<_> = wider.map(|words| format!("{words} {}", words / 2)).collect();
        let is_shifted =
            |words: &usize| self.accesses(number).any(|access| access.is_shifted() && access.bytes() / 4 == *words);
        let shifted: String = (0..=8).filter(is_shifted).map(|words| format!("{words},")).collect();
        let (buffer, is_here) = (self.buffers[number], |access: &Access| access.buffer == Some(number));
        let has_partial_words = self.access_bytes(number).any(|bytes| bytes < 4);
        let variables: [(&str, &dyn ToString); 15] = [
            ("Shifts", &!shifted.is_empty()),
            ("Shifted", &shifted),
            ("Name", &format!("buffer{number}")),
            ("Binding", &binding),
            ("SecondBinding", &(binding + 1)),
            ("Segmented", &buffer.segmented),
            ("Written", &buffer.is_written()),
            ("Read", &self.ports.iter().flat_map(|port| port.reads.iter().chain(&port.tables)).any(is_here)),
            ("Touched", &self.touches),
            ("PartialWords", &has_partial_words),
            ("Load", &if has_partial_words && buffer.is_written() { "atomicLoad" } else { "*" }),
            ("Unit", &if self.pairs_words() && narrowest >= 4 { "Pairs" } else { "Words" }),
            ("Narrowest", &narrowest),
            ("Widest", &widest),
            ("Wider", &wider.joined(", ")),
        ];
        template::expand(strategy!(@text "parts/buffer"), &variables, out)
    }
}
