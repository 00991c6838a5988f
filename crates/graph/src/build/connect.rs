use semigraph_core::Graph;

use crate::components::DisjointSets;
use crate::{Neighbours, Search, Space, search};

/// `graph`, with the edges that let every vertex reach every other if they are `asked` for.
pub(super) fn if_asked(
    asked: bool,
    graph: Graph,
    space: &Space,
    search: Search,
    known: Option<&Neighbours>,
) -> Graph {
    if !asked {
        return graph;
    }
    let sets = match graph.is_directed() {
        true => DisjointSets::strong(&graph),
        false => DisjointSets::of(&graph),
    };
    graph.bridged(&search::bridges(space, sets, search, known))
}
