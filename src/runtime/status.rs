//! Failures that are known only later, and their way to the reads that they spoil.

use std::future::poll_fn;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::task::{Poll, Waker};

use smallvec::SmallVec;

#[cfg(feature = "unstable-binding")]
use crate::error::Guard;
use crate::error::{ErrorKind, Result};
use crate::sync::lock;

/// More than one is kept, since the first may yet be withdrawn.
const MOST_ALIKE: usize = 4;

/// The outcome of one allocation, batch, readback or range check. It is settled once.
#[derive(Clone)]
pub struct Check(Arc<Outcome>);

/// A check that is not kept alive by this.
pub struct WeakCheck(Weak<Outcome>);

/// What works a result out. It holds wgpu objects, which are not `Send` on the web.
pub trait Verdict: FnOnce() -> Result<()> + wgpu::WasmNotSend + 'static {}

impl<T: FnOnce() -> Result<()> + wgpu::WasmNotSend + 'static> Verdict for T {}

struct Outcome {
    /// Rises with the time of creation.
    number: u64,
    result: OnceLock<Result<()>>,
    /// Run by the first thread that asks for the result.
    verdict: OnceLock<Mutex<Option<Box<dyn Verdict>>>>,
    waiting: Mutex<Vec<Waker>>,
}

impl Check {
    pub fn pending() -> Self {
        static CREATED: AtomicU64 = AtomicU64::new(0);
        let number = CREATED.fetch_add(1, Ordering::Relaxed);
        Self(Arc::new(Outcome { number, result: OnceLock::new(), verdict: OnceLock::new(), waiting: Mutex::default() }))
    }

    /// Has no effect on a check that is settled already.
    pub fn settle(&self, result: Result<()>) {
        if self.0.result.set(result).is_ok() {
            self.wake();
        }
    }

    /// Leaves it to whoever asks first to settle it with `verdict`.
    pub fn settle_later(&self, verdict: impl Verdict) {
        if self.0.verdict.set(Mutex::new(Some(Box::new(verdict)))).is_ok() {
            self.wake();
        }
    }

    fn wake(&self) {
        let waiting = std::mem::take(&mut *lock(&self.0.waiting));
        waiting.into_iter().for_each(Waker::wake);
    }

    fn take_verdict(&self) -> Option<Box<dyn Verdict>> {
        self.0.verdict.get().and_then(|verdict| lock(verdict).take())
    }

    fn result(&self) -> Option<&Result<()>> {
        if let Some(result) = self.0.result.get() {
            return Some(result);
        }
        if let Some(verdict) = self.take_verdict() {
            self.settle(verdict());
        }
        self.0.result.get()
    }

    pub fn downgrade(&self) -> WeakCheck {
        WeakCheck(Arc::downgrade(&self.0))
    }

    pub fn is_pending(&self) -> bool {
        self.result().is_none()
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.result(), Some(Err(_)))
    }

    /// Its error, if it is known to have failed.
    pub fn so_far(&self) -> Result<()> {
        self.result().cloned().unwrap_or(Ok(()))
    }

    pub async fn outcome(&self) -> Result<()> {
        poll_fn(|context| {
            let mut waiting = lock(&self.0.waiting);
            // Whatever settles it after this finds the waker, since that takes the same lock.
            let verdict = self.take_verdict();
            if verdict.is_none() && self.0.result.get().is_none() {
                if !waiting.iter().any(|waker| waker.will_wake(context.waker())) {
                    waiting.push(context.waker().clone());
                }
                return Poll::Pending;
            }
            drop(waiting);
            verdict.into_iter().for_each(|verdict| self.settle(verdict()));
            Poll::Ready(self.so_far())
        })
        .await
    }
}

impl WeakCheck {
    pub fn upgrade(&self) -> Option<Check> {
        self.0.upgrade().map(Check)
    }

    pub fn is_held(&self) -> bool {
        self.0.strong_count() > 0
    }
}

/// The checks that a value depends on, as far as they have not passed yet. Results inherit their operands'.
#[derive(Clone, Default)]
pub struct Status(SmallVec<[Check; 2]>);

impl Status {
    pub fn add(&mut self, check: &Check) {
        self.extend(std::slice::from_ref(check));
    }

    pub fn inherit(&mut self, other: &Self) {
        self.extend(&other.0);
    }

    pub fn has(&self, check: &Check) -> bool {
        self.place_of(check).is_ok()
    }

    /// Where it is, or else where it belongs.
    fn place_of(&self, check: &Check) -> Result<usize, usize> {
        self.0.binary_search_by_key(&check.0.number, |known| known.0.number)
    }

    fn extend(&mut self, checks: &[Check]) {
        // Nearly always a check has passed or is the open batch's, and there is nothing to do.
        let is_news = |check: &Check| !matches!(check.result(), Some(Ok(()))) && !self.has(check);
        let Some(first) = checks.iter().position(is_news) else { return };
        for check in &checks[first..] {
            if let Err(place) = self.place_of(check) {
                self.0.insert(place, check.clone());
            }
        }
        #[cfg(feature = "unstable-binding")]
        self.drop_withdrawn();
        // A few failures of each kind are enough, and keep a long chain of failures from growing the list.
        let mut kinds = SmallVec::<[ErrorKind; 2]>::new();
        self.0.retain(|check| match check.result() {
            None => true,
            Some(Err(error)) if kinds.iter().filter(|&&kind| kind == error.kind()).count() < MOST_ALIKE => {
                kinds.push(error.kind());
                true
            }
            Some(_) => false,
        });
        #[cfg(target_family = "wasm")]
        self.fold_if_long();
    }

    /// A browser settles nothing until the program yields, so a loop without `await` would copy an ever longer list.
    #[cfg(target_family = "wasm")]
    fn fold_if_long(&mut self) {
        const MOST_CHECKS: usize = 32;
        if self.0.len() > MOST_CHECKS {
            let (parts, whole) = (std::mem::take(self), Check::pending());
            self.0.push(whole.clone());
            wasm_bindgen_futures::spawn_local(async move { whole.settle(parts.outcome().await) });
        }
    }

    /// The earliest failure that is known by now.
    #[cfg(feature = "wgpu-31")]
    pub fn so_far(&self) -> Result<()> {
        self.0.iter().try_for_each(Check::so_far)
    }

    /// The earliest failure. The driver's refusal of a batch comes last, as it is usually the effect of another.
    pub async fn outcome(&self) -> Result<()> {
        let mut refusal = Ok(());
        for check in &self.0 {
            match check.outcome().await {
                #[cfg(feature = "unstable-binding")]
                Err(error) if error.kind() == ErrorKind::Index => {
                    if self.stands(check).await {
                        return Err(error);
                    }
                }
                Err(error) if error.kind() != ErrorKind::Driver => return Err(error),
                other => refusal = refusal.and(other),
            }
        }
        refusal
    }
}

/// The failures that a [`Guard`] withdraws.
#[cfg(feature = "unstable-binding")]
impl Status {
    /// Tells `guard` what this, the status of its write's operands, has beside those of its `base`.
    pub fn cover(&self, guard: &Guard, base: &Self) {
        guard.cover(self.0.iter().filter(|check| !base.has(check)).map(|check| check.0.number));
    }

    fn failed_guards(&self) -> impl Iterator<Item = &Guard> {
        self.0.iter().filter_map(|check| check.result()?.as_ref().err()?.guard())
    }

    fn is_withdrawn(&self, check: &Check) -> bool {
        let Some(Err(error)) = check.result() else { return false };
        let is_covered =
            || error.kind() == ErrorKind::Index && self.failed_guards().any(|guard| guard.covers(check.0.number));
        error.guard().map_or_else(is_covered, Guard::is_reported)
    }

    fn drop_withdrawn(&mut self) {
        if self.failed_guards().next().is_some() {
            self.0 = self.0.iter().filter(|check| !self.is_withdrawn(check)).cloned().collect();
        }
    }

    /// Whether `check`, which has failed, is still to be reported. If so, the writes that failed count as reported with it.
    async fn stands(&self, check: &Check) -> bool {
        for other in &self.0 {
            _ = other.outcome().await;
        }
        let stands = !self.is_withdrawn(check);
        self.failed_guards().filter(|_| stands).for_each(Guard::note_reported);
        stands
    }
}
