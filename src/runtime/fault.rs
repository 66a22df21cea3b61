//! What kernels report of their input, such as an index out of range.

use std::sync::{Arc, Mutex};

use crate::error::Result;
use crate::sync::lock;

/// The size of a report.
pub const REPORT_BYTES: u64 = 12;

type Verdict = Box<dyn FnOnce(&[u8]) -> Result<()> + Send>;

/// Three words that start as zeros in each dispatch that binds them. A kernel that leaves them so has found no fault.
#[derive(Clone)]
pub struct Fault(Arc<Mutex<(Option<Verdict>, Result<()>)>>);

impl Fault {
    /// `verdict` turns the first report that is not all zeros into an error, which spoils what the dispatch wrote.
    pub fn new(verdict: impl FnOnce(&[u8]) -> Result<()> + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new((Some(Box::new(verdict)), Ok(())))))
    }

    pub(super) fn judge(&self, report: &[u8]) -> Result<()> {
        if report.iter().all(|&byte| byte == 0) {
            return Ok(());
        }
        let (verdict, result) = &mut *lock(&self.0);
        if let Some(verdict) = verdict.take() {
            *result = verdict(report);
        }
        result.clone()
    }
}
