//! The crate's one error type.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

/// The result of every fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. Its text names the op and the dtypes, shapes, axis or value at fault.
///
/// ```
/// # use wgtensor::prelude::*;
/// # use wgtensor::ErrorKind;
/// # let gpu = Device::new()?;
/// let error = Tensor::ones(&gpu, [2, 3], DType::F32).add(Tensor::ones(&gpu, [4], DType::F32)).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Shape);
/// assert_eq!(error.to_string(), "add: shapes [2, 3] and [4] do not broadcast");
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone)]
pub struct Error(Arc<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    op: Option<Cow<'static, str>>,
    message: String,
}

/// The class of an [`Error`], for code that handles some and reports the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Shapes or axes that do not fit each other or the op.
    Shape,
    /// A dtype that the op does not accept, or dtypes with no common one.
    DType,
    /// A value that the op cannot use, such as 256 beside a `u8` tensor or a step of 0.
    Value,
    /// An index outside its axis.
    Index,
    /// A rank, element count or size in bytes past what the crate or the device allows.
    Limit,
    /// Tensors of two devices in one op.
    DeviceMismatch,
    /// No usable adapter was found.
    NoAdapter,
    /// The device or the host refused an allocation. The device goes on working.
    OutOfMemory,
    /// The device is gone, and its tensors with it.
    DeviceLost,
    /// The driver refused a kernel or a batch of work.
    Driver,
    /// A custom op's WGSL is not valid.
    Shader,
    /// A file could not be read or written.
    Io,
    /// The bytes are not what their file format prescribes.
    Format,
    /// A matrix that is singular or not positive definite, or whose eigenvalues did not converge.
    LinAlg,
}

impl Error {
    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub(crate) fn new(kind: ErrorKind, message: String) -> Self {
        Self(Arc::new(Details { kind, op: None, message }))
    }

    /// Names the op that failed, unless an earlier one is named already.
    pub(crate) fn during(mut self, op: impl Into<Cow<'static, str>>) -> Self {
        if self.0.op.is_none() {
            Arc::make_mut(&mut self.0).op = Some(op.into());
        }
        self
    }
}

/// Runs the body of the public call `op`, whose errors then start with that name.
pub(crate) fn named<T>(op: &'static str, body: impl FnOnce() -> Result<T>) -> Result<T> {
    body().map_err(|error| error.during(op))
}

/// The same for an op that is made of other public calls, whose names would mean nothing to its caller. The error of
/// an operand has to be returned before this, or it loses its own name.
pub(crate) fn composed<T>(op: &'static str, body: impl FnOnce() -> Result<T>) -> Result<T> {
    body().map_err(|mut error| {
        Arc::make_mut(&mut error.0).op = Some(op.into());
        error
    })
}

/// An [`Error`] of the given kind with a formatted message.
macro_rules! error {
    ($kind:ident, $($message:tt)*) => {
        $crate::Error::new($crate::ErrorKind::$kind, format!($($message)*))
    };
}

/// Returns that error unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)*) => {
        if !$condition {
            return Err($crate::error::error!($kind, $($message)*));
        }
    };
}

pub(crate) use {ensure, error};

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(op) = &self.0.op {
            write!(f, "{op}: ")?;
        }
        f.write_str(&self.0.message)
    }
}

// `main` and `unwrap` print an error with `Debug`, so this too has to read well.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} ({:?} error)", self.0.kind)
    }
}

impl std::error::Error for Error {}
