//! Fills in the missing labels of one data set and says how far to trust them.
//!
//! `Labelling::compute` reads top to bottom: choose the method, check that the job fits, run it on all
//! labels and on folds that hide some, then derive the rest from those runs. `docs/labelling.md`
//! has the methods and their measurements.

mod balance;
mod clusters;
mod confidence;
mod estimate;
mod facts;
mod held_out;
mod hops;
mod hunt;
mod influence;
mod nearest;
pub(crate) mod novelty;
mod options;
mod plan;
mod prediction;
mod suggestions;
mod suspects;
mod transduction;
mod validation;

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use semigraph_core::{Cancelled, Graph, Progress, Step};
use semigraph_data::DataSet;
use semigraph_graph::{Context, GraphError, GraphSpec, Metric, originals};
use semigraph_methods::{ClassifierSpec, Explanation, GraphUse, Labels, MethodError, Run, Stop};

pub(crate) use self::balance::Masses;
pub use self::clusters::Cluster;
use self::confidence::{Calibration, Confidence};
pub use self::estimate::{ErrorRate, Estimate, Guess, NoEstimate, Recall, Verdict};
pub use self::facts::{Facts, GraphFacts};
pub use self::influence::Influence;
use self::nearest::Nearest;
use self::novelty::Novelty;
pub use self::options::{Folds, LabelOptions};
use self::plan::Plan;
pub(crate) use self::prediction::Prediction;
pub use self::suspects::Suspect;
pub use self::transduction::Transduction;
use self::validation::{Judged, Runs};
use crate::settings::plain_graph;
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
    /// For each class, how many of its hidden labels were recovered; all zero without an estimate.
    pub recalls: Vec<Recall>,
    /// Whether every class counted alike.
    pub balanced: bool,
    /// Whether confidences are estimated chances of being right; otherwise they only rank the rows.
    pub calibrated: bool,
    /// What the data and the graph look like.
    pub facts: Facts,
    /// The columns, from the one that the result follows most closely; none if there is no telling.
    pub influences: Vec<Influence>,
    /// If asked for, or if the method corrected any: every given label, the most suspect first.
    pub suspects: Option<Vec<Suspect>>,
    /// If asked for, the indices of the rows most worth labelling next, the best first.
    pub suggestions: Option<Vec<usize>>,
    /// If asked for, the rows in a plane.
    pub view: Option<View>,
    pub(crate) prediction: Prediction,
    /// Before novelty lowers it.
    pub(crate) confidence: Vec<f64>,
    pub(crate) novelty: Novelty,
    pub(crate) metric: Metric,
}

/// Rows with their classes: a [`Labelling`], or what a saved model made of new rows.
pub trait Labelled: Sync {
    /// The data set, with the names of its rows and classes.
    fn set(&self) -> &DataSet;

    /// The result for the row at this index.
    fn row(&self, row: usize) -> LabelledRow<'_>;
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

/// The parts of an input that a method uses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Inputs {
    /// The rows' features.
    pub features: bool,
    /// The network that joins them.
    pub network: bool,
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
        let built = spec.map(|spec| GraphFacts::with_graph(&context, spec, &given));
        let (mut outline, mut graph) = built.transpose()?.unzip();
        progress.enter(Step::Preparation);
        let classifier = plan.method.prepare(&context)?;
        if let (None, Some((spec, own))) = (spec, classifier.own_graph()) {
            outline = Some(GraphFacts::of(own, spec, &context, &given));
            graph = Some(own.clone());
        }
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
            balanced: options.balanced,
            progress,
        };
        // Distances say little about a result that went by the network alone.
        let inputs = inputs_of(&plan.method, &set);
        let space = nearest.space().filter(|_| inputs.features);
        let undirected = graph.clone().map(|graph| match graph.is_directed() {
            true => graph.symmetrised().into(),
            false => graph,
        });
        // Much of the search for new rows takes one thread, so it goes on beside the runs.
        let (performed, mut novelty) = rayon::join(
            || runs.perform(&given),
            || Novelty::new(space, undirected.as_deref(), &given, progress),
        );
        let (run, held_out) = performed?;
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
        let chances = (0..given.row_count()).into_par_iter().map(|row| {
            match (set.labels[row], run.prediction.class(row)) {
                (Some(_), _) => 1.0,
                (None, None) => 0.0,
                (None, Some(class)) => {
                    confidence.of(row, class as usize, &run.prediction, &run.standing)
                }
            }
        });
        let chances = chances.collect();
        let is_table = set.input.network().is_none();
        let plain = || context.graph(&plain_graph(set.input.shape(), plan.metric));
        for &row in set.input.featureless() {
            novelty.spare(row as usize);
        }
        // The summary speaks of unreached vertices apart.
        (novelty.clusters).retain(|cluster| run.prediction.class(cluster.typical).is_some());
        let originals = (set.input.features().filter(|_| is_table)).map(|table| originals(table));
        let originals = originals.as_deref();
        let facts = Facts::new(&set, &given, &run.prediction, originals, &novelty, outline);
        let evidence = suspects::Evidence {
            held_out: held_out.as_deref().unwrap_or_default(),
            corrections: &run.corrections,
            outliers,
        };
        let suspects = (options.suspects || !run.corrections.is_empty())
            .then(|| suspects::rank(&given, &evidence));
        let suggestions = (options.suggest > 0).then(|| {
            progress.enter(Step::Suggestions);
            let graph = || undirected.map_or_else(plain, Ok);
            suggest(graph, &given, &run, &novelty, originals, options)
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
        let recalls = Recall::of_classes(evidence.held_out, given.class_count());
        let estimate = held_out.and_then(|rows| {
            Estimate::new(
                &rows,
                (!plan.is_self_validated).then_some(plan.folds),
                &facts,
                options.balanced,
            )
        });
        let influences = match inputs.features {
            true => influence::of_columns(&set, &given, &run.prediction),
            false => Vec::new(),
        };
        Ok(Self {
            view: view.transpose()?,
            explanation: run.explanation,
            converged: run.stop != Stop::NotConverged,
            calibrated: estimate.is_ok() || is_calibrated,
            method: plan.method,
            estimate,
            facts,
            suspects,
            suggestions: suggestions.transpose()?,
            recalls,
            balanced: options.balanced,
            influences,
            novelty,
            metric: plan.metric,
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
            status: Status::of(self.set.labels[row], class),
            confidence: self.confidence[row] * f64::from(self.novelty.familiarity[row]),
            scores: self.prediction.shares(row),
        }
    }

    /// The result for every row, in the order of the input.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = LabelledRow<'_>> {
        (0..self.confidence.len()).map(|row| self.row(row))
    }

    /// The clusters that may be of a class without a label, the largest first.
    pub fn clusters(&self) -> &[Cluster] {
        &self.novelty.clusters
    }

    /// Which parts of the input the method went by.
    pub fn inputs(&self) -> Inputs {
        inputs_of(&self.method, &self.set)
    }
}

impl Labelled for Labelling {
    fn set(&self) -> &DataSet {
        &self.set
    }

    fn row(&self, row: usize) -> LabelledRow<'_> {
        self.row(row)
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
    pub(crate) fn of(given: Option<u32>, class: Option<usize>) -> Self {
        match (given, class) {
            (Some(_), _) => Self::Given,
            (None, Some(_)) => Self::Predicted,
            (None, None) => Self::Unreached,
        }
    }

    /// The word for it in the output.
    pub fn name(self) -> &'static str {
        match self {
            Self::Given => "given",
            Self::Predicted => "predicted",
            Self::Unreached => "unreached",
        }
    }
}

/// A method that needs neither a graph nor features takes whatever there is.
fn inputs_of(method: &ClassifierSpec, set: &DataSet) -> Inputs {
    let (about, shape) = (method.about(), set.input.shape());
    let takes_all = about.graph == GraphUse::None && !about.needs_features;
    let is_on_network = method.graph() == Some(&GraphSpec::Given);
    Inputs {
        features: shape.has_features() && (about.needs_features || !is_on_network),
        network: shape.has_network() && (takes_all || is_on_network),
    }
}

/// A row of each cluster without a label comes first, in up to half of the places.
fn suggest(
    graph: impl FnOnce() -> Result<Arc<Graph>, GraphError>,
    given: &Labels,
    run: &Judged,
    novelty: &Novelty,
    originals: Option<&[u32]>,
    options: &LabelOptions,
) -> Result<Vec<usize>, GraphError> {
    let mut open = suggestions::open_rows(given, originals);
    let typical = novelty.clusters.iter().map(|cluster| cluster.typical);
    let typical = typical.map(|row| originals.map_or(row, |originals| originals[row] as usize));
    let typical = typical
        .unique()
        .filter(|row| open.binary_search(row).is_ok());
    let mut chosen = typical.take(options.suggest.div_ceil(2)).collect_vec();
    open.retain(|row| !chosen.contains(row));
    let count = options.suggest - chosen.len();
    let rest = match options.balanced {
        true => hunt::choose(&open, given, &run.prediction, count),
        false => {
            let own = (run.standing.is_empty())
                .then(|| confidence::standing(&run.prediction, None, given));
            let standing = own.as_ref().unwrap_or(&run.standing);
            suggestions::choose(
                &*graph()?,
                given,
                standing,
                (&open, &chosen),
                count,
                options.seed,
            )
        }
    };
    chosen.extend(rest);
    Ok(chosen)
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
