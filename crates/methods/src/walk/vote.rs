use semigraph_core::Graph;

use crate::{Labels, Outcome};

/// For each label, the part of its unlabelled neighbours' shares that goes to other classes; zero if
/// no such neighbour was reached.
pub(crate) fn neighbour_vote(graph: &Graph, labels: &Labels, outcome: &Outcome) -> Vec<f64> {
    let votes = |voter: usize| {
        outcome.predicted()[voter].is_some()
            && labels.rows().binary_search(&(voter as u32)).is_err()
    };
    let vote = |(row, class): (usize, usize)| {
        let (mut against, mut voters) = (0.0, 0.0);
        for (voter, _) in graph.arcs_of(row).filter(|&(voter, _)| votes(voter)) {
            against += 1.0 - outcome.shares(voter).nth(class).unwrap_or(0.0);
            voters += 1.0;
        }
        against / f64::max(voters, 1.0)
    };
    labels.iter().map(vote).collect()
}
