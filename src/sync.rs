//! Locking that cannot panic.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks `mutex`, also after another thread panicked while holding it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(not(target_family = "wasm"))]
pub type ReentrantLock = parking_lot::ReentrantMutex<()>;

/// A browser's one thread can always take it.
#[cfg(target_family = "wasm")]
#[derive(Default)]
pub struct ReentrantLock(std::cell::RefCell<()>);

#[cfg(target_family = "wasm")]
impl ReentrantLock {
    pub fn lock(&self) -> std::cell::Ref<'_, ()> {
        self.0.borrow()
    }
}

/// The future of a call that has started. An `impl Future` would seem to borrow whatever a generic argument does.
#[cfg(not(target_family = "wasm"))]
pub type BoxedFuture<T> = std::pin::Pin<Box<dyn Future<Output = T> + Send>>;
#[cfg(target_family = "wasm")]
pub type BoxedFuture<T> = std::pin::Pin<Box<dyn Future<Output = T>>>;
