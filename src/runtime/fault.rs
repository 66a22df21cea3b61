//! What kernels report of their input, such as an index out of range.
//!
//! A batch's reports share one buffer, which is cleared before its pass and fetched after it, so none ends the pass.

use std::sync::{Arc, Mutex};

use super::download::Download;
use super::encode::Encoding;
use super::free_lists::Usage;
use super::{ARENA_BYTES, Check};
use crate::error::Result;
use crate::sync::lock;

/// The size of a report.
pub const REPORT_BYTES: u64 = 12;

type Explanation = Box<dyn FnOnce(&[u8]) -> Result<()> + Send>;

/// Three words that start as zeros in each dispatch that binds them. A kernel that leaves them so has found no fault.
#[derive(Clone)]
pub struct Fault(Arc<Mutex<(Option<Explanation>, Result<()>)>>);

impl Fault {
    /// `verdict` turns the first report that is not all zeros into an error, which spoils what the dispatch wrote.
    pub fn new(verdict: impl FnOnce(&[u8]) -> Result<()> + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new((Some(Box::new(verdict)), Ok(())))))
    }

    fn judge(&self, report: &[u8]) -> Result<()> {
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

/// Zeroes the places of a batch's reports, before its first pass.
pub(super) fn clear_reports(encoding: &mut Encoding, count: usize) {
    let queue = encoding.queue;
    encoding.copies().clear_buffer(&queue.reports.allocation.buffer, 0, Some((count * queue.alignment) as u64));
}

/// Fetches them all after its last pass, and leaves each check to be settled by its own.
pub(super) fn fetch_reports(encoding: &mut Encoding, faults: Vec<(Fault, Check)>) {
    let (queue, stride) = (encoding.queue, encoding.queue.alignment);
    let bytes = 0..(faults.len() * stride) as u64;
    match queue.lease(queue.staging_bytes(&bytes).next_power_of_two().min(ARENA_BYTES as u64), Usage::Readback) {
        Ok(staging) => encoding.download(&queue.reports.allocation.buffer, bytes, staging, move |download| {
            let download = Arc::new(download);
            for ((fault, check), start) in faults.into_iter().zip((0..).step_by(stride)) {
                let download: Arc<Download> = Arc::clone(&download);
                check.settle_later(move || download.look(|all| fault.judge(&all[start..][..REPORT_BYTES as usize])));
            }
        }),
        Err(error) => faults.iter().for_each(|(_, check)| check.settle(Err(error.clone()))),
    }
}
