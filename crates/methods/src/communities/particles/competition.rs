//! The walk of particles that have no homes.

use super::Particles;
use crate::communities::draws::{distinct, draw};
use crate::communities::partition::NOBODY;
use crate::walk::{Rng, WalkGraph};

/// Energy this close to zero is none.
const EXHAUSTED: f64 = 1e-12;

/// The neighbours that a preferential step proposes before it weighs them all.
const PROPOSALS: usize = 6;

/// The state of one run, on the sites of a [`WalkGraph`].
pub(super) struct Competition<'a> {
    walk: &'a WalkGraph,
    lambda: u64,
    delta: f64,
    /// The total at which a site's counts are halved.
    memory: u32,
    particles: Vec<Particle>,
    /// For each site: its total, its owner, its place in the owner's territory, and then each
    /// particle's count. They lie together, because a step reads them together.
    visits: Vec<u32>,
    sums: Vec<f64>,
}

const TOTAL: usize = 0;
const OWNER: usize = 1;
const PLACE: usize = 2;
const COUNTS: usize = 3;

struct Particle {
    site: u32,
    energy: f64,
    territory: Vec<u32>,
}

impl<'a> Competition<'a> {
    /// The particles start on distinct random sites.
    pub fn new(walk: &'a WalkGraph, particles: usize, rules: &Particles, rng: &mut Rng) -> Self {
        let untouched = [particles as u32, NOBODY, 0]
            .into_iter()
            .chain(std::iter::repeat_n(1, particles));
        let particle = |site| Particle {
            site,
            energy: 1.0 / particles as f64,
            territory: Vec::new(),
        };
        let starts = distinct(particles, walk.sites(), rng);
        let mut competition = Self {
            walk,
            lambda: Rng::threshold(rules.lambda),
            delta: rules.delta,
            memory: match rules.memory {
                0 => u32::MAX,
                memory => memory + particles as u32,
            },
            particles: starts.into_iter().map(particle).collect(),
            visits: untouched.collect::<Vec<_>>().repeat(walk.sites()),
            sums: Vec::new(),
        };
        (0..particles).for_each(|particle| competition.visit(particle));
        competition
    }

    /// All particles move by the counts as they stood, then all are counted, then all are paid.
    pub fn iterate(&mut self, rng: &mut Rng) {
        for particle in 0..self.particles.len() {
            let site = self.destination(particle, rng);
            self.particles[particle].site = site;
            self.walk.rows().prefetch_site(site);
            crate::walk::prefetch(&self.visits, site as usize * self.width());
        }
        for particle in 0..self.particles.len() {
            self.visit(particle);
            self.walk.rows().prefetch_row(self.particles[particle].site);
        }
        for particle in 0..self.particles.len() {
            let is_home = self.row(self.particles[particle].site)[OWNER] as usize == particle;
            let energy = &mut self.particles[particle].energy;
            *energy = (*energy + if is_home { self.delta } else { -self.delta }).clamp(0.0, 1.0);
        }
    }

    /// Each particle's visits to `vertex`, plus one.
    pub fn counts(&self, vertex: usize) -> &[u32] {
        &self.row(self.walk.site_of(vertex))[COUNTS..]
    }

    /// The particle that owns `vertex`, or [`NOBODY`] if none has come to it.
    pub fn owner(&self, vertex: usize) -> u32 {
        self.row(self.walk.site_of(vertex))[OWNER]
    }

    #[inline(always)]
    fn destination(&mut self, particle: usize, rng: &mut Rng) -> u32 {
        let Particle {
            site,
            energy,
            ref territory,
        } = self.particles[particle];
        let (kind, uniform) = rng.pair();
        if energy <= EXHAUSTED {
            return match territory.len() {
                0 => Rng::index(uniform, self.walk.sites() as u32).0 as u32,
                owned => territory[Rng::index(uniform, owned as u32).0],
            };
        }
        if u64::from(kind) >= self.lambda {
            return self.walk.rows().random_neighbour(site, uniform);
        }
        self.prefer(particle, site, rng)
    }

    /// A neighbour in proportion to its weight and the particle's domination of it. A proposal by
    /// weight that is accepted by domination has just that law.
    #[inline(always)]
    fn prefer(&mut self, particle: usize, site: u32, rng: &mut Rng) -> u32 {
        for _ in 0..PROPOSALS {
            let (uniform, verdict) = rng.pair();
            let proposal = self.walk.rows().random_neighbour(site, uniform);
            if f64::from(verdict) < Rng::RANGE * self.domination(particle, proposal) {
                return proposal;
            }
        }
        let (walk, mut sums) = (self.walk, std::mem::take(&mut self.sums));
        let vertex = walk.vertices()[site as usize] as usize;
        let appeal =
            |(neighbour, weight)| weight * self.domination(particle, walk.site_of(neighbour));
        let appeals = walk.graph().arcs_of(vertex).map(appeal);
        let chosen = draw(appeals, rng.pair().0, &mut sums);
        self.sums = sums;
        chosen.map_or(site, |at| {
            walk.site_of(walk.graph().neighbours(vertex)[at] as usize)
        })
    }

    /// The particle's share of the counts at `site`.
    #[inline(always)]
    fn domination(&self, particle: usize, site: u32) -> f64 {
        let row = self.row(site);
        f64::from(row[COUNTS + particle]) / f64::from(row[TOTAL])
    }

    /// On a tie the owner stays.
    #[inline(always)]
    fn visit(&mut self, particle: usize) {
        let (site, width) = (self.particles[particle].site, self.width());
        let row = &mut self.visits[site as usize * width..][..width];
        if row[TOTAL] >= self.memory {
            row[COUNTS..]
                .iter_mut()
                .for_each(|count| *count = count.div_ceil(2));
            row[TOTAL] = row[COUNTS..].iter().sum();
        }
        row[TOTAL] += 1;
        row[COUNTS + particle] += 1;
        let (owner, place) = (row[OWNER], row[PLACE]);
        if owner != NOBODY && row[COUNTS + particle] <= row[COUNTS + owner as usize] {
            return;
        }
        let territory = &mut self.particles[particle].territory;
        (row[OWNER], row[PLACE]) = (particle as u32, territory.len() as u32);
        territory.push(site);
        if let Some(Particle { territory, .. }) = self.particles.get_mut(owner as usize) {
            territory.swap_remove(place as usize);
            if let Some(&moved) = territory.get(place as usize) {
                self.visits[moved as usize * width + PLACE] = place;
            }
        }
    }

    #[inline(always)]
    fn row(&self, site: u32) -> &[u32] {
        &self.visits[site as usize * self.width()..][..self.width()]
    }

    #[inline(always)]
    fn width(&self) -> usize {
        COUNTS + self.particles.len()
    }
}

#[cfg(test)]
mod tests {
    use semigraph_core::Graph;

    use super::*;

    /// A wheel whose spokes differ in weight.
    fn wheel() -> WalkGraph {
        let edges = (1..=8).flat_map(|rim| [(0, rim, f64::from(rim)), (rim, rim % 8 + 1, 3.0)]);
        WalkGraph::new(Graph::undirected(9, edges).unwrap().into()).unwrap()
    }

    #[test]
    fn a_preferential_step_follows_weight_times_domination() {
        let (walk, rng) = (wheel(), &mut Rng::new(1));
        let mut competition = Competition::new(&walk, 6, &Particles::default(), rng);
        (0..50).for_each(|_| competition.iterate(rng));
        let appeal = |rim: usize| {
            let counts = competition.counts(rim);
            rim as f64 * f64::from(counts[2]) / f64::from(counts.iter().sum::<u32>())
        };
        let expected: Vec<f64> = (1..=8).map(appeal).collect();
        let mut found = [0.0; 9];
        for _ in 0..100_000 {
            let site = competition.prefer(2, walk.site_of(0), rng);
            found[walk.vertices()[site as usize] as usize] += 1e-5;
        }
        for (found, appeal) in found[1..].iter().zip(&expected) {
            assert!((found - appeal / expected.iter().sum::<f64>()).abs() < 0.006);
        }
    }

    #[test]
    fn owners_lead_and_territories_list_what_they_own() {
        for memory in [0, 4] {
            let (walk, rng) = (wheel(), &mut Rng::new(1));
            let rules = Particles {
                memory,
                ..Particles::default()
            };
            let mut competition = Competition::new(&walk, 3, &rules, rng);
            for iteration in 1..300 {
                competition.iterate(rng);
                let mut visits = 0;
                for vertex in (0..9).filter(|&vertex| competition.owner(vertex) != NOBODY) {
                    let counts = competition.counts(vertex);
                    let owner = competition.owner(vertex) as usize;
                    assert_eq!(counts.iter().max(), Some(&counts[owner]));
                    let site = walk.site_of(vertex);
                    let place = competition.row(site)[PLACE] as usize;
                    assert_eq!(competition.particles[owner].territory[place], site);
                    visits += counts.iter().sum::<u32>() - 3;
                }
                assert!(if memory == 0 {
                    visits == 3 * (iteration + 1)
                } else {
                    visits <= 9 * memory
                });
            }
        }
    }
}
