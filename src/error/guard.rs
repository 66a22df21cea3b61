//! Writes that do nothing if one of their indices is out of range, and spoil only the first read after them.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::sync::lock;

/// What such a write shares with the errors of its indices.
#[derive(Default)]
pub struct Guard {
    is_reported: AtomicBool,
    /// The numbers of the checks that its result has only from its values, and that do not count if it writes none.
    covered: Mutex<Vec<u64>>,
}

impl Guard {
    pub(crate) fn is_reported(&self) -> bool {
        self.is_reported.load(Ordering::Relaxed)
    }

    pub(crate) fn note_reported(&self) {
        self.is_reported.store(true, Ordering::Relaxed);
    }

    pub(crate) fn cover(&self, checks: impl Iterator<Item = u64>) {
        lock(&self.covered).extend(checks);
    }

    pub(crate) fn covers(&self, check: u64) -> bool {
        lock(&self.covered).contains(&check)
    }
}
