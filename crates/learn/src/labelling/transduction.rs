//! One run of a method on all labels, with nothing said about it.

use semigraph_core::{Cancelled, Progress, Step};
use semigraph_data::DataSet;
use semigraph_graph::{Context, Metric};
use semigraph_methods::{ClassifierSpec, Run, Stop};

use super::nearest::Nearest;
use super::plan::Plan;
use super::validation::seed_of;
use super::{Folds, LabelOptions, Prediction, given_labels};
use crate::{LabelError, Task};

/// The labels and scores of a [`Labelling`](super::Labelling), without the time that judging them takes.
#[derive(Debug, Clone)]
pub struct Transduction {
    /// The data set as it was given.
    pub set: DataSet,
    /// The method, with every parameter set.
    pub method: ClassifierSpec,
    /// Whether the method's stopping rule was met.
    pub converged: bool,
    /// How many iterations it took; 0 for a direct computation.
    pub iterations: u64,
    pub(crate) prediction: Prediction,
    pub(crate) metric: Metric,
}

impl Transduction {
    /// Labels `set`. Only the options for the method, its graph, the seed and the balance count.
    pub fn new(
        set: DataSet,
        options: &LabelOptions,
        progress: &dyn Progress,
    ) -> Result<Self, LabelError> {
        Cancelled::catch(|| {
            let task = Task::test(given_labels(&set)?);
            let options = LabelOptions {
                folds: Folds::Skip,
                ..options.clone()
            };
            let Plan { method, metric, .. } = Plan::new(set.input.shape(), &task.given, &options)?;
            let context = Context::new(set.input.clone()).with_progress(progress);
            progress.enter(Step::Preparation);
            let classifier = method.prepare(&context)?;
            progress.enter(Step::Runs);
            let outcome = classifier.classify(Run {
                labels: &task.given,
                seed: seed_of(&task, options.seed),
                progress,
            })?;
            let mut prediction =
                Prediction::new(&outcome, &task.given, &Nearest::new(&context, metric)?);
            if options.balanced {
                prediction.balance(&task.given);
            }
            Ok(Self {
                converged: outcome.stop != Stop::NotConverged,
                iterations: outcome.iterations,
                set,
                method,
                prediction,
                metric,
            })
        })
    }

    /// Each row's index into the classes; `None` for an unreached vertex.
    pub fn classes(&self) -> &[Option<u32>] {
        self.prediction.classes()
    }

    /// The method's share for each class, row after row.
    pub fn scores(&self) -> &[f64] {
        &self.prediction.shares
    }
}
