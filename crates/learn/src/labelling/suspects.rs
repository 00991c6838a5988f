//! How wrong each given label looks.

use itertools::Itertools;
use semigraph_methods::Labels;

use super::held_out::HeldOut;

/// A class is easy to recognise if three in four of its hidden labels get this share.
const RECOGNISED: f64 = 0.6;
/// The least share of all labels, and of all mistakes, that flagrant labels must have.
const OF_LABELS: f64 = 0.025;
const OF_MISTAKES: f64 = 0.4;

/// A given label, and how much speaks against it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Suspect {
    /// The index of its row.
    pub row: usize,
    /// The class that the method corrected it to, or else another class that the row got while its
    /// label was hidden.
    pub alternative: Option<usize>,
    /// From 0 to 1; a higher value is more likely to be a wrong label. It is at least one half if
    /// the label looks clearly wrong, and otherwise at most that.
    pub suspicion: f64,
    /// Whether it lost so surely, among classes so distinct, that it is hardly an exception.
    pub is_clear: bool,
    /// Whether the method gave the row another class in spite of its label.
    pub is_corrected: bool,
    /// The method's own outlier score, if it has one.
    pub outlier: Option<f64>,
}

/// What is known about the given labels.
pub(super) struct Evidence<'a> {
    pub held_out: &'a [HeldOut],
    /// The rows, ascending, that the method gave another class in spite of their labels.
    pub corrections: &'a [(u32, u32)],
    /// One for each label.
    pub outliers: Option<Vec<f64>>,
}

/// Every given label, the most suspect first.
///
/// Labels are ordered by the share that their class did not get while they were hidden, which ranks
/// them better than any particle score. Shares mean something else under each method, so whether a
/// label is clearly wrong is decided apart, and those that are take the upper half of the scale.
pub(super) fn rank(given: &Labels, evidence: &Evidence<'_>) -> Vec<Suspect> {
    let clear = clearly_wrong(evidence.held_out, given.class_count());
    let mut held_out: Vec<&HeldOut> = evidence.held_out.iter().collect();
    held_out.sort_unstable_by_key(|hidden| hidden.row);
    let mut held_out = held_out.into_iter().peekable();
    let mut corrections = evidence.corrections.iter().peekable();
    let suspect = |(place, (row, _)): (usize, (usize, usize))| {
        let hidden = held_out.next_if(|hidden| hidden.row == row);
        let correction = corrections.next_if(|correction| correction.0 as usize == row);
        let disputed = hidden.filter(|hidden| !hidden.is_right());
        // Of a label that could not be tested, nothing is known.
        let share = hidden.map_or(1.0 / given.class_count() as f64, |hidden| {
            hidden.given_share
        });
        let is_clear = clear.binary_search(&row).is_ok();
        let alternative = correction.map(|correction| correction.1);
        Suspect {
            row,
            alternative: (alternative.or(disputed.map(|hidden| hidden.predicted)))
                .map(|class| class as usize),
            suspicion: (f64::from(is_clear) + 1.0 - share) / 2.0,
            is_clear,
            is_corrected: correction.is_some(),
            outlier: evidence.outliers.as_ref().map(|scores| scores[place]),
        }
    };
    let mut suspects: Vec<Suspect> = given.iter().enumerate().map(suspect).collect();
    suspects
        .sort_by(|a, b| (b.is_clear.cmp(&a.is_clear)).then(b.suspicion.total_cmp(&a.suspicion)));
    suspects
}

/// The rows, ascending, whose labels look clearly wrong.
///
/// A label is flagrant if it lost to a class that the nearest label has too, as surely as half of that
/// class's own labels won, while its own class is easy to recognise. Real data has such exceptions as
/// well, so they count only if they are several, and much of all mistakes.
fn clearly_wrong(held_out: &[HeldOut], classes: usize) -> Vec<usize> {
    let (mut own, mut won) = (vec![Vec::new(); classes], vec![Vec::new(); classes]);
    for row in held_out {
        own[row.given as usize].push(row.given_share);
        won[row.given as usize].extend(row.is_right().then_some(row.given_share));
    }
    own.iter_mut()
        .chain(&mut won)
        .for_each(|shares| shares.sort_by(f64::total_cmp));
    let is_flagrant = |row: &&HeldOut| {
        // The lowest share stands for the row's own.
        let (others, rivals) = (&own[row.given as usize][1..], &won[row.predicted as usize]);
        row.baseline == Some(row.predicted)
            && (others.len() > 1 && others[others.len() / 4] >= RECOGNISED)
            && rivals
                .get(rivals.len() / 2)
                .is_some_and(|&median| row.predicted_share >= median)
    };
    let mistakes = held_out.iter().filter(|row| !row.is_right());
    let mut rows = mistakes
        .clone()
        .filter(is_flagrant)
        .map(|row| row.row)
        .sorted()
        .collect_vec();
    let least = (OF_LABELS * held_out.len() as f64).max(OF_MISTAKES * mistakes.count() as f64);
    if (rows.len() as f64) < least.max(2.0) {
        rows.clear();
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Forty labels of two classes, which get 0.9 each but for those that are `lost` with another share.
    fn hidden(lost: &[(usize, f64)]) -> Vec<HeldOut> {
        let row = |row: usize| {
            let share = lost.iter().find(|it| it.0 == row).map_or(0.9, |it| it.1);
            let (given, predicted) = (row as u32 % 2, (row as u32 + u32::from(share < 0.5)) % 2);
            HeldOut {
                row,
                given,
                predicted,
                baseline: Some(predicted),
                given_share: share,
                predicted_share: share.max(1.0 - share),
                standing: 0.0,
            }
        };
        (0..40).map(row).collect()
    }

    #[test]
    fn flagrant_labels_count_only_if_they_are_several_and_the_classes_do_not_overlap() {
        let clear = |lost: &[(usize, f64)]| clearly_wrong(&hidden(lost), 2);
        assert_eq!(clear(&[(3, 0.0625), (8, 0.03125), (9, 0.4)]), [3, 8]);
        assert_eq!(clear(&[(3, 0.0625), (9, 0.4)]), [0; 0]);
        assert_eq!(
            clear(&[
                (3, 0.0625),
                (8, 0.03125),
                (9, 0.4),
                (10, 0.4),
                (11, 0.3),
                (12, 0.3)
            ]),
            [0; 0]
        );
    }

    #[test]
    fn clear_cases_lead_and_the_share_of_the_given_class_orders_the_rest() {
        let given = Labels::new(99, 2, (0..41).map(|row| (row, row % 2))).unwrap();
        let evidence = Evidence {
            held_out: &hidden(&[(3, 0.0625), (8, 0.03125), (9, 0.25)]),
            corrections: &[(0, 1)],
            outliers: None,
        };
        let describe = |s: &Suspect| (s.row, s.alternative, s.is_clear, s.is_corrected);
        let ranked = rank(&given, &evidence);
        assert_eq!(
            ranked[..5].iter().map(describe).collect_vec(),
            [
                (8, Some(1), true, false),
                (3, Some(0), true, false),
                (9, Some(0), false, false),
                (40, None, false, false),
                (0, Some(1), false, true),
            ]
        );
        assert_eq!(
            [1, 2, 3].map(|at| ranked[at].suspicion),
            [0.96875, 0.375, 0.25]
        );
    }
}
