//! Scores a run. Test labels stop here: a method gets only `Task::given`.

use semigraph_methods::{Labels, Outcome, Partition, Stop};
use semigraph_stats::{Agreement, ClassScores};
use serde::{Deserialize, Serialize};

use crate::question::{Question, unlabelled_rows};
use crate::results::Score;

/// Raise this whenever the scoring of a run changes: stored trials depend on it.
pub(crate) const SCORING_VERSION: u32 = 1;
/// How far below zero, as a share of the highest score, a solver's rounding may push a score.
const NOISE: f64 = 1e-6;

/// What a classifier made of every row.
pub(crate) struct Prediction {
    pub outcome: Outcome,
    /// The method's own decisions; a user's method need not take its largest score.
    pub classes: Vec<Option<u32>>,
    /// What an unreached row gets instead; empty if nothing.
    pub fallback: Vec<Option<u32>>,
    /// How long a user's method says that it took.
    pub seconds: Option<f64>,
}

/// What a trial keeps besides its counts.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Extras {
    pub seconds: bool,
    pub class_scores: bool,
    pub predictions: bool,
}

impl From<Outcome> for Prediction {
    fn from(outcome: Outcome) -> Self {
        Self {
            classes: outcome.predicted().to_vec(),
            outcome,
            fallback: Vec::new(),
            seconds: None,
        }
    }
}

impl Prediction {
    fn class(&self, row: u32) -> Option<u32> {
        self.classes[row as usize].or_else(|| *self.fallback.get(row as usize)?)
    }

    /// The AUC compares rows, so their scores must be on one scale. Shares are, unless some scores are
    /// negative: those are decision values, which shares would flatten to 0 and 1.
    fn class_scores(&self, rows: &[(u32, u32)], classes: usize) -> ClassScores {
        let own = || {
            rows.iter()
                .map(|&(row, _)| self.outcome.scores(row as usize))
        };
        let shares = rows
            .iter()
            .map(|&(row, _)| self.outcome.shares(row as usize));
        let highest = own().flatten().copied().fold(0.0, f64::max);
        let scores: Vec<f64> = match own().flatten().any(|&score| score < -NOISE * highest) {
            true if classes == 2 => own()
                .flat_map(|two| [two[0] - two[1], two[1] - two[0]])
                .collect(),
            true => own().flatten().copied().collect(),
            false => shares.flatten().collect(),
        };
        let pairs: Vec<_> = rows
            .iter()
            .map(|&(row, class)| (class, self.class(row)))
            .collect();
        ClassScores::of(&pairs, classes, |item, class| {
            scores[item * classes + class]
        })
    }
}

/// How one run did.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct TrialScore {
    pub tested: u64,
    /// Includes the unreached rows, unless a rule gave them their class.
    pub wrong: u64,
    pub unreached: u64,
    /// The sum of the hidden rows' Brier scores; only validation has it.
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class_scores: Option<ClassScores>,
    /// The class of each scored row, in their order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub predicted: Option<Box<[Option<u32>]>>,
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
            class_scores: None,
            predicted: None,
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
            Score::MacroF1 => Some(100.0 * self.class_scores?.macro_f1),
            Score::BalancedAccuracy => Some(100.0 * self.class_scores?.balanced_accuracy),
            Score::Auc => Some(100.0 * self.class_scores?.auc?),
        }
    }

    /// Scores `prediction` on the rows that `question` asks about.
    pub fn of_classes(
        question: &Question,
        prediction: &Prediction,
        truth: &[Option<u32>],
        extras: Extras,
    ) -> Self {
        let (outcome, given) = (&prediction.outcome, &question.task.given);
        let rows = question.scored(truth);
        let count = |test: &dyn Fn(u32, u32) -> bool| {
            rows.iter().filter(|pair| test(pair.0, pair.1)).count() as u64
        };
        let briers = rows.iter().map(|&pair| brier(outcome, pair));
        let predicted = rows.iter().map(|&(row, _)| prediction.class(row));
        Self {
            tested: rows.len() as u64,
            wrong: count(&|row, class| prediction.class(row) != Some(class)),
            unreached: count(&|row, _| prediction.classes[row as usize].is_none()),
            brier: question.validates().then(|| briers.sum()),
            collapsed: has_collapsed(&prediction.classes, given),
            class_scores: extras
                .class_scores
                .then(|| prediction.class_scores(&rows, given.class_count())),
            predicted: extras.predictions.then(|| predicted.collect()),
            ..Self::empty(outcome.stop, outcome.iterations)
        }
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

/// Whether some labelled class went to no unlabelled row.
fn has_collapsed(classes: &[Option<u32>], given: &Labels) -> bool {
    let mut waiting: Vec<bool> = given.per_class().iter().map(|&labels| labels > 0).collect();
    for class in unlabelled_rows(given).filter_map(|row| classes[row as usize]) {
        waiting[class as usize] = false;
    }
    waiting.contains(&true)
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
    use semigraph_learn::Task;

    use super::*;

    fn score(task: &Task, outcome: Outcome, truth: &[Option<u32>]) -> TrialScore {
        TrialScore::of_classes(
            &task.clone().into(),
            &outcome.into(),
            truth,
            Extras::default(),
        )
    }

    #[test]
    fn the_auc_of_signed_scores_sees_their_size() {
        let task = Task::test(Labels::new(6, 2, [(0, 0), (1, 1)]).unwrap());
        let margins = [-1.0, 1.0, 0.1, 0.2, 0.3, 0.4];
        let outcome = Outcome::new(margins.iter().flat_map(|&f| [-f, f]).collect(), &task.given);
        let rows = [(2, 0), (3, 0), (4, 1), (5, 1)];
        let scores = Prediction::from(outcome.unwrap()).class_scores(&rows, 2);
        assert_eq!((scores.auc, scores.balanced_accuracy), (Some(1.0), 0.5));
    }

    #[test]
    fn rounding_below_zero_does_not_make_scores_signed() {
        let task = Task::test(Labels::new(5, 2, [(0, 0), (1, 1)]).unwrap());
        let scores = vec![1.0, 0.0, 0.0, 1.0, 0.4, 0.6, 0.0001, 0.001, 1.0, -1e-17];
        let prediction = Prediction::from(Outcome::new(scores, &task.given).unwrap());
        let found = prediction.class_scores(&[(2, 0), (3, 1), (4, 0)], 2);
        assert_eq!(found.auc, Some(1.0));
    }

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
        let scored = score(&task, predicting(&predicted, &task.given), &truth);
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
        assert!(score(&task, predicting(&[Some(0); 4], &task.given), &[Some(0); 4]).collapsed);
    }

    #[test]
    fn each_fold_keeps_every_row_and_scores_only_the_labels_it_hides() {
        let task = Task::test(Labels::new(20, 2, (0..6).map(|at| (3 * at, at % 2))).unwrap());
        let folds = task.folds(3, 1).unwrap();
        assert_eq!(folds.len(), 3);
        for fold in folds {
            assert_eq!((fold.given.row_count(), fold.given.count()), (20, 4));
            let scored = score(&fold, predicting(&[Some(0); 20], &fold.given), &[]);
            assert_eq!(
                (scored.tested, scored.wrong, scored.brier),
                (2, 1, Some(2.0))
            );
        }
    }
}
