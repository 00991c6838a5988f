use std::sync::{Mutex, MutexGuard, PoisonError};

/// A few remembered values.
///
/// The lock is never held while a value is computed: a rayon thread that waits for its own work
/// takes up other tasks, and one of those might ask for the same value.
#[derive(Debug)]
pub(crate) struct Memo<K, V>(Mutex<Vec<(K, V)>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: PartialEq, V: Clone> Memo<K, V> {
    pub(crate) fn get(&self, key: &K) -> Option<V> {
        let entries = lock(&self.0);
        let found = entries.iter().find(|entry| entry.0 == *key);
        found.map(|entry| entry.1.clone())
    }

    /// Remembers `value`, unless `key` has one already.
    pub(crate) fn put(&self, key: K, value: V) {
        let mut entries = lock(&self.0);
        if entries.iter().all(|entry| entry.0 != key) {
            entries.push((key, value));
        }
    }

    pub(crate) fn get_or_try<E>(
        &self,
        key: K,
        compute: impl FnOnce() -> Result<V, E>,
    ) -> Result<V, E> {
        match self.get(&key) {
            Some(known) => Ok(known),
            None => compute().inspect(|value| self.put(key, value.clone())),
        }
    }

    pub(crate) fn forget(&self, outdated: impl Fn(&K, &V) -> bool) {
        lock(&self.0).retain(|(key, value)| !outdated(key, value));
    }
}

/// Only a panic or a cancellation poisons a lock, and rayon passes those on.
#[inline(always)]
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
