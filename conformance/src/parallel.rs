//! Runs cases side by side, since a driver compiles each kernel on one core.

use std::sync::Mutex;
use std::sync::mpsc::channel;
use std::thread;

use wgtensor::Device;

use crate::{Case, Outcome, Report};

/// Blocks until every case has run. `on_outcome` hears of each on the calling thread.
pub fn run_on_all_cores(gpu: &Device, cases: &[Case], seed: u64, mut on_outcome: impl FnMut(&Outcome)) -> Report {
    let waiting = Mutex::new(cases.iter());
    let next = || waiting.lock().ok()?.next();
    let (sender, outcomes) = channel();
    let mut report = Report::new(gpu, seed);
    thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, thread::available_parallelism().map_or(1, usize::from)) {
            let run = move |case: &Case| sender.send(pollster::block_on(case.run(gpu, seed)));
            scope.spawn(move || std::iter::from_fn(next).try_for_each(run));
        }
        for outcome in outcomes {
            on_outcome(&outcome);
            report.add(outcome);
        }
    });
    report
}
