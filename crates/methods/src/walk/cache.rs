//! A step on a large graph is a chain of reads from main memory, each as slow as twenty steps in the
//! cache. Asking for a whole group's reads first lets them overlap. None of this affects a result.

pub(crate) use semigraph_core::memory::{filled, prefetch, with_room, zeros};

/// About what one thread can keep in the cache.
const CACHE_BYTES: usize = 8 << 20;

/// Whether a run that roams over this much memory gains from [`prefetch`].
pub(crate) fn overflows_cache(bytes: usize) -> bool {
    bytes > CACHE_BYTES
}

/// Roughly how many times slower such a run's steps are than steps in the cache.
pub(crate) fn slowdown(bytes: f64) -> f64 {
    1.0 + (bytes / CACHE_BYTES as f64).log2().clamp(0.0, 8.0)
}
