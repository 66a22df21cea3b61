//! Errors of a binding's own, at the call and at the read.

use std::fmt;

use crate::{Error, ErrorKind, Result, Tensor};

/// An error that has no op yet.
pub fn error(kind: ErrorKind, message: fmt::Arguments) -> Error {
    Error::new(kind, message)
}

/// Runs `body`, whose errors then bear the name `op`.
pub fn renamed<T>(op: &str, body: impl FnOnce() -> Result<T>) -> Result<T> {
    body().map_err(|error| error.renamed(op.to_owned()))
}

/// The same values, unless an element of the unsigned `witness` is not 0: that spoils them with its `refusal`.
pub fn unless(
    values: &Tensor,
    witness: &Tensor,
    op: &'static str,
    refusal: impl Fn(u64) -> Error + Send + Sync + 'static,
) -> Result<Tensor> {
    values.unless(witness, op, refusal)
}
