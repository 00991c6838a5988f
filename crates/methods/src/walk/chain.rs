//! A model written plainly, as a Markov chain, and its exact distribution.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use semigraph_core::Graph;

/// A Markov chain whose transitions are single particles' moves.
pub(crate) trait Chain {
    type State: Eq + Hash;

    fn start(&self) -> Self::State;

    /// The states that can follow, with their probabilities.
    fn successors(&self, state: &Self::State) -> Vec<(Self::State, f64)>;

    /// Every state that this many moves can lead to, with its probability; nothing if more than
    /// `most` states have to be listed on the way.
    fn states_after(&self, moves: u64, most: u64) -> Option<Vec<(Self::State, f64)>> {
        let mut states = vec![(self.start(), 1.0)];
        let mut spare = most;
        for left in (1..=moves).rev() {
            // States multiply, so there is no need to go on once the present ones would be too many.
            if left.saturating_mul(states.len() as u64) > spare {
                return None;
            }
            // States keep the order in which they were found, so that sums do not depend on hashes.
            let mut found = FxHashMap::default();
            for (state, mass) in states {
                for (successor, chance) in self.successors(&state) {
                    if chance > 0.0 {
                        spare = spare.checked_sub(1)?;
                        let place = found.len();
                        found.entry(successor).or_insert((place, 0.0)).1 += mass * chance;
                    }
                }
            }
            let mut found: Vec<_> = found.into_iter().collect();
            found.sort_unstable_by_key(|&(_, (place, _))| place);
            states = (found.into_iter())
                .map(|(state, (_, mass))| (state, mass))
                .collect();
        }
        Some(states)
    }
}

/// The probabilities of a step from `vertex`: with probability `share` by weight times appeal, unless
/// that is zero everywhere, and otherwise by weight.
pub(crate) fn step_probabilities(
    graph: &Graph,
    vertex: usize,
    share: f64,
    appeal: impl Fn(usize) -> f64,
) -> Vec<(usize, f64)> {
    let arcs: Vec<(usize, f64)> = graph.arcs_of(vertex).collect();
    let plain: f64 = arcs.iter().map(|arc| arc.1).sum();
    let biased: f64 = arcs.iter().map(|arc| arc.1 * appeal(arc.0)).sum();
    let mix = |&(target, weight): &(usize, f64)| {
        let preferred = if biased > 0.0 {
            weight * appeal(target) / biased
        } else {
            weight / plain
        };
        (target, share * preferred + (1.0 - share) * weight / plain)
    };
    arcs.iter().map(mix).collect()
}
