//! A candidate prepared on one draw, whatever it is asked for.

use semigraph_core::Progress;
use semigraph_core::parameters::Settings;
use semigraph_graph::Context;
use semigraph_methods::classifiers::NearestNeighbour;
use semigraph_methods::{
    Classifier, ClassifierSpec, Detector, Inspector, MethodError, Partition, Run,
};

use super::trial::Trial;
use crate::Experiment;
use crate::candidate::Candidate;
use crate::experiment::Goal;
use crate::outside::{Outside, Workers};
use crate::question::Question;
use crate::results::Unreached;
use crate::scoring::{Extras, Prediction, TrialScore};

pub(super) struct Solver<'a> {
    prepared: Prepared<'a>,
    context: &'a Context<'a>,
    unreached: Unreached,
}

enum Prepared<'a> {
    Classifier(Box<dyn Classifier>),
    Detector(Box<dyn Detector>),
    Outside(Outside<'a>),
}

/// What one run gives.
pub(super) enum Answer<'a> {
    Classes(&'a Question, Prediction),
    Communities(Partition),
}

impl<'a> Solver<'a> {
    /// Prepares the candidate of `trial` on its draw, which `context` holds.
    pub fn new(
        experiment: &'a Experiment,
        trial: &Trial,
        context: &'a Context<'a>,
        workers: &'a Workers,
    ) -> Result<Self, MethodError> {
        let input = experiment.draw(trial.column, trial.split).input_digest;
        let prepared = match &experiment.point_of(trial).candidate {
            Candidate::Classifier(spec) => Prepared::Classifier(spec.prepare(context)?),
            Candidate::Detector(spec) => Prepared::Detector(spec.prepare(context)?),
            Candidate::Outside(spec) => Prepared::Outside(spec.prepare(context, input, workers)?),
        };
        Ok(Self {
            prepared,
            context,
            unreached: experiment.unreached,
        })
    }

    pub fn batch_size(&self) -> usize {
        match &self.prepared {
            Prepared::Classifier(classifier) => classifier.batch_size(),
            _ => 1,
        }
    }

    pub fn inspector(&self) -> Option<&dyn Inspector> {
        match &self.prepared {
            Prepared::Classifier(classifier) => classifier.inspector(),
            _ => None,
        }
    }

    /// One answer for each goal and seed.
    pub fn solve<'g>(&self, goals: &[(&'g Goal, u64)]) -> Vec<Result<Answer<'g>, MethodError>> {
        let progress: &dyn Progress = self.context.progress();
        progress.stop_if_cancelled();
        let asked = |&(goal, seed): &(&'g Goal, u64)| {
            let question = goal.question()?;
            let labels = &question.task.given;
            Some((
                question,
                Run {
                    labels,
                    seed,
                    progress,
                },
            ))
        };
        let (questions, runs): (Vec<_>, Vec<_>) = goals.iter().filter_map(asked).unzip();
        let predictions: Vec<Result<Prediction, _>> = match &self.prepared {
            Prepared::Classifier(classifier) => {
                let outcomes = classifier.classify_batch(&runs).into_iter();
                outcomes.map(|outcome| outcome.map(Into::into)).collect()
            }
            Prepared::Outside(outside) => {
                let classify = |&run| outside.classify(run).map_err(MethodError::Unsuitable);
                runs.iter().map(classify).collect()
            }
            Prepared::Detector(detector) => {
                let detect = |&(goal, seed): &(&Goal, u64)| {
                    detector
                        .detect(goal.count(), seed, progress)
                        .map(Answer::Communities)
                };
                return goals.iter().map(detect).collect();
            }
        };
        let answer = |(question, run, prediction): (_, _, Result<Prediction, MethodError>)| {
            let mut prediction = prediction?;
            if prediction.classes.contains(&None) {
                prediction.fallback = self.fallback(run)?;
            }
            Ok(Answer::Classes(question, prediction))
        };
        itertools::izip!(questions, runs, predictions)
            .map(answer)
            .collect()
    }

    /// The class that each row would get if it were unreached.
    fn fallback(&self, run: Run<'_>) -> Result<Vec<Option<u32>>, MethodError> {
        Ok(match self.unreached {
            Unreached::Wrong => Vec::new(),
            Unreached::Majority => {
                let sizes = run.labels.per_class();
                let largest = (0..sizes.len() as u32)
                    .rev()
                    .max_by_key(|&class| sizes[class as usize]);
                vec![largest; run.labels.row_count()]
            }
            Unreached::Nearest => {
                let configure = ClassifierSpec::kind::<NearestNeighbour>().configure;
                let spec = configure(&Settings::new()).expect("the defaults are valid");
                spec.prepare(self.context)?
                    .classify(run)?
                    .predicted()
                    .to_vec()
            }
        })
    }
}

impl Answer<'_> {
    /// Each row's class or community.
    pub fn groups(&self) -> &[Option<u32>] {
        match self {
            Self::Classes(_, prediction) => &prediction.classes,
            Self::Communities(partition) => partition.communities(),
        }
    }

    pub fn overlap(&self, row: usize) -> f64 {
        match self {
            Self::Classes(_, prediction) => prediction.outcome.overlap(row),
            Self::Communities(partition) => partition.overlap()[row],
        }
    }

    /// The run's time by its own account, which leaves out starting a worker and talking to it.
    pub fn seconds(&self) -> Option<f64> {
        match self {
            Self::Classes(_, prediction) => prediction.seconds,
            Self::Communities(_) => None,
        }
    }

    pub fn score(&self, truth: &[Option<u32>], extras: Extras) -> TrialScore {
        match self {
            Self::Classes(question, prediction) => {
                TrialScore::of_classes(question, prediction, truth, extras)
            }
            Self::Communities(partition) => TrialScore::of_communities(partition, truth),
        }
    }
}
