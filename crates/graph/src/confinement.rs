//! How well groups of vertices hold a random walk.

use semigraph_core::Graph;
use semigraph_core::memory::{filled, prefetch};

use crate::bands::Bands;

/// The length of the walks.
const STEPS: usize = 20;
/// Smaller chances count as zero, which keeps slow subnormal numbers out of the products.
const NEGLIGIBLE: f32 = 1e-18;

/// What becomes of a short random walk from one vertex.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Confinement {
    /// The chance that it never leaves the vertex's group.
    pub stays: f32,
    /// The chance that it meets an anchor before it leaves.
    pub arrives: f32,
}

impl Confinement {
    /// The fate of a walk of 20 steps from each vertex, given each vertex's group.
    pub fn of_each_vertex<G: PartialEq + Sync>(
        graph: &Graph,
        groups: &[G],
        anchors: &[u32],
    ) -> Vec<Self> {
        let steps = Bands::new(graph.vertices(), |vertex, steps| {
            for &other in graph.neighbours((vertex + 4).min(graph.vertices() - 1)) {
                prefetch(groups, other as usize);
            }
            let degree: f64 = graph.weights(vertex).iter().sum();
            let mut kept = steps.len();
            steps.resize(kept + graph.neighbours(vertex).len(), (0, 0.0));
            for (other, weight) in graph.arcs_of(vertex) {
                let chance = (weight / degree) as f32;
                steps[kept] = (other as u32, chance);
                // Without a branch, which mixed groups would mispredict.
                kept += usize::from((groups[other] == groups[vertex]) & (chance > NEGLIGIBLE));
            }
            steps.truncate(kept);
        });
        let [mut now, mut next] = [(); 2].map(|()| filled([1.0, 0.0], graph.vertices()));
        let anchor = |chances: &mut [[f32; 2]]| {
            anchors.iter().for_each(|&at| chances[at as usize][1] = 1.0);
        };
        for _ in 0..STEPS {
            anchor(&mut now);
            steps.multiply(
                &now,
                &mut next,
                #[inline(always)]
                |_| [0.0; 2],
                #[inline(always)]
                |next, sums| *next = sums.map(|sum| if sum > NEGLIGIBLE { sum } else { 0.0 }),
            );
            std::mem::swap(&mut now, &mut next);
        }
        anchor(&mut now);
        let named = |[stays, arrives]: [f32; 2]| Confinement { stays, arrives };
        now.into_iter().map(named).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_walk_on_a_path_leaves_its_group_half_of_the_time() {
        let path = Graph::undirected(3, [(0, 1, 1.0), (1, 2, 1.0)]).unwrap();
        let fates = Confinement::of_each_vertex(&path, &['a', 'a', 'b'], &[0]);
        assert_eq!((fates[0].stays, fates[1].arrives), (0.5_f32.powi(10), 0.5));
        assert_eq!(fates[2], Confinement::default());
    }
}
