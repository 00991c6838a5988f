//! Where the particles go. All read the same counts, so a group takes each stage together, and a
//! bit mask says who is still undecided: a mispredicted branch would cost as much as a whole step.
//!
//! Every active particle draws a neighbour by weight alone. That is the random step. For the
//! preferential step it is a proposal: accepted with the particle's domination there as probability,
//! it has exactly the preferential distribution. Only after a rejection are all neighbours weighed.

use std::hint::select_unpredictable;

use super::particle::Particle;
use super::visit_counts::{Count, VisitCounts};
use super::{Domination, Particles, Reanimation};
use crate::walk::{Adjacency, Appeal, Rng, Scanner, WalkGraph, WalkSimd, members};

pub(super) struct Mover<'a> {
    rows: Adjacency<'a>,
    scanner: Scanner<'a>,
    /// A coin below this makes a step preferential.
    preferential: u64,
    reanimation: Reanimation,
    /// Whether to propose again after a rejection. A lone particle dominates too little for that.
    persist: bool,
    prefetch: bool,
}

impl<'a> Mover<'a> {
    pub fn new(walk: &'a WalkGraph, rules: Particles, prefetch: bool) -> Self {
        Self {
            rows: walk.rows(),
            scanner: Scanner::new(walk),
            preferential: Rng::threshold(rules.lambda),
            reanimation: rules.reanimation,
            persist: rules.domination == Domination::Team,
            prefetch,
        }
    }

    /// Sets `next` for each particle of a group.
    #[inline(always)]
    pub fn choose<C: Count>(
        &mut self,
        lanes: impl WalkSimd,
        visits: &VisitCounts<C>,
        group: &mut [Particle],
        rng: &mut Rng,
    ) {
        let rows = self.rows;

        let mut undecided = self.propose(visits, group, rng);
        // A coin below `preferential` is uniform below it, so it also decides the first acceptance.
        let mut coin_range = self.preferential as f32;
        while undecided != 0 {
            let tried = undecided.count_ones();
            undecided = self.rejected(visits, group, undecided, coin_range);
            // Another round pays while a quarter of the proposals are accepted.
            if !self.persist || 4 * undecided.count_ones() > 3 * tried {
                break;
            }
            for member in members(undecided) {
                let (particle, (coin, uniform)) = (&mut group[member], rng.pair());
                (particle.coin, particle.next) =
                    (coin, rows.random_neighbour(particle.site, uniform));
            }
            coin_range = Rng::RANGE as f32;
        }

        if self.prefetch {
            for particle in members(undecided).map(|member| &group[member]) {
                for &site in rows.first_neighbours(particle.site) {
                    visits.prefetch_domination(particle.side, site);
                }
            }
        }
        for member in members(undecided) {
            let particle = &mut group[member];
            let domination = visits.domination(particle.side);
            particle.next = self
                .scanner
                .pick(lanes, particle.site, rng.pair(), domination);
        }
    }

    /// Makes the random steps and the reanimations. Returns the members whose step is a proposal.
    #[inline(always)]
    fn propose<C: Count>(
        &self,
        visits: &VisitCounts<C>,
        group: &mut [Particle],
        rng: &mut Rng,
    ) -> u64 {
        let (rows, preferential, reanimation) = (self.rows, self.preferential, self.reanimation);
        if self.prefetch {
            for particle in &*group {
                rows.prefetch_row(particle.site);
            }
        }
        let mut proposing = 0;
        for particle in group.iter_mut().rev() {
            let (coin, uniform) = rng.pair();
            let neighbour = rows.random_neighbour(particle.site, uniform);
            let refuge = match reanimation {
                Reanimation::Home => &particle.home,
                Reanimation::Territory => visits.draw_owned(particle.side, uniform),
            };
            let active = particle.is_active();
            // Selecting the address spares an active particle the read from its territory.
            let refuge = *select_unpredictable(active, &particle.home, refuge);
            particle.next = select_unpredictable(active, neighbour, refuge);
            particle.coin = coin;
            proposing = 2 * proposing + u64::from(active & (u64::from(coin) < preferential));
        }
        proposing
    }

    /// Those of `proposing` whose coin, uniform below `coin_range`, rejects their proposal.
    #[inline(always)]
    fn rejected<C: Count>(
        &self,
        visits: &VisitCounts<C>,
        group: &[Particle],
        proposing: u64,
        coin_range: f32,
    ) -> u64 {
        if self.prefetch {
            for particle in members(proposing).map(|member| &group[member]) {
                visits.prefetch_domination(particle.side, particle.next);
            }
        }
        let mut rejected = 0;
        for member in members(proposing) {
            let particle = &group[member];
            let domination = visits.domination(particle.side).of(particle.next);
            rejected |= u64::from(particle.coin as f32 >= domination * coin_range) << member;
        }
        rejected
    }
}
