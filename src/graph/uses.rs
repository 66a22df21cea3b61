//! Which nodes this thread makes others of while it runs a function, so that `grad` can tell a captured input.

use std::cell::RefCell;

thread_local! {
    static USED: RefCell<Option<Vec<u64>>> = const { RefCell::new(None) };
}

pub(super) fn note(nodes: impl Iterator<Item = u64>) {
    // Nothing is observed while a thread ends.
    let _ = USED.try_with(|used| used.borrow_mut().as_mut().map(|used| used.extend(nodes)));
}

/// Puts back the list of an outer function, also after a panic.
struct RestoreOuterUses(Option<Vec<u64>>);

impl Drop for RestoreOuterUses {
    fn drop(&mut self) {
        USED.set(self.0.take());
    }
}

/// What `function` gives, and the nodes that it used.
pub fn observed<T>(function: impl FnOnce() -> T) -> (T, Vec<u64>) {
    let outer = RestoreOuterUses(USED.replace(Some(Vec::new())));
    let (result, used) = (function(), USED.take().unwrap_or_default());
    drop(outer);
    note(used.iter().copied());
    (result, used)
}

/// Runs `function` as if it used no tensor.
#[cfg(feature = "unstable-binding")]
pub fn unobserved<T>(function: impl FnOnce() -> T) -> T {
    let _outer = RestoreOuterUses(USED.take());
    function()
}
