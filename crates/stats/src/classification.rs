//! Scores of a classifier in which every class counts alike, defined as in scikit-learn.

use serde::{Deserialize, Serialize};

use crate::ranks::{Rounded, doubled_mid_ranks};

/// Each runs from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ClassScores {
    /// The mean F1 over the classes that some item has or is given.
    pub macro_f1: f64,
    /// The mean recall over the classes that some item has.
    pub balanced_accuracy: f64,
    /// The area under the ROC curve: of the second of two classes, or else the mean over each class
    /// against the rest. None if all items have one class.
    pub auc: Option<f64>,
}

impl ClassScores {
    /// Scores `(true, predicted)` pairs, of which there must be some; an item without a prediction is
    /// a miss for its class. `score(item, class)` ranks the items for the AUC.
    pub fn of(
        pairs: &[(u32, Option<u32>)],
        classes: usize,
        score: impl Fn(usize, usize) -> f64,
    ) -> Self {
        let [mut members, mut given, mut right] = [(); 3].map(|()| vec![0.0; classes]);
        for &(class, predicted) in pairs {
            members[class as usize] += 1.0;
            if let Some(predicted) = predicted {
                given[predicted as usize] += 1.0;
                right[predicted as usize] += f64::from(predicted == class);
            }
        }
        let occurring = (0..classes).filter(|&class| members[class] + given[class] > 0.0);
        let f1 = occurring.map(|class| 2.0 * right[class] / (members[class] + given[class]));
        let present = (0..classes).filter(|&class| members[class] > 0.0);
        let area = |class: usize| {
            let scores = (0..pairs.len()).map(|item| Rounded::new(score(item, class), 0.0));
            let ranks = doubled_mid_ranks(&scores.collect::<Vec<_>>());
            let own = ranks
                .iter()
                .zip(pairs)
                .filter(|(_, pair)| pair.0 as usize == class);
            let rank_sum = own.map(|(&rank, _)| f64::from(rank)).sum::<f64>() / 2.0;
            let (inside, outside) = (members[class], pairs.len() as f64 - members[class]);
            (rank_sum - inside * (inside + 1.0) / 2.0) / (inside * outside)
        };
        let positives = present.clone().skip(usize::from(classes == 2));
        Self {
            macro_f1: mean(f1),
            auc: (present.clone().count() > 1).then(|| mean(positives.map(area))),
            balanced_accuracy: mean(present.map(|class| right[class] / members[class])),
        }
    }
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    crate::splits::mean(&values.collect::<Vec<_>>())
}
