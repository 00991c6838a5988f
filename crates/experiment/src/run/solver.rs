//! A candidate prepared on one draw, whatever it is asked for.

use semigraph_core::Progress;
use semigraph_graph::Context;
use semigraph_learn::Task;
use semigraph_methods::{Classifier, Detector, MethodError, Outcome, Partition, Run};

use crate::candidate::Candidate;
use crate::experiment::Goal;
use crate::scoring::TrialScore;

pub(super) enum Solver {
    Classifier(Box<dyn Classifier>),
    Detector(Box<dyn Detector>),
}

/// What one run gives.
pub(super) enum Answer<'a> {
    Classes(&'a Task, Outcome),
    Communities(Partition),
}

impl Solver {
    pub fn new(candidate: &Candidate, context: &Context) -> Result<Self, MethodError> {
        match candidate {
            Candidate::Classifier(spec) => spec.prepare(context).map(Self::Classifier),
            Candidate::Detector(spec) => spec.prepare(context).map(Self::Detector),
        }
    }

    pub fn batch_size(&self) -> usize {
        match self {
            Self::Classifier(classifier) => classifier.batch_size(),
            Self::Detector(_) => 1,
        }
    }

    /// One answer for each goal and seed.
    pub fn solve<'a>(
        &self,
        goals: &[(&'a Goal, u64)],
        progress: &dyn Progress,
    ) -> Vec<Result<Answer<'a>, MethodError>> {
        progress.stop_if_cancelled();
        match self {
            Self::Classifier(classifier) => {
                let tasks = goals
                    .iter()
                    .filter_map(|&(goal, seed)| Some((goal.task()?, seed)));
                let runs = tasks.clone().map(|(task, seed)| Run {
                    labels: &task.given,
                    seed,
                    progress,
                });
                let outcomes = classifier.classify_batch(&runs.collect::<Vec<_>>());
                tasks
                    .zip(outcomes)
                    .map(|((task, _), outcome)| Ok(Answer::Classes(task, outcome?)))
                    .collect()
            }
            Self::Detector(detector) => {
                let detect =
                    |&(goal, seed): &(&Goal, u64)| detector.detect(goal.count(), seed, progress);
                goals
                    .iter()
                    .map(|goal| detect(goal).map(Answer::Communities))
                    .collect()
            }
        }
    }
}

impl Answer<'_> {
    /// Each row's class or community.
    pub fn groups(&self) -> &[Option<u32>] {
        match self {
            Self::Classes(_, outcome) => outcome.predicted(),
            Self::Communities(partition) => partition.communities(),
        }
    }

    pub fn overlap(&self, row: usize) -> f64 {
        match self {
            Self::Classes(_, outcome) => outcome.overlap(row),
            Self::Communities(partition) => partition.overlap()[row],
        }
    }

    pub fn score(&self, truth: &[Option<u32>]) -> TrialScore {
        match self {
            Self::Classes(task, outcome) => TrialScore::of_classes(task, outcome, truth),
            Self::Communities(partition) => TrialScore::of_communities(partition, truth),
        }
    }
}
