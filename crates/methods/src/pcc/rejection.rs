//! Draws a neighbour by nearness without reading the whole row, which on a hub would be most of a step.
//!
//! A uniformly drawn neighbour is accepted with four times its nearness as probability.
//! Only the home is nearer than 1/4, so where it is a neighbour it gets three more slots in the row.
//! An accepted one then has exactly the distribution of the nearness.

use std::hint::select_unpredictable;

use super::distances::GroupDistances;
use super::particle::Particle;
use crate::walk::{Adjacency, Rng, Teams, WalkGraph, members};

/// The neighbours that are tried together, with no branch between them.
const BATCH: usize = 8;
/// The neighbours that can be weighed in the time of one batch.
const BATCH_COST: usize = 16;
/// Most are rejected while a particle knows few of the neighbours. If a third of this many attempts
/// fail, the sampler pauses for `PAUSE` steps.
const TRIAL: u32 = 256;
const PAUSE: usize = 20_000;

pub(super) struct RejectionSampler<'a> {
    rows: Adjacency<'a>,
    long_row: usize,
    /// Particle after particle, a bit for each site that neighbours its home.
    home_neighbours: Vec<u64>,
    words: usize,
    /// The attempts of the current trial, and those of them that failed.
    attempts: u32,
    failures: u32,
    /// The steps until it is tried again.
    pause: usize,
}

impl<'a> RejectionSampler<'a> {
    /// The neighbours from which on sampling is quicker than weighing the row.
    pub const LONG_ROW: usize = 25;

    /// Nothing unless the graph has no weights and its long rows make half of the work.
    pub fn new(walk: &'a WalkGraph, teams: &Teams, long_row: usize) -> Option<Self> {
        let rows = walk.rows();
        // A walk meets a row about as often as it is long, and then weighs all of it.
        let work = |least: usize| -> f64 {
            let degrees = (0..walk.sites() as u32).map(|site| rows.neighbours(site).len());
            let long = degrees.filter(|&degree| degree >= least);
            long.map(|degree| (degree as f64).powi(2)).sum()
        };
        if rows.is_weighted() || work(long_row) < 0.5 * work(0) {
            return None;
        }
        let words = walk.sites().div_ceil(64);
        let mut home_neighbours = vec![0; teams.members.len() * words];
        for (bits, &(home, _)) in home_neighbours.chunks_exact_mut(words).zip(&teams.members) {
            for &site in rows.neighbours(home).iter().filter(|&&site| site != home) {
                bits[site as usize / 64] |= 1 << (site % 64);
            }
        }
        Some(Self {
            rows,
            long_row,
            home_neighbours,
            words,
            attempts: 0,
            failures: 0,
            pause: 0,
        })
    }

    /// Gives a proposal to those greedy members who stand on a long row and find one. Returns them.
    #[inline(always)]
    pub fn propose(
        &mut self,
        group: &mut [Particle],
        (greedy, scale): (u64, f32),
        tables: &GroupDistances<'_>,
        rng: &mut Rng,
    ) -> u64 {
        if self.pause > 0 {
            self.pause = self.pause.saturating_sub(group.len());
            return 0;
        }
        let is_long =
            |particle: &Particle| self.rows.neighbours(particle.site).len() >= self.long_row;
        let long =
            (group.iter().rev()).fold(0, |bits, particle| 2 * bits + u64::from(is_long(particle)));
        let (sampling, mut failed) = (greedy & long, 0u64);
        for member in members(sampling) {
            group[member].set_bar(scale);
            match self.sample((member, &group[member]), tables, rng) {
                Some(accepted) => group[member].proposal = accepted,
                None => failed |= 1 << member,
            }
        }
        self.attempts += sampling.count_ones();
        self.failures += failed.count_ones();
        if self.attempts >= TRIAL {
            self.pause = PAUSE * usize::from(3 * self.failures > self.attempts);
            (self.attempts, self.failures) = (0, 0);
        }
        sampling & !failed
    }

    /// A neighbour drawn by nearness; nothing if so many are rejected that weighing the row is quicker.
    #[inline(always)]
    pub fn sample(
        &self,
        (member, particle): (usize, &Particle),
        tables: &GroupDistances<'_>,
        rng: &mut Rng,
    ) -> Option<u32> {
        let site = particle.site as usize;
        let row = self.rows.neighbours(particle.site);
        let borders_home = self.home_neighbours[particle.number as usize * self.words + site / 64]
            >> (site % 64)
            & 1;
        let slots = row.len() as u32 + 3 * borders_home as u32;
        let bar = tables.bars(member);
        let mut left = row.len();
        loop {
            let mut accepted = u32::MAX;
            for _ in 0..BATCH / 2 {
                for uniform in <[u32; 2]>::from(rng.pair()) {
                    let (slot, remainder) = Rng::index(uniform, slots);
                    let neighbour = row[slot.min(row.len() - 1)];
                    let target = select_unpredictable(slot < row.len(), neighbour, particle.home);
                    accepted =
                        select_unpredictable(remainder <= bar(target as usize), target, accepted);
                }
            }
            if accepted != u32::MAX {
                return Some(accepted);
            }
            left = left.checked_sub(BATCH_COST)?;
        }
    }
}
