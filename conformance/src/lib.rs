//! Checks a [`wgtensor::Device`] against a CPU reference that shares no code with the library.
//!
//! Nothing here reads a clock, and only `run_on_all_cores` blocks, so the same cases run in a browser.
//!
//! ```no_run
//! use wgtensor_conformance::{Level, Report, cases};
//!
//! async fn check(gpu: &wgtensor::Device) -> String {
//!     let mut report = Report::new(gpu, 0);
//!     for case in cases(Level::Sample) {
//!         report.add(case.run(gpu, 0).await);
//!     }
//!     report.to_string()
//! }
//! ```

mod case;
mod cases;
pub mod ops;
#[cfg(not(target_family = "wasm"))]
mod parallel;
mod probe;
mod reference;
mod report;
pub mod samples;
mod trial;

pub use case::{Case, Level, Outcome};
pub use cases::cases;
pub use fastrand::Rng;
#[cfg(not(target_family = "wasm"))]
pub use parallel::run_on_all_cores;
pub use reference::{Array, Element};
pub use report::Report;
