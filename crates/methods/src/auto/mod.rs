//! The default method: a weighted average of regressions on many views of the data.
//!
//! `views` pairs the `learners` with ways to place the rows in `space`. A run drops weak views in a
//! `race`, fits the rest, and has a `committee` or two weigh them into a `blend`, whose scores
//! `calibration` turns into chances.

mod blend;
mod calibration;
mod committee;
mod cost;
mod learners;
mod probe;
mod race;
mod scores;
mod space;
mod teaching;
mod views;

use std::sync::Arc;

use blend::Blend;
use calibration::{Calibration, correct_sizes};
use itertools::Itertools;
use learners::Task;
use semigraph_core::Part;
use semigraph_core::vector::argmax;
use semigraph_graph::algebra::Matrix;
use semigraph_graph::{Components, GraphSpec};
use views::Catalogue;

use crate::prelude::*;

parameter_struct! {
    /// Averages many views of the data, each as far as the given labels bear it out.
    ///
    /// **Rule.** A view is a regression of the one-hot labels: a diffusion on a network or on a
    /// nearest-neighbour graph, a linear or Gaussian kernel, a forest, a sparse linear model, or a
    /// discriminant that is refitted to the unlabelled rows. It sees raw, standardised, whitened or
    /// ranked features, or features averaged over a network. A fit weighs more the better it predicts
    /// labels that it has not seen, the more plausible the class sizes that it gives, and the fewer edges
    /// its class boundary cuts. The weighted mean is calibrated into class probabilities.
    ///
    /// **Defaults.** There are no parameters. `docs/auto.md` lists the views and the fixed constants,
    /// and says which data sets shaped them.
    ///
    /// **Cost.** Up to seven neighbour searches on a small table, and three on a large one. Weak views
    /// are dropped on a sample of the labels. The error estimate comes with the fit.
    pub struct Auto {}
}

impl Parameters for Auto {}

impl Method for Auto {
    const ABOUT: About = About {
        name: "auto",
        version: 6,
        summary: "Averages graph, kernel, forest and linear views of the data, weighted by how well each predicts the given labels.",
        assumes: "In some view, rows that are close, well connected or alike in a few columns share a class.",
        cost: "A few neighbour searches; then time in proportion to rows × labels, or to rows × classes with many labels. Linear memory.",
        source: "semigraph (docs/auto.md)",
        graph: GraphUse::None,
        calibrated: true,
        most_validated: learners::MOST_VALIDATED,
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        cost::estimate(problem)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let input = setup.context.input();
        let network = input.network().filter(|_| input.features().is_none());
        Ok(Box::new(Prepared {
            catalogue: Catalogue::new(setup.context)?,
            components: network.map(|graph| Components::new(graph)),
        }))
    }
}

struct Prepared {
    catalogue: Catalogue,
    /// Those of a network without features; rows with features are all reached.
    components: Option<Components>,
}

/// Chances, with one column per labelled class.
struct Prediction {
    rows: Matrix,
    /// For each of `validated`, as if it were hidden.
    unseen: Matrix,
    validated: Labels,
    /// The name and weight of each view that counts.
    weights: Vec<(String, f64)>,
}

impl Classifier for Prepared {
    fn classify(&self, run: Run<'_>) -> Result<Outcome, MethodError> {
        let (labels, (present, targets)) = (run.labels, in_order_of_appearance(run.labels)?);
        let prediction = match present.len() > 1 && !self.catalogue.is_empty() {
            true => self.predict(&targets, run.progress)?,
            false => Prediction::of_shares(targets.clone()),
        };
        let widen = |chances: &[f64], scores: &mut [f64]| {
            (present.iter().zip(chances)).for_each(|(&class, chance)| scores[class] = *chance);
        };
        let (in_reach, per_class) = (self.labels_in_reach(labels), targets.per_class());
        // Nothing can predict the only label of a class or of a component.
        let unseen = prediction.validated.iter().zip(prediction.unseen.iter());
        let unseen = unseen
            .filter(|&((row, class), _)| per_class[class] > 1 && in_reach(row) > 1)
            .collect_vec();
        let explanation = match prediction.weights {
            _ if present.len() == 1 => Explanation::OneClass,
            weights if weights.is_empty() => Explanation::EqualRows,
            weights => Explanation::Views {
                weights,
                wrong: unseen
                    .iter()
                    .filter(|&&((_, class), chances)| argmax(chances) != class)
                    .count(),
                tested: unseen.len(),
            },
        };
        let mut scores = Matrix::zeros(labels.row_count(), labels.class_count());
        for row in (0..labels.row_count()).filter(|&row| in_reach(row) > 0) {
            widen(&prediction.rows[row], &mut scores[row]);
        }
        labels.clamp(&mut scores);
        let mut outcome = Outcome::decide(scores.values, labels, |_| true, Stop::Solved, 0);
        outcome.explanation = Some(explanation);
        outcome.unseen = unseen
            .into_iter()
            .map(|((row, _), chances)| {
                let mut scores = vec![0.0; labels.class_count()];
                widen(chances, &mut scores);
                (row as u32, scores)
            })
            .collect();
        Ok(outcome)
    }

    fn own_graph(&self) -> Option<&(GraphSpec, Arc<Graph>)> {
        self.catalogue.main_graph.as_ref()
    }
}

impl Prepared {
    fn predict(&self, labels: &Labels, progress: &dyn Progress) -> Result<Prediction, MethodError> {
        let (racing, fitting) = (Part::of(progress, 0..1, 10), Part::of(progress, 1..9, 10));
        let views = race::survivors(&self.catalogue, labels, &racing)?;
        let task = Task::new(labels, &self.catalogue.probe.rows, &fitting);
        let blend = Blend::new(&views, &self.catalogue, &task)?;
        let (mut scores, mut doubt) = (
            blend.scores(),
            scores::quota_likeness(labels, labels.class_count() as f64),
        );
        if let Some(network) = &self.catalogue.attributed {
            scores = teaching::teach(scores, &blend, network, labels, progress)?;
            // There the correction costs next to nothing if the labels are a fair sample after all.
            doubt = 1.0;
        }
        let calibration =
            Calibration::fit(&blend.validation, &task.validated, labels, blend.sharpness);
        let weights = blend
            .members()
            .map(|(view, weight)| (view.name.clone(), weight));
        Ok(Prediction {
            rows: calibration.apply(correct_sizes(scores, labels, doubt)),
            unseen: calibration.apply(blend.validation.clone()),
            validated: task.validated.clone(),
            weights: weights.sorted_by(|a, b| b.1.total_cmp(&a.1)).collect(),
        })
    }

    /// What tells how many labels can influence a row.
    fn labels_in_reach(&self, labels: &Labels) -> impl Fn(usize) -> usize {
        let component = |row: usize| self.components.as_ref().map_or(0, |all| all.of(row));
        let mut counts = vec![0; self.components.as_ref().map_or(1, Components::count)];
        (labels.iter()).for_each(|(row, _)| counts[component(row)] += 1);
        move |row| counts[component(row)]
    }
}

impl Prediction {
    /// Gives every row the classes' shares of the labels.
    fn of_shares(labels: Labels) -> Self {
        let (counts, total) = (labels.per_class(), labels.count() as f64);
        let shares =
            |rows| Matrix::from_fn(rows, counts.len(), |_, class| counts[class] as f64 / total);
        Self {
            rows: shares(labels.row_count()),
            unseen: shares(labels.count()),
            validated: labels,
            weights: Vec::new(),
        }
    }
}

/// The classes that have a label, by their first rows, and the labels with each class's place among those.
/// The folds then do not depend on what the classes are called.
fn in_order_of_appearance(labels: &Labels) -> Result<(Vec<usize>, Labels), MethodError> {
    let present = labels.iter().map(|(_, class)| class).unique().collect_vec();
    let mut places = vec![0; labels.class_count()];
    (0..)
        .zip(&present)
        .for_each(|(place, &class)| places[class] = place);
    let pairs = labels
        .iter()
        .map(|(row, class)| (row as u32, places[class]));
    let renumbered = Labels::new(labels.row_count(), present.len(), pairs)?;
    Ok((present, renumbered))
}
