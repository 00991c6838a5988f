//! One run of the competition.

use semigraph_core::Progress;

use super::Particles;
use super::moves::Mover;
use super::particle::{Energy, Particle};
use super::stopping::StoppingRule;
use super::visit_counts::{Count, VisitCounts};
use crate::Stop;
use crate::walk::{
    Adjacency, GROUP, InstructionSet, Rng, SimdTask, WalkGraph, WalkSimd, cancellable,
    overflows_cache,
};

pub(super) struct Competition<'a, C> {
    visits: VisitCounts<C>,
    particles: Vec<Particle>,
    delta: Energy,
    mover: Mover<'a>,
    stopping: Option<StoppingRule>,
    rng: Rng,
    rows: Adjacency<'a>,
    prefetch: bool,
}

impl<'a, C: Count> Competition<'a, C> {
    /// Places a particle on each of `starts`, a home and a side.
    pub fn new(
        walk: &'a WalkGraph,
        rules: Particles,
        starts: &[(u32, u32)],
        sides: usize,
        seed: u64,
    ) -> Self {
        let sites = walk.sites();
        let visits = VisitCounts::new(sites, sides, starts, rules.reanimation);
        let prefetch = overflows_cache(walk.bytes() + visits.bytes());
        let energy = Energy::new(1.0 / starts.len() as f64);
        let particle = |&(home, side): &(u32, u32)| Particle::new(home, side, energy);
        let stopping = |bound| StoppingRule::new(bound, sites, starts.len());
        Self {
            visits,
            particles: starts.iter().map(particle).collect(),
            delta: Energy::new(rules.delta),
            mover: Mover::new(walk, rules, prefetch),
            stopping: rules.tolerance.map(stopping),
            rng: Rng::new(seed),
            rows: walk.rows(),
            prefetch,
        }
    }

    pub fn visits(&self) -> &VisitCounts<C> {
        &self.visits
    }

    /// The site that each particle stands on.
    pub fn sites(&self) -> impl Iterator<Item = u32> {
        self.particles.iter().map(|particle| particle.site)
    }

    /// Runs up to `limit` more iterations; says why it stopped, and after how many.
    pub fn advance(
        &mut self,
        isa: InstructionSet,
        limit: u64,
        progress: &dyn Progress,
    ) -> (Stop, u64) {
        let mut iterations = 0;
        for length in cancellable(limit, self.particles.len(), progress) {
            let (done, is_met) = Advance(self, length).run_on(isa);
            iterations += done;
            if is_met {
                return (Stop::Converged, iterations);
            }
        }
        match self.stopping {
            None => (Stop::Completed, iterations),
            Some(_) => (Stop::NotConverged, iterations),
        }
    }

    /// One iteration. Returns whether it met the stopping rule.
    #[inline(always)]
    fn iterate(&mut self, lanes: impl WalkSimd, rng: &mut Rng) -> bool {
        let visits = &mut self.visits;
        for group in self.particles.chunks_mut(GROUP) {
            self.mover.choose(lanes, visits, group, rng);
        }
        let still = self.stopping.as_mut().is_some_and(|stopping| {
            let arrivals = self.particles.iter().map(|it| (it.next, it.side));
            stopping.is_met_by(visits, arrivals)
        });
        for group in self.particles.chunks_mut(GROUP) {
            if self.prefetch {
                for particle in &*group {
                    visits.prefetch_visit(particle.side, particle.next);
                    self.rows.prefetch_site(particle.next);
                }
            }
            for particle in group {
                particle.site = particle.next;
                visits.visit(particle.side, particle.site);
            }
        }
        let delta = self.delta;
        for particle in &mut self.particles {
            particle.update_energy(visits.owns(particle.side, particle.site), delta);
        }
        still
    }
}

struct Advance<'a, 'b, C>(&'a mut Competition<'b, C>, u64);

impl<C: Count> SimdTask for Advance<'_, '_, C> {
    /// The iterations made, and whether the last met the stopping rule.
    type Output = (u64, bool);

    #[inline(always)]
    fn run(self, lanes: impl WalkSimd) -> Self::Output {
        let Self(competition, limit) = self;
        // A local copy stays in registers.
        let mut rng = competition.rng.clone();
        let (mut iterations, mut still) = (0, false);
        while iterations < limit && !still {
            still = competition.iterate(lanes, &mut rng);
            iterations += 1;
        }
        competition.rng = rng;
        (iterations, still)
    }
}
