//! Quantiles, averages, correlations and histograms.

pub mod averages;
pub mod bin_rules;
pub mod convolve;
pub mod covariance;
pub mod histogram;
pub mod quantile;

use crate::error::{Result, error};

/// The one of `choices` that is called `name`.
fn choice<T: Clone>(what: &str, choices: &[(&str, T)], name: &str) -> Result<T> {
    choices.iter().find(|(own, _)| *own == name).map(|(_, found)| found.clone()).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|(own, _)| *own));
        error!(Value, "there is no {what} {name:?}, only {}", names.join(", "))
    })
}
