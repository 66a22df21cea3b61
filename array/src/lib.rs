//! NumPy's arrays over immutable [`Tensor`](wgtensor::Tensor)s: views of a shared base, scalars, keys, promotion and ufuncs.
//!
//! Every binding uses this crate, and keeps only the conversion of arguments and its host's protocols. The device has to have
//! `f64` as its default float.
//!
//! ```
//! use wgtensor::prelude::*;
//! use wgtensor_array::{Array, Index, Number, Ufunc};
//!
//! let gpu = Device::builder().default_float(DType::F64).build()?;
//! let x = Array::new(Tensor::zeros(&gpu, (2, 2), DType::I32)?);
//! let add = Ufunc::all().find(|ufunc| ufunc.name() == "add").unwrap();
//! pollster::block_on(async {
//!     let row = x.clone().get(vec![Index::Int(0)]).await?; // row = x[0]
//!     add.in_place(&row, Number::Int(2).into())?; // row += 2
//!     x.transposed()?.assignment(vec![Index::Int(1)], Number::Int(5).into()).await?.apply() // x.T[1] = 5
//! })?;
//! assert_eq!(x.tensor().to_vec::<i32>()?, [2, 5, 0, 5]);
//! # Ok::<(), wgtensor::Error>(())
//! ```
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
pub mod linalg;
mod moments;
pub mod namespace;
mod numerics;
mod order;
mod overlap;
mod promotion;
mod ufunc;
mod value;
mod views;

pub use arranging::{cut, diag, diff, expand_dims, full, lies_in, sections};
pub use array::Array;
pub use functions::{alike, clip, is_close, matmul, select};
pub use index::{Index, Write};
pub use moments::{mean, std, var};
pub use numerics::{average, biased, dot, interp, softmax, variables};
pub use order::Order;
pub use promotion::{Casting, promote, result_type};
pub use ufunc::{Options, Reduction, Ufunc};
pub use value::{Number, Value};
