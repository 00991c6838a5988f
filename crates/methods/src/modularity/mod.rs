mod merging;
mod tournament;

use std::sync::Arc;

use semigraph_core::parameters::Settings;

pub(crate) use self::merging::{Merge, merges};
use crate::prelude::*;

parameter_struct! {
    /// The modularity-guided classifier (Silva and Zhao 2011; Silva 2011, equations 3.8 and 3.9).
    ///
    /// **Rule.** Every vertex starts as a community. Merging adjacent communities i and j changes the
    /// modularity by ΔQ ∝ wᵢⱼ·2m − kᵢkⱼ, where wᵢⱼ is the weight between them, k their total degrees and
    /// 2m the sum of all degrees. The allowed merge of largest gain is made, negative or not, until
    /// every vertex has a label or no merge is allowed. A merge is allowed when one side is labelled
    /// and the other is unlabelled or has the same label. Ties go to the lowest pair of community
    /// numbers, a community being numbered by its lowest vertex.
    ///
    /// **Reduction.** With `pool`, each class's labelled vertices start as one community, whose total
    /// degree holds it back; that favours classes of equal size. This reconstructs the network reduction
    /// of Silva and Zhao (2012) at its fullest, without the paper's formulas. It saves no time.
    ///
    /// **Scores.** The rule gives a class and no more. To grade it, half of a row's score goes to that
    /// class, and the other half is split as the row's edge weight is among its neighbours' classes.
    ///
    /// **Defaults.** No pooling, on a 10-nearest-neighbour graph with binary weights.
    ///
    /// **Cost.** Close to linear in the edges: a merge touches only the smaller side's links.
    ///
    /// **Departures.** The tie rule and the scores are this implementation's. Gains are exact for
    /// whole-number weights; for others, gains that differ only by rounding may come in either order.
    pub struct Modularity {
        /// Start with each class's labelled vertices as one community, adjacent or not.
        // Left out while it is off, so that trials stored without it keep their keys.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        #[schemars(extend("default" = false))]
        pub pool: bool,
    }
}

impl Parameters for Modularity {}

impl Method for Modularity {
    const ABOUT: About = About {
        name: "modularity",
        version: 1,
        summary: "Grows communities from the labelled rows, always by the merge that gains the most modularity.",
        assumes: "Each class is a union of communities, and each community holds a label.",
        cost: "Time close to linear in the edges, and linear memory.",
        source: "Silva and Zhao (2011)",
        graph: GraphUse::Binary,
        exact: true,
        quick_rows: |_, _| 3500,
        // With binary weights, one stray edge lets a small community take a whole cluster.
        labelling_defaults: |_| {
            let graph = Settings::from_iter([("weights".into(), "local".into())]);
            Settings::from_iter([("graph".into(), graph.into())])
        },
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        let (rows, labelled, _) = problem.sizes();
        let held = 32.0 * rows + 50.0 * problem.arcs + 300.0 * labelled;
        let merging = 0.75 * problem.arcs * rows.max(2.0).log2() * SCATTERED;
        let degrees = 8.0 * rows * BYTE + problem.arcs * LOOKUP;
        problem.cost(degrees, held * BYTE + merging)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let graph = setup.graph()?;
        let degrees = graph.degrees();
        if !degrees.iter().sum::<f64>().powi(2).is_finite() {
            return Err(MethodError::Unsuitable(
                "the edge weights are too large to multiply; divide them all by a constant".into(),
            ));
        }
        Ok(Box::new(Prepared {
            graph,
            degrees,
            pool: self.pool,
        }))
    }
}

struct Prepared {
    graph: Arc<Graph>,
    degrees: Vec<f64>,
    pool: bool,
}

impl Classifier for Prepared {
    fn classify(&self, run @ Run { labels, .. }: Run<'_>) -> Result<Outcome, MethodError> {
        let classes = merging::grow(&self.graph, &self.degrees, labels, self.pool, run.progress);
        let mut scores = vec![0.0; classes.len() * labels.class_count()];
        for (row, scores) in scores.chunks_exact_mut(labels.class_count()).enumerate() {
            let Some(own) = classes[row] else { continue };
            for (neighbour, weight) in self.graph.arcs_of(row) {
                if let Some(class) = classes[neighbour].filter(|&class| class != own) {
                    scores[class as usize] += weight / (2.0 * self.degrees[row]);
                }
            }
            // Rounding must not let another class draw level.
            let others: f64 = scores.iter().sum();
            scores[own as usize] = (1.0 - others).max(others.next_up());
        }
        Ok(Outcome::decide(scores, labels, |_| true, Stop::Solved, 0))
    }
}
