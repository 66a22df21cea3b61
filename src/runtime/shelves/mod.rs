//! Which unused buffers are kept, and which of them a request gets. Plain bookkeeping, tested without a GPU.
//!
//! All buffers together stay within a budget of one and a half times the peak of what tensors need, plus `SLACK`. Of that
//! half, an eighth goes to rounding sizes up, and the rest to lending buffers that are larger than was asked for.

use std::collections::{BTreeMap, VecDeque};

/// With the runtime's own buffers, this makes the 16 MiB that the docs promise.
const SLACK: u64 = 11 << 20;
/// The part of the slack that oversized loans may take. The rest is for reads.
const EXCESS_SLACK: u64 = 2 << 20;
/// With less than this unused, no buffer counts as outgrown.
const AMPLE_BYTES: u64 = 8 << 20;
const SMALLEST_BUFFER: u64 = 256;
/// What even a tiny buffer counts for against the pool's limit, which bounds the host memory behind them.
const SMALLEST_CHARGE: u64 = 16 << 10;
const MOST_IDLE: u64 = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    Tensor,
    Readback,
    Parameters,
    Uploads,
    /// What kernels write for the runtime to read.
    Reports,
    Timestamps,
}

#[derive(Clone, Copy)]
pub struct Request {
    pub usage: Usage,
    bytes: u64,
    /// The size of a buffer that is made for it.
    pub size: u64,
}

impl Request {
    pub fn new(usage: Usage, bytes: u64, largest_buffer: u64) -> Self {
        // Eight sizes to each doubling: similar tensors share buffers, and at most an eighth is wasted.
        let step = (bytes.next_power_of_two() / 16).max(SMALLEST_BUFFER);
        Self { usage, bytes, size: bytes.max(1).next_multiple_of(step).min(largest_buffer) }
    }

    fn live_bytes(&self) -> u64 {
        if self.usage == Usage::Tensor { self.bytes } else { 0 }
    }

    /// What it adds to the peak. Tiny tensors waste more than an eighth, which must not eat up the budget.
    fn need(&self) -> u64 {
        if self.usage == Usage::Tensor && self.size <= 8 * SMALLEST_BUFFER { self.size } else { self.live_bytes() }
    }
}

#[derive(Clone, Copy)]
pub struct Limits {
    /// The most bytes of unused buffers.
    pub idle: u64,
    /// The most bytes of all buffers.
    pub total: Option<u64>,
}

pub struct Shelves<T> {
    limits: Limits,
    /// For each usage and size ever asked for, its buffers from oldest to newest, each with the count of returns at its own.
    idle: BTreeMap<(Usage, u64), VecDeque<(u64, T)>>,
    returns: u64,
    idle_count: u64,
    idle_bytes: u64,
    idle_charge: u64,
    lent_bytes: u64,
    /// By how much the lent buffers are larger than new ones would have been.
    excess: u64,
    live_bytes: u64,
    need: u64,
    peak_need: u64,
}

impl<T> Shelves<T> {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            idle: BTreeMap::new(),
            returns: 0,
            idle_count: 0,
            idle_bytes: 0,
            idle_charge: 0,
            lent_bytes: 0,
            excess: 0,
            live_bytes: 0,
            need: 0,
            peak_need: 0,
        }
    }

    pub fn live_bytes(&self) -> u64 {
        self.live_bytes
    }

    /// The bytes of the buffers that are lent or kept.
    pub fn held_bytes(&self) -> u64 {
        self.lent_bytes + self.idle_bytes
    }

    /// The most bytes to hold once `request` is met.
    pub fn budget(&self, request: &Request) -> u64 {
        self.budget_at(self.peak_with(request))
    }

    fn budget_at(&self, peak: u64) -> u64 {
        (peak + peak / 2 + SLACK).min(self.limits.total.unwrap_or(u64::MAX))
    }

    fn peak_with(&self, request: &Request) -> u64 {
        self.peak_need.max(self.need + request.need())
    }

    /// Lends the smallest unused buffer that `request` may have.
    pub fn take(&mut self, request: &Request) -> Option<T> {
        let fitting = (request.usage, request.size)..=(request.usage, request.size + self.allowed_excess(request));
        let (&key, shelf) = self.idle.range_mut(fitting).find(|(_, shelf)| !shelf.is_empty())?;
        let (_, buffer) = shelf.pop_back()?;
        self.note_gone(key.1);
        self.note_lent(request, key.1);
        Some(buffer)
    }

    /// By how much a buffer for `request` may be too large: not at all while there is room for a new one.
    fn allowed_excess(&self, request: &Request) -> u64 {
        // Under a limit, an oversized loan could take the room of a later tensor.
        if self.limits.total.is_some() || self.held_bytes() + request.size <= self.budget(request) {
            return 0;
        }
        (self.peak_with(request) / 8 * 3 + EXCESS_SLACK).saturating_sub(self.excess)
    }

    /// Gives up the buffers that a new one for `request` replaces or has no room beside.
    pub fn make_room(&mut self, request: &Request) -> Vec<T> {
        let mut evicted = Vec::new();
        // A tensor that grows would leave a trail of smaller buffers. Only a size that is asked for the first time clears
        // that away, so a loop's second turn keeps all that it makes.
        let key = (request.usage, request.size);
        if !self.idle.contains_key(&key) && self.idle_bytes > AMPLE_BYTES {
            let outgrown: Vec<_> =
                self.idle.range((request.usage, request.size / 2 + 1)..key).map(|(key, _)| *key).collect();
            outgrown.into_iter().for_each(|key| evicted.extend(std::iter::from_fn(|| self.evict_from(key))));
        }
        self.idle.entry(key).or_default();
        self.trim(self.budget(request).saturating_sub(request.size), &mut evicted);
        evicted
    }

    /// Counts a buffer of `size` as lent for `request`.
    pub fn note_lent(&mut self, request: &Request, size: u64) {
        self.lent_bytes += size;
        self.excess += size - request.size;
        self.live_bytes += request.live_bytes();
        self.need += request.need();
        self.peak_need = self.peak_need.max(self.need);
    }

    /// Ends a loan. Returns the buffers that are not kept.
    pub fn put_back(&mut self, request: &Request, size: u64, buffer: T) -> Vec<T> {
        self.lent_bytes -= size;
        self.excess -= size - request.size;
        self.live_bytes -= request.live_bytes();
        self.need -= request.need();
        if size.max(SMALLEST_CHARGE) > self.limits.idle {
            return vec![buffer];
        }
        self.returns += 1;
        self.idle_count += 1;
        self.idle_bytes += size;
        self.idle_charge += size.max(SMALLEST_CHARGE);
        self.idle.entry((request.usage, size)).or_default().push_back((self.returns, buffer));
        let mut evicted = Vec::new();
        self.trim(self.budget_at(self.peak_need), &mut evicted);
        evicted
    }

    /// Gives up every unused buffer.
    pub fn clear(&mut self) -> Vec<T> {
        let mut evicted = Vec::new();
        self.trim(0, &mut evicted);
        evicted
    }

    /// Gives up the buffers that have been unused for longest, until no more than `most_bytes` are held.
    fn trim(&mut self, most_bytes: u64, evicted: &mut Vec<T>) {
        while self.held_bytes() > most_bytes || self.idle_charge > self.limits.idle || self.idle_count > MOST_IDLE {
            let oldest = self.idle.iter().filter_map(|(key, shelf)| Some((shelf.front()?.0, *key))).min();
            let Some(buffer) = oldest.and_then(|(_, key)| self.evict_from(key)) else { return };
            evicted.push(buffer);
        }
    }

    fn evict_from(&mut self, key: (Usage, u64)) -> Option<T> {
        let (_, buffer) = self.idle.get_mut(&key)?.pop_front()?;
        self.note_gone(key.1);
        Some(buffer)
    }

    fn note_gone(&mut self, size: u64) {
        self.idle_count -= 1;
        self.idle_bytes -= size;
        self.idle_charge -= size.max(SMALLEST_CHARGE);
    }
}

#[cfg(test)]
mod tests;
