//! The crate's one error type.

#[cfg(feature = "unstable-binding")]
mod guard;
mod spelling;

use std::borrow::Cow;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::{fmt, io};

#[cfg(feature = "unstable-binding")]
pub use guard::Guard;
pub(crate) use spelling::{CAST, Spelled};

/// The result of every fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. Its text names the op and the dtypes, shapes, axis or value at fault. Where the system refused
/// a file, its [`source`](std::error::Error::source) is that [`io::Error`].
///
/// ```
/// # use wgtensor::prelude::*;
/// # use wgtensor::ErrorKind;
/// # let gpu = Device::new()?;
/// let error = Tensor::ones(&gpu, [2, 3], DType::F32).add(Tensor::ones(&gpu, [4], DType::F32)).unwrap_err();
/// assert_eq!((error.kind(), error.op()), (ErrorKind::Shape, Some("add")));
/// assert_eq!(error.to_string(), "add: shapes [2, 3] and [4] do not broadcast");
/// # Ok::<(), wgtensor::Error>(())
/// ```
#[derive(Clone)]
pub struct Error(Arc<Details>);

// Its I/O source is only ever read, so a panic cannot leave it half changed.
impl UnwindSafe for Error {}
impl RefUnwindSafe for Error {}

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    op: Option<Cow<'static, str>>,
    message: String,
    #[cfg(feature = "unstable-binding")]
    numpy_message: String,
    #[cfg(feature = "unstable-binding")]
    guard: Option<Arc<Guard>>,
    source: Option<Arc<io::Error>>,
}

/// The class of an [`Error`], for code that handles some and reports the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Shapes or axes that do not fit each other or the op.
    Shape,
    /// A dtype that the op does not accept, or dtypes with no common one.
    DType,
    /// A value that the op cannot use, such as a step of 0.
    Value,
    /// An index outside its axis.
    Index,
    /// A rank, a side or a count of operands past what an op or the device can work with.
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
    /// An axis that the tensor does not have.
    Axis,
    /// An int that does not fit its dtype, such as 256 beside a `u8` tensor.
    Overflow,
    /// More elements or bytes than the crate or the device allows a tensor.
    TooLarge,
}

impl Error {
    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The call that failed, which the text starts with. An error that a read reports has the op that caused it.
    pub fn op(&self) -> Option<&str> {
        self.0.op.as_deref()
    }

    /// The text after the op, in NumPy's names.
    #[cfg(feature = "unstable-binding")]
    #[doc(hidden)]
    pub fn numpy_message(&self) -> &str {
        &self.0.numpy_message
    }

    pub(crate) fn new(kind: ErrorKind, message: fmt::Arguments) -> Self {
        Self(Arc::new(Details {
            kind,
            op: None,
            message: fmt::format(message),
            #[cfg(feature = "unstable-binding")]
            numpy_message: spelling::for_numpy(message),
            #[cfg(feature = "unstable-binding")]
            guard: None,
            source: None,
        }))
    }

    #[cfg(any(feature = "npy", feature = "safetensors"))]
    pub(crate) fn of_system(source: io::Error) -> Self {
        let mut error = error!(Io, "{source}");
        Arc::make_mut(&mut error.0).source = Some(Arc::new(source));
        error
    }

    /// The same error with `subject` before its text.
    #[cfg(any(feature = "npy", feature = "safetensors"))]
    pub(crate) fn about(self, subject: impl fmt::Display) -> Self {
        let mut error = Self::new(self.kind(), format_args!("{subject}: {self}"));
        Arc::make_mut(&mut error.0).source = self.0.source.clone();
        error
    }

    /// The write that it kept from happening, if it is about one of that one's indices.
    #[cfg(feature = "unstable-binding")]
    pub(crate) fn guard(&self) -> Option<&Guard> {
        self.0.guard.as_deref()
    }

    #[cfg(feature = "unstable-binding")]
    pub(crate) fn guarding(mut self, guard: &Arc<Guard>) -> Self {
        Arc::make_mut(&mut self.0).guard = Some(Arc::clone(guard));
        self
    }

    /// Names the op that failed, unless an earlier one is named already.
    pub(crate) fn during(mut self, op: impl Into<Cow<'static, str>>) -> Self {
        if self.0.op.is_none() {
            Arc::make_mut(&mut self.0).op = Some(op.into());
        }
        self
    }

    pub(crate) fn renamed(mut self, op: impl Into<Cow<'static, str>>) -> Self {
        Arc::make_mut(&mut self.0).op = Some(op.into());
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
    body().map_err(|error| error.renamed(op))
}

/// An [`Error`] of the given kind with a formatted message.
macro_rules! error {
    ($kind:ident, $($message:tt)*) => {
        $crate::Error::new($crate::ErrorKind::$kind, format_args!($($message)*))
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
        #[cfg(feature = "unstable-binding")]
        return write!(f, "{}", Spelled(&self.0.message, &self.0.numpy_message));
        #[cfg(not(feature = "unstable-binding"))]
        f.write_str(&self.0.message)
    }
}

// `main` and `unwrap` print an error with `Debug`, so this too has to read well.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} ({:?} error)", self.0.kind)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.0.source.as_deref()?)
    }
}
