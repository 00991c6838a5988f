//! Shortest paths between all pairs of a complete graph.

use rayon::prelude::*;
use semigraph_core::Progress;
use semigraph_core::vector::vectorised;

use super::Matrix;

/// Replaces each length, none negative, by that of the shortest path (Floyd and Warshall).
pub fn shorten_paths(lengths: &mut Matrix, progress: &dyn Progress) {
    /// The stopovers whose rows stay in the cache while all other rows pass by.
    const BAND: usize = 32;
    let order = lengths.rows();
    for first in (0..order).step_by(BAND) {
        progress.stop_if_cancelled();
        let stopovers = first..order.min(first + BAND);
        for stopover in stopovers.clone() {
            let onward = lengths[stopover].to_vec();
            for row in stopovers.clone() {
                pass_through::<1>(&mut lengths[row], stopover, &onward);
            }
        }
        let onward = lengths.values[first * order..stopovers.end * order].to_vec();
        let rows = lengths.values.par_chunks_mut(order).with_min_len(64);
        rows.for_each(|row| {
            let fours = onward.chunks_exact(4 * order);
            let (rest, first_left) = (fours.remainder(), first + 4 * fours.len());
            for (stopover, onward) in (first..).step_by(4).zip(fours) {
                pass_through::<4>(row, stopover, onward);
            }
            for (stopover, onward) in (first_left..).zip(rest.chunks_exact(order)) {
                pass_through::<1>(row, stopover, onward);
            }
        });
    }
}

/// Lets the paths of one row pass through `N` vertices from `first` on, whose rows are `onward`.
fn pass_through<const N: usize>(row: &mut [f64], first: usize, onward: &[f64]) {
    vectorised(
        #[inline(always)]
        || {
            let order = row.len();
            let legs: [(f64, &[f64]); N] =
                std::array::from_fn(|at| (row[first + at], &onward[at * order..][..order]));
            for to in 0..order {
                let mut shortest = row[to];
                for (there, onward) in legs {
                    let length = there + onward[to];
                    shortest = if length < shortest { length } else { shortest };
                }
                row[to] = shortest;
            }
        },
    );
}
