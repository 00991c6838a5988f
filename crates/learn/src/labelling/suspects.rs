//! How wrong each given label looks.

use semigraph_methods::Labels;

use super::confidence::Confidence;
use super::held_out::HeldOut;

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
    /// Whether the label was corrected, or lost to another class with confidence while it was hidden.
    pub is_clear: bool,
    /// The method's own outlier score, if it has one.
    pub outlier: Option<f64>,
}

/// What is known about the given labels.
pub(super) struct Evidence<'a> {
    pub held_out: &'a [HeldOut],
    pub confidence: &'a Confidence,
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
        let is_clear = correction.is_some()
            || disputed.is_some_and(|hidden| conviction(hidden, evidence.confidence) >= 0.5);
        let alternative = correction.map(|correction| correction.1);
        Suspect {
            row,
            alternative: (alternative.or(disputed.map(|hidden| hidden.predicted)))
                .map(|class| class as usize),
            suspicion: (f64::from(is_clear) + 1.0 - share) / 2.0,
            is_clear,
            outlier: evidence.outliers.as_ref().map(|scores| scores[place]),
        }
    };
    let mut suspects: Vec<Suspect> = given.iter().enumerate().map(suspect).collect();
    suspects
        .sort_by(|a, b| (b.is_clear.cmp(&a.is_clear)).then(b.suspicion.total_cmp(&a.suspicion)));
    suspects
}

/// The confidence in the other class, times that class's part of what the two classes scored.
fn conviction(row: &HeldOut, confidence: &Confidence) -> f64 {
    let part = row.predicted_share / (row.predicted_share + row.given_share);
    confidence.of(row.standing, row.predicted_share) * part
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clear_cases_lead_and_the_share_of_the_given_class_orders_the_rest() {
        let given = Labels::new(9, 4, (0..6).map(|row| (row, 0))).unwrap();
        let hidden = |row, predicted, given_share, predicted_share| HeldOut {
            row,
            given: 0,
            predicted,
            baseline: None,
            given_share,
            predicted_share,
            standing: 0.0,
        };
        let held_out = [
            hidden(4, 0, 0.5, 0.5),
            hidden(0, 0, 1.0, 1.0),
            hidden(2, 1, 0.125, 0.375),
            hidden(1, 2, 0.25, 0.75),
            hidden(5, 0, 1.0, 1.0),
        ];
        let evidence = Evidence {
            held_out: &held_out,
            confidence: &Confidence::OwnScore,
            corrections: &[(5, 3)],
            outliers: None,
        };
        let describe = |s: &Suspect| (s.row, s.alternative, s.suspicion, s.is_clear);
        assert_eq!(
            rank(&given, &evidence)
                .iter()
                .map(describe)
                .collect::<Vec<_>>(),
            [
                (1, Some(2), 0.875, true),
                (5, Some(3), 0.5, true),
                (2, Some(1), 0.4375, false),
                (3, None, 0.375, false),
                (4, None, 0.25, false),
                (0, None, 0.0, false),
            ]
        );
    }
}
