//! The outcomes of a run, as Markdown for a bug report.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use wgtensor::{DType, Device, MatrixUnits};

use crate::Level;
use crate::case::{Accuracy, Outcome};

const MEASURED: [DType; 4] = [DType::F32, DType::F64, DType::C64, DType::C128];

/// Gathers outcomes. It displays as Markdown: the adapter, the worst error of each op, and the failures.
#[derive(Clone, Debug)]
pub struct Report {
    setting: Vec<(&'static str, String)>,
    /// The cases make it run its checks, so it is read last.
    matrix_units: MatrixUnits,
    outcomes: Vec<Outcome>,
}

impl Report {
    /// An empty report of cases run on `gpu` with `seed`.
    pub fn new(gpu: &Device, seed: u64) -> Self {
        let info = gpu.info();
        let setting = vec![
            ("Adapter", format!("{} ({})", info.name, info.backend)),
            ("Driver", info.driver.clone()),
            ("f64", if info.hardware_f64 { "hardware" } else { "software" }.to_owned()),
            ("Baseline mode", if info.baseline { "on" } else { "off" }.to_owned()),
            ("Seed", seed.to_string()),
        ];
        Self { setting, matrix_units: info.matrix_units.clone(), outcomes: Vec::new() }
    }

    /// States which cases were chosen: those of `level` that match one of `filters`, or all if there is none.
    pub fn set_selection(&mut self, level: Level, filters: &[impl AsRef<str>]) {
        self.setting.push(("Level", format!("{level:?}").to_lowercase()));
        let filters = filters.iter().map(|filter| filter.as_ref().trim());
        if filters.len() > 0 && filters.clone().all(|filter| !filter.is_empty()) {
            let quoted: Vec<_> = filters.map(|filter| format!("`{filter}`")).collect();
            self.setting.push(("**Filtered**", format!("only the cases that match {}", quoted.join(" or "))));
        }
    }

    /// Records one case. The order in which cases are added does not show.
    pub fn add(&mut self, outcome: Outcome) {
        let at = self.outcomes.partition_point(|earlier| earlier.name < outcome.name);
        self.outcomes.insert(at, outcome);
    }

    /// A Markdown list item for each check that failed.
    pub fn failures(&self) -> Vec<String> {
        let lines =
            self.outcomes.iter().flat_map(|case| case.failures.iter().map(move |failure| (&case.name, failure)));
        lines.map(|(name, failure)| format!("- `{name}`: {}", failure.replace('\n', "\n  "))).collect()
    }

    fn write_accuracy(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let all = self.outcomes.iter().flat_map(|outcome| &outcome.accuracy);
        let measured: Vec<&Accuracy> = all.filter(|accuracy| MEASURED.contains(&accuracy.dtype)).collect();
        let inexact: BTreeSet<&str> = measured.iter().filter(|a| a.bound > 0.0).map(|a| a.op.as_str()).collect();
        if inexact.is_empty() {
            return Ok(());
        }
        writeln!(f, "\n## Worst error in ULP, and its bound\n\nOps that are exact in every dtype are not listed.\n")?;
        writeln!(f, "| Op | f32 | f64 | c64 | c128 |\n|---|---|---|---|---|")?;
        for op in inexact {
            let cell = |dtype| match measured.iter().find(|accuracy| accuracy.op == op && accuracy.dtype == dtype) {
                None => String::new(),
                Some(Accuracy { has_failed: true, .. }) => "**failed**".to_owned(),
                Some(Accuracy { bound: 0.0, .. }) => "exact".to_owned(),
                Some(Accuracy { worst, bound, .. }) => format!("{worst:.2} ({bound})"),
            };
            writeln!(f, "| `{op}` | {} |", MEASURED.map(cell).join(" | "))?;
        }
        Ok(())
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "# wgtensor conformance report\n")?;
        for (what, value) in &self.setting {
            writeln!(f, "- {what}: {value}")?;
        }
        writeln!(f, "- Matrix units: {}", self.matrix_units)?;
        let passed = self.outcomes.iter().filter(|outcome| outcome.failures.is_empty()).count();
        let compared: usize = self.outcomes.iter().map(|outcome| outcome.compared).sum();
        writeln!(f, "\n**{passed} of {} cases passed**, comparing {compared} values.", self.outcomes.len())?;
        if passed < self.outcomes.len() {
            writeln!(f, "\n## Failures\n\n{}", self.failures().join("\n"))?;
        }
        self.write_accuracy(f)
    }
}
