//! Compiles the new kernels of a schedule side by side.

use std::collections::HashSet;
use std::sync::{Mutex, OnceLock};
use std::thread;

use super::Engine;
use super::run::Schedule;
use crate::error::{Error, Result};
use crate::sync::lock;

/// Each compiler takes some tens of megabytes.
const MOST_THREADS: usize = 8;
/// Shader compilers recurse deeply, so each gets as much stack as a main thread.
const STACK_BYTES: usize = 8 << 20;

impl Engine {
    /// Fills in the pipelines of `schedule`, as far as that gains from threads. Each step sees to what is left.
    pub(super) fn compile_together(&self, schedule: &Schedule) -> Result<()> {
        let launches = schedule.0.iter().flat_map(|(step, places)| {
            // An update in place does without its first launches.
            let needed = step.launches.iter().zip(places).skip(step.donation.map_or(0, |donation| donation.launches));
            needed.map(move |(launch, place)| (step, launch, place))
        });
        if hook!(self.testing.dry_run, false) || self.runtime.gpu().has_one_context || launches.clone().nth(1).is_none()
        {
            return Ok(());
        }
        let (mut new, mut seen) = (Vec::new(), HashSet::new());
        for (step, launch, place) in launches {
            match self.known_pipeline(launch) {
                Some(known) => drop(place.set(known)),
                None if seen.insert(&launch.kernel) => new.push((step, launch, place)),
                None => {}
            }
        }
        if new.len() < 2 {
            return Ok(());
        }
        let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS).min(new.len());
        // Written here, since that may wait for the device, and this thread may be inside a submit.
        let jobs = new.into_iter().filter_map(|job| Some((job, self.source(job.1).ok()?)));
        let (jobs, failure) = (Mutex::new(jobs.collect::<Vec<_>>().into_iter()), OnceLock::new());
        let compile = || {
            for ((step, launch, place), source) in std::iter::from_fn(|| lock(&jobs).next()) {
                match self.pipeline_from(launch, source) {
                    Ok(pipeline) => drop(place.set(pipeline)),
                    Err(error) => drop(failure.set(step.routine.into_iter().fold(error, Error::during))),
                }
            }
        };
        thread::scope(|scope| {
            // Where a thread cannot be started, the others do its share.
            for _ in 1..threads {
                let builder = thread::Builder::new().name("wgtensor compiler".into()).stack_size(STACK_BYTES);
                drop(builder.spawn_scoped(scope, compile));
            }
            compile();
        });
        failure.into_inner().map_or(Ok(()), Err)
    }
}
