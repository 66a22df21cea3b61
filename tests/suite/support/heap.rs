//! Counts each thread's heap memory, so that a test sees its own while others run.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static HELD: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
}

/// The bytes that this thread has allocated, less those that it has freed.
pub fn held() -> isize {
    HELD.get()
}

/// What `body` returns, and the most bytes that it held at once.
pub fn with_peak<T>(body: impl FnOnce() -> T) -> (T, isize) {
    let before = held();
    PEAK.set(before);
    (body(), PEAK.get() - before)
}

fn hold(bytes: isize) {
    HELD.set(bytes);
    PEAK.set(PEAK.get().max(bytes));
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: each call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        hold(held().wrapping_add_unsigned(layout.size()));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        HELD.set(held().wrapping_sub_unsigned(layout.size()));
        unsafe { System.dealloc(memory, layout) }
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        hold(held().wrapping_sub_unsigned(layout.size()).wrapping_add_unsigned(size));
        unsafe { System.realloc(memory, layout, size) }
    }
}
