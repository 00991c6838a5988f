//! A smaller graph that stands for a large one: each vertex is a tight group of a few.

use itertools::Itertools;
use semigraph_core::{Graph, Progress};

use super::description::Group;
use super::grouping::Grouping;
use super::level::{Level, Link};
use super::moves::{Mover, Objective};
use crate::walk::Rng;

/// One step down from a graph, or from an earlier coarsening of it.
pub(crate) struct Coarsening {
    /// For each vertex of the first graph, its group.
    pub groups: Vec<u32>,
    /// The strongest links between the groups. Dropping the others also sharpens the gaps between clusters.
    pub graph: Graph,
    /// For each group, the sum of its members' degrees in the first graph.
    pub volumes: Vec<f64>,
}

/// After two sweeps of local moves, a group in a 10-neighbour graph has four or five members.
const SWEEPS: usize = 2;
const MOST_MEMBERS: f64 = 40.0;
/// How many links each group keeps.
const LINKS: usize = 8;

impl Coarsening {
    pub fn new(graph: &Graph, progress: &dyn Progress) -> Self {
        let level = Level::plain(graph, progress);
        Self::of_level(&level, &level.volumes())
    }

    /// The next step.
    pub fn coarser(&self, progress: &dyn Progress) -> Self {
        let next = Self::of_level(&Level::plain(&self.graph, progress), &self.volumes);
        let groups = self.groups.iter().map(|&group| next.groups[group as usize]);
        Self {
            groups: groups.collect(),
            ..next
        }
    }

    fn of_level(level: &Level<'_>, own_volumes: &[f64]) -> Self {
        let mut names = Grouping::singletons(level.len()).of;
        let mut sizes = Sizes(vec![1; level.len()]);
        let mut mover = Mover::new(level, level.len(), &mut Rng::new(0));
        for _ in 0..SWEEPS {
            mover.sweep(&mut names, &mut sizes);
        }
        let groups = Grouping::new(names);
        let mut volumes = vec![0.0; groups.count];
        for (&group, volume) in groups.of.iter().zip(own_volumes) {
            volumes[group as usize] += volume;
        }
        Self {
            graph: strongest(&level.contracted(&groups), &volumes),
            groups: groups.of,
            volumes,
        }
    }
}

/// The links that either end counts among its strongest, for the size of the other.
fn strongest(level: &Level<'_>, volumes: &[f64]) -> Graph {
    let scales = volumes
        .iter()
        .map(|it| it.sqrt().recip() as f32)
        .collect_vec();
    let (mut edges, mut links) = (Vec::new(), Vec::<(u32, u32, u32)>::new());
    for from in 0..level.len() {
        // The bits of positive floats order as they do.
        let ranked = |&Link { to, weight }: &Link| {
            (
                !(weight * scales[to as usize]).to_bits(),
                to,
                weight.to_bits(),
            )
        };
        links.extend(level.links(from).iter().map(ranked));
        if links.len() > LINKS {
            links.select_nth_unstable(LINKS);
        }
        let kept = links.drain(..).take(LINKS);
        edges.extend(kept.map(|(_, to, bits)| (from as u32, to, f32::from_bits(bits).into())));
    }
    Graph::undirected(level.len(), edges).expect("a level's edges are sound")
}

/// A node joins the group to which it has most weight, discounted by how full that is.
struct Sizes(Vec<u32>);

impl Objective for Sizes {
    fn worth(&self, _: Group, group: u32, weight: f64) -> f64 {
        weight * (MOST_MEMBERS - f64::from(self.0[group as usize]))
    }

    fn leave(&mut self, _: Group, group: u32) -> bool {
        self.0[group as usize] -= 1;
        true
    }

    fn enter(&mut self, _: Group, group: u32) {
        self.0[group as usize] += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_stay_within_cliques_and_keep_the_volume() {
        let clique = |first: u32| (5 * first..5 * first + 5).array_combinations();
        let inner = (0..40).flat_map(clique).map(|[a, b]| (a, b, 1.0));
        let ring = (0..40).map(|at| (5 * at, (5 * at + 6) % 200, 0.1));
        let graph = Graph::undirected(200, inner.chain(ring)).unwrap();
        let first = Coarsening::new(&graph, &());
        for [a, b] in (0..200).array_combinations() {
            assert!(first.groups[a] != first.groups[b] || a / 5 == b / 5);
        }
        let second = first.coarser(&());
        assert!(first.graph.vertices() <= 50 && second.graph.vertices() <= 25);
        for coarse in [first, second] {
            assert!((coarse.volumes.iter().sum::<f64>() - 808.0).abs() < 1e-4);
        }
    }
}
