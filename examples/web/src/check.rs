//! The conformance report, a case at a time.

use wasm_bindgen::prelude::*;
use wgtensor::Device;
use wgtensor_conformance::{Case, Level, Report, cases};

use crate::Gpu;

const SEED: u64 = 0;

/// A run of the cases that differ most between drivers.
#[wasm_bindgen]
pub struct Check {
    gpu: Device,
    cases: Vec<Case>,
    report: Report,
}

#[wasm_bindgen]
impl Check {
    /// Takes the cases whose name has every word of `filter`.
    #[wasm_bindgen(constructor)]
    pub fn new(gpu: &Gpu, filter: &str) -> Self {
        let cases = cases(Level::Sample).into_iter().filter(|case| case.matches(filter)).collect();
        let mut report = Report::new(&gpu.0, SEED);
        report.set_selection(Level::Sample, &[filter]);
        Self { gpu: gpu.0.clone(), cases, report }
    }

    pub fn names(&self) -> Vec<String> {
        self.cases.iter().map(|case| case.name().to_owned()).collect()
    }

    /// Runs the case at `position` of [`names`](Self::names), and tells whether it passed.
    pub async fn run(&mut self, position: usize) -> Result<bool, JsError> {
        let case = self.cases.get(position).ok_or_else(|| JsError::new("there is no such case"))?;
        let outcome = case.run(&self.gpu, SEED).await;
        let passed = outcome.failures.is_empty();
        self.report.add(outcome);
        Ok(passed)
    }

    /// The cases so far, as Markdown.
    pub fn report(&self) -> String {
        self.report.to_string()
    }
}
