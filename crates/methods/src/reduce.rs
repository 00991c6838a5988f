//! Reduces any labelled problem to the one that a paper treats: two or more classes that all have a
//! label, one class against the rest, or a connected graph.

use rayon::prelude::*;
use semigraph_core::{Graph, Progress};
use semigraph_graph::algebra::Matrix;
use semigraph_graph::{Components, GraphError};

use crate::{Classifier, Explanation, Labels, MethodError, Outcome, Run, Stop};

/// A score per row and class, before any row is decided. A row of zeros is unreached.
pub(crate) struct Scores {
    pub(crate) values: Matrix,
    pub(crate) stop: Stop,
    pub(crate) iterations: u64,
    pub(crate) explanation: Option<Explanation>,
}

/// What a method has prepared on each component of a graph.
pub(crate) struct Pieces<T> {
    components: Components,
    /// Each vertex's number within its component.
    places: Vec<u32>,
    members: Vec<Vec<u32>>,
    /// `None` for a lone vertex.
    prepared: Vec<Option<T>>,
}

/// A classifier whose `rule` sees at least two classes, each with a label.
pub(crate) fn classifier(
    rule: impl Fn(&Labels, &dyn Progress) -> Result<Scores, MethodError> + Send + Sync + 'static,
) -> Result<Box<dyn Classifier>, MethodError> {
    Ok(Box::new(Reduced(Box::new(rule))))
}

type Rule = dyn Fn(&Labels, &dyn Progress) -> Result<Scores, MethodError> + Send + Sync;

struct Reduced(Box<Rule>);

impl Classifier for Reduced {
    fn classify(&self, run: Run<'_>) -> Result<Outcome, MethodError> {
        let scores = among_labelled(run.labels, &|labels| self.0(labels, run.progress))?;
        Ok(scores.decide(run.labels))
    }
}

/// What `fit` makes of each class against the rest, given ±1 for each label. Of two classes only the
/// first is fitted, since the second would mirror it.
pub(crate) fn against_the_rest<T: Send>(
    labels: &Labels,
    fit: impl Fn(&[f64]) -> T + Sync,
) -> Vec<T> {
    let fitted = match labels.class_count() {
        2 => 1,
        classes => classes,
    };
    let fit_class = |class| {
        let sign = |(_, own)| if own == class { 1.0 } else { -1.0 };
        fit(&labels.iter().map(sign).collect::<Vec<f64>>())
    };
    (0..fitted).into_par_iter().map(fit_class).collect()
}

impl Scores {
    /// Scores that were computed directly.
    pub(crate) fn solved(values: Matrix) -> Self {
        Self {
            values,
            stop: Stop::Solved,
            iterations: 0,
            explanation: None,
        }
    }

    /// Scores from the `output(row, fit)` of each fit of [`against_the_rest`]. Outputs of −1 and +1
    /// become 0 and 1, so that a row inside the margin is shown as uncertain.
    pub(crate) fn of_margins(labels: &Labels, output: impl Fn(usize, usize) -> f64) -> Self {
        let classes = labels.class_count();
        let score = |row, class| match (classes, class) {
            (2, 1) => (1.0 - output(row, 0)) / 2.0,
            _ => (1.0 + output(row, class)) / 2.0,
        };
        Self::solved(Matrix::from_fn(labels.row_count(), classes, score))
    }

    /// Adds the iterations of one part of the work.
    pub(crate) fn after(mut self, iterations: u64, converged: bool) -> Self {
        self.iterations += iterations;
        self.stop = Stop::of_rule(converged && self.stop != Stop::NotConverged);
        self
    }

    pub(crate) fn decide(self, labels: &Labels) -> Outcome {
        let scores = self.values.values;
        let mut outcome = Outcome::decide(scores, labels, |_| true, self.stop, self.iterations);
        outcome.explanation = self.explanation;
        outcome
    }
}

/// The scores of a method that another builds on.
impl From<Outcome> for Scores {
    fn from(outcome: Outcome) -> Self {
        let (rows, classes) = (outcome.predicted().len(), outcome.scores(0).len());
        Self {
            values: Matrix::from_fn(rows, classes, |row, class| outcome.scores(row)[class]),
            stop: outcome.stop,
            iterations: outcome.iterations,
            explanation: outcome.explanation,
        }
    }
}

impl<T: Send + Sync> Pieces<T> {
    /// Calls `prepare` on each component of an undirected graph that has an edge.
    pub(crate) fn new(
        graph: &Graph,
        prepare: impl Fn(&Graph) -> Result<T, GraphError> + Sync,
    ) -> Result<Self, GraphError> {
        let components = Components::new(graph);
        let (members, places) = components.members();
        let prepare_piece = |members: &Vec<u32>| match members.len() {
            1 => Ok(None),
            all if all == graph.vertices() => prepare(graph).map(Some),
            _ => prepare(&graph.subgraph(members, &places)).map(Some),
        };
        let prepared = members.par_iter().map(prepare_piece);
        Ok(Self {
            prepared: prepared.collect::<Result<_, _>>()?,
            components,
            places,
            members,
        })
    }

    /// Applies `rule` to each component on its own, among the classes that are labelled in it.
    pub(crate) fn score(
        &self,
        labels: &Labels,
        rule: impl Fn(&T, &Labels) -> Result<Scores, MethodError>,
    ) -> Result<Scores, MethodError> {
        let classes = labels.class_count();
        let mut given = vec![Vec::new(); self.members.len()];
        for (row, class) in labels.iter() {
            given[self.components.of(row)].push((self.places[row], class as u32));
        }
        let mut all = Scores::solved(Matrix::zeros(labels.row_count(), classes));
        let pieces = given.into_iter().zip(&self.members).zip(&self.prepared);
        for ((given, members), prepared) in pieces.filter(|((given, _), _)| !given.is_empty()) {
            let piece = || prepared.as_ref().expect("two labels need two vertices");
            let labels = Labels::new(members.len(), classes, given)?;
            let scores = among_labelled(&labels, &|labels| rule(piece(), labels))?;
            for (&row, scores) in members.iter().zip(scores.values.iter()) {
                all.values[row as usize].copy_from_slice(scores);
            }
            if scores.stop != Stop::Solved {
                all = all.after(scores.iterations, scores.stop != Stop::NotConverged);
            }
        }
        Ok(all)
    }
}

/// Applies `rule` to the classes that have a label, and ranks the others last. A lone class wins
/// every row.
fn among_labelled(
    labels: &Labels,
    rule: &dyn Fn(&Labels) -> Result<Scores, MethodError>,
) -> Result<Scores, MethodError> {
    let (rows, (present, compact)) = (labels.row_count(), labels.compacted());
    let mut scores = match present.len() {
        1 => Scores::solved(Matrix::new(rows, 1, vec![1.0; rows])),
        all if all == labels.class_count() => return rule(labels),
        _ => rule(&compact)?,
    };
    let mut widened = Matrix::zeros(rows, labels.class_count());
    for (wide, narrow) in widened.iter_mut().zip(scores.values.iter()) {
        wide.fill(narrow.iter().copied().fold(0.0, f64::min));
        for (&class, &score) in present.iter().zip(narrow) {
            wide[class] = score;
        }
    }
    scores.values = widened;
    Ok(scores)
}
