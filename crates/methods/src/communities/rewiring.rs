//! The modularity that chance alone gives a network's degrees.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use semigraph_core::{Graph, Progress};

use super::{Multilevel, Network};
use crate::walk::Rng;

const SWAPS_PER_EDGE: usize = 5;

/// The standard deviations that a network must stand out by. With ten copies, about one random
/// network in five hundred does.
const STANDS_OUT: f64 = 4.0;

/// A network's highest modularity beside that of copies whose edges were rewired at random.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rewiring {
    /// The highest modularity found in the network.
    pub observed: f64,
    /// The mean of the same over the copies, which keep the degrees and the weights.
    pub mean: f64,
    /// Its standard deviation.
    pub deviation: f64,
}

impl Rewiring {
    /// The number of copies.
    pub const COPIES: usize = 10;

    /// A network with more edges is not rewired, as that takes over ten times as long as detection.
    pub const MOST_EDGES: usize = 200_000;

    pub(super) fn of(network: &Network, seed: u64, progress: &dyn Progress) -> Option<Self> {
        if network.graph.arcs() / 2 > Self::MOST_EDGES {
            return None;
        }
        let mut rng = Rng::new(seed);
        let observed = Multilevel::highest_modularity(network, &mut rng, progress);
        let seed = u64::from(rng.pair().0) << 32;
        let of_copy = |copy: usize| {
            let rng = &mut Rng::new(seed + copy as u64);
            let copy = match &network.direction {
                Some(it) => Network::directed(rewired(&it.out, rng), it.is_two_mode),
                None => Network::new(rewired(&network.graph, rng).into()),
            };
            Some(Multilevel::highest_modularity(&copy.ok()?, rng, progress))
        };
        let copies = (0..Self::COPIES).into_par_iter().map(of_copy);
        let copies: Vec<f64> = copies.collect::<Option<_>>()?;
        let mean = copies.iter().sum::<f64>() / Self::COPIES as f64;
        let squares: f64 = copies.iter().map(|copy| (copy - mean).powi(2)).sum();
        Some(Self {
            observed,
            mean,
            deviation: (squares / (Self::COPIES - 1) as f64).sqrt(),
        })
    }

    /// Whether the network has more modularity than chance explains.
    pub fn stands_out(&self) -> bool {
        self.observed > self.mean + STANDS_OUT * self.deviation + 1e-6
    }
}

/// Pairs of edges swap ends, unless that would make a loop or repeat an edge. Pairs also swap
/// weights, which is all that can change in a complete graph. Arcs swap only their targets.
fn rewired(graph: &Graph, rng: &mut Rng) -> Graph {
    let is_directed = graph.is_directed();
    let key = |one: u32, other: u32| {
        if is_directed || one < other {
            (one, other)
        } else {
            (other, one)
        }
    };
    let mut edges: Vec<_> = graph
        .all_arcs()
        .filter(|arc| is_directed || arc.0 < arc.1)
        .collect();
    let mut present: FxHashSet<_> = edges.iter().map(|edge| (edge.0, edge.1)).collect();
    for _ in 0..SWAPS_PER_EDGE * edges.len() {
        let (first, second) = rng.pair();
        let (first, _) = Rng::index(first, edges.len() as u32);
        let (second, rest) = Rng::index(second, edges.len() as u32);
        let ((a, b, first_weight), (c, d, second_weight)) = (edges[first], edges[second]);
        let (c, d) = if is_directed || rest >> 31 == 0 {
            (c, d)
        } else {
            (d, c)
        };
        (edges[first].2, edges[second].2) = (second_weight, first_weight);
        if a != d && c != b && !present.contains(&key(a, d)) && !present.contains(&key(c, b)) {
            present.remove(&key(a, b));
            present.remove(&key(c, d));
            present.extend([key(a, d), key(c, b)]);
            (edges[first], edges[second]) = ((a, d, second_weight), (c, b, first_weight));
        }
    }
    let build = if is_directed {
        Graph::directed
    } else {
        Graph::undirected
    };
    build(graph.vertices(), edges).expect("the edges of a graph are sound")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_keeps_the_degrees_and_few_of_the_edges() {
        let ring = (0..200)
            .flat_map(|from| (1..=1 + from % 3).map(move |step| (from, (from + step) % 200, 1.0)));
        let graph = Graph::undirected(200, ring).unwrap();
        let copy = rewired(&graph, &mut Rng::new(1));
        assert_eq!(copy.degrees(), graph.degrees());
        let kept = copy
            .weighted_edges()
            .filter(|edge| graph.neighbours(edge.0 as usize).contains(&edge.1));
        assert!(kept.count() < 20);
    }
}
