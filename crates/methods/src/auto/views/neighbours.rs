//! Nearest-neighbour graphs of a table, which are the costliest views.

use std::sync::{Arc, OnceLock};

use semigraph_core::{Graph, Progress, Quiet};
use semigraph_graph::{Context, GraphSpec, Knn, Search};

use crate::MethodError;
use crate::auto::learners::{Diffusion, Fitted, Learner, Task};
use crate::auto::space::Coordinates;

/// Up to this many rows, nothing that the views need takes long.
pub(in crate::auto) const FEW_ROWS: usize = 3000;

/// How many graphs a run may use on so many rows.
pub(in crate::auto) fn graph_budget(rows: usize) -> usize {
    (16_000 / rows.max(1)).max(if rows > 100_000 { 2 } else { 3 })
}

/// In how many coordinates the neighbours are sought.
pub(in crate::auto) fn search_dimensions(rows: usize) -> usize {
    let limits = [(FEW_ROWS, 256), (5000, 128), (30_000, 96), (500_000, 64)];
    let fitting = limits.into_iter().find(|limit| rows <= limit.0);
    fitting.map_or(32, |limit| limit.1)
}

/// The graph of `k` neighbours, or of all the others if there are fewer.
pub(in crate::auto) fn recipe(k: usize, rows: usize) -> Knn {
    Knn {
        k: k.min(rows - 1),
        search: Search::for_labelling(rows),
        ..Knn::default()
    }
}

/// A context in which graphs on these coordinates share one neighbour search.
pub(super) fn searching<'a>(
    parent: &Context<'a>,
    coordinates: &Coordinates,
    progress: &'a dyn Progress,
) -> Result<Context<'a>, MethodError> {
    let table = coordinates.table(None, search_dimensions(coordinates.rows()))?;
    Ok(parent.derived(table).with_progress(progress))
}

/// A diffusion that is set up by the first run that wants it.
pub(super) struct Deferred {
    origin: Origin,
    diffusion: OnceLock<Diffusion>,
}

/// What its graph comes from.
pub(super) enum Origin {
    /// A search that is done already.
    Built(Arc<Graph>),
    /// A search for so many neighbours.
    Search(Coordinates, usize),
}

impl Deferred {
    pub fn new(origin: Origin) -> Self {
        Self {
            origin,
            diffusion: OnceLock::new(),
        }
    }

    fn graph(&self, progress: &dyn Progress) -> Result<Arc<Graph>, MethodError> {
        let (coordinates, k) = match &self.origin {
            Origin::Built(graph) => return Ok(graph.clone()),
            Origin::Search(coordinates, k) => (coordinates, *k),
        };
        let rows = coordinates.rows();
        let table = coordinates.table(None, search_dimensions(rows))?;
        let quiet = Quiet(progress);
        Ok(Context::new(table)
            .with_progress(&quiet)
            .graph(&GraphSpec::Knn(recipe(k, rows)))?)
    }
}

impl Learner for Deferred {
    fn fit<'a>(&'a self, task: &'a Task<'a>) -> Result<Fitted<'a>, MethodError> {
        if let Some(diffusion) = self.diffusion.get() {
            return diffusion.fit(task);
        }
        // Built outside the lock: a thread of the pool that waited there could be the one to do the work.
        let diffusion = Diffusion::new(self.graph(task.progress)?, task.progress);
        self.diffusion.get_or_init(|| diffusion).fit(task)
    }
}
