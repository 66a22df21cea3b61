//! Errors of a binding's own, at the call and at the read.

use std::fmt;

use crate::graph::View;
use crate::runtime::Storage;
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
pub fn unless(values: &Tensor, witness: &Tensor, op: &'static str, refusal: fn(u64) -> Error) -> Result<Tensor> {
    values.unless(witness, op, refusal)
}

/// The same values, which indices that were out of range no longer spoil. The caller has to know that they are right.
pub async fn without_index_errors(x: &Tensor) -> Result<Tensor> {
    let whole = x.contiguous()?.eval()?;
    // This waits for its checks.
    if whole.reshape(-1)?.part(0, 0, 0).to_bytes_async().await.is_ok() || whole.is_traced() {
        return Ok(whole);
    }
    let (storage, _) = whole.engine().contiguous(&whole.view)?;
    let cleared = Storage { status: storage.status.without(ErrorKind::Index), ..storage };
    let view = View::stored(cleared, whole.dtype(), whole.view.node.shape());
    Ok(whole.with_view(view.with_layout(whole.layout().clone())))
}
