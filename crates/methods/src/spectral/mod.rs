//! Methods that work in the smoothest eigenvectors of the graph.
//!
//! Each component of the graph gets its own eigenvectors and chooses among the classes that are
//! labelled in it. Otherwise small components would use up the eigenvectors, in an arbitrary basis.

mod cluster_kernel;
mod eigenmaps;
mod sgt;

pub use cluster_kernel::{ClusterKernel, Transfer};
pub use eigenmaps::Eigenmaps;

use semigraph_graph::algebra::Spectrum;
pub use sgt::Sgt;

use crate::prelude::*;
use crate::reduce::{self, Pieces, Scores};

/// The eigenvectors that are prepared when their number is to follow that of the classes, which
/// only a run knows.
const FOR_ANY_CLASSES: usize = 32;

/// A classifier that applies `rule` to at least `count` eigenpairs of each component, whose vertices
/// get loops of weight `loops`.
fn classifier(
    setup: Setup<'_>,
    (loops, count): (f64, usize),
    rule: impl Fn(&Spectrum, &Labels, &dyn Progress) -> Result<Scores, MethodError>
    + Send
    + Sync
    + 'static,
) -> Result<Box<dyn Classifier>, MethodError> {
    let (context, graph) = (setup.context, &setup.graph()?);
    let count = rounded_up(count).min(graph.vertices());
    let spectra = context.shared(&format!("spectra {loops} {count}"), Some(graph), || {
        let spectra = Pieces::new(graph, |piece| {
            Spectrum::new(piece, loops, count, context.progress())
        });
        spectra.map(|spectra| (spectra, 8 * graph.vertices() * count))
    })?;
    reduce::classifier(move |labels, progress| {
        spectra.score(labels, |spectrum, labels| match spectrum.pairs.converged {
            true => rule(spectrum, labels, progress),
            false => Ok(rule(spectrum, labels, progress)?.after(0, false)),
        })
    })
}

/// The cost of such a classifier, whose rule takes this `work`.
fn cost(problem: &Problem, count: usize, work: Cost) -> MethodCost {
    let rows = problem.shape.rows;
    let embedding = 8.0 * rows as f64 * count.min(rows) as f64;
    let held = (embedding + 8.0 * (problem.labelled as f64).powi(2)) * BYTE;
    let prepare = Spectrum::cost(rows, problem.arcs, rounded_up(count));
    problem.cost(prepare, held + work)
}

/// Similar counts share one computation. What a candidate gets must not depend on which others ran.
fn rounded_up(count: usize) -> usize {
    count.next_multiple_of(16)
}
