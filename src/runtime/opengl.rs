//! Asks OpenGL whether memory ran out. wgpu never does, and goes on with a buffer that holds nothing.

use std::sync::atomic::{AtomicBool, Ordering};

use glow::HasContext;

/// OpenGL keeps a flag for each kind of error, and a context that was reset may never stop reporting that.
const MOST_FLAGS: usize = 16;

/// An error scope for OpenGL's lack of memory. Only the thread whose turn it is may use it.
#[derive(Default)]
pub struct MemoryScope {
    /// Whether the innermost open scope had an error before a nested one cleared OpenGL's flags.
    ran_out: AtomicBool,
}

impl MemoryScope {
    /// Runs `calls`, and says whether memory ran out in them, outside of any nested scope.
    pub fn watch<T>(&self, device: &wgpu::Device, calls: impl FnOnce() -> T) -> (T, bool) {
        let outer = self.ran_out.swap(false, Ordering::Relaxed) | take_flag(device);
        let value = calls();
        (value, self.ran_out.swap(outer, Ordering::Relaxed) | take_flag(device))
    }
}

fn take_flag(device: &wgpu::Device) -> bool {
    // SAFETY: nothing is made or destroyed through it.
    let Some(device) = (unsafe { device.as_hal::<wgpu::hal::api::Gles>() }) else { return false };
    let context = device.context().lock();
    // SAFETY: the lock has made the context current on this thread.
    let flags = std::iter::repeat_with(|| unsafe { context.get_error() }).take(MOST_FLAGS);
    flags.take_while(|&flag| flag != glow::NO_ERROR).filter(|&flag| flag == glow::OUT_OF_MEMORY).count() > 0
}
