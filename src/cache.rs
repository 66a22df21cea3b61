//! A map of bounded size, for what is costly to make and can be made again.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::sync::Arc;

use crate::hash::Hashing;

/// A full cache gives up one entry for each new one: the oldest that has not been used since it was last passed over.
pub struct Cache<K, V> {
    entries: HashMap<Arc<K>, CachedValue<V>, Hashing>,
    /// The keys in the order in which they come up for eviction.
    queue: VecDeque<Arc<K>>,
    capacity: usize,
}

struct CachedValue<V> {
    value: V,
    was_used: bool,
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    pub fn new(capacity: usize) -> Self {
        Self { entries: HashMap::default(), queue: VecDeque::new(), capacity }
    }

    pub fn get(&mut self, key: &K) -> Option<V> {
        let entry = self.entries.get_mut(key)?;
        entry.was_used = true;
        Some(entry.value.clone())
    }

    /// The value of `key`, which `make` gives if the cache has none.
    pub fn get_or_make(&mut self, key: &K, make: impl FnOnce() -> V) -> V
    where
        K: Clone,
    {
        self.get(key).unwrap_or_else(|| {
            let value = make();
            self.insert(key.clone(), value.clone());
            value
        })
    }

    pub fn insert(&mut self, key: K, value: V) {
        if let Some(entry) = self.entries.get_mut(&key) {
            entry.value = value;
            return;
        }
        if self.entries.len() >= self.capacity {
            self.evict();
        }
        let key = Arc::new(key);
        self.queue.push_back(Arc::clone(&key));
        self.entries.insert(key, CachedValue { value, was_used: false });
    }

    pub fn remove_where(&mut self, is_unwanted: impl Fn(&K) -> bool) {
        self.queue.retain(|key| !is_unwanted(key) || self.entries.remove(key).is_none());
    }

    fn evict(&mut self) {
        while let Some(key) = self.queue.pop_front() {
            if !self.entries.get_mut(&key).is_some_and(|entry| std::mem::take(&mut entry.was_used)) {
                self.entries.remove(&key);
                return;
            }
            self.queue.push_back(key);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Cache;

    #[test]
    fn a_stream_of_new_keys_evicts_one_entry_each_and_spares_those_in_use() {
        let (mut cache, mut made) = (Cache::new(8), 0);
        for passing in 100..200 {
            for key in [0, 1, 2, passing] {
                let make = || {
                    made += 1;
                    -key
                };
                assert_eq!(cache.get_or_make(&key, make), -key);
            }
        }
        assert_eq!((made, cache.entries.len(), cache.queue.len()), (103, 8, 8));
    }

    #[test]
    fn removed_entries_make_room() {
        let mut cache = Cache::new(4);
        (0..4).for_each(|key| cache.insert(key, key));
        cache.remove_where(|key| key % 2 == 1);
        [(4, 4), (5, 0), (5, 5)].into_iter().for_each(|(key, value)| cache.insert(key, value));
        assert_eq!([0, 1, 2, 3, 4, 5].map(|key| cache.get(&key)), [Some(0), None, Some(2), None, Some(4), Some(5)]);
    }
}
