//! The widths of a count. Narrow ones stay in the cache, and the width never changes a run.

use crate::walk::{Floats, LANES, WalkSimd};

/// An unsigned integer of a [`Count`].
pub(super) trait Whole: Copy + Eq {
    /// Keeps the low bits.
    fn narrow(value: u64) -> Self;

    fn widen(self) -> u64;
}

macro_rules! whole {
    ($($kind:ty),*) => {$(
        impl Whole for $kind {
            #[inline(always)]
            fn narrow(value: u64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn widen(self) -> u64 {
                self as u64
            }
        }
    )*};
}

whole!(u16, u32, u64);

/// Counts one side's visits to one site. The sides are numbered in the same width.
pub(super) trait Count: Whole {
    /// Holds the sum of all sides' counts.
    type Total: Whole;

    /// Above every count and every side.
    const NONE: Self;

    fn floats(
        lanes: impl WalkSimd,
        counts: [Self; LANES],
        totals: [Self::Total; LANES],
    ) -> [Floats; 2];

    /// A count's share of a total. A plain quotient would differ in its last bit.
    #[inline(always)]
    fn share(self, total: Self::Total) -> f32 {
        self.widen() as i64 as f32 * (1.0 / total.widen() as i64 as f32)
    }

    /// [`Self::share`], lane by lane.
    #[inline(always)]
    fn shares(lanes: impl WalkSimd, counts: [Self; LANES], totals: [Self::Total; LANES]) -> Floats {
        let [counts, totals] = Self::floats(lanes, counts, totals);
        lanes.mul(counts, lanes.div([1.0; LANES], totals))
    }
}

/// The bytes of the narrowest count for a run in which one side, and all together, arrive this often.
pub(super) fn count_bytes(by_one: u64, by_all: u64, particles: u64) -> usize {
    // There are at most as many sides as particles, and each count starts at 1.
    match (by_one.max(particles), by_all.saturating_add(particles)) {
        (..0xffff, ..0x8000_0000) => 2,
        (..0xffff_ffff, ..=0xffff_ffff) => 4,
        _ => 8,
    }
}

impl Count for u16 {
    /// It stays below 2³¹, which converts faster.
    type Total = u32;
    const NONE: Self = Self::MAX;

    #[inline(always)]
    fn floats(lanes: impl WalkSimd, counts: [u16; LANES], totals: [u32; LANES]) -> [Floats; 2] {
        [lanes.of_u16(counts), lanes.of_i32(pulp::cast(totals))]
    }
}

impl Count for u32 {
    type Total = u32;
    const NONE: Self = Self::MAX;

    #[inline(always)]
    fn floats(lanes: impl WalkSimd, counts: [u32; LANES], totals: [u32; LANES]) -> [Floats; 2] {
        [lanes.of_u32(counts), lanes.of_u32(totals)]
    }
}

impl Count for u64 {
    type Total = u64;
    const NONE: Self = Self::MAX;

    #[inline(always)]
    fn floats(_: impl WalkSimd, counts: [u64; LANES], totals: [u64; LANES]) -> [Floats; 2] {
        [counts, totals].map(|all| all.map(|one| one as i64 as f32))
    }
}
