//! The conformance cases and their kernels.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use wasm_bindgen::prelude::*;
use wgtensor::{Device, Testing};
use wgtensor_conformance::{Case, Level, Report, cases};

use crate::Outcome;

fn cases_of(level: &str) -> Outcome<Vec<Case>> {
    Ok(cases(level.parse().map_err(|error: String| JsError::new(&error))?))
}

#[wasm_bindgen]
pub fn case_names(level: &str) -> Outcome<Vec<String>> {
    Ok(cases_of(level)?.iter().map(|case| case.name().to_owned()).collect())
}

/// A device that keeps the WGSL of its kernels.
#[wasm_bindgen]
pub struct Recorder {
    gpu: Device,
    sources: Arc<Mutex<BTreeSet<String>>>,
}

#[wasm_bindgen]
impl Recorder {
    pub async fn open(gpu_tuning: bool, dry_run: bool, baseline: bool) -> Outcome<Recorder> {
        let sources = Arc::new(Mutex::new(BTreeSet::new()));
        let seen = Arc::clone(&sources);
        let record = move |source: &str| {
            seen.lock().unwrap().insert(source.to_owned());
            source.to_owned()
        };
        let (rewrite, gpu_tuning) = (Some(Arc::new(record) as _), Some(gpu_tuning));
        let testing = Testing { rewrite, gpu_tuning, dry_run, ..Testing::default() };
        Ok(Self { gpu: Device::builder().baseline(baseline).testing(testing).build_async().await?, sources })
    }

    /// Runs the named cases against the CPU reference, and gives a line for each check that failed.
    pub async fn run(&self, names: Vec<String>, seed: u32) -> Outcome<Vec<String>> {
        let (all, mut report) = (cases(Level::Full), Report::new(&self.gpu, seed.into()));
        for name in names {
            let case = all.iter().find(|case| case.name() == name).ok_or_else(|| JsError::new(&name))?;
            report.add(case.run(&self.gpu, seed.into()).await);
        }
        Ok(report.failures())
    }

    /// Queues the kernels of the cases of `level`, and checks no result.
    pub fn queue(&self, level: &str) -> Outcome {
        Ok(cases_of(level)?.iter().try_for_each(|case| case.queue_kernels(&self.gpu))?)
    }

    /// For each strategy that uses subgroups, the first case of `level` that does so with it.
    pub async fn cases_with_subgroups(level: &str) -> Outcome<Vec<String>> {
        let strategies = Arc::new(Mutex::new(BTreeSet::new()));
        let seen = Arc::clone(&strategies);
        let observe = move |launch: &str| {
            if launch.contains(" Subgroups=true") {
                seen.lock().unwrap().extend(launch.split(' ').next().map(str::to_owned));
            }
        };
        let (observe, gpu_tuning) = (Some(Arc::new(observe) as _), Some(true));
        let testing = Testing { observe, gpu_tuning, dry_run: true, ..Testing::default() };
        let (gpu, mut names) = (Device::builder().testing(testing).build_async().await?, Vec::new());
        for case in cases_of(level)? {
            let before = strategies.lock().unwrap().len();
            case.queue_kernels(&gpu)?;
            names.extend((strategies.lock().unwrap().len() > before).then(|| case.name().to_owned()));
        }
        Ok(names)
    }

    pub fn sources(&self) -> Vec<String> {
        self.sources.lock().unwrap().iter().cloned().collect()
    }
}

#[wasm_bindgen]
pub fn library_functions() -> Vec<String> {
    Testing::library_functions()
}
