//! A thread of a native device's own, which does what an async call may not wait for.

use std::cell::Cell;
use std::sync::mpsc::{SendError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use super::Check;
use crate::error::{Result, error};
use crate::sync::lock;

type Task = Box<dyn FnOnce() + Send>;

thread_local! {
    /// A task that a worker wakes may run on its thread, where waiting for a worker could be waiting for itself.
    static IS_WORKER: Cell<bool> = const { Cell::new(false) };
}

/// Does jobs in order. Its thread starts with the first, and sleeps between them.
#[derive(Default)]
pub struct Worker(Mutex<Option<WorkerThread>>);

struct WorkerThread {
    jobs: Sender<Task>,
    thread: JoinHandle<()>,
}

impl Worker {
    /// Where no thread can be started, this call does the job.
    pub fn run(&self, job: impl FnOnce() + Send + 'static) {
        let mut running = lock(&self.0);
        if running.is_none() {
            let (jobs, received) = channel::<Task>();
            let serve = move || {
                IS_WORKER.set(true);
                received.into_iter().for_each(|job| job());
            };
            let thread = thread::Builder::new().name("wgtensor".into()).spawn(serve);
            *running = thread.ok().map(|thread| WorkerThread { jobs, thread });
        }
        let job: Task = Box::new(job);
        let refused = match &*running {
            Some(running) => running.jobs.send(job).err(),
            None => Some(SendError(job)),
        };
        drop(running);
        refused.into_iter().for_each(|SendError(job)| job());
    }

    /// What `job` gives. It is left out if the future is dropped before its turn.
    pub fn result_of<T: Send + 'static, F: FnOnce() -> T + Send + 'static>(
        &self,
        job: F,
    ) -> impl Future<Output = Result<T>> + use<T, F> {
        let (result, done) = (Arc::new(Mutex::new(None)), Check::pending());
        let (wanted, announce) = (Arc::downgrade(&result), done.clone());
        self.run(move || {
            if let Some(result) = wanted.upgrade() {
                *lock(&result) = Some(job());
            }
            announce.settle(Ok(()));
        });
        async move {
            done.outcome().await?;
            lock(&result).take().ok_or_else(|| error!(Driver, "a job of the device's thread gave no result"))
        }
    }

    /// Blocks until the jobs so far are done.
    pub fn catch_up(&self) -> Result<()> {
        let has_jobs = lock(&self.0).is_some() && !IS_WORKER.get();
        if has_jobs { pollster::block_on(self.result_of(|| ())) } else { Ok(()) }
    }

    /// Lets the thread finish its jobs. Drivers crash if a thread is still inside them when the process ends.
    pub fn stop(&self) {
        let Some(WorkerThread { jobs, thread }) = lock(&self.0).take() else { return };
        drop(jobs);
        if !IS_WORKER.get() {
            let _ = thread.join();
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stop();
    }
}
