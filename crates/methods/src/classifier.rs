use std::sync::Arc;

use semigraph_core::{Graph, Progress};
use semigraph_graph::GraphSpec;

use crate::{Labels, MethodError, Outcome, Snapshot};

/// A method prepared on one data set.
pub trait Classifier: Send + Sync {
    /// Labels every row. The outcome depends on `run` alone, not on threads or earlier runs.
    fn classify(&self, run: Run<'_>) -> Result<Outcome, MethodError>;

    /// How many runs [`Self::classify_batch`] likes to get at once.
    fn batch_size(&self) -> usize {
        1
    }

    /// The outcomes that [`Self::classify`] gives one by one, bit for bit, but perhaps sooner.
    fn classify_batch(&self, runs: &[Run<'_>]) -> Vec<Result<Outcome, MethodError>> {
        runs.iter().map(|&run| self.classify(run)).collect()
    }

    /// A quicker classifier, if there is one, for cross-validating the labels on these ascending rows.
    ///
    /// Given them all, it answers as [`Self::classify`] does. Given some, its scores may be less
    /// precise.
    fn for_folds(&self, _labelled: &[u32], _: &dyn Progress) -> Option<Box<dyn Classifier + '_>> {
        None
    }

    /// The main graph, with its recipe, of a method that takes none but builds its own.
    fn own_graph(&self) -> Option<&(GraphSpec, Arc<Graph>)> {
        None
    }

    /// A view into its runs, if it offers one.
    fn inspector(&self) -> Option<&dyn Inspector> {
        None
    }
}

/// Looks inside the runs of a particle model.
pub trait Inspector {
    /// A score for each labelled row, in their order; a higher one is more likely a wrong label.
    fn outlier_scores(&self, run: Run<'_>) -> Result<Vec<f64>, MethodError>;

    /// The state of the run that [`Classifier::classify`] makes, after each of these ascending numbers
    /// of iterations. 0 is the start, and the run goes on past its end if need be.
    fn watch(&self, _run: Run<'_>, _iterations: &[u64]) -> Result<Vec<Snapshot>, MethodError> {
        Err(MethodError::Unwatchable)
    }

    /// Every outcome that a run of this many iterations can have, with its exact probability, in a
    /// fixed order. All states are listed, so only a tiny graph is feasible.
    fn exact_outcomes(
        &self,
        _labels: &Labels,
        _iterations: u64,
    ) -> Result<Vec<(f64, Outcome)>, MethodError> {
        Err(MethodError::Unsuitable(
            "this method has no exact distribution of outcomes; use `particles`".into(),
        ))
    }
}

/// The input of one run.
#[derive(Debug, Clone, Copy)]
pub struct Run<'a> {
    /// The labelled rows.
    pub labels: &'a Labels,
    /// Starts the random stream of a stochastic method.
    pub seed: u64,
    /// A long run calls `stop_if_cancelled` on this now and then.
    pub progress: &'a dyn Progress,
}

impl<'a> Run<'a> {
    /// A run that nothing cancels.
    pub fn new(labels: &'a Labels, seed: u64) -> Self {
        Self {
            labels,
            seed,
            progress: &(),
        }
    }
}
