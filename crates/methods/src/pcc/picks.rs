//! Which neighbour each particle visits.
//!
//! Particles move in turn, each seeing the levels that those before it left. Yet most of a greedy
//! pick needs no level: a neighbour proposed by weight and nearness alone, and accepted with the
//! team's level as probability, has exactly the greedy distribution. So a group makes its proposals
//! first, independently of each other, and only the acceptance is done in turn.

use super::distances::GroupDistances;
use super::levels::LevelsView;
use super::particle::Particle;
use super::rejection::RejectionSampler;
use crate::walk::{
    Adjacency, Appeal, Floats, GROUP, LANES, Product, Rng, Scanner, WalkGraph, WalkSimd,
    WeighedRow, members,
};

/// The further proposals after a rejected one, before the levels of all neighbours are weighed.
const RETRIES: usize = 2;
/// Likewise on a graph with a [`RejectionSampler`], whose rows take longer to weigh.
const LONG_RETRIES: usize = 6;

/// Picks for one group at a time.
pub(super) struct Picker<'a> {
    rows: Adjacency<'a>,
    /// A coin below this makes a pick greedy.
    greedy: u64,
    /// The weighed row of each member of the group, `room` apart.
    weighed: Vec<Floats>,
    room: usize,
    scanner: Scanner<'a>,
    sampler: Option<RejectionSampler<'a>>,
    /// The members whose proposal came from the sampler, and who have no weighed row.
    sampled: u64,
}

impl<'a> Picker<'a> {
    pub fn new(
        walk: &'a WalkGraph,
        greedy: f64,
        particles: usize,
        sampler: Option<RejectionSampler<'a>>,
    ) -> Self {
        let room = WeighedRow::room(walk);
        Self {
            rows: walk.rows(),
            greedy: Rng::threshold(greedy),
            weighed: vec![[0.0; LANES]; particles.min(GROUP) * room],
            room,
            sampler,
            sampled: 0,
            scanner: Scanner::new(walk),
        }
    }

    /// The memory of the weighed rows if some vertex neighbours all others.
    pub fn most_bytes(vertices: f64) -> f64 {
        let blocks = (vertices as usize)
            .div_ceil(LANES)
            .min(WeighedRow::MOST_BLOCKS) as f64;
        blocks * ((GROUP + 1) * size_of::<Floats>()) as f64
    }

    /// Gives every member a random pick, and returns those whose pick is greedy instead.
    #[inline(always)]
    pub fn pick_at_random(&self, group: &mut [Particle], rng: &mut Rng) -> u64 {
        let (rows, threshold) = (self.rows, self.greedy);
        let mut greedy = 0;
        for particle in group.iter_mut().rev() {
            let (coin, uniform) = rng.pair();
            particle.proposal = rows.random_neighbour(particle.site, uniform);
            (particle.coin, particle.bar) = (coin, -1.0);
            greedy = 2 * greedy + u64::from(u64::from(coin) < threshold);
        }
        greedy
    }

    /// Gives each greedy member a neighbour drawn by weight and nearness.
    #[inline(always)]
    pub fn propose(
        &mut self,
        lanes: impl WalkSimd,
        group: &mut [Particle],
        greedy: u64,
        tables: &GroupDistances<'_>,
        rng: &mut Rng,
    ) {
        let (rows, padding) = (self.rows, self.rows.padding() as u32);
        let scale = 1.0 / self.greedy as f32;
        self.sampled = match &mut self.sampler {
            Some(sampler) => sampler.propose(group, (greedy, scale), tables, rng),
            None => 0,
        };
        for member in members(greedy & !self.sampled) {
            let (particle, uniforms) = (&mut group[member], rng.pair());
            let room = &mut self.weighed[member * self.room..][..self.room];
            let nearness = tables.nearness(member);
            // The padding site has level zero, so proposing it, by chance or for want of a weighed row,
            // is one more rejection.
            particle.proposal = match WeighedRow::weigh(lanes, rows, particle.site, room, nearness)
            {
                Some(row) => row.draw(lanes, uniforms).unwrap_or(padding),
                None => padding,
            };
            particle.set_bar(scale);
        }
    }

    /// The neighbour that a member visits, given the levels as they are now.
    #[inline(always)]
    pub fn accept<const WIDTH: usize>(
        &mut self,
        lanes: impl WalkSimd,
        (member, particle): (usize, &Particle),
        tables: &GroupDistances<'_>,
        field: &LevelsView<'_, WIDTH>,
        rng: &mut Rng,
    ) -> u32 {
        let level = field.of_team(particle.team);
        if level.of(particle.proposal) > particle.bar {
            return particle.proposal;
        }
        std::hint::cold_path();
        // The first proposal was rejected. A few more come the same way; then all neighbours are weighed.
        let is_accepted = |proposal, rng: &mut Rng| level.of(proposal) > Rng::unit(rng.pair().0);
        let room = &self.weighed[member * self.room..][..self.room];
        if let Some(sampler) = &self.sampler
            && self.sampled >> member & 1 == 1
        {
            for _ in 0..LONG_RETRIES {
                match sampler.sample((member, particle), tables, rng) {
                    Some(proposal) if is_accepted(proposal, rng) => return proposal,
                    Some(_) => {}
                    None => break,
                }
            }
        } else if let Some(row) = WeighedRow::recall(self.rows, particle.site, room) {
            for _ in 0..self.sampler.as_ref().map_or(RETRIES, |_| LONG_RETRIES) {
                if let Some(proposal) = row.draw(lanes, rng.pair())
                    && is_accepted(proposal, rng)
                {
                    return proposal;
                }
            }
        }
        let (appeal, uniforms) = (Product(level, tables.nearness(member)), rng.pair());
        self.scanner.pick(lanes, particle.site, uniforms, appeal)
    }
}
