//! Nearest-neighbour graphs of a table, which are the costliest views.

use std::sync::{Arc, OnceLock};

use semigraph_core::{Graph, Progress, Quiet};
use semigraph_graph::{Context, GraphSpec, Knn, Search};

use crate::MethodError;
use crate::auto::learners::{Fitted, GraphKernel, Learner, Reach, Task};
use crate::auto::space::Coordinates;

/// How many graphs a run may use on so many rows.
pub(in crate::auto) fn graph_budget(rows: usize) -> usize {
    (16_000 / rows.max(1)).max(if rows > 100_000 { 2 } else { 3 })
}

/// In how many coordinates the neighbours are sought.
pub(in crate::auto) fn search_dimensions(rows: usize) -> usize {
    match rows {
        ..=5000 => 256,
        5001..=30_000 => 96,
        30_001..=500_000 => 64,
        _ => 32,
    }
}

/// The graph of `k` neighbours, or of all the others if there are fewer.
pub(in crate::auto) fn recipe(k: usize, rows: usize) -> Knn {
    Knn {
        k: k.min(rows - 1),
        search: if rows > 20_000 {
            Search::Approximate
        } else {
            Search::Exact
        },
        ..Knn::default()
    }
}

/// A context in which graphs on these coordinates share one neighbour search.
pub(super) fn searching<'a>(
    parent: &Context<'a>,
    coordinates: &Coordinates,
) -> Result<Context<'a>, MethodError> {
    Ok(parent.derived(coordinates.table(None, search_dimensions(coordinates.rows()))?))
}

/// A graph that is built by the first run that wants it.
pub(super) struct Deferred {
    pub coordinates: Coordinates,
    pub k: usize,
    pub kernel: OnceLock<GraphKernel>,
}

impl Deferred {
    fn graph(&self, progress: &dyn Progress) -> Result<Arc<Graph>, MethodError> {
        let rows = self.coordinates.rows();
        let table = self.coordinates.table(None, search_dimensions(rows))?;
        let quiet = Quiet(progress);
        Ok(Context::new(table)
            .with_progress(&quiet)
            .graph(&GraphSpec::Knn(recipe(self.k, rows)))?)
    }
}

impl Learner for Deferred {
    fn fit<'a>(&'a self, task: &'a Task<'a>) -> Result<Fitted<'a>, MethodError> {
        if let Some(kernel) = self.kernel.get() {
            return kernel.fit(task);
        }
        // Built outside the lock: a thread of the pool that waited there could be the one to do the work.
        let kernel = GraphKernel::new(&*self.graph(task.progress)?, Reach::Long, task.progress);
        self.kernel.get_or_init(|| kernel).fit(task)
    }
}
