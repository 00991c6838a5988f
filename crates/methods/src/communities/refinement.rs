//! Moves single vertices to the community in which they are likeliest.
//!
//! The model is that of [`Description`]. Unlike modularity, it knows that a small community is
//! denser than a large one, and that a vertex in doubt more often belongs to the large one.

use libm::log;

use super::description::{Description, Group};
use super::grouping::Grouping;
use super::level::Level;
use super::moves::{Mover, Objective};
use crate::walk::Rng;

/// The sweeps between two fits of the densities, and the most fits.
const SWEEPS: usize = 4;
const MOST_FITS: usize = 16;

/// Whether a vertex in doubt goes to the larger community.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sizes {
    Count,
    /// For more communities than the evidence supports, where the surplus would wither.
    Ignored,
}

/// No community is emptied, so the count stays. Returns the number of moves.
pub(super) fn refine(level: &Level, groups: &mut Grouping, sizes: Sizes, rng: &mut Rng) -> usize {
    let mut all_moves = 0;
    let mut mover = Mover::new(level, groups.count, rng);
    for _ in 0..MOST_FITS {
        let mut model = Planted::fit(&level.totals(groups), level.dispersion, sizes);
        let mut moves = 0;
        for _ in 0..SWEEPS {
            moves += mover.sweep(&mut groups.of, &mut model).moves;
        }
        all_moves += moves;
        // So few moves leave the densities as they are.
        if moves <= level.len() / 200 {
            break;
        }
        mover.wake();
    }
    all_moves
}

struct Planted(Vec<Community>);

struct Community {
    size: f64,
    volume: f64,
    surplus: f64,
    /// The log-likelihood that a unit of weight into it gains.
    pull: f64,
    /// What a unit of the product of the volumes loses.
    push: f64,
    /// The logarithm of its size with a newcomer; 0 where the size must not count.
    prior: f64,
}

impl Planted {
    fn fit(groups: &[Group], dispersion: f64, sizes: Sizes) -> Self {
        let description = Description::new(groups, dispersion);
        let (volume, between) = (description.volume(), description.density_between());
        // Without evidence for the communities the likeliest partition is a single one, so
        // sizes must not count.
        let is_evident = sizes == Sizes::Count && description.saving() > 0.0;
        let community = |group: &Group| {
            let density = (group.inner * volume / group.product(*group).max(f64::MIN_POSITIVE))
                .max(1.1 * between);
            Community {
                size: group.size,
                volume: group.volume,
                surplus: group.surplus,
                pull: log(density / between) / dispersion,
                push: (density - between) / (dispersion * volume),
                prior: f64::from(is_evident) * log(group.size + 1.0),
            }
        };
        Self(groups.iter().map(community).collect())
    }
}

impl Objective for Planted {
    #[inline(always)]
    fn worth(&self, node: Group, community: u32, weight: f64) -> f64 {
        let it = &self.0[community as usize];
        it.pull * weight - it.push * node.volume * (it.volume + node.volume / 2.0)
            + it.push * node.surplus * (it.surplus + node.surplus / 2.0)
            + it.prior
    }

    #[inline(always)]
    fn leave(&mut self, node: Group, community: u32) -> bool {
        let community = &mut self.0[community as usize];
        let may_leave = community.size > node.size;
        if may_leave {
            community.grow(node, -1.0);
        }
        may_leave
    }

    #[inline(always)]
    fn enter(&mut self, node: Group, community: u32) {
        self.0[community as usize].grow(node, 1.0);
    }
}

impl Community {
    fn grow(&mut self, node: Group, sign: f64) {
        self.size += sign * node.size;
        self.volume += sign * node.volume;
        self.surplus += sign * node.surplus;
        if self.prior != 0.0 {
            self.prior = log(self.size + 1.0);
        }
    }
}
