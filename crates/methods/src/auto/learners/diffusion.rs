//! Diffusion on a nearest-neighbour graph, which is coarsened as far as the labels allow.
//!
//! Between few labels the solution is smooth, so groups of close rows can share one value. That is
//! several times quicker than the whole graph, and no less accurate.

use std::sync::{Arc, OnceLock};

use semigraph_core::{Graph, Progress};

use super::{Fitted, GraphKernel, Learner, Reach, Task};
use crate::MethodError;
use crate::communities::Coarsening;

pub(in crate::auto) struct Diffusion {
    graph: Arc<Graph>,
    /// Ever coarser.
    coarsenings: Vec<Coarsening>,
    /// That of the graph itself, and one for each coarsening. Each waits for the first run that wants it.
    kernels: Vec<OnceLock<GraphKernel>>,
}

/// A coarse graph has at least so many vertices, in all and for each label.
const FEWEST_GROUPS: usize = 600;
const GROUPS_PER_LABEL: usize = 2;
/// Larger groups would swallow small classes.
const MOST_ROWS_PER_GROUP: usize = 32;
/// A step that leaves more than a third of the vertices is not worth trying.
const LEAST_SHRINKAGE: usize = 3;

/// About how many vertices the diffusion among so many rows and labels runs on.
pub(in crate::auto) fn coarse_vertices(rows: usize, labels: usize) -> usize {
    rows.min(LEAST_SHRINKAGE * fewest_groups(rows, labels))
}

fn fewest_groups(rows: usize, labels: usize) -> usize {
    (rows / MOST_ROWS_PER_GROUP).max(FEWEST_GROUPS.max(GROUPS_PER_LABEL * labels))
}

impl Diffusion {
    pub fn new(graph: Arc<Graph>, progress: &dyn Progress) -> Self {
        let (mut coarsenings, mut vertices) = (Vec::<Coarsening>::new(), graph.vertices());
        let fewest = fewest_groups(vertices, 0);
        while vertices >= LEAST_SHRINKAGE * fewest {
            let next = match coarsenings.last() {
                Some(last) => last.coarser(progress),
                None => Coarsening::new(&graph, progress),
            };
            if !(fewest..vertices * 3 / 4).contains(&next.graph.vertices()) {
                break;
            }
            vertices = next.graph.vertices();
            coarsenings.push(next);
        }
        let diffusion = Self {
            kernels: (0..=coarsenings.len()).map(|_| OnceLock::new()).collect(),
            graph,
            coarsenings,
        };
        if diffusion.coarsenings.is_empty() {
            // Every run wants this one, and runs side by side would each build it.
            diffusion.kernel(0, progress);
        }
        diffusion
    }

    fn kernel(&self, labels: usize, progress: &dyn Progress) -> &GraphKernel {
        let fewest = fewest_groups(self.graph.vertices(), labels);
        let depth = (self.coarsenings).partition_point(|it| it.graph.vertices() >= fewest);
        self.kernels[depth].get().unwrap_or_else(|| {
            // Built outside the lock: a thread of the pool that waited there could be the one to do the work.
            let kernel = match self.coarsenings[..depth].last() {
                Some(coarsening) => GraphKernel::coarse(&self.graph, coarsening, progress),
                None => GraphKernel::new(&self.graph, Reach::Long, progress),
            };
            self.kernels[depth].get_or_init(|| kernel)
        })
    }
}

impl Learner for Diffusion {
    fn fit<'a>(&'a self, task: &'a Task<'a>) -> Result<Fitted<'a>, MethodError> {
        self.kernel(task.labels.count(), task.progress).fit(task)
    }
}
