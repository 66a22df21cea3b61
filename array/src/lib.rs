#![doc = include_str!("../README.md")]
//!
//! A call that may need a value from the device, such as the count of a mask, is `async`. Most are ready at their first poll.
//! One that writes gives a [`Write`], so that a wait which is given up changes nothing.

#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic)]
// wgpu's types are neither `Send` nor `Sync` on the web, where the same `Arc`s serve one thread.
#![cfg_attr(target_family = "wasm", allow(clippy::arc_with_non_send_sync))]

#[macro_use]
mod error;

mod arranging;
mod array;
mod base;
mod bits;
mod functions;
mod index;
mod lens;
mod linalg;
mod moments;
pub mod namespace;
mod numerics;
mod order;
mod overlap;
mod promotion;
mod ufunc;
mod value;
mod views;

pub use arranging::full;
use arranging::{cut, diag, diff, expand_dims, sections};
pub use array::Array;
use functions::is_close;
pub use functions::{alike, clip, matmul, select};
pub use index::{Index, Write};
pub use moments::mean;
use numerics::{average, biased, dot, interp, softmax, variables};
pub use order::Order;
pub use promotion::{Casting, int_range, promote, result_type};
pub use ufunc::{Options, Reduction, Ufunc};
pub use value::{Number, Value};
