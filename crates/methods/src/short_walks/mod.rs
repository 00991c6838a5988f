//! Methods that follow random walks of a bounded length.
//!
//! Walks on an undirected graph are reversible, dᵢ(Pᵗ)ᵢⱼ = dⱼ(Pᵗ)ⱼᵢ, so products with P give the
//! probabilities in both directions.

mod d_walks;
mod markov;

pub use d_walks::DWalks;
pub use markov::MarkovWalks;
use semigraph_core::Graph;
use semigraph_graph::BreadthFirst;

use crate::Labels;

/// The most steps that a default length allows for reaching a label.
const FARTHEST: usize = 100;

/// How many steps the farthest vertex needs to its nearest label, up to [`FARTHEST`].
fn steps_to_labels(graph: &Graph, labels: &Labels) -> usize {
    let search = BreadthFirst::new(graph, labels.rows()).exhausted();
    FARTHEST.min(search.depth() as usize)
}
