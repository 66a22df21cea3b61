//! Which views this thread makes nodes of while it runs a function, so that `grad` can tell a captured input.

use std::cell::RefCell;
use std::rc::Rc;

use super::View;
use crate::layout::Layout;

/// A view that does not keep its node alive: that node's id, and its layout.
pub type Use = (u64, Layout);

/// A closure, so that only a program that takes gradients links the code that keeps uses.
type Observer = Rc<dyn Fn(&View)>;

thread_local! {
    static OBSERVER: RefCell<Option<Observer>> = const { RefCell::new(None) };
}

pub(super) fn note(view: &View) {
    // Nothing is observed while a thread ends.
    let _ = OBSERVER.try_with(|observer| observer.borrow().as_ref().map(|observer| observer(view)));
}

/// Puts back the observer of an outer function, also after a panic.
struct RestoreObserver(Option<Observer>);

impl Drop for RestoreObserver {
    fn drop(&mut self) {
        OBSERVER.set(self.0.take());
    }
}

/// What `function` gives, and the views that it used, unless it asked not to be observed.
pub fn observed<T>(function: impl FnOnce() -> T) -> (T, Option<Vec<Use>>) {
    let (outer, uses) = (RestoreObserver(OBSERVER.take()), Rc::new(RefCell::new(Vec::new())));
    let (next, list) = (outer.0.clone(), Rc::clone(&uses));
    OBSERVER.set(Some(Rc::new(move |view: &View| {
        list.borrow_mut().push((view.node_id(), view.layout.clone()));
        next.iter().for_each(|outer| outer(view));
    })));
    let result = function();
    (result, OBSERVER.take().map(|_| uses.take()))
}

/// Runs `function`, and lets the function of the gradient that is being taken capture whatever it likes.
#[cfg(feature = "unstable-binding")]
pub fn unobserved<T>(function: impl FnOnce() -> T) -> T {
    OBSERVER.set(None);
    function()
}
