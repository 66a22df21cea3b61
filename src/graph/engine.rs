//! One device's runtime, limits and compiled kernels.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use smallvec::SmallVec;

use super::View;
use super::backlog::{Backlog, Delegate};
use super::run::Schedules;
use crate::cache::Cache;
use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::{Conversions, Kernel, Step, Weight};
use crate::plan::{Capabilities, Launch};
use crate::runtime::{KernelGuarantees, Pipeline, Runtime};
use crate::sync::lock;
#[cfg(feature = "unstable-testing")]
use crate::testing::Testing;

/// A program that keeps making new kinds of expression forgets old ones at this many.
const MOST_CACHED: usize = 1024;
/// The most tables that are kept, and the most words in one that is.
const MOST_TABLES: usize = 16;
const SMALL_TABLE: usize = 1 << 12;

/// Filled outside of the cache's lock, so that only threads that want the same kernel wait for its compile.
type CacheEntry = Arc<OnceLock<Result<Option<Arc<Pipeline>>>>>;

/// The dtypes of a step's operands.
type OperandDTypes = SmallVec<[DType; 3]>;

pub struct Engine {
    pub runtime: Runtime,
    pub capabilities: Capabilities,
    pub compiles: AtomicU64,
    pub reads: AtomicU64,
    pub delegate: Option<Delegate>,
    pub(super) backlog: Backlog,
    pub(super) schedules: Schedules,
    pipelines: Mutex<Cache<Kernel, CacheEntry>>,
    weights: Mutex<Cache<(Step, OperandDTypes), Weight>>,
    tables: Mutex<Cache<(Vec<u64>, DType), View>>,
    #[cfg(not(target_family = "wasm"))]
    pub matrix_unit_verdicts: Arc<super::KernelVerdicts>,
    /// Unset until the device has been checked.
    pub(super) conversions: OnceLock<Conversions>,
    #[cfg(feature = "unstable-testing")]
    pub(super) testing: Testing,
}

impl Engine {
    pub fn new(
        runtime: Runtime,
        capabilities: Capabilities,
        #[cfg(feature = "unstable-testing")] testing: Testing,
    ) -> Self {
        Self {
            runtime,
            capabilities,
            compiles: AtomicU64::new(0),
            reads: AtomicU64::new(0),
            delegate: None,
            backlog: Backlog::default(),
            schedules: Schedules::default(),
            pipelines: Mutex::new(Cache::new(MOST_CACHED)),
            weights: Mutex::new(Cache::new(MOST_CACHED)),
            tables: Mutex::new(Cache::new(MOST_TABLES)),
            conversions: hook!(
                testing.assumed_conversions().map_or_else(OnceLock::new, OnceLock::from),
                OnceLock::new()
            ),
            #[cfg(not(target_family = "wasm"))]
            matrix_unit_verdicts: Default::default(),
            #[cfg(feature = "unstable-testing")]
            testing,
        }
    }

    /// Browsers offer none.
    #[cfg(target_family = "wasm")]
    pub(super) fn trusts_matrix_units(&self, _: crate::plan::UnitKernel) -> bool {
        false
    }

    /// What `step` costs on operands of these dtypes. Finding out means writing its WGSL, which a tiny op would feel.
    pub(super) fn weight(&self, step: &Step, operands: OperandDTypes) -> Weight {
        let key = (step.clone(), operands);
        lock(&self.weights).get_or_make(&key, || step.weight(key.1.iter().copied(), self.capabilities.library()))
    }

    /// A vector of constants of a 64-bit `dtype`. A small one is uploaded only the first time that it is asked for.
    pub fn table(&self, words: Vec<u64>, dtype: DType) -> Result<View> {
        let key = (words, dtype);
        if let Some(table) = lock(&self.tables).get(&key) {
            return Ok(table);
        }
        let table = self.upload(bytemuck::cast_slice(&key.0), dtype, &[key.0.len()])?;
        if key.0.len() <= SMALL_TABLE {
            lock(&self.tables).insert(key, table.clone());
        }
        Ok(table)
    }

    /// The compiled kernel of `launch`; none in a dry run.
    pub(super) fn pipeline(&self, launch: &Launch) -> Result<Option<Arc<Pipeline>>> {
        if hook!(self.testing.dry_run && self.testing.rewrite.is_none(), false) {
            return Ok(None);
        }
        // Writing the source may wait. Inside an entry's lock, that could be for a callback that waits for the entry.
        self.known_pipeline(launch).map_or_else(|| self.pipeline_from(launch, self.source(launch)?), Ok)
    }

    /// The same, if it has been compiled.
    pub(super) fn known_pipeline(&self, launch: &Launch) -> Option<Option<Arc<Pipeline>>> {
        lock(&self.pipelines).get(&launch.kernel)?.get()?.clone().ok()
    }

    pub(super) fn pipeline_from(&self, launch: &Launch, source: String) -> Result<Option<Arc<Pipeline>>> {
        let entry = lock(&self.pipelines).get_or_make(&launch.kernel, CacheEntry::default);
        // Taken outside of the entry's lock, since the thread whose turn it is may want the entry.
        let turn = self.runtime.gpu().take_turn();
        let pipeline = entry.get_or_init(|| self.compile(launch, source)).clone();
        drop(turn);
        if pipeline.is_err() {
            // The cause may pass, as a lack of memory does.
            lock(&self.pipelines).remove_where(|kernel| *kernel == launch.kernel);
        }
        pipeline
    }

    fn compile(&self, launch: &Launch, source: String) -> Result<Option<Arc<Pipeline>>> {
        #[cfg(feature = "unstable-testing")]
        let source = self.testing.rewritten(source);
        if hook!(self.testing.dry_run, false) {
            return Ok(None);
        }
        let buffers = launch.kernel.buffers.iter();
        let written: Vec<_> =
            buffers.flat_map(|buffer| vec![buffer.is_written(); 1 + usize::from(buffer.segmented)]).collect();
        let loops_end = launch.kernel.user_code().is_empty();
        let promises =
            KernelGuarantees { loops_end, stays_in_bounds: loops_end && launch.kernel.strategy.stays_in_bounds };
        let pipeline = Pipeline::compile(self.runtime.gpu(), &launch.kernel.label(), &source, &written, promises)?;
        self.compiles.fetch_add(1, Ordering::Relaxed);
        Ok(Some(Arc::new(pipeline)))
    }
}
