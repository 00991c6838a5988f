mod bayes;
mod nearest;

use nearest::Tree;
use semigraph_graph::{Metric, Search};

use crate::prelude::*;
use crate::reduce;

parameter_struct! {
    /// Self-training, as Breve's slides describe it.
    ///
    /// **Rule.** Train a supervised classifier, adopt its most confident predictions as labels, and
    /// repeat. `nearest-neighbour` adopts one row per round, the nearest to any labelled one.
    /// `naive-bayes` adopts up to a share of the unlabelled rows per round, among those whose
    /// probability reaches a threshold; when none does, the last model labels the rest.
    ///
    /// **Defaults.** `nearest-neighbour`.
    ///
    /// **Cost.** With `nearest-neighbour` every adoption follows an edge of the minimum spanning tree,
    /// which is found once for all splits. `naive-bayes` takes one pass over the features per round.
    ///
    /// **Departures.** An adopted row keeps the scores that it had then.
    pub struct SelfTraining {
        /// The supervised classifier; `naive-bayes` takes each column as Gaussian.
        pub base: Base = Base::NearestNeighbour,
        /// The distance between rows, for `nearest-neighbour`.
        #[serde(flatten)]
        pub metric: Metric,
        /// For `naive-bayes`: the least probability at which a row is adopted.
        #[schemars(range(min = 0, max = 1))]
        pub threshold: f64 = 0.75,
        /// For `naive-bayes`: the most rows adopted in a round, as a share of the unlabelled ones.
        #[schemars(range(min = 0.001, max = 1))]
        pub batch: f64 = 0.1,
        /// For `naive-bayes`: the share of the largest column variance that is added to every variance.
        #[schemars(range(min = 1e-9, max = 1e6))]
        pub smoothing: f64 = 0.1,
    }
}

/// The values of `base`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Base {
    /// The class of the nearest labelled row.
    NearestNeighbour,
    /// Gaussian naive Bayes.
    NaiveBayes,
}

impl Parameters for SelfTraining {
    fn validate(self) -> Result<Self, ParameterError> {
        Ok(match self.base {
            Base::NearestNeighbour => Self {
                metric: self.metric.validate()?,
                ..Self::default()
            },
            Base::NaiveBayes => Self {
                metric: Metric::default(),
                ..self
            },
        })
    }
}

impl Method for SelfTraining {
    const ABOUT: About = About {
        name: "self-training",
        version: 1,
        summary: "Trains a supervised classifier again and again, adopting its most confident predictions as labels.",
        assumes: "Confident predictions are right: an early mistake spreads.",
        cost: "`nearest-neighbour` needs one minimum spanning tree for all splits, `naive-bayes` one pass over the features per round; linear memory.",
        source: "Breve's lecture slides",
        graph: GraphUse::None,
        needs_features: true,
        quick_rows: |_, _| 40_000,
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        let ((rows, _, classes), shape) = (problem.sizes(), problem.shape);
        let (prepare, per_class) = match self.base {
            Base::NearestNeighbour => (Search::Auto.cost(shape, 10), 5.0 * rows * SCATTERED),
            Base::NaiveBayes => (
                problem.copy_of_features(),
                2.0 * shape.entries() as f64 / self.batch * STREAMED,
            ),
        };
        let model = 32.0 * classes * shape.columns() as f64;
        let held = (32.0 * rows + model) * BYTE;
        problem.cost(prepare, held + classes * per_class)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let context = setup.context;
        if self.base == Base::NearestNeighbour {
            let tree = Tree::new(context, self.metric)?;
            return reduce::classifier(move |labels, progress| Ok(tree.scores(labels, progress)));
        }
        // The space refuses magnitudes whose squares would overflow.
        let (method, space) = (self.clone(), context.space(Metric::EUCLIDEAN)?);
        reduce::classifier(move |labels, progress| {
            Ok(bayes::scores(&method, space.features(), labels, progress))
        })
    }
}
