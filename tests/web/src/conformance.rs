//! The conformance cases and their kernels.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use wasm_bindgen::prelude::*;
use wgtensor::{Device, Testing};
use wgtensor_conformance::{Case, Level, Report, cases};

use crate::{Outcome, gpu_with};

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
    pub async fn open(gpu_tuning: bool, dry_run: bool) -> Outcome<Recorder> {
        let sources = Arc::new(Mutex::new(BTreeSet::new()));
        let seen = Arc::clone(&sources);
        let record = move |source: &str| {
            seen.lock().unwrap().insert(source.to_owned());
            source.to_owned()
        };
        let (rewrite, gpu_tuning) = (Some(Arc::new(record) as _), Some(gpu_tuning));
        Ok(Self { gpu: gpu_with(Testing { rewrite, gpu_tuning, dry_run, ..Testing::default() }).await?, sources })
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

    pub fn sources(&self) -> Vec<String> {
        self.sources.lock().unwrap().iter().cloned().collect()
    }
}

#[wasm_bindgen]
pub fn library_functions() -> Vec<String> {
    Testing::library_functions()
}
