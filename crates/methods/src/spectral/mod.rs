//! Methods that work in the smoothest eigenvectors of the graph.
//!
//! Each component of the graph gets its own eigenvectors and chooses among the classes that are
//! labelled in it. Otherwise small components would use up the eigenvectors, in an arbitrary basis.

mod cluster_kernel;
mod eigenmaps;
mod sgt;

use std::sync::Arc;

pub use cluster_kernel::{ClusterKernel, Transfer};
pub use eigenmaps::Eigenmaps;
use semigraph_core::Graph;
use semigraph_graph::Context;
use semigraph_graph::algebra::Spectrum;
pub use sgt::Sgt;

use crate::reduce::{
    Pieces, Scores, {self},
};
use crate::{Classifier, Labels, MethodCost, MethodError, Problem};

/// The eigenvectors that are prepared when their number is to follow that of the classes, which
/// only a run knows.
const FOR_ANY_CLASSES: usize = 32;

/// A classifier that applies `rule` to at least `count` eigenpairs of each component, whose vertices
/// get loops of weight `loops`.
fn classifier(
    context: &Context,
    graph: &Arc<Graph>,
    (loops, count): (f64, usize),
    rule: impl Fn(&Spectrum, &Labels) -> Result<Scores, MethodError> + Send + Sync + 'static,
) -> Result<Box<dyn Classifier>, MethodError> {
    let count = rounded_up(count).min(graph.vertices());
    let spectra = context.shared(&format!("spectra {loops} {count}"), Some(graph), || {
        let spectra = Pieces::new(graph, |piece| Spectrum::new(piece, loops, count));
        spectra.map(|spectra| (spectra, 8 * graph.vertices() * count))
    })?;
    reduce::classifier(move |labels| {
        spectra.score(labels, |spectrum, labels| match spectrum.pairs.converged {
            true => rule(spectrum, labels),
            false => Ok(rule(spectrum, labels)?.after(0, false)),
        })
    })
}

/// The cost of such a classifier, whose rule takes `seconds`.
fn cost(problem: &Problem, count: usize, seconds: f64) -> MethodCost {
    let rows = problem.shape.rows;
    let embedding = 8.0 * rows as f64 * count.min(rows) as f64;
    MethodCost {
        prepare: Spectrum::cost(rows, problem.arcs, rounded_up(count)),
        run: problem.run_cost(embedding + 8.0 * (problem.labelled as f64).powi(2), seconds),
    }
}

/// Similar counts share one computation. What a candidate gets must not depend on which others ran.
fn rounded_up(count: usize) -> usize {
    count.next_multiple_of(16)
}
