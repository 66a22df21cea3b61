//! What has been asked for but not computed yet, and when it is.
//!
//! Every op makes a node. A read or an `eval` takes a snapshot of all that is lazy beneath it, has it scheduled, and runs
//! the steps. So does an op whose graph has grown deep or keeps much memory alive, which bounds both.

mod apply;
mod backlog;
#[cfg(not(target_family = "wasm"))]
mod compile;
mod conversions;
#[cfg(feature = "wgpu-31")]
mod copy;
mod engine;
mod eval;
#[cfg(not(target_family = "wasm"))]
mod matrix_units;
mod node;
mod node_list;
mod readers;
mod run;
mod snapshot;
mod tape;
mod trace;
mod uses;
mod view;
mod watchers;

pub use backlog::Delegate;
#[cfg(feature = "unstable-binding")]
pub use backlog::Evaluation;
pub use engine::Engine;
#[cfg(not(target_family = "wasm"))]
pub use matrix_units::KernelVerdicts;
pub use node::{Argument, Arguments, Node};
pub use tape::{AnyRule, Origin, Record, Recording, Tape};
pub use trace::{Action, Source, Trace, TraceLog, TraceStep};
#[cfg(feature = "unstable-binding")]
pub use uses::unobserved;
pub use uses::{Use, observed};
pub use view::View;
