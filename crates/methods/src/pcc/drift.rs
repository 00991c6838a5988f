//! How far the particles stray from their homes.

use semigraph_core::Graph;
use semigraph_graph::BreadthFirst;

/// The mean hops from each home to the vertices of its trail. A vertex that no path leads to counts as
/// one hop farther than any that a search met.
///
/// A search ends once it has met its whole trail, and all searches share one table.
pub(super) fn mean_hops(graph: &Graph, homes: &[u32], trails: &[Vec<u32>]) -> Vec<f64> {
    let (mut search, mut farthest) = (BreadthFirst::new(graph, &[]), 0);
    let measure = |(&home, trail): (&u32, &Vec<u32>)| {
        search.restart(&[home]);
        let (mut sum, mut cut_off) = (0, 0);
        for &goal in trail {
            match search.reach(goal as usize) {
                None => cut_off += 1,
                Some(hops) => sum += u64::from(hops),
            }
        }
        farthest = farthest.max(search.depth());
        (sum, cut_off)
    };
    let sums: Vec<(u64, u64)> = homes.iter().zip(trails).map(measure).collect();
    let mean = |((sum, cut_off), trail): ((u64, u64), &Vec<u32>)| {
        (sum + cut_off * u64::from(farthest + 1)) as f64 / trail.len() as f64
    };
    sums.into_iter().zip(trails).map(mean).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hops_are_averaged_and_another_component_is_farthest() {
        let edges = [(0, 1, 1.0), (1, 2, 9.0), (2, 3, 1.0), (4, 5, 1.0)];
        let graph = Graph::undirected(6, edges).unwrap();
        let trails = [vec![3, 0, 1, 1], vec![1], vec![5, 0]];
        assert_eq!(mean_hops(&graph, &[0, 1, 4], &trails), [1.25, 0.0, 2.5]);
    }
}
