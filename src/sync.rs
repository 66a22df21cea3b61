//! Locking that cannot panic.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

/// Locks `mutex`, also after another thread panicked while holding it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A lock that the thread which holds it can take again.
#[derive(Default)]
pub struct Turns {
    turn: Mutex<()>,
    holder: Mutex<Option<ThreadId>>,
}

pub struct Turn<'a> {
    turns: &'a Turns,
    /// Only a thread's outermost turn has it.
    guard: Option<MutexGuard<'a, ()>>,
}

impl Turns {
    pub fn take(&self) -> Turn<'_> {
        let this_thread = Some(thread::current().id());
        let is_nested = *lock(&self.holder) == this_thread;
        let guard = (!is_nested).then(|| lock(&self.turn));
        *lock(&self.holder) = this_thread;
        Turn { turns: self, guard }
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        if self.guard.is_some() {
            *lock(&self.turns.holder) = None;
        }
    }
}
