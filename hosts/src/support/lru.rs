//! A cache of a bounded size.

use hashlink::LinkedHashMap;
use rustc_hash::FxBuildHasher;
use std::borrow::Borrow;
use std::hash::Hash;

/// A map that lets go of what was used least recently.
pub(crate) struct Lru<K, V> {
    entries: LinkedHashMap<K, V, FxBuildHasher>,
    capacity: usize,
}

impl<K: Hash + Eq, V> Lru<K, V> {
    pub fn new(capacity: usize) -> Self {
        Self { entries: LinkedHashMap::with_hasher(FxBuildHasher), capacity }
    }

    pub fn get<Q: Hash + Eq + ?Sized>(&mut self, key: &Q) -> Option<&mut V>
    where
        K: Borrow<Q>,
    {
        self.entries.to_back(key)
    }

    /// Returns the value that had to make room.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        self.entries.insert(key, value);
        let is_full = self.entries.len() > self.capacity;
        is_full.then(|| self.entries.pop_front()).flatten().map(|(_, value)| value)
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&K, &V) -> bool) {
        self.entries.retain(|key, value| keep(key, value));
    }
}
