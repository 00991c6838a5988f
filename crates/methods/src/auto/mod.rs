//! The default method: a weighted average of regressions on many views of the data.
//!
//! `catalogue` lists the views and builds them; each is a `view::View` on a graph (`graph_view`) or
//! on coordinates (`feature_view`). A run fits them by `gaussian` or, with many labels, by `holdout`.
//! Either way `blend` weighs the fits and turns their average into probabilities.

mod blend;
mod catalogue;
mod cost;
mod feature_view;
mod gaussian;
mod graph_view;
mod holdout;
mod probe;
mod ranks;
mod smoother;
mod view;

use std::sync::Arc;

use blend::Prediction;
use catalogue::Views;
use gaussian::Columns;
use semigraph_graph::algebra::Matrix;
use semigraph_graph::{Components, GraphSpec};

use crate::prelude::*;

parameter_struct! {
    /// Averages many views of the data, each as far as the given labels bear it out.
    ///
    /// **Rule.** A view is a kernel: a diffusion on a nearest-neighbour graph, or a Gaussian or linear
    /// kernel, on raw, standardised, whitened or ranked features. A network has only its diffusions.
    /// Each view regresses the one-hot labels as a Gaussian process. A fit weighs more the smaller its
    /// leave-one-out error, the more plausible the class sizes that it predicts, and the fewer edges
    /// its class boundary cuts. The weighted mean is calibrated into class probabilities.
    ///
    /// **Defaults.** There are no parameters. `docs/auto.md` lists the views and the fixed constants,
    /// and says which data sets shaped them.
    ///
    /// **Cost.** Up to eight neighbour searches, once. A run passes over each graph's edges about four
    /// times per label. With many labels it instead solves one sparse system per graph, and judges the
    /// views on a quarter of the labels.
    pub struct Auto {}
}

impl Parameters for Auto {}

impl Method for Auto {
    const ABOUT: About = About {
        name: "auto",
        version: 3,
        summary: "Averages graph, Gaussian and linear views of the data, weighted by how well each predicts the given labels.",
        assumes: "In some view, rows that are close or well connected share a class, and no class is very rare.",
        cost: "Up to eight neighbour searches for all splits; then time in proportion to rows × labels, or to rows × classes with many labels. Linear memory.",
        source: "semigraph (docs/auto.md)",
        graph: GraphUse::None,
        calibrated: true,
        quick_rows: |shape, labels| {
            let budget = if shape.has_features() { 650 } else { 4000 };
            budget / (1 + labels.div_ceil(smoother::LANES))
        },
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        cost::estimate(problem)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let context = setup.context;
        let catalogue = Views::new(context)?;
        let network = context.input().network();
        let components = (network.filter(|_| context.input().features().is_none()))
            .map(|graph| Components::new(graph));
        Ok(Box::new(Prepared {
            catalogue,
            rows: context.input().shape().rows,
            components,
        }))
    }
}

struct Prepared {
    catalogue: Views,
    rows: usize,
    /// Those of a network without features; rows with features are all reached.
    components: Option<Components>,
}

/// What the runs of one cross-validation share.
struct Folds<'a> {
    prepared: &'a Prepared,
    labelled: Vec<u32>,
    /// By view; empty if the labels are too many.
    columns: Vec<Columns>,
}

impl Classifier for Prepared {
    fn classify(&self, run: Run<'_>) -> Result<Outcome, MethodError> {
        self.classify_among(run, run.labels.rows(), &[])
    }

    fn for_folds(
        &self,
        labelled: &[u32],
        progress: &dyn Progress,
    ) -> Option<Box<dyn Classifier + '_>> {
        let Views { views, probe, .. } = &self.catalogue;
        let columns = |view| Columns::new(view, labelled, probe, progress);
        Some(Box::new(Folds {
            prepared: self,
            labelled: labelled.into(),
            columns: match gaussian::is_affordable(self.rows, labelled.len()) {
                true => views.iter().map(columns).collect(),
                false => Vec::new(),
            },
        }))
    }

    fn own_graph(&self) -> Option<&(GraphSpec, Arc<Graph>)> {
        self.catalogue.main_graph.as_ref()
    }
}

impl Classifier for Folds<'_> {
    fn classify(&self, run: Run<'_>) -> Result<Outcome, MethodError> {
        self.prepared
            .classify_among(run, &self.labelled, &self.columns)
    }
}

impl Prepared {
    /// The labels lie on some or all of the rows `labelled`, to which any `columns` belong. If they are
    /// only some, just those rows are scored.
    fn classify_among(
        &self,
        run: Run<'_>,
        labelled: &[u32],
        columns: &[Columns],
    ) -> Result<Outcome, MethodError> {
        let Views { views, probe, .. } = &self.catalogue;
        let (labels, progress) = (run.labels, run.progress);
        let (rows, (present, targets)) = (labels.row_count(), labels.compacted());
        let scored = match labels.count() < labelled.len() {
            true => labelled.into(),
            false => view::every_row(rows),
        };
        let shares = view::shares(&targets);
        let label_shares = |explanation| Prediction {
            probabilities: Matrix::new(scored.len(), shares.len(), shares.repeat(scored.len())),
            explanation,
        };
        let prediction = if targets.class_count() == 1 {
            label_shares(Explanation::OneClass)
        } else if views.is_empty() {
            label_shares(Explanation::EqualRows)
        } else if gaussian::is_affordable(rows, labelled.len()) {
            gaussian::predict(views, probe, &targets, (labelled, columns), progress)?
        } else {
            holdout::predict(views, &targets, &scored, progress)?
        };
        let (reached, classes) = (self.reached(labels.rows(), rows), labels.class_count());
        let mut scores = Matrix::from_fn(rows, classes, |_, _| 1.0 / classes as f64);
        for (&row, probabilities) in scored.iter().zip(prediction.probabilities.iter()) {
            let scores = &mut scores[row as usize];
            scores.fill(0.0);
            if reached[row as usize] {
                for (&class, probability) in present.iter().zip(probabilities) {
                    scores[class] = *probability;
                }
            }
        }
        for (row, class) in labels.iter() {
            scores[row].fill(0.0);
            scores[row][class] = 1.0;
        }
        let mut outcome =
            Outcome::decide(scores.values, labels, |row| reached[row], Stop::Solved, 0);
        outcome.explanation = Some(prediction.explanation);
        Ok(outcome)
    }

    fn reached(&self, labelled: &[u32], rows: usize) -> Vec<bool> {
        let Some(components) = &self.components else {
            return vec![true; rows];
        };
        let mut has_label = vec![false; components.count()];
        for &row in labelled {
            has_label[components.of(row as usize)] = true;
        }
        (0..rows).map(|row| has_label[components.of(row)]).collect()
    }
}
