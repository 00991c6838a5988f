//! Undoes modularity's splits of what is one random community.

use crate::communities::agglomeration::united;
use crate::communities::description::mixing_bits;
use crate::communities::grouping::Grouping;
use crate::communities::joining::{Brevity, join};
use crate::communities::level::Level;

/// The grouping of the nodes of `communities` that saves the most bits, among those that greedy
/// merging passes. If none saves any, the nodes stay as they are.
pub(super) fn merge_unfounded(communities: &Level) -> Grouping {
    let description = communities.description();
    // The fragments of one community may only save bits once most of them are together again, so
    // merges that cost a little are tried too.
    let is_cheap = |one, other, _, saves: f64| saves > -0.5 * mixing_bits(one, other);
    let criterion = Brevity::new(description, is_cheap);
    let joins = join(communities.nodes.clone(), communities.edges(), criterion);
    let mut saving = description.saving();
    let mut best = (saving.max(1e-6), 0);
    for (made, join) in (1..).zip(&joins) {
        saving += join.merit;
        if saving > best.0 {
            best = (saving, made);
        }
    }
    let pairs = joins[..best.1].iter().map(|join| join.pair);
    Grouping::new(united(communities.len(), pairs))
}
