//! Finds a snapshot's schedule, and joins its steps to buffers and pipelines.

use std::hash::BuildHasher;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, OnceLock};

use smallvec::SmallVec;

use super::Engine;
use super::node::State;
use super::snapshot::{Snapshot, SnapshotNode, key_of};
use crate::cache::Cache;
use crate::dtype::Constant;
use crate::error::{Error, Result, error};
use crate::hash::Hashing;
use crate::plan::{Launch, PADDING};
use crate::runtime::{Binding, Dispatch, Fault, Lease, Pipeline, Status, Storage};
use crate::schedule::{Context, Id, SlotContent, Stage, Store, StoreRequest, Vertex, schedule};
use crate::sync::lock;

const MOST_SCHEDULES: usize = 256;
/// A larger graph's schedule takes much memory, and little time beside its run.
const MOST_CACHED_NODES: usize = 4096;
/// Past this, more uses make no difference to what is stored.
const MOST_TIMES_FUSED: u8 = 7;

/// Steps, and the pipeline of each of their launches once it has run.
pub(super) struct Schedule(pub Vec<(Stage, Vec<LatePipeline>)>);

type LatePipeline = OnceLock<Option<Arc<Pipeline>>>;

/// The schedules of graphs that keep coming back.
pub(super) struct Schedules {
    kept: Mutex<Cache<Vec<u8>, Arc<Schedule>>>,
    /// The hashes of graphs that were seen. One is kept only the second time, since many never come back.
    seen: Mutex<Cache<u64, ()>>,
}

impl Default for Schedules {
    fn default() -> Self {
        Self { kept: Mutex::new(Cache::new(MOST_SCHEDULES)), seen: Mutex::new(Cache::new(4 * MOST_SCHEDULES)) }
    }
}

/// What stands behind a slot.
enum SlotBuffer {
    Buffer(Arc<Lease>),
    Fault(Fault),
}

impl Engine {
    pub(super) fn run(&self, snapshot: Snapshot) -> Result<()> {
        let readers = snapshot.readers_to_store();
        if readers.is_empty() {
            return self.run_steps(snapshot);
        }
        let mut goals = snapshot.into_goals();
        let asked = goals.len();
        goals.extend(readers.into_iter().map(|reader| (Arc::downgrade(&reader), StoreRequest::Store)));
        // A reader that fails does so again when it is read, which is where to report that.
        self.run_steps(Snapshot::for_goals(&goals)).or_else(|_| self.run_steps(Snapshot::for_goals(&goals[..asked])))
    }

    fn run_steps(&self, mut snapshot: Snapshot) -> Result<()> {
        let (schedule, scalars) = snapshot.with_graph(|graph| self.cached_schedule(graph));
        for (step, pipelines) in &schedule?.0 {
            #[cfg(not(target_family = "wasm"))]
            self.runtime.expect_work(|| step.launches.iter().map(Launch::work).fold(0, u64::saturating_add));
            let queued = self.run_step(step, pipelines, &mut snapshot, &scalars);
            queued.map_err(|error| step.routine.into_iter().fold(error, Error::during))?;
            for entry in step.fuses.iter().filter_map(|&id| snapshot.entries[id].as_ref()) {
                let once_more = |times: u8| (times < MOST_TIMES_FUSED).then_some(times + 1);
                let _ = entry.node.times_fused.fetch_update(Ordering::Relaxed, Ordering::Relaxed, once_more);
            }
            step.releases.iter().for_each(|&id| snapshot.entries[id] = None);
        }
        Ok(())
    }

    pub(super) fn schedule(&self, graph: &[Vertex]) -> Result<Vec<Stage>> {
        #[cfg(feature = "unstable-testing")]
        self.testing.observe.iter().for_each(|observe| observe("schedule"));
        let (weigh, trusts_matrix_units) =
            (&|op: &_, dtypes| self.weight(op, dtypes), &|kernel| self.trusts_matrix_units(kernel));
        schedule(graph, &Context { device: &self.capabilities, weigh, trusts_matrix_units })
    }

    fn cached_schedule(&self, graph: &[Vertex]) -> Result<Arc<Schedule>> {
        let key = (graph.len() <= MOST_CACHED_NODES).then(|| key_of(graph));
        if let Some(schedule) = key.as_ref().and_then(|key| lock(&self.schedules.kept).get(key)) {
            return Ok(schedule);
        }
        let with_pipelines = |step: Stage| {
            let pipelines = step.launches.iter().map(|_| OnceLock::new()).collect();
            (step, pipelines)
        };
        let schedule = Arc::new(Schedule(self.schedule(graph)?.into_iter().map(with_pipelines).collect()));
        #[cfg(not(target_family = "wasm"))]
        self.compile_together(&schedule)?;
        if let Some(key) = key {
            let mut is_new = false;
            lock(&self.schedules.seen).get_or_make(&Hashing::default().hash_one(&key), || is_new = true);
            if !is_new {
                lock(&self.schedules.kept).insert(key, Arc::clone(&schedule));
            }
        }
        Ok(schedule)
    }

    /// All that can fail does so before anything is queued, so a failure leaves the step's nodes as they were.
    fn run_step(
        &self,
        step: &Stage,
        pipelines: &[LatePipeline],
        snapshot: &mut Snapshot,
        scalars: &[Constant],
    ) -> Result<()> {
        let mut status = Status::default();
        let inherited = step.stores.iter().map(|store| snapshot.status_of(&store.sources));
        let inherited = inherited.collect::<Result<SmallVec<[Status; 1]>>>()?;
        #[cfg(feature = "unstable-binding")]
        snapshot.tell_guard(step.stores[0].id, &inherited[0]);
        // No other thread may start on an update that happens in place, or it would add to the buffer a second time.
        let updated = step.donation.and_then(|_| Some(Arc::clone(&snapshot.entries[step.stores[0].id].as_ref()?.node)));
        let mut claim = updated.as_ref().and_then(|node| node.claim());
        let donation = step.donation.filter(|donation| claim.is_some() && snapshot.is_sole_holder(donation.donor));
        let mut slots = SmallVec::<[SlotBuffer; 8]>::new();
        for (slot, &(content, bytes)) in step.slots.iter().enumerate() {
            let donated = donation
                .filter(|donation| donation.target == slot)
                .map(|donation| SlotContent::Input(donation.donor, 0));
            slots.push(match donated.unwrap_or(content) {
                SlotContent::Input(id, number) => SlotBuffer::Buffer(Arc::clone(&snapshot.results(id)?[number].buffer)),
                SlotContent::Fresh => {
                    let lease = self.runtime.allocate(bytes.next_multiple_of(PADDING))?;
                    status.add(&lease.allocation.created);
                    self.backlog.note_stored(bytes);
                    SlotBuffer::Buffer(Arc::new(lease))
                }
                SlotContent::Fault(id) => SlotBuffer::Fault(snapshot.fault_of(id)?),
            });
        }

        let mut dispatches = SmallVec::<[Dispatch; 2]>::new();
        for (launch, pipeline) in
            step.launches.iter().zip(pipelines).skip(donation.map_or(0, |donation| donation.launches))
        {
            #[cfg(feature = "unstable-testing")]
            self.testing.observe.iter().for_each(|observe| observe(&launch.describe(&self.capabilities)));
            let pipeline = match pipeline.get() {
                Some(known) => known,
                None => self.pipeline(launch).map(|compiled| pipeline.get_or_init(|| compiled))?,
            };
            if let Some(pipeline) = pipeline {
                status.add(&pipeline.compiled);
                dispatches.extend(self.dispatches(launch, pipeline, &slots, scalars));
            }
        }
        self.runtime.record(dispatches, &mut status);

        for (Store { id, slots: results, .. }, mut own) in step.stores.iter().zip(inherited) {
            own.inherit(&status);
            let results = results.iter().filter_map(|&slot| match &slots[slot] {
                SlotBuffer::Buffer(buffer) => {
                    Some(Storage { buffer: Arc::clone(buffer), bytes: step.slots[slot].1, status: own.clone() })
                }
                SlotBuffer::Fault(_) => None,
            });
            let results: Arc<[Storage]> = results.collect();
            claim.take().into_iter().for_each(|mut state| *state = State::Stored(Arc::clone(&results)));
            if let Some(entry) = &mut snapshot.entries[*id] {
                entry.node.is_carried.store(step.carries.contains(id), Ordering::Relaxed);
                entry.node.store(Arc::clone(&results));
                entry.state = State::Stored(results);
            }
        }
        Ok(())
    }

    fn dispatches(
        &self,
        launch: &Launch,
        pipeline: &Arc<Pipeline>,
        slots: &[SlotBuffer],
        scalars: &[Constant],
    ) -> impl Iterator<Item = Dispatch> {
        let mut bindings = SmallVec::new();
        for (slot, bytes) in &launch.slots {
            match &slots[*slot] {
                SlotBuffer::Fault(fault) => bindings.push(Binding::Fault(fault.clone())),
                SlotBuffer::Buffer(lease) => {
                    let seam = bytes.start + self.capabilities.binding_bytes;
                    let segments = [bytes.start..bytes.end.min(seam), seam..bytes.end].into_iter();
                    let bound = segments.filter(|segment| !segment.is_empty());
                    bindings.extend(bound.map(|segment| Binding::Bytes(Arc::clone(&lease.allocation), segment)));
                }
            }
        }
        launch.parts(self.runtime.submit_work(), scalars).map(move |part| Dispatch {
            pipeline: Arc::clone(pipeline),
            params: part.params,
            bindings: bindings.clone(),
            grid: part.grid,
            work: part.work,
            bytes_moved: part.bytes_moved,
        })
    }
}

impl Snapshot {
    fn results(&self, id: Id) -> Result<&[Storage]> {
        match &self.entries[id] {
            Some(SnapshotNode { state: State::Stored(results), .. }) => Ok(results),
            _ => Err(error!(Driver, "a schedule read a node before storing it")),
        }
    }

    fn status_of(&self, ids: &[Id]) -> Result<Status> {
        let mut status = Status::default();
        ids.iter().try_for_each(|&id| self.results(id).map(|results| status.inherit(&results[0].status)))?;
        Ok(status)
    }

    /// If `id` is a guarded scatter, tells its guard which checks come from its values.
    #[cfg(feature = "unstable-binding")]
    fn tell_guard(&self, id: Id, inherited: &Status) {
        if let Some(State::Lazy(recipe)) = self.entries[id].as_ref().map(|entry| &entry.state)
            && let Some(crate::plan::Family::Scatter(scatter)) =
                recipe.primitive.routine().map(|routine| routine.family())
            && let Some(guard) = &scatter.guard.0
        {
            let (beneath, mut base) =
                (Self::beneath(recipe.views().take(1).map(|base| Arc::clone(&base.node))), Status::default());
            (0..beneath.entries.len())
                .filter_map(|id| beneath.results(id).ok())
                .for_each(|stored| base.inherit(&stored[0].status));
            inherited.cover(guard, &base);
        }
    }

    fn fault_of(&self, id: Id) -> Result<Fault> {
        let routine = match &self.entries[id] {
            Some(SnapshotNode { state: State::Lazy(recipe), .. }) => recipe.primitive.routine().cloned(),
            _ => None,
        };
        let routine = routine.ok_or_else(|| error!(Driver, "a schedule ran a routine twice"))?;
        let explain = move |report: &[u8]| routine.explain_fault(bytemuck::pod_read_unaligned(report));
        Ok(Fault::new(explain))
    }

    /// Whether the buffer of `id` can be reached only through this snapshot and the one recipe that updates it.
    fn is_sole_holder(&self, id: Id) -> bool {
        let Some(SnapshotNode { node, state: State::Stored(results), .. }) = &self.entries[id] else { return false };
        // In this order, since each is reached from the one before.
        Arc::strong_count(node) == 2
            && Arc::strong_count(results) == 2
            && node.storage().is_some_and(|own| Arc::ptr_eq(&own.buffer, &results[0].buffer))
            && Arc::strong_count(&results[0].buffer) == 1
    }
}
