//! Methods that follow random walks of a bounded length.
//!
//! Walks on an undirected graph are reversible, dᵢ(Pᵗ)ᵢⱼ = dⱼ(Pᵗ)ⱼᵢ, so products with P give the
//! probabilities in both directions.

mod d_walks;
mod markov;

pub use d_walks::DWalks;
pub use markov::MarkovWalks;
use semigraph_core::Graph;

use crate::Labels;

/// The most steps that a default length allows for reaching a label.
const FARTHEST: usize = 100;

/// How many steps the farthest vertex needs to its nearest label, up to [`FARTHEST`].
fn steps_to_labels(graph: &Graph, labels: &Labels) -> usize {
    let mut seen = vec![false; graph.vertices()];
    labels.iter().for_each(|(row, _)| seen[row] = true);
    let mut front = labels.rows().to_vec();
    for steps in 0..FARTHEST {
        let next = front
            .iter()
            .flat_map(|&vertex| graph.neighbours(vertex as usize));
        let new = next.filter(|&&vertex| !std::mem::replace(&mut seen[vertex as usize], true));
        front = new.copied().collect();
        if front.is_empty() {
            return steps;
        }
    }
    FARTHEST
}
