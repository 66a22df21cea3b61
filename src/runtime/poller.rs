//! The thread that polls a native device, so that async reads complete with nobody else polling.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use super::Gpu;
use crate::sync::lock;

/// The thread starts with the first async read, and sleeps between reads.
#[derive(Default)]
pub struct Poller(Mutex<Option<Running>>);

struct Running {
    requests: Sender<Option<wgpu::SubmissionIndex>>,
    thread: JoinHandle<()>,
}

impl Poller {
    /// Has the device polled until `submission` is done. Where no thread can be started, this call does the waiting.
    pub fn poll_until(&self, gpu: &Arc<Gpu>, submission: Option<wgpu::SubmissionIndex>) {
        let mut running = lock(&self.0);
        if running.is_none() {
            let (gpu, (requests, received)) = (Arc::clone(gpu), channel());
            let serve = move || received.into_iter().for_each(|submission| gpu.wait(submission));
            let thread = thread::Builder::new().name("wgtensor poller".into()).spawn(serve);
            *running = thread.ok().map(|thread| Running { requests, thread });
        }
        let accepted = running.as_ref().is_some_and(|running| running.requests.send(submission.clone()).is_ok());
        drop(running);
        if !accepted {
            gpu.wait(submission);
        }
    }

    /// Lets the thread finish its reads. Drivers crash if a thread is still inside them when the process ends.
    pub fn stop(&self) {
        let Some(Running { requests, thread }) = lock(&self.0).take() else { return };
        drop(requests);
        // A task that it woke may have dropped the device on this very thread.
        if thread.thread().id() != thread::current().id() {
            let _ = thread.join();
        }
    }
}
