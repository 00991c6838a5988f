//! The search for the highest modularity: local moves, then the same on the graph of the groups.

use crate::communities::description::Group;
use crate::communities::grouping::Grouping;
use crate::communities::level::Level;
use crate::communities::moves::{Mover, Objective, shuffled};
use crate::communities::sums::Sums;
use crate::walk::Rng;

const MOST_SWEEPS: usize = 32;

/// Sweeps end once one gains less than this share of what they have gained together. What is left
/// is cheaper to gain on the next level, or on the way back.
const SPENT: f64 = 0.02;

pub(super) struct Optimiser<'a> {
    /// The resolution over the total volume.
    crowding: f64,
    rng: &'a mut Rng,
}

impl<'a> Optimiser<'a> {
    pub fn new(level: &Level, resolution: f64, rng: &'a mut Rng) -> Self {
        Self {
            crowding: resolution / level.volume(),
            rng,
        }
    }

    /// From single nodes: Louvain's levels (Blondel et al. 2008), with local moves again on the way back.
    pub fn build(&mut self, level: &Level) -> Grouping {
        let groups = self.move_nodes(level, Grouping::singletons(level.len()), SPENT);
        if groups.count == level.len() {
            return groups;
        }
        let coarse = self.build(&level.contracted(&groups));
        self.move_nodes(level, groups.then(&coarse.of), 0.0)
    }

    /// Lets whole parts of `communities` move, as Leiden does (Traag et al. 2019). No modularity is lost.
    pub fn improve(&mut self, level: &Level, communities: Grouping) -> Grouping {
        let parts = self.parts(level, &communities);
        if parts.count == level.len() {
            return communities;
        }
        let coarse = {
            let level = level.contracted(&parts);
            let moved = self.move_nodes(&level, Grouping::new(parts.within(&communities)), 0.0);
            self.improve(&level, moved)
        };
        self.move_nodes(level, parts.then(&coarse.of), 0.0)
    }

    fn move_nodes(&mut self, level: &Level, mut groups: Grouping, spent: f64) -> Grouping {
        let mut modularity = Modularity::new(level, &groups, self.crowding);
        let mut mover = Mover::new(level, groups.count, self.rng);
        let mut gain = 0.0;
        for _ in 0..MOST_SWEEPS {
            let sweep = mover.sweep(&mut groups.of, &mut modularity);
            gain += sweep.gain;
            if sweep.gain <= spent * gain {
                break;
            }
        }
        Grouping::new(groups.of)
    }

    /// Connected parts of the communities: each node that is still alone joins the part of its
    /// community that gains the most.
    fn parts(&mut self, level: &Level, communities: &Grouping) -> Grouping {
        let mut parts = Grouping::singletons(level.len());
        let mut modularity = Modularity::new(level, &parts, self.crowding);
        let mut is_alone = vec![true; level.len()];
        let mut sums = Sums::<f32>::new(level.len());
        for node in shuffled(level.len(), self.rng) {
            let (totals, community) = (level.nodes[node as usize], communities.of[node as usize]);
            if !is_alone[node as usize] {
                continue;
            }
            let links = level.links(node as usize).iter();
            let inside = links.filter(|link| communities.of[link.to as usize] == community);
            sums.add_all(inside.map(|link| (parts.of[link.to as usize], link.weight)));
            let mut best = (0.0, node);
            sums.drain(|part, weight| {
                let worth = modularity.worth(totals, part, weight.into());
                best = std::hint::select_unpredictable(worth > best.0, (worth, part), best);
            });
            if best.1 != node {
                parts.of[node as usize] = best.1;
                is_alone[best.1 as usize] = false;
                modularity.enter(totals, best.1);
            }
        }
        Grouping::new(parts.of)
    }
}

struct Modularity {
    crowding: f64,
    /// Each community's volume and surplus.
    volumes: Vec<[f64; 2]>,
}

impl Modularity {
    fn new(level: &Level, groups: &Grouping, crowding: f64) -> Self {
        let mut modularity = Self {
            crowding,
            volumes: vec![[0.0; 2]; groups.count],
        };
        for (&node, &group) in level.nodes.iter().zip(&groups.of) {
            modularity.enter(node, group);
        }
        modularity
    }
}

impl Objective for Modularity {
    #[inline(always)]
    fn prefetch(&self, community: u32) {
        crate::walk::prefetch(&self.volumes, community as usize);
    }

    #[inline(always)]
    fn worth(&self, node: Group, community: u32, weight: f64) -> f64 {
        let [volume, surplus] = self.volumes[community as usize];
        weight - self.crowding * node.volume * volume + self.crowding * node.surplus * surplus
    }

    #[inline(always)]
    fn leave(&mut self, node: Group, community: u32) -> bool {
        let [volume, surplus] = &mut self.volumes[community as usize];
        *volume -= node.volume;
        *surplus -= node.surplus;
        true
    }

    #[inline(always)]
    fn enter(&mut self, node: Group, community: u32) {
        let [volume, surplus] = &mut self.volumes[community as usize];
        *volume += node.volume;
        *surplus += node.surplus;
    }
}
