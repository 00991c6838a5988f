use std::sync::Arc;

use schemars::JsonSchema;
use semigraph_core::parameters::Parameters;
use semigraph_core::{Cost, Graph};
use semigraph_graph::solve::{Diffusion, Seeds};
use serde::{Deserialize, Serialize};

use crate::reduce::edges_from;
use crate::{
    About, Classifier, GraphUse, Method, MethodCost, MethodError, Outcome, Problem, Run, Setup,
    linear,
};

/// The quadratic criterion with class mass regularisation (Belkin, Matveeva and Niyogi 2004;
/// Delalleau, Bengio and Le Roux 2005).
///
/// **Rule.** F minimises the squared error on the labelled rows plus μ times its roughness and a
/// small ridge: (J + μL + μεD)F = Y, where J marks the labelled rows. Each class's scores are then
/// rescaled to its share of the labels.
///
/// **Defaults.** `mu` = 0.01 and `epsilon` = 10⁻⁶.
///
/// **Cost.** One [`Diffusion`] system per run. F is the harmonic solution once each label is moved
/// to a new vertex, joined to its row by an edge of weight 1/μ.
///
/// **Departures.** The ridge is εD instead of εI, so that it cannot swamp small weights; the new
/// edges count towards D. A row with no label in its component is unreached.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct QuadraticCriterion {
    /// The weight of smoothness against fitting the labels; near 0 this is `label-propagation`.
    #[schemars(range(min = 1e-9, max = 1e6))]
    pub mu: f64,
    /// The ridge, relative to a row's degree, which pulls scores towards 0 far from the labels.
    #[schemars(range(min = 1e-9, max = 1000))]
    pub epsilon: f64,
    /// Rescale each class's scores to its share of the labels.
    pub class_mass: bool,
}

impl Default for QuadraticCriterion {
    fn default() -> Self {
        Self {
            mu: 0.01,
            epsilon: 1e-6,
            class_mass: true,
        }
    }
}

impl Parameters for QuadraticCriterion {}

impl Method for QuadraticCriterion {
    const ABOUT: About = About {
        name: "quadratic-criterion",
        version: 1,
        summary: "Label propagation whose labels may yield to their neighbours, with each class rescaled to its share of the labels (QC + CMR).",
        assumes: "Few edges cross between classes, and the labels show the classes' true shares.",
        cost: "One linear system per run: about 100 passes over the edges, or a factorisation if the graph is dense or small.",
        source: "Belkin, Matveeva and Niyogi (2004); Delalleau, Bengio and Le Roux (2005)",
        graph: GraphUse::Weighted,
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        let MethodCost { prepare, run } = linear::cost(problem, false, problem.labelled);
        MethodCost {
            prepare: Cost::default(),
            run: Cost {
                bytes: prepare.bytes + run.bytes + 40.0 * problem.arcs,
                seconds: prepare.seconds + run.seconds + 4e-8 * problem.arcs,
            },
        }
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        Ok(Box::new(Prepared(self.clone(), setup.graph()?)))
    }
}

struct Prepared(QuadraticCriterion, Arc<Graph>);

impl Classifier for Prepared {
    fn classify(&self, Run { labels, .. }: Run<'_>) -> Result<Outcome, MethodError> {
        let Self(method, graph) = self;
        let rows = graph.vertices();
        let anchors: Vec<u32> = (rows as u32..).take(labels.count()).collect();
        let tethers = labels.rows().iter().zip(&anchors);
        let edges = (0..rows).flat_map(|from| edges_from(graph, from));
        let edges = edges.chain(tethers.map(|(&row, &anchor)| (row, anchor, method.mu.recip())));
        let tethered = Graph::undirected(rows + anchors.len(), edges)?;
        let system = Diffusion::new(&tethered, 1.0 / (1.0 + method.epsilon))?;
        let mut solution = system.interpolate(Seeds {
            rows: &anchors,
            ..linear::seeds(labels, &linear::one_hot(labels, |_| 1.0))
        })?;
        solution.values.truncate(rows * labels.class_count());
        Ok(linear::finish(solution, labels, method.class_mass))
    }
}
