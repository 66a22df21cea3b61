//! What the array API standard asks of an op beyond the crate's plain method for it. Each is composed of other ops.

mod axes;
mod create;
mod elementwise;
