use std::sync::Arc;

use semigraph_core::Part;
use semigraph_graph::solve::{Diffusion, Role, Seeds};

use crate::linear;
use crate::prelude::*;

parameter_struct! {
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
    pub struct QuadraticCriterion {
        /// The weight of smoothness against fitting the labels; near 0 this is `label-propagation`.
        #[schemars(range(min = 1e-9, max = 1e6))]
        pub mu: f64 = 0.01,
        /// The ridge, relative to a row's degree, which pulls scores towards 0 far from the labels.
        #[schemars(range(min = 1e-9, max = 1000))]
        pub epsilon: f64 = 1e-6,
        /// Rescale each class's scores to its share of the labels.
        pub class_mass: bool = true,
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
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        let MethodCost { prepare, run } = linear::cost(problem, false, problem.labelled);
        let copy = problem.arcs * (40.0 * BYTE + 2.0 * SCATTERED);
        problem.cost(Cost::default(), copy + prepare + run)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        Ok(Box::new(Prepared(self.clone(), setup.graph()?)))
    }
}

struct Prepared(QuadraticCriterion, Arc<Graph>);

impl Classifier for Prepared {
    fn classify(&self, run: Run<'_>) -> Result<Outcome, MethodError> {
        let (Self(method, graph), labels) = (self, run.labels);
        let rows = graph.vertices();
        let anchors: Vec<u32> = (rows as u32..).take(labels.count()).collect();
        let tethers = labels.rows().iter().zip(&anchors);
        let edges = graph.weighted_edges();
        let edges = edges.chain(tethers.map(|(&row, &anchor)| (row, anchor, method.mu.recip())));
        let tethered = Graph::undirected(rows + anchors.len(), edges)?;
        let alpha = 1.0 / (1.0 + method.epsilon);
        let system =
            Diffusion::cancellable(&tethered, alpha, None, &Part::of(run.progress, 0..1, 5))?;
        let pins = Seeds {
            rows: &anchors,
            values: &linear::one_hot(labels, |_| 1.0).values,
            columns: labels.class_count(),
        };
        let mut solution = system.solve(pins, Role::Pins, &Part::of(run.progress, 1..5, 5))?;
        solution.values.truncate(rows * labels.class_count());
        Ok(linear::finish(solution, labels, method.class_mass))
    }
}
