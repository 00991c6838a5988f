//! The sizes beyond which a graph is refused.

/// The most rows for which all pairs are held, as distances or as a complete graph.
pub(crate) const MOST_PAIRED_ROWS: usize = 20_000;
/// The most that rows × k may be.
pub(crate) const MOST_NEIGHBOURS: usize = 400_000_000;
/// The most edges that a radius may give.
pub(crate) const MOST_EDGES: usize = 50_000_000;
