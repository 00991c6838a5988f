//! The method, how many runs to make and how many at once, decided from sizes alone before any work.

use semigraph_core::{Mention, Message, Shape};
use semigraph_graph::{GraphSpec, Metric};
use semigraph_methods::{CLASSIFIERS, ClassifierSpec, Labels};

use super::options::{Folds, LabelOptions};
use crate::LabelError;
use crate::memory::{self, MemoryLimit};
use crate::settings::{Request, metric_of, plain_graph};

/// This many hidden labels pin the error down to three points or better.
const ENOUGH_HIDDEN: usize = 1000;

#[derive(Debug)]
pub(super) struct Plan {
    pub method: ClassifierSpec,
    /// The method's graph or, if it takes none, the default one. A calibrated method needs none for
    /// its confidences, and may have built its own.
    pub graph: Option<GraphSpec>,
    /// The distance that the method goes by.
    pub metric: Metric,
    /// The parts that the labels are dealt into; 0 for no cross-validation.
    pub folds: usize,
    /// How many of those parts get a run.
    pub folds_to_run: usize,
    /// Whether the method's own scores for unseen labels stand in for those runs.
    pub is_self_validated: bool,
    /// How many runs may hold their scores at once.
    pub at_once: usize,
}

impl Plan {
    pub fn new(shape: Shape, given: &Labels, options: &LabelOptions) -> Result<Self, LabelError> {
        let request = Request {
            catalogue: &CLASSIFIERS,
            method: &options.method,
            graph: options.graph.as_ref(),
            settings: &options.settings,
            shape,
            labelled: given.count(),
            classes: given.class_count(),
        };
        let method = request.resolve()?;
        let metric = metric_of(&method)?;
        let is_spared = method.about().calibrated && !shape.has_network();
        let plain = (!is_spared).then(|| plain_graph(shape, metric));
        let graph = method.graph().cloned().or(plain);
        graph.iter().try_for_each(|graph| graph.check_size(shape))?;

        let classes = given.class_count();
        let cost = method.cost(shape, given.count(), classes)?;
        let is_quick = shape.rows <= (method.about().quick_rows)(shape, given.count());
        let needed = if options.suspects { given.count() } else { 1 };
        let is_self_validated =
            options.folds == Folds::Auto && method.about().most_validated >= needed;
        let (folds, folds_to_run) = match options.folds {
            Folds::Skip => (0, 0),
            Folds::Count(count) => (count, count),
            Folds::Auto => {
                let (folds, to_run) = match is_quick || is_self_validated || options.suspects {
                    true => (10, 10),
                    false => short_validation(given.count()),
                };
                // With more folds, only the class under test would lack a label, and so would lose.
                let largest = given.per_class().into_iter().fold(2, usize::max);
                (folds.min(largest), to_run.min(largest))
            }
        };

        let rows = shape.rows as f64;
        let scores = 8.0 * rows * classes as f64;
        let resident = memory::input_and_graph(shape, graph.as_ref()) + cost.prepare.bytes + scores;
        let per_run = cost.run.bytes + scores + 100.0 * rows;
        let limit = MemoryLimit::of_this_process();
        limit.check(resident + per_run, || {
            let job = format!(
                "`{}` on {rows} rows and {classes} classes",
                method.about().name
            );
            (job, advice(3.0 * scores > limit.0 / 2.0))
        })?;
        Ok(Self {
            method,
            graph,
            metric,
            folds,
            folds_to_run,
            is_self_validated,
            at_once: limit.at_once(resident, per_run),
        })
    }
}

fn advice(scores_dominate: bool) -> Message {
    if scores_dominate {
        Message::from("every row gets a score for every class, so merge classes or check that ")
            + Mention::Option("label")
            + " names a column of classes"
    } else {
        Message::from("use ")
            + Mention::OptionValue("method", "poisson".into())
            + " with its default `knn` graph or a smaller `k`, or fewer rows"
    }
}

/// Few runs that still hide enough labels, and no more than a fifth of them at a time.
fn short_validation(labels: usize) -> (usize, usize) {
    let folds = (labels / ENOUGH_HIDDEN).max(5);
    (folds, (ENOUGH_HIDDEN * folds).div_ceil(labels).min(folds))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_labels_need_fewer_runs() {
        assert_eq!(short_validation(100), (5, 5));
        assert_eq!(short_validation(2500), (5, 2));
        assert_eq!(short_validation(50_000), (50, 1));
    }
}
