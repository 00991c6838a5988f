//! One run of competition and cooperation.

use std::hint::select_unpredictable;

use semigraph_core::Progress;

use super::distances::Distances;
use super::levels::{ANY, Levels};
use super::particle::{Memberships, Particle};
use super::picks::Picker;
use super::rejection::RejectionSampler;
use super::{Form, Prepared};
use crate::walk::{
    Adjacency, GROUP, InstructionSet, LANES, Rng, SimdTask, Teams, WalkSimd, cancellable, members,
    overflows_cache,
};

pub(super) struct Cooperation<'a> {
    levels: Levels,
    particles: Vec<Particle>,
    distances: Distances,
    /// Whether a team shares one table of distances.
    team_tables: bool,
    memberships: Option<Memberships>,
    picker: Picker<'a>,
    rng: Rng,
    rows: Adjacency<'a>,
    prefetch: bool,
}

impl<'a> Cooperation<'a> {
    pub fn new(prepared: &'a Prepared, teams: &Teams, seed: u64) -> Self {
        let (rules, form, walk) = (prepared.rules, prepared.form, &prepared.walk);
        let (sites, team_tables) = (walk.sites(), form == Form::TeamTables);
        let mut levels = Levels::new(sites, teams, rules.step, rules.visits.is_none());
        if matches!(form, Form::Contested | Form::TeamTables) {
            levels.contest_homes();
        }
        let homes = teams.members.iter().zip(0..);
        let homes = homes.map(|(&(home, team), own)| (home, if team_tables { team } else { own }));
        let distances = Distances::new(sites, homes);
        // The sampler allows for one home in a table.
        let sampler = (!team_tables)
            .then(|| RejectionSampler::new(walk, teams, prepared.long_row))
            .flatten();
        let particle = |(&(home, team), number)| Particle::new(number, home, team);
        Self {
            team_tables,
            memberships: (form == Form::Fuzzy)
                .then(|| Memberships::new(sites, teams.classes.len())),
            prefetch: overflows_cache(walk.bytes() + levels.bytes() + distances.bytes()),
            levels,
            particles: teams.members.iter().zip(0..).map(particle).collect(),
            distances,
            picker: Picker::new(walk, rules.greedy, teams.members.len(), sampler),
            rng: Rng::new(seed),
            rows: walk.rows(),
        }
    }

    pub fn levels(&self) -> &Levels {
        &self.levels
    }

    #[cfg(test)]
    pub fn distances(&self) -> &Distances {
        &self.distances
    }

    /// A team's level on a site, or its tally there if one is kept.
    pub fn score(&self, site: u32, team: usize) -> f64 {
        match &self.memberships {
            Some(memberships) => memberships.of(site, team),
            None => self.levels.row(site)[team].into(),
        }
    }

    /// The site that each particle stands on.
    pub fn sites(&self) -> impl Iterator<Item = u32> {
        self.particles.iter().map(|particle| particle.site)
    }

    /// Runs this many more iterations.
    pub fn advance(&mut self, isa: InstructionSet, iterations: u64, progress: &dyn Progress) {
        for length in cancellable(iterations, self.particles.len(), progress) {
            match self.levels.width() {
                2 => Advance::<2>(self, length).run_on(isa),
                LANES => Advance::<LANES>(self, length).run_on(isa),
                _ => Advance::<ANY>(self, length).run_on(isa),
            }
        }
    }

    /// One iteration.
    #[inline(always)]
    fn iterate<const WIDTH: usize>(&mut self, lanes: impl WalkSimd, rng: &mut Rng) {
        let (rows, picker) = (self.rows, &mut self.picker);
        let mut field = self.levels.field::<WIDTH>();
        // A group proposes before any member moves, which is only right while tables are private.
        let size = if self.team_tables { 1 } else { GROUP };
        for (index, group) in self.particles.chunks_mut(size).enumerate() {
            let first = match self.team_tables {
                true => group[0].team as usize,
                false => index * GROUP,
            };
            let mut tables = self.distances.tables(first);
            if self.prefetch {
                for particle in &*group {
                    rows.prefetch_row(particle.site);
                }
            }
            let greedy = picker.pick_at_random(group, rng);
            if let Some(memberships) = &mut self.memberships {
                let everyone = u64::MAX >> (GROUP - group.len());
                members(everyone & !greedy).for_each(|member| memberships.add(&group[member]));
            }
            if self.prefetch {
                for member in members(greedy) {
                    for &site in rows.first_neighbours(group[member].site) {
                        tables.prefetch(member, site);
                    }
                }
            }
            picker.propose(lanes, group, greedy, &tables, rng);
            if self.prefetch {
                for (member, particle) in group.iter().enumerate() {
                    field.prefetch_visit(particle.proposal);
                    rows.prefetch_site(particle.proposal);
                    tables.prefetch(member, particle.proposal);
                    tables.prefetch(member, particle.site);
                }
            }
            for (member, particle) in group.iter_mut().enumerate() {
                let target = picker.accept(lanes, (member, particle), &tables, &field, rng);
                let (level, leads) = field.visit(lanes, target, particle.team, particle.strength);
                tables.relax(member, particle.site, target);
                particle.strength = level;
                // Where a rival leads, the particle suffers a shock and stays.
                particle.site = select_unpredictable(leads, target, particle.site);
            }
        }
    }
}

struct Advance<'a, 'b, const WIDTH: usize>(&'a mut Cooperation<'b>, u64);

impl<const WIDTH: usize> SimdTask for Advance<'_, '_, WIDTH> {
    type Output = ();

    #[inline(always)]
    fn run(self, lanes: impl WalkSimd) {
        let Self(cooperation, iterations) = self;
        // A local copy stays in registers.
        let mut rng = cooperation.rng.clone();
        for _ in 0..iterations {
            cooperation.iterate::<WIDTH>(lanes, &mut rng);
        }
        cooperation.rng = rng;
    }
}
