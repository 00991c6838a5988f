//! The particles that take each stage of an iteration together.

use std::array::from_fn;
use std::hint::select_unpredictable;

use crate::walk::{GROUP, LANES, WalkGraph, WalkSimd, Walkers, select};

/// An energy of 1. Whole numbers neither drift nor need a branch to be clamped.
const FULL: i64 = 1 << 60;
/// Energy up to this counts as none, since amounts that cancel in decimal may not quite do so here.
const EXHAUSTED: i64 = FULL / 1_000_000;

/// The same particles of each run, run after run. Each array has an entry for each *member*.
#[repr(C, align(64))]
pub(super) struct Group<'a> {
    pub homes: [u32; GROUP],
    /// Its energy before it arrived on its site.
    energies: [i64; GROUP],
    pub walkers: Walkers<'a>,
    /// The members of one run.
    pub share: usize,
    delta: i64,
}

impl<'a> Group<'a> {
    /// Members on their `homes`, with this much `energy`.
    pub fn new(walk: &'a WalkGraph, homes: &[u32], runs: usize, energy: f64, delta: f64) -> Self {
        let [energy, delta] = [energy, delta].map(|amount| (amount * FULL as f64) as i64);
        Self {
            homes: from_fn(|member| homes.get(member).copied().unwrap_or(0)),
            // A side owns its homes, so the first update gives `delta` back.
            energies: [energy - delta; GROUP],
            walkers: Walkers::new(walk, homes),
            share: homes.len() / runs,
            delta,
        }
    }

    /// The members of one run, as bits.
    #[inline(always)]
    pub fn members_of(&self, run: usize) -> u64 {
        u64::MAX >> (GROUP - self.share) << (run * self.share)
    }

    #[inline(always)]
    pub fn everyone(&self) -> u64 {
        u64::MAX >> (GROUP - self.walkers.size())
    }

    /// A member gains `delta` if its side owns its site, and otherwise loses it. Returns whether it is
    /// then active.
    #[inline(always)]
    pub fn update_energy(&mut self, member: usize, owns: bool) -> bool {
        self.energies[member] = after_step(self.energies[member], owns, self.delta);
        self.energies[member] > EXHAUSTED
    }

    /// [`Self::update_energy`] for all members, given their sides and the owners of their sites.
    #[inline(always)]
    pub fn update_energies<C: Copy + Eq>(
        &mut self,
        lanes: impl WalkSimd,
        sides: &[C; GROUP],
        owners: &[C; GROUP],
    ) -> u64 {
        let delta = self.delta;
        select(
            self.walkers.size(),
            #[inline(always)]
            |block| {
                let [sides, owners] = [sides, owners].map(|all| all.as_chunks::<LANES>().0[block]);
                let energies = &mut self.energies.as_chunks_mut::<LANES>().0[block];
                *energies =
                    from_fn(|lane| after_step(energies[lane], sides[lane] == owners[lane], delta));
                lanes.exceed_wide(*energies, EXHAUSTED)
            },
        )
    }
}

#[inline(always)]
fn after_step(energy: i64, owns: bool, delta: i64) -> i64 {
    (energy + select_unpredictable(owns, delta, -delta)).clamp(0, FULL)
}
