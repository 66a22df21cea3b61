//! A wgpu device whose failures become errors. Left alone, wgpu panics on them or reports them nowhere.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::Check;
use super::status::WeakCheck;
use crate::error::{Error, Result, error};
use crate::sync::{ReentrantLock, lock};

/// A wait that times out sooner than this has failed.
const PATIENCE: Duration = Duration::from_millis(100);

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The side of the f16 matrices that its matrix units multiply into f32, or why they are off.
    pub matrix_size: Result<usize, &'static str>,
    health: Arc<DeviceHealth>,
    /// Keeps submits in order. wgpu runs callbacks inside its calls, and they may call back into this crate.
    pub turns: ReentrantLock,
    /// On OpenGL, wgpu panics when a thread waits 6 s for the one context, so there every call takes a turn.
    pub has_one_context: bool,
    #[cfg(opengl)]
    memory_scope: super::opengl::MemoryScope,
}

#[derive(Default)]
struct DeviceHealth {
    loss: OnceLock<Error>,
    /// Checks that only the device can settle, and that fail with it.
    awaited: Mutex<Vec<WeakCheck>>,
}

impl DeviceHealth {
    fn lose(&self, cause: &str) -> Error {
        let loss = self.loss.get_or_init(|| error!(DeviceLost, "the device was lost ({cause})"));
        let awaited = std::mem::take(&mut *lock(&self.awaited));
        awaited.iter().filter_map(WeakCheck::upgrade).for_each(|check| check.settle(Err(loss.clone())));
        loss.clone()
    }
}

impl Gpu {
    /// Wraps a device, leaving its handlers alone.
    pub fn borrowed(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let has_one_context = device.adapter_info().backend == wgpu::Backend::Gl;
        let gpu = Self {
            device,
            queue,
            matrix_size: Err("a shared device does not tell their shapes"),
            health: Arc::default(),
            turns: ReentrantLock::default(),
            has_one_context,
            #[cfg(opengl)]
            memory_scope: Default::default(),
        };
        // A browser's promise of the loss, unlike wgpu's callback, takes any number of listeners and asks for no `Send`.
        #[cfg(target_family = "wasm")]
        if let Some(lost) = gpu.device.as_webgpu().map(wgpu::webgpu::GpuDevice::lost) {
            let health = Arc::clone(&gpu.health);
            wasm_bindgen_futures::spawn_local(async move {
                let cause = wasm_bindgen_futures::JsFuture::from(lost).await;
                health.lose(&cause.map(|cause| cause.message()).unwrap_or_default());
            });
        }
        gpu
    }

    /// Wraps a device that this crate asked for.
    pub fn owned(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let gpu = Self::borrowed(device, queue);
        #[cfg(not(target_family = "wasm"))]
        gpu.device.set_device_lost_callback({
            let health = Arc::clone(&gpu.health);
            move |reason, message| {
                let reason =
                    if reason == wgpu::DeviceLostReason::Destroyed { "it was destroyed" } else { "its driver gave up" };
                drop(health.lose(format!("{reason}: {message}").trim_end_matches([':', ' '])));
            }
        });
        gpu
    }

    /// The adapter's name. Browsers mostly withhold it and give a vendor and an architecture, which wgpu leaves out.
    pub fn adapter_name(&self) -> String {
        let name = self.device.adapter_info().name;
        #[cfg(target_family = "wasm")]
        if let Some(device) = self.device.as_webgpu().filter(|_| name.is_empty()) {
            let info = device.adapter_info();
            return format!("{} {}", info.vendor(), info.architecture()).trim().to_owned();
        }
        name
    }

    pub fn check_alive(&self) -> Result<()> {
        self.health.loss.get().map_or(Ok(()), |loss| Err(loss.clone()))
    }

    /// Gives the device up, and returns the error that every later call gets.
    pub fn lose(&self, cause: &str) -> Error {
        self.health.lose(cause)
    }

    /// A check that fails if the device is lost before it is settled.
    pub fn awaited_check(&self) -> Check {
        let check = Check::pending();
        let mut awaited = lock(&self.health.awaited);
        if awaited.len() == awaited.capacity() {
            awaited.retain(WeakCheck::is_held);
        }
        match self.check_alive() {
            Ok(()) => awaited.push(check.downgrade()),
            lost => check.settle(lost),
        }
        check
    }

    /// Those checks of `status` that wait for the device.
    #[cfg(feature = "wgpu-31")]
    pub fn awaited_by(&self, status: &super::Status) -> Vec<Check> {
        let mut checks: Vec<_> = lock(&self.health.awaited).iter().filter_map(WeakCheck::upgrade).collect();
        checks.retain(|check| status.has(check) && check.is_pending());
        checks
    }

    /// Runs wgpu calls and settles `check` with their first error: at once on native, later on the web.
    pub fn checked<T>(&self, check: &Check, calls: impl FnOnce() -> T) -> T {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let turn = self.take_turn();
        let [validation, internal, memory] =
            [Validation, Internal, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
        #[cfg(opengl)]
        let calls = || {
            if !self.has_one_context {
                return calls();
            }
            let (value, ran_out) = self.memory_scope.watch(&self.device, calls);
            if ran_out {
                check.settle(Err(out_of_memory()));
            }
            value
        };
        let value = calls();
        let (scopes, check) = ([memory.pop(), internal.pop(), validation.pop()], check.clone());
        drop(turn);
        let settle = async move {
            let mut first = None;
            for scope in scopes {
                first = first.or(scope.await);
            }
            check.settle(first.map_or(Ok(()), |error| Err(translate(&error))));
        };
        #[cfg(not(target_family = "wasm"))]
        pollster::block_on(settle);
        #[cfg(target_family = "wasm")]
        wasm_bindgen_futures::spawn_local(settle);
        value
    }

    /// Like `checked`, for calls that end in a submit.
    pub fn submitting(
        &self,
        check: &Check,
        calls: impl FnOnce() -> Option<wgpu::SubmissionIndex>,
    ) -> Option<wgpu::SubmissionIndex> {
        let index = self.checked(check, calls);
        // A submit that fails without an error is the only sign of a borrowed device's loss.
        if cfg!(not(target_family = "wasm")) && index.is_none() && check.so_far().is_ok() {
            self.health.lose("it takes no more work");
        }
        index
    }

    /// Blocks until a submit, or with `None` every submit, is done, and runs the callbacks that are due.
    /// Does nothing on the web, where the browser runs them.
    pub fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) {
        self.poll_with(&wgpu::PollType::Wait { submission_index, timeout: None });
    }

    /// Maps the buffers that no work is waiting for, and runs the callbacks that are due.
    #[cfg(not(target_family = "wasm"))]
    pub fn poll(&self) {
        self.poll_with(&wgpu::PollType::Poll);
    }

    fn poll_with(&self, how: &wgpu::PollType) {
        if cfg!(target_family = "wasm") {
            return;
        }
        let poll = || {
            let _turn = self.take_turn();
            self.device.poll(how.clone())
        };
        // wgpu reports a device that is lost during a poll by panicking.
        let finished = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| outlast_timeouts(poll, PATIENCE)));
        if !finished.unwrap_or(false) {
            self.lose("the driver failed while waiting for it");
        }
    }

    /// This thread's turn at the one context, where there is only one.
    pub fn take_turn(&self) -> Option<impl Sized> {
        self.has_one_context.then(|| self.turns.lock())
    }
}

/// Repeats `poll` while it times out, as on OpenGL it does after 2.147 s whatever it is told. wgpu reports a wait that
/// failed as a timeout too, so this returns false once several in a row have ended within `patience`.
fn outlast_timeouts(mut poll: impl FnMut() -> Result<wgpu::PollStatus, wgpu::PollError>, patience: Duration) -> bool {
    let mut failures = 0;
    while failures < 10 {
        let start = Instant::now();
        if !matches!(poll(), Err(wgpu::PollError::Timeout)) {
            return true;
        }
        let waited = start.elapsed();
        failures = if waited < patience { failures + 1 } else { 0 };
        std::thread::sleep(patience.saturating_sub(waited));
    }
    false
}

fn out_of_memory() -> Error {
    error!(OutOfMemory, "the device is out of memory")
}

fn translate(error: &wgpu::Error) -> Error {
    match error {
        wgpu::Error::OutOfMemory { .. } => out_of_memory(),
        other => error!(Driver, "the driver refused the work: {other}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_outlasts_any_number_of_timeouts_but_not_a_driver_that_refuses_to_wait() {
        let mut polls = 0;
        let slow = || {
            polls += 1;
            if polls < 100 { Err(wgpu::PollError::Timeout) } else { Ok(wgpu::PollStatus::QueueEmpty) }
        };
        assert_eq!((outlast_timeouts(slow, Duration::ZERO), polls), (true, 100));
        assert!(!outlast_timeouts(|| Err(wgpu::PollError::Timeout), Duration::from_millis(20)));
    }
}
