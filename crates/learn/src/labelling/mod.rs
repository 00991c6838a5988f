//! Fills in the missing labels of one data set and says how far to trust them.
//!
//! `Labelling::compute` reads top to bottom: choose the method, check that the job fits, run it on all
//! labels and on folds that hide some, then derive the rest from those runs. `docs/labelling.md`
//! has the methods and their measurements.

mod confidence;
mod estimate;
mod facts;
mod held_out;
mod hops;
mod nearest;
mod options;
mod plan;
mod prediction;
mod suggestions;
mod suspects;
mod validation;

use rayon::prelude::*;
use semigraph_core::{Cancelled, Progress, Step};
use semigraph_data::DataSet;
use semigraph_graph::Context;
use semigraph_methods::{ClassifierSpec, Explanation, Labels, MethodError, Run, Stop};

use self::confidence::{Calibration, Confidence};
pub use self::estimate::{ErrorRate, Estimate, NoEstimate, Verdict};
pub use self::facts::{Facts, GraphFacts};
use self::nearest::Nearest;
pub use self::options::{Folds, LabelOptions};
use self::plan::Plan;
use self::prediction::Prediction;
pub use self::suspects::Suspect;
use self::validation::Runs;
use crate::{LabelError, View};

/// A data set with a label for every row that can have one.
#[derive(Debug, Clone)]
pub struct Labelling {
    /// The data set as it was given.
    pub set: DataSet,
    /// The method, with every parameter set.
    pub method: ClassifierSpec,
    /// What the method decided, if it decides anything.
    pub explanation: Option<Explanation>,
    /// Whether the method's stopping rule was met.
    pub converged: bool,
    /// The error to expect on the predicted rows.
    pub estimate: Result<Estimate, NoEstimate>,
    /// Whether confidences are estimated chances of being right; otherwise they only rank the rows.
    pub calibrated: bool,
    /// What the data and the graph look like.
    pub facts: Facts,
    /// If asked for, or if the method corrected any: every given label, the most suspect first.
    pub suspects: Option<Vec<Suspect>>,
    /// If asked for, the indices of the rows most worth labelling next, the best first.
    pub suggestions: Option<Vec<usize>>,
    /// If asked for, the rows in a plane.
    pub view: Option<View>,
    prediction: Prediction,
    confidence: Vec<f64>,
}

/// The result for one row.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LabelledRow<'a> {
    /// Its class, as an index into the data set's classes; `None` if it is unreached.
    pub class: Option<usize>,
    /// The name of that class.
    pub label: Option<&'a str>,
    /// Where the label comes from.
    pub status: Status,
    /// From 0 to 1; a higher value is more likely to be right. Given labels have 1.
    pub confidence: f64,
    /// The method's share for each class; all zero if the row is unreached.
    pub scores: &'a [f64],
}

/// Where a row's label comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// It was in the input.
    Given,
    /// It was filled in.
    Predicted,
    /// No path leads from this vertex to a label, so it has none.
    Unreached,
}

impl Labelling {
    /// Labels `set`. The result does not depend on the number of threads.
    pub fn new(set: DataSet, options: &LabelOptions) -> Result<Self, LabelError> {
        Self::with_progress(set, options, &())
    }

    /// As [`Self::new`], telling `progress` how it goes.
    pub fn with_progress(
        set: DataSet,
        options: &LabelOptions,
        progress: &dyn Progress,
    ) -> Result<Self, LabelError> {
        Cancelled::catch(|| Self::compute(set, options, progress))
    }

    fn compute(
        set: DataSet,
        options: &LabelOptions,
        progress: &dyn Progress,
    ) -> Result<Self, LabelError> {
        let given = given_labels(&set)?;
        let plan = Plan::new(set.input.shape(), &given, options)?;
        let is_calibrated = plan.method.about().calibrated;
        let context = Context::new(set.input.clone()).with_progress(progress);

        progress.enter(Step::Graph);
        let spec = plan.graph.as_ref();
        let graph = spec.map(|spec| context.graph(spec)).transpose()?;
        progress.enter(Step::Preparation);
        let classifier = plan.method.prepare(&context)?;
        let outline = match (spec, classifier.own_graph()) {
            (Some(spec), _) => Some(GraphFacts::new(&context, spec, &given)?),
            (None, own) => own.map(|(spec, graph)| GraphFacts::of(graph, spec, &context, &given)),
        };
        progress.enter(Step::Runs);
        let nearest = Nearest::new(&context, plan.metric)?;
        let for_folds = (plan.folds > 0)
            .then(|| classifier.for_folds(given.rows(), progress))
            .flatten();
        let runs = Runs {
            classifier: for_folds.as_deref().unwrap_or(&*classifier),
            graph: graph.as_deref().filter(|_| !is_calibrated),
            nearest: &nearest,
            plan: &plan,
            seed: options.seed,
            progress,
        };
        let (run, held_out) = runs.perform(&given)?;
        let whole = Run {
            labels: &given,
            seed: options.seed,
            progress,
        };
        let inspector = classifier.inspector().filter(|_| options.suspects);
        let outliers = inspector
            .map(|inspector| inspector.outlier_scores(whole))
            .transpose()?;
        drop(for_folds);
        drop(classifier);

        progress.enter(Step::Confidence);
        let confidence = match is_calibrated {
            true => Confidence::OwnScore,
            false => Confidence::Fitted(Calibration::fit(held_out.as_deref().unwrap_or_default())),
        };
        let share = |row, class: u32| run.prediction.shares(row)[class as usize];
        let chances = (0..given.row_count()).into_par_iter().map(|row| {
            match (set.labels[row], run.prediction.class(row)) {
                (Some(_), _) => 1.0,
                (None, None) => 0.0,
                (None, Some(class)) => confidence.of(run.standing[row], share(row, class)),
            }
        });
        let chances = chances.collect();
        let facts = Facts::new(&set, &given, &run.prediction, outline);
        let evidence = suspects::Evidence {
            held_out: held_out.as_deref().unwrap_or_default(),
            confidence: &confidence,
            corrections: &run.corrections,
            outliers,
        };
        let suspects = (options.suspects || !run.corrections.is_empty())
            .then(|| suspects::rank(&given, &evidence));
        let suggestions = graph.filter(|_| options.suggest > 0).map(|graph| {
            progress.enter(Step::Suggestions);
            suggestions::choose(&graph, &given, &run.standing, options.suggest, options.seed)
        });
        let view = options.view.then(|| {
            progress.enter(Step::Layout);
            View::cancellable(
                &set.input,
                given.rows(),
                plan.metric,
                options.seed,
                progress,
            )
        });
        let estimate = held_out.and_then(|rows| Estimate::new(&rows, plan.folds, &given));
        Ok(Self {
            view: view.transpose()?,
            explanation: run.explanation,
            converged: run.stop != Stop::NotConverged,
            calibrated: estimate.is_ok() || is_calibrated,
            method: plan.method,
            estimate,
            facts,
            suspects,
            suggestions,
            prediction: run.prediction,
            confidence: chances,
            set,
        })
    }

    /// The result for the row at this index.
    pub fn row(&self, row: usize) -> LabelledRow<'_> {
        let class = self.prediction.class(row).map(|class| class as usize);
        LabelledRow {
            class,
            label: class.map(|class| self.set.classes[class].as_str()),
            status: match (self.set.labels[row], class) {
                (Some(_), _) => Status::Given,
                (None, Some(_)) => Status::Predicted,
                (None, None) => Status::Unreached,
            },
            confidence: self.confidence[row],
            scores: self.prediction.shares(row),
        }
    }

    /// The result for every row, in the order of the input.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = LabelledRow<'_>> {
        (0..self.confidence.len()).map(|row| self.row(row))
    }
}

impl LabelledRow<'_> {
    /// Its second largest score over the largest: 0 for a row of one class alone, 1 for a tie or an
    /// unreached row.
    pub fn overlap(&self) -> f64 {
        semigraph_methods::overlap(self.scores.iter().copied())
    }
}

impl Status {
    /// The word for it in the output.
    pub fn name(self) -> &'static str {
        match self {
            Self::Given => "given",
            Self::Predicted => "predicted",
            Self::Unreached => "unreached",
        }
    }
}

fn given_labels(set: &DataSet) -> Result<Labels, LabelError> {
    let rows = set.input.shape().rows;
    if set.labels.len() != rows {
        let problem = format!("there are {} labels for {rows} rows", set.labels.len());
        return Err(MethodError::Labels(problem).into());
    }
    let pairs = (0..).zip(&set.labels);
    let pairs = pairs.filter_map(|(row, &class)| Some((row, class?)));
    let given = Labels::new(rows, set.classes.len(), pairs)?;
    let first = given.classes()[0];
    if given.classes().iter().all(|&class| class == first) {
        return Err(LabelError::OneClass(set.classes[first as usize].clone()));
    }
    Ok(given)
}
