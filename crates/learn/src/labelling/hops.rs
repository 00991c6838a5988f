//! Distances in hops from the labelled vertices.

use semigraph_core::Graph;
use semigraph_graph::BreadthFirst;
use semigraph_methods::Labels;

/// Each vertex's distance from the nearest label; `u32::MAX` where no path leads to one.
pub(super) fn distances(graph: &Graph, given: &Labels) -> Vec<u32> {
    BreadthFirst::new(graph, given.rows())
        .exhausted()
        .distances()
}

/// For each of `vertices`, the class with the most weight among its neighbours that are one hop
/// nearer to a label. Those get their classes in the same way.
pub(super) fn classes(graph: &Graph, given: &Labels, vertices: &[usize]) -> Vec<Option<u32>> {
    let mut search = BreadthFirst::new(graph, given.rows());
    vertices.iter().for_each(|&goal| _ = search.reach(goal));
    let (distances, order) = (search.distances(), search.order());
    let nearer = |vertex: usize| {
        let (distances, own) = (&distances, distances[vertex]);
        graph
            .arcs_of(vertex)
            .filter(move |arc| distances[arc.0] < own)
    };
    let unlabelled = order[given.count()..].iter().map(|&vertex| vertex as usize);
    let mut matters = vec![false; graph.vertices()];
    vertices.iter().for_each(|&vertex| matters[vertex] = true);
    for vertex in unlabelled.clone().rev() {
        if matters[vertex] {
            nearer(vertex).for_each(|(other, _)| matters[other] = true);
        }
    }
    let mut classes = vec![None; graph.vertices()];
    for (vertex, class) in given.iter() {
        classes[vertex] = Some(class as u32);
    }
    let mut votes = Vec::new();
    for vertex in unlabelled.filter(|&vertex| matters[vertex]) {
        votes.clear();
        votes.extend(nearer(vertex).filter_map(|(other, weight)| Some((classes[other]?, weight))));
        classes[vertex] = winner(&mut votes);
    }
    vertices.iter().map(|&vertex| classes[vertex]).collect()
}

/// The lowest of the classes with the most weight.
fn winner(votes: &mut [(u32, f64)]) -> Option<u32> {
    votes.sort_by_key(|vote| vote.0);
    let total = |votes: &[(u32, f64)]| (votes[0].0, votes.iter().map(|vote| vote.1).sum::<f64>());
    let totals = votes.chunk_by(|a, b| a.0 == b.0).map(total);
    totals.min_by(|a, b| b.1.total_cmp(&a.1)).map(|best| best.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_labels_vote_and_another_component_has_none() {
        let edges = [
            (0, 3, 1.0),
            (1, 3, 1.0),
            (2, 3, 1.0),
            (3, 4, 1.0),
            (5, 6, 1.0),
        ];
        let given = Labels::new(7, 2, [(0, 0), (1, 1), (2, 1)]).unwrap();
        let graph = Graph::undirected(7, edges).unwrap();
        assert_eq!(distances(&graph, &given)[2..6], [0, 1, 2, u32::MAX]);
        assert_eq!(
            classes(&graph, &given, &[3, 4, 5]),
            [Some(1), Some(1), None]
        );
        assert_eq!(classes(&graph, &given, &[4]), [Some(1)]);
    }
}
