//! Scores a run. Test labels stop here: a method gets only `Task::given`.
use semigraph_learn::Task;
use semigraph_methods::{Labels, Outcome, Partition, Stop};
use semigraph_stats::Agreement;
use serde::{Deserialize, Serialize};

use crate::results::Score;

/// Raise this whenever the scoring of a run changes: stored trials depend on it.
pub(crate) const SCORING_VERSION: u32 = 1;

/// How one run did.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct TrialScore {
    pub tested: u64,
    /// Includes the unreached rows.
    pub wrong: u64,
    pub unreached: u64,
    /// The sum of the hidden rows' Brier scores; only folds have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub brier: Option<f64>,
    /// Whether a labelled class won no unlabelled row.
    pub collapsed: bool,
    pub iterations: u64,
    pub stop: Stop,
    /// Only a detector's run has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grouping: Option<Grouping>,
    /// Only a timed run has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
}

/// The communities of one run; NMI and ARI need known classes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Grouping {
    pub count: u64,
    pub modularity: f64,
    pub nmi: Option<f64>,
    pub ari: Option<f64>,
}

impl TrialScore {
    pub fn empty(stop: Stop, iterations: u64) -> Self {
        Self {
            tested: 0,
            wrong: 0,
            unreached: 0,
            brier: None,
            collapsed: false,
            iterations,
            stop,
            grouping: None,
            seconds: None,
        }
    }

    /// In percent; none if no row was tested.
    pub fn error(&self) -> Option<f64> {
        (self.tested > 0).then(|| percent([(self.wrong, self.tested)]))
    }

    /// One of the scores that do not follow from the counts of rows.
    pub fn score(&self, score: Score) -> Option<f64> {
        match score {
            Score::Error | Score::Accuracy => None,
            Score::Nmi => self.grouping?.nmi,
            Score::Ari => self.grouping?.ari,
            Score::Modularity => Some(self.grouping?.modularity),
            Score::Count => Some(self.grouping?.count as f64),
            Score::Seconds => self.seconds,
        }
    }

    /// Scores `outcome`; `truth` is read only when the task hides nothing of its own.
    pub fn of_classes(task: &Task, outcome: &Outcome, truth: &[Option<u32>]) -> Self {
        let brier_sum =
            |hidden: &[(u32, u32)]| hidden.iter().map(|&pair| brier(outcome, pair)).sum();
        let mut scored = Self {
            brier: task.hidden().map(brier_sum),
            collapsed: !classes_that_won_nothing(outcome, &task.given).is_empty(),
            ..Self::empty(outcome.stop, outcome.iterations)
        };
        let mut count = |row: usize, class: u32| {
            let predicted = outcome.predicted()[row];
            scored.tested += 1;
            scored.wrong += u64::from(predicted != Some(class));
            scored.unreached += u64::from(predicted.is_none());
        };
        match task.hidden() {
            Some(hidden) => hidden
                .iter()
                .for_each(|&(row, class)| count(row as usize, class)),
            None => unlabelled_rows(&task.given)
                .filter_map(|row| Some((row, truth[row]?)))
                .for_each(|(row, class)| count(row, class)),
        }
        scored
    }

    pub fn of_communities(partition: &Partition, truth: &[Option<u32>]) -> Self {
        let pairs = truth.iter().zip(partition.communities());
        let known = pairs.filter_map(|(&class, &community)| Some((class?, community)));
        let agreement = Agreement::of(known.clone());
        Self {
            tested: agreement.map_or_default(|found| found.items),
            wrong: agreement.map_or_default(|found| found.items - found.matched),
            unreached: known.filter(|(_, community)| community.is_none()).count() as u64,
            grouping: Some(Grouping {
                count: partition.count() as u64,
                modularity: partition.modularity,
                nmi: agreement.map(|found| found.nmi),
                ari: agreement.map(|found| found.ari),
            }),
            ..Self::empty(partition.stop, partition.iterations)
        }
    }
}

/// The error over several `(wrong, tested)` counts.
pub(crate) fn percent(counts: impl IntoIterator<Item = (u64, u64)>) -> f64 {
    let (wrong, tested) = counts.into_iter().fold((0, 0), |sum, (wrong, tested)| {
        (sum.0 + wrong, sum.1 + tested)
    });
    100.0 * wrong as f64 / tested as f64
}

/// The labelled classes that no unlabelled row received.
fn classes_that_won_nothing(outcome: &Outcome, given: &Labels) -> Vec<usize> {
    let mut waiting: Vec<bool> = given.per_class().iter().map(|&labels| labels > 0).collect();
    for class in unlabelled_rows(given).filter_map(|row| outcome.predicted()[row]) {
        waiting[class as usize] = false;
    }
    (0..waiting.len()).filter(|&class| waiting[class]).collect()
}

fn unlabelled_rows(given: &Labels) -> impl Iterator<Item = usize> + '_ {
    let mut labelled = given.rows().iter().peekable();
    (0..given.row_count())
        .filter(move |&row| labelled.next_if(|&&next| next as usize == row).is_none())
}

fn brier(outcome: &Outcome, (row, truth): (u32, u32)) -> f64 {
    let miss = |(class, share): (usize, f64)| share - f64::from(u8::from(class == truth as usize));
    outcome
        .shares(row as usize)
        .enumerate()
        .map(miss)
        .map(|miss| miss * miss)
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn predicting(classes: &[Option<usize>], given: &Labels) -> Outcome {
        let scores = classes
            .iter()
            .flat_map(|&class| [0, 1].map(|of| f64::from(u8::from(class == Some(of)))));
        Outcome::decide(scores.collect(), given, |_| true, Stop::Solved, 0)
    }

    #[test]
    fn only_unlabelled_rows_count_and_unreached_ones_are_wrong() {
        let truth: Vec<_> = (0..10).map(|row| Some(row % 2)).collect();
        let task = Task::test(Labels::new(10, 2, [(0, 0), (5, 1)]).unwrap());
        let mut predicted: Vec<_> = (0..10).map(|row| Some(row % 2)).collect();
        predicted[3] = Some(0);
        predicted[8] = None;
        let scored = TrialScore::of_classes(&task, &predicting(&predicted, &task.given), &truth);
        assert_eq!(
            (
                scored.tested,
                scored.wrong,
                scored.unreached,
                scored.collapsed
            ),
            (8, 2, 1, false)
        );
    }

    #[test]
    fn a_class_that_keeps_only_its_labels_has_collapsed() {
        let task = Task::test(Labels::new(4, 2, [(0, 0), (3, 1)]).unwrap());
        assert!(
            TrialScore::of_classes(
                &task,
                &predicting(&[Some(0); 4], &task.given),
                &[Some(0); 4]
            )
            .collapsed
        );
    }

    #[test]
    fn each_fold_keeps_every_row_and_scores_only_the_labels_it_hides() {
        let task = Task::test(Labels::new(20, 2, (0..6).map(|at| (3 * at, at % 2))).unwrap());
        let folds = task.folds(3, 1).unwrap();
        assert_eq!(folds.len(), 3);
        for fold in folds {
            assert_eq!((fold.given.row_count(), fold.given.count()), (20, 4));
            let scored =
                TrialScore::of_classes(&fold, &predicting(&[Some(0); 20], &fold.given), &[]);
            assert_eq!(
                (scored.tested, scored.wrong, scored.brier),
                (2, 1, Some(2.0))
            );
        }
    }
}
