//! Local moves: each node in turn joins the adjacent community that suits it best.

use super::description::Group;
use super::draws::distinct;
use super::level::{Level, Link};
use super::sums::Sums;
use crate::walk::{Rng, prefetch};

/// The state of more nodes overflows the nearer caches.
const CACHED_NODES: usize = 150_000;

/// A move must gain this share of the node's volume, so that rounding cannot keep nodes moving.
const SLACK: f64 = 1e-9;

/// What a node gains by being in a community.
pub(super) trait Objective {
    /// The worth of `community`, which does not hold `node` now, if they share edges of `weight`.
    fn worth(&self, node: Group, community: u32, weight: f64) -> f64;

    /// Takes `node` out of its community, unless it must stay.
    fn leave(&mut self, node: Group, community: u32) -> bool;

    fn enter(&mut self, node: Group, community: u32);

    fn prefetch(&self, _community: u32) {}
}

/// The state of repeated sweeps over one level.
pub(super) struct Mover<'a> {
    level: &'a Level<'a>,
    order: Vec<u32>,
    /// Whether a neighbour has moved, and not into the node's community, since its last turn.
    waiting: Vec<bool>,
    sums: Sums<f32>,
}

/// What one sweep did.
#[derive(Default)]
pub(super) struct Sweep {
    pub moves: usize,
    pub gain: f64,
}

impl<'a> Mover<'a> {
    /// Communities are numbered below `communities`.
    pub fn new(level: &'a Level<'a>, communities: usize, rng: &mut Rng) -> Self {
        Self {
            level,
            order: shuffled(level.len(), rng),
            waiting: vec![true; level.len()],
            sums: Sums::new(communities),
        }
    }

    /// Gives every node another turn.
    pub fn wake(&mut self) {
        self.waiting.fill(true);
    }

    pub fn sweep(&mut self, communities: &mut [u32], objective: &mut impl Objective) -> Sweep {
        self.level.progress.stop_if_cancelled();
        let mut sweep = Sweep::default();
        let is_vast = self.level.len() > CACHED_NODES;
        for (turn, &node) in self.order.iter().enumerate() {
            let node = node as usize;
            if is_vast {
                self.prefetch_after(turn, communities, objective);
            }
            if !std::mem::take(&mut self.waiting[node]) {
                continue;
            }
            let (totals, home) = (self.level.nodes[node], communities[node]);
            if !objective.leave(totals, home) {
                continue;
            }
            let links = self.level.links(node);
            let term = |link: &Link| (communities[link.to as usize], link.weight);
            self.sums.add_all(links.iter().map(term));
            let at_home = objective.worth(totals, home, self.sums.get(home).into());
            let mut best = (at_home + SLACK * totals.volume, home);
            self.sums.drain(|community, weight| {
                let worth = objective.worth(totals, community, weight.into());
                best = std::hint::select_unpredictable(worth > best.0, (worth, community), best);
            });
            let (worth, chosen) = best;
            objective.enter(totals, chosen);
            if chosen != home {
                communities[node] = chosen;
                sweep.moves += 1;
                sweep.gain += worth - at_home;
                for link in links {
                    self.waiting[link.to as usize] |= communities[link.to as usize] != chosen;
                }
            }
        }
        sweep
    }

    /// Prefetches in two stages what the next turns read: the neighbours' communities, then their totals.
    #[inline(always)]
    fn prefetch_after(&self, turn: usize, communities: &[u32], objective: &impl Objective) {
        let links_at = |ahead: usize| match self.order.get(turn + ahead) {
            Some(&node) if self.waiting[node as usize] => self.level.links(node as usize),
            _ => &[],
        };
        for link in links_at(4).iter().take(64) {
            prefetch(communities, link.to as usize);
        }
        for link in links_at(2).iter().take(64) {
            let community = communities[link.to as usize];
            self.sums.prefetch(community);
            objective.prefetch(community);
        }
    }
}

/// The nodes in a random order. On a large level it keeps runs of them together, which spares the cache.
pub(super) fn shuffled(nodes: usize, rng: &mut Rng) -> Vec<u32> {
    let run = (nodes / 1024).clamp(1, 256);
    let runs = nodes.div_ceil(run);
    let mut order = Vec::with_capacity(nodes);
    for at in distinct(runs, runs, rng) {
        let start = at as usize * run;
        order.extend(start as u32..nodes.min(start + run) as u32);
    }
    order
}
