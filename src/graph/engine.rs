//! One device's runtime, limits and compiled kernels.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use smallvec::SmallVec;

use crate::dtype::DType;
use crate::error::Result;
use crate::kernel::{Kernel, Step, Weight};
use crate::plan::{Capabilities, Launch};
use crate::runtime::{Pipeline, Runtime};
use crate::sync::lock;
use crate::testing::Testing;

/// A program that keeps making new kinds of expression starts its caches afresh at this size.
const MOST_CACHED: usize = 1024;

/// Filled outside of the cache's lock, so that only threads that want the same kernel wait for its compile.
type CacheEntry = Arc<OnceLock<Result<Option<Arc<Pipeline>>>>>;

/// The dtypes of a step's operands.
type Operands = SmallVec<[DType; 3]>;

pub struct Engine {
    pub runtime: Runtime,
    pub capabilities: Capabilities,
    pub dispatches: AtomicU64,
    pub compiles: AtomicU64,
    pipelines: Mutex<HashMap<Kernel, CacheEntry>>,
    weights: Mutex<HashMap<(Step, Operands), Weight>>,
    testing: Testing,
}

impl Engine {
    pub fn new(runtime: Runtime, capabilities: Capabilities, testing: Testing) -> Self {
        let [dispatches, compiles] = [0; 2].map(AtomicU64::new);
        Self {
            runtime,
            capabilities,
            dispatches,
            compiles,
            pipelines: Mutex::default(),
            weights: Mutex::default(),
            testing,
        }
    }

    /// What `step` costs on operands of these dtypes. Finding out means writing its WGSL, which a tiny op would feel.
    pub(super) fn weight(&self, step: &Step, operands: Operands) -> Weight {
        let mut weights = lock(&self.weights);
        if weights.len() >= MOST_CACHED {
            weights.clear();
        }
        let weigh =
            |(step, operands): &(Step, Operands)| step.weight(operands.iter().copied(), self.capabilities.library());
        *weights.entry((step.clone(), operands)).or_insert_with_key(weigh)
    }

    /// The compiled kernel of `launch`; none in a dry run.
    pub(super) fn pipeline(&self, launch: &Launch) -> Result<Option<Arc<Pipeline>>> {
        let entry = {
            let mut pipelines = lock(&self.pipelines);
            pipelines.get(&launch.kernel).cloned().unwrap_or_else(|| {
                if pipelines.len() >= MOST_CACHED {
                    pipelines.clear();
                }
                Arc::clone(pipelines.entry(launch.kernel.clone()).or_default())
            })
        };
        // A compile needs a turn. Taken inside the entry's lock, it could wait for a callback that waits for the entry.
        let turn = entry.get().is_none().then(|| self.runtime.gpu().take_turn());
        let pipeline = entry.get_or_init(|| self.compile(launch)).clone();
        drop(turn);
        if pipeline.is_err() {
            // The cause may pass, as a lack of memory does.
            lock(&self.pipelines).remove(&launch.kernel);
        }
        pipeline
    }

    fn compile(&self, launch: &Launch) -> Result<Option<Arc<Pipeline>>> {
        let mut source = launch.source(&self.capabilities)?;
        if let Some(rewrite) = &self.testing.rewrite {
            source = rewrite(&source);
        }
        if self.testing.dry_run {
            return Ok(None);
        }
        let buffers = launch.kernel.buffers.iter();
        let written: Vec<_> =
            buffers.flat_map(|buffer| vec![buffer.is_written(); 1 + usize::from(buffer.segmented)]).collect();
        let loops_end = launch.kernel.user_code().is_empty();
        let pipeline = Pipeline::compile(self.runtime.gpu(), &launch.kernel.label(), &source, &written, loops_end)?;
        self.compiles.fetch_add(1, Ordering::Relaxed);
        Ok(Some(Arc::new(pipeline)))
    }
}
