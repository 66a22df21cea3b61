//! The WebAssembly module of the npm package: the array crate's arrays and functions, for the TypeScript in `lib/`.
//!
//! No call leaves by an exception of JavaScript's, which would skip Rust's destructors. Each returns its [`host::Failure`],
//! and wasm-bindgen throws that afterwards.
#![cfg(target_family = "wasm")]
#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod buffers;
mod calls;
mod declarations;
mod device;
mod handles;
mod host;
mod reads;
mod transformations;
mod values;
mod writes;
