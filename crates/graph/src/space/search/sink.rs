//! Where the kernel sends the pairs that matter.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// Receives the pairs whose estimates are within a limit.
pub(super) trait Sink: Sync {
    fn limits(&self) -> &Limits;

    /// Takes a pair that was within the limit of `point`, perhaps not for the first time.
    fn take(&self, point: u32, other: u32, estimate: f32);

    /// How many of a point's least estimates can matter, its own among them, if that is known.
    fn most_kept(&self) -> Option<usize> {
        None
    }

    /// Whether no pair between these two sets matters.
    fn ignores(&self, _queries: &[u32], _targets: &[u32]) -> bool {
        false
    }
}

/// The largest estimate that matters to each point. It never rises, so a stale one does no harm.
pub(super) struct Limits(Vec<Slot>);

impl Limits {
    pub(super) fn new(limits: impl Iterator<Item = f32>) -> Self {
        let slot = |limit| Slot::new(Estimated::new(limit, u32::MAX));
        Self(limits.map(slot).collect())
    }

    pub(super) fn equal(points: usize, limit: f32) -> Self {
        Self::new(std::iter::repeat_n(limit, points))
    }

    #[inline(always)]
    pub(super) fn of(&self, point: u32) -> f32 {
        self.slot(point).get().estimate()
    }

    pub(super) fn lower(&self, point: u32, limit: f32) {
        self.slot(point).lower(Estimated::new(limit, u32::MAX));
    }

    /// The limit as a whole candidate, which breaks ties too.
    #[inline(always)]
    pub(super) fn slot(&self, point: u32) -> &Slot {
        &self.0[point as usize]
    }
}

/// A target and its estimate, ordered by estimate and then by index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Estimated(u64);

impl Estimated {
    pub(super) const FIRST: Self = Self(0);
    pub(super) const NONE: Self = Self::new(f32::INFINITY, u32::MAX);

    #[inline(always)]
    pub(super) const fn new(estimate: f32, point: u32) -> Self {
        // The bits of a float order as it does unless it is negative.
        let bits = if estimate > 0.0 { estimate } else { 0.0 }.to_bits();
        Self((bits as u64) << 32 | point as u64)
    }

    #[inline(always)]
    pub(super) fn estimate(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }

    pub(super) fn point(self) -> u32 {
        self.0 as u32
    }
}

/// Holds a candidate for several threads.
pub(super) struct Slot(AtomicU64);

impl Slot {
    pub(super) fn new(candidate: Estimated) -> Self {
        Self(candidate.0.into())
    }

    #[inline(always)]
    pub(super) fn get(&self) -> Estimated {
        Estimated(self.0.load(Relaxed))
    }

    #[inline(always)]
    pub(super) fn set(&self, candidate: Estimated) {
        self.0.store(candidate.0, Relaxed);
    }

    /// Only for the one thread that may change it now.
    #[inline(always)]
    pub(super) fn lower(&self, candidate: Estimated) {
        self.set(candidate.min(self.get()));
    }
}

/// A sink that hands each pair to a function.
pub(super) struct Within<'a, T>(pub(super) &'a Limits, pub(super) T);

impl<T: Fn(u32, u32) + Sync> Sink for Within<'_, T> {
    fn limits(&self) -> &Limits {
        self.0
    }

    fn take(&self, point: u32, other: u32, _: f32) {
        self.1(point, other);
    }
}
