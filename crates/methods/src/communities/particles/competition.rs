//! The walk of particles that have no homes.

use super::Particles;
use crate::communities::draws::{distinct, draw};
use crate::communities::partition::NOBODY;
use crate::walk::{Chance, Terrain};

/// Energy this close to zero is none.
const EXHAUSTED: f64 = 1e-12;

/// The neighbours that a preferential step proposes before it weighs them all.
const PROPOSALS: usize = 6;

/// The state of one run, on the sites of a terrain.
pub(super) struct Competition<'a> {
    terrain: &'a Terrain,
    lambda: u64,
    delta: f64,
    /// The total at which a site's counts are halved.
    memory: u32,
    particles: Vec<Particle>,
    /// For each site: its total, its owner, its place in the owner's territory, and then each
    /// particle's count. They lie together, because a step reads them together.
    board: Vec<u32>,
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
    pub fn new(
        terrain: &'a Terrain,
        particles: usize,
        rules: &Particles,
        chance: &mut Chance,
    ) -> Self {
        let untouched = [particles as u32, NOBODY, 0]
            .into_iter()
            .chain(std::iter::repeat_n(1, particles));
        let particle = |site| Particle {
            site,
            energy: 1.0 / particles as f64,
            territory: Vec::new(),
        };
        let mut competition = Self {
            terrain,
            lambda: Chance::threshold(rules.lambda),
            delta: rules.delta,
            memory: match rules.memory {
                0 => u32::MAX,
                memory => memory + particles as u32,
            },
            particles: distinct(particles, terrain.sites(), chance)
                .into_iter()
                .map(particle)
                .collect(),
            board: untouched.collect::<Vec<_>>().repeat(terrain.sites()),
            sums: Vec::new(),
        };
        (0..particles).for_each(|particle| competition.visit(particle));
        competition
    }

    /// All particles move by the counts as they stood, then all are counted, then all are paid.
    pub fn iterate(&mut self, chance: &mut Chance) {
        for particle in 0..self.particles.len() {
            let site = self.destination(particle, chance);
            self.particles[particle].site = site;
            self.terrain.paths().prefetch_site(site);
            crate::walk::prefetch(&self.board, site as usize * self.width());
        }
        for particle in 0..self.particles.len() {
            self.visit(particle);
            self.terrain
                .paths()
                .prefetch_row(self.particles[particle].site);
        }
        for particle in 0..self.particles.len() {
            let is_home = self.row(self.particles[particle].site)[OWNER] as usize == particle;
            let energy = &mut self.particles[particle].energy;
            *energy = (*energy + if is_home { self.delta } else { -self.delta }).clamp(0.0, 1.0);
        }
    }

    /// Each particle's visits to `vertex`, plus one.
    pub fn counts(&self, vertex: usize) -> &[u32] {
        &self.row(self.terrain.site_of(vertex))[COUNTS..]
    }

    /// The particle that owns `vertex`, or [`NOBODY`] if none has come to it.
    pub fn owner(&self, vertex: usize) -> u32 {
        self.row(self.terrain.site_of(vertex))[OWNER]
    }

    #[inline(always)]
    fn destination(&mut self, particle: usize, chance: &mut Chance) -> u32 {
        let Particle {
            site,
            energy,
            ref territory,
        } = self.particles[particle];
        let (kind, uniform) = chance.pair();
        if energy <= EXHAUSTED {
            return match territory.len() {
                0 => Chance::index(uniform, self.terrain.sites() as u32).0 as u32,
                owned => territory[Chance::index(uniform, owned as u32).0],
            };
        }
        if u64::from(kind) >= self.lambda {
            return self.terrain.paths().wander(site, uniform);
        }
        self.prefer(particle, site, chance)
    }

    /// A neighbour in proportion to its weight and the particle's domination of it. A proposal by
    /// weight that is accepted by domination has just that law.
    #[inline(always)]
    fn prefer(&mut self, particle: usize, site: u32, chance: &mut Chance) -> u32 {
        for _ in 0..PROPOSALS {
            let (uniform, verdict) = chance.pair();
            let proposal = self.terrain.paths().wander(site, uniform);
            if f64::from(verdict) < Chance::RANGE * self.domination(particle, proposal) {
                return proposal;
            }
        }
        let (terrain, mut sums) = (self.terrain, std::mem::take(&mut self.sums));
        let vertex = terrain.vertices()[site as usize] as usize;
        let appeal =
            |(neighbour, weight)| weight * self.domination(particle, terrain.site_of(neighbour));
        let chosen = draw(
            terrain.graph().arcs_of(vertex).map(appeal),
            chance.pair().0,
            &mut sums,
        );
        self.sums = sums;
        chosen.map_or(site, |at| {
            terrain.site_of(terrain.graph().neighbours(vertex)[at] as usize)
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
        let row = &mut self.board[site as usize * width..][..width];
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
                self.board[moved as usize * width + PLACE] = place;
            }
        }
    }

    #[inline(always)]
    fn row(&self, site: u32) -> &[u32] {
        &self.board[site as usize * self.width()..][..self.width()]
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
    fn wheel() -> Terrain {
        let edges = (1..=8).flat_map(|rim| [(0, rim, f64::from(rim)), (rim, rim % 8 + 1, 3.0)]);
        Terrain::new(Graph::undirected(9, edges).unwrap().into()).unwrap()
    }

    #[test]
    fn a_preferential_step_follows_weight_times_domination() {
        let (terrain, chance) = (wheel(), &mut Chance::new(1));
        let mut competition = Competition::new(&terrain, 6, &Particles::default(), chance);
        (0..50).for_each(|_| competition.iterate(chance));
        let appeal = |rim: usize| {
            let counts = competition.counts(rim);
            rim as f64 * f64::from(counts[2]) / f64::from(counts.iter().sum::<u32>())
        };
        let expected: Vec<f64> = (1..=8).map(appeal).collect();
        let mut found = [0.0; 9];
        for _ in 0..100_000 {
            let site = competition.prefer(2, terrain.site_of(0), chance);
            found[terrain.vertices()[site as usize] as usize] += 1e-5;
        }
        for (found, appeal) in found[1..].iter().zip(&expected) {
            assert!((found - appeal / expected.iter().sum::<f64>()).abs() < 0.006);
        }
    }

    #[test]
    fn owners_lead_and_territories_list_what_they_own() {
        for memory in [0, 4] {
            let (terrain, chance) = (wheel(), &mut Chance::new(1));
            let mut competition = Competition::new(
                &terrain,
                3,
                &Particles {
                    memory,
                    ..Particles::default()
                },
                chance,
            );
            for iteration in 1..300 {
                competition.iterate(chance);
                let mut visits = 0;
                for vertex in (0..9).filter(|&vertex| competition.owner(vertex) != NOBODY) {
                    let (counts, owner) = (
                        competition.counts(vertex),
                        competition.owner(vertex) as usize,
                    );
                    assert_eq!(counts.iter().max(), Some(&counts[owner]));
                    let site = terrain.site_of(vertex);
                    assert_eq!(
                        competition.particles[owner].territory
                            [competition.row(site)[PLACE] as usize],
                        site
                    );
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
