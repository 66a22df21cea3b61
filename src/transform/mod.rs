//! Functions that take a function of tensors, and make another of it.
//!
//! `grad` runs a tape backwards. `vmap`, `jvp` and `checkpoint` replay a trace, and the Jacobians are `vmap` of `grad` or `jvp`.

pub mod checkpoint;
pub mod custom_vjp;
pub mod grad;
pub mod jacobians;
pub mod jvp;
pub mod linearity;
mod replay;
pub mod trace;
pub mod vmap;
