//! The rows to label next when every class counts alike.
//!
//! Each turn goes to the class that has the fewest labels, counting the chances of the rows chosen so
//! far. While it has far fewer than the largest class, it gets the row most likely to be of it. As
//! it catches up, that shifts to the row whose class is most in doubt.

use itertools::Itertools;
use semigraph_methods::Labels;

use super::prediction::Prediction;

/// Orders up to `count` of the `open` rows.
pub(super) fn choose(
    open: &[usize],
    given: &Labels,
    prediction: &Prediction,
    count: usize,
) -> Vec<usize> {
    let per_class = given.per_class();
    let most = per_class.iter().copied().max().unwrap_or(1) as f64;
    let mut expected = per_class.iter().map(|&labels| labels as f64).collect_vec();
    let mut queues = vec![None; per_class.len()];
    let (mut chosen, mut is_chosen) = (Vec::new(), vec![false; given.row_count()]);
    while chosen.len() < count.min(open.len()) {
        let labelled = (0..per_class.len()).filter(|&class| per_class[class] > 0);
        let Some(class) = labelled.min_by(|&a, &b| expected[a].total_cmp(&expected[b])) else {
            break;
        };
        let queue = queues[class].get_or_insert_with(|| {
            let caught_up = per_class[class] as f64 / most;
            let worth = |&row: &usize| {
                let chance = prediction.chance(row, class);
                (chance * (1.0 - caught_up * chance), row)
            };
            let by_worth =
                |a: &(f64, usize), b: &(f64, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
            open.iter()
                .map(worth)
                .k_smallest_by(count.min(open.len()), by_worth)
        });
        let Some((_, row)) = queue.find(|&(_, row)| !is_chosen[row]) else {
            break;
        };
        for (other, expected) in expected.iter_mut().enumerate() {
            *expected += prediction.chance(row, other);
        }
        // A class that no row seems to be of must not take every turn.
        expected[class] += 0.1;
        is_chosen[row] = true;
        chosen.push(row);
    }
    chosen
}
