//! Runs of the competition, advanced together. They share nothing but the graph and the loops, so a
//! run gives the same bits in any company.

use semigraph_core::Progress;

use super::Particles;
use super::count::Count;
use super::group::Group;
use super::moves::Mover;
use super::stopping::StoppingRule;
use super::visit_counts::{Roster, VisitCounts};
use crate::Stop;
use crate::walk::{
    GROUP, InstructionSet, Rng, SimdTask, WalkGraph, WalkSimd, cancellable, overflows_cache,
};

/// What one run keeps to itself.
pub(super) struct Contest<C: Count> {
    /// Each particle's home and side.
    pub particles: Vec<(u32, u32)>,
    pub class_of_side: Vec<usize>,
    pub visits: VisitCounts<C>,
    pub seed: u64,
}

pub(super) struct Competition<'a, C: Count> {
    contests: &'a [Contest<C>],
    groups: Vec<(Roster<'a, C>, Group<'a>)>,
    mover: Mover<'a, C>,
    stopping: Option<StoppingRule>,
}

impl<'a, C: Count> Competition<'a, C> {
    /// Several runs must have equally many particles, fit into one group, and have no `tolerance`.
    pub fn new(walk: &'a WalkGraph, rules: Particles, contests: &'a [Contest<C>]) -> Self {
        let particles = contests[0].particles.len();
        let members = contests.iter().flat_map(|contest| {
            (contest.particles.iter()).map(|&(home, side)| (home, (&contest.visits, side)))
        });
        let (homes, sides): (Vec<_>, Vec<_>) = members.unzip();
        let energy = 1.0 / particles as f64;
        let group = |homes| Group::new(walk, homes, contests.len(), energy, rules.delta);
        let rosters = sides.chunks(GROUP).map(Roster::new);
        let streams = contests.iter().map(|contest| Rng::new(contest.seed));
        let prefetch = overflows_cache(walk.bytes() + contests[0].visits.bytes());
        let stopping = |bound| StoppingRule::new(bound, walk.sites(), particles);
        Self {
            contests,
            groups: rosters.zip(homes.chunks(GROUP).map(group)).collect(),
            mover: Mover::new(walk, rules, streams.collect(), prefetch),
            stopping: rules.tolerance.map(stopping),
        }
    }

    /// The site that each particle stands on, run after run.
    pub fn sites(&self) -> impl Iterator<Item = u32> {
        arrivals(&self.groups).map(|(site, _)| site)
    }

    /// Runs up to `limit` more iterations; says why it stopped, and after how many.
    pub fn advance(
        &mut self,
        isa: InstructionSet,
        limit: u64,
        progress: &dyn Progress,
    ) -> (Stop, u64) {
        let mut iterations = 0;
        for length in cancellable(
            limit,
            self.contests.len() * self.contests[0].particles.len(),
            progress,
        ) {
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
    fn iterate(&mut self, lanes: impl WalkSimd) -> bool {
        for (roster, group) in &mut self.groups {
            self.mover.step(lanes, roster, group);
        }
        let visits = &self.contests[0].visits;
        let still =
            (self.stopping.as_mut()).is_some_and(|it| it.is_met_by(visits, arrivals(&self.groups)));
        for (roster, group) in &self.groups {
            roster.visit(&group.walkers);
        }
        still
    }
}

/// The site and the side of each particle.
fn arrivals<C: Count>(
    groups: &[(Roster<'_, C>, Group<'_>)],
) -> impl Iterator<Item = (u32, u32)> + Clone {
    groups.iter().flat_map(|(roster, Group { walkers, .. })| {
        (0..walkers.size()).map(|member| (walkers.site(member), roster.side(member)))
    })
}

struct Advance<'a, 'b, C: Count>(&'a mut Competition<'b, C>, u64);

impl<C: Count> SimdTask for Advance<'_, '_, C> {
    /// The iterations made, and whether the last met the stopping rule.
    type Output = (u64, bool);

    #[inline(always)]
    fn run(self, lanes: impl WalkSimd) -> Self::Output {
        let Self(competition, limit) = self;
        let (mut iterations, mut still) = (0, false);
        while iterations < limit && !still {
            still = competition.iterate(lanes);
            iterations += 1;
        }
        (iterations, still)
    }
}
