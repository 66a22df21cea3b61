//! A named, seeded check of one device.

use std::fmt;
use std::str::FromStr;

use fastrand::Rng;
use wgtensor::{DType, Device, Result};

use crate::trial::Trial;

/// How much to check. Each level holds the cases of those before it, and compiling kernels takes most of the time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// What differs most between drivers: every f32 op, and some of each other dtype and each kernel template.
    Sample,
    /// Every dtype and op, every WGSL function and every kernel template.
    Broad,
    /// Every op in every dtype, and every layout in every width.
    Full,
}

impl FromStr for Level {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        match text {
            "sample" => Ok(Self::Sample),
            "broad" => Ok(Self::Broad),
            "full" => Ok(Self::Full),
            _ => Err(format!("the level is sample, broad or full, not {text:?}")),
        }
    }
}

type Build = dyn Fn(&mut Trial) -> Result<()> + Send + Sync;

/// A few kernels' worth of checks. It gives the same outcome alone as among others.
pub struct Case {
    name: String,
    pub(crate) level: Level,
    build: Box<Build>,
}

impl Case {
    pub(crate) fn new(
        name: String,
        level: Level,
        build: impl Fn(&mut Trial) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self { name, level, build: Box::new(build) }
    }

    /// Words that say what it checks, the family first: `op f32 sin cos`, `matmul i8 vectors`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether each word of `filter` is a word of the name.
    pub fn matches(&self, filter: &str) -> bool {
        filter.split_whitespace().all(|wanted| self.name.split(' ').any(|word| word == wanted))
    }

    /// Computes on `gpu`, and compares with the reference.
    pub async fn run(&self, gpu: &Device, seed: u64) -> Outcome {
        self.prepare(gpu, seed).finish().await
    }

    /// Queues the case's kernels and checks nothing, for tests that look at the kernels themselves.
    pub fn queue_kernels(&self, gpu: &Device) -> Result<()> {
        self.prepare(gpu, 0).queue()
    }

    fn prepare(&self, gpu: &Device, seed: u64) -> Trial {
        let seed = self.name.bytes().fold(seed, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        let mut trial = Trial::new(&self.name, gpu, Rng::with_seed(seed));
        if let Err(error) = (self.build)(&mut trial) {
            trial.outcome.failures.push(error.to_string());
        }
        trial
    }
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// What running a case found.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The case's name.
    pub name: String,
    /// A line for each check that failed, with its first wrong element.
    pub failures: Vec<String>,
    pub(crate) compared: usize,
    pub(crate) accuracy: Vec<Accuracy>,
}

/// The worst error among an op's right results, in ULP.
#[derive(Clone, Debug)]
pub(crate) struct Accuracy {
    pub op: String,
    pub dtype: DType,
    pub bound: f64,
    pub worst: f64,
    pub has_failed: bool,
}
