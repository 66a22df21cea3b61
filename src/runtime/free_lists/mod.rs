//! Which unused buffers are kept, and which of them a request gets. Plain bookkeeping, tested without a GPU.
//!
//! All buffers together stay within a budget of one and a half times the peak of what tensors need, plus `SLACK`. Of that
//! half, an eighth goes to rounding sizes up, and the rest to lending buffers that are larger than was asked for.

use std::collections::VecDeque;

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
    /// What the host writes an upload to.
    #[cfg_attr(target_family = "wasm", expect(dead_code))]
    Staging,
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
        if matches!(self.usage, Usage::Tensor | Usage::Staging) { self.bytes } else { 0 }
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

/// Buffers from oldest to newest, each with the count of returns at its own.
type FreeList<T> = VecDeque<(u64, T)>;

pub struct FreeLists<T> {
    limits: Limits,
    /// For each usage and size ever asked for, in their order. A tree would add 6 KB to a wasm program.
    idle: Vec<((Usage, u64), FreeList<T>)>,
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

impl<T> FreeLists<T> {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            idle: Vec::new(),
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
        let [first, end] =
            [0, self.allowed_excess(request) + 1].map(|more| self.place(request.usage, request.size + more));
        let (size, buffer) =
            self.idle[first..end].iter_mut().find_map(|((_, size), list)| Some((*size, list.pop_back()?.1)))?;
        self.note_gone(size);
        self.note_lent(request, size);
        Some(buffer)
    }

    /// Where that list is, or would be.
    fn place(&self, usage: Usage, size: u64) -> usize {
        self.idle.partition_point(|(key, _)| *key < (usage, size))
    }

    /// The place of that list, and whether it had to be made.
    fn provide(&mut self, usage: Usage, size: u64) -> (usize, bool) {
        let place = self.place(usage, size);
        let is_new = self.idle.get(place).is_none_or(|(key, _)| *key != (usage, size));
        if is_new {
            self.idle.insert(place, ((usage, size), FreeList::new()));
        }
        (place, is_new)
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
        let (own, is_new) = self.provide(request.usage, request.size);
        if is_new && self.idle_bytes > AMPLE_BYTES {
            let outgrown = self.place(request.usage, request.size / 2 + 1)..own;
            outgrown.for_each(|place| evicted.extend(std::iter::from_fn(|| self.evict_from(place))));
        }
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
        let (place, _) = self.provide(request.usage, size);
        self.idle[place].1.push_back((self.returns, buffer));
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
            let oldest =
                self.idle.iter().enumerate().filter_map(|(place, (_, list))| Some((list.front()?.0, place))).min();
            let Some(buffer) = oldest.and_then(|(_, place)| self.evict_from(place)) else { return };
            evicted.push(buffer);
        }
    }

    fn evict_from(&mut self, place: usize) -> Option<T> {
        let ((_, size), list) = &mut self.idle[place];
        let (size, (_, buffer)) = (*size, list.pop_front()?);
        self.note_gone(size);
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
