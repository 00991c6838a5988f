//! Self-training of the nearest-neighbour rule, which is Prim's algorithm started from the labels.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use semigraph_core::{Graph, Progress};
use semigraph_graph::algebra::Matrix;
use semigraph_graph::{Context, GraphError, GraphSpec, Knn, Metric, Weights};

use crate::Labels;
use crate::reduce::Scores;

/// The minimum spanning tree of the rows.
pub(super) struct Tree {
    graph: Arc<Graph>,
    /// The squared length of each arc, by vertex.
    squares: Vec<Vec<f64>>,
}

impl Tree {
    pub(super) fn new(context: &Context, metric: Metric) -> Result<Self, GraphError> {
        // Nearest neighbours, then the shortest edges between components: Borůvka's algorithm.
        let graph = context.graph(&GraphSpec::Knn(Knn {
            k: 1,
            weights: Weights::Binary,
            metric,
            connect: true,
            ..Knn::default()
        }))?;
        let space = context.space(metric)?;
        let squares = |from: usize| {
            let square = |(to, _)| space.squared_distance_at(space.separation(from, to));
            graph.arcs_of(from).map(square).collect()
        };
        Ok(Self {
            squares: (0..graph.vertices()).map(squares).collect(),
            graph,
        })
    }

    /// The adopting class scores 1. Another scores (g/g_c)⁸, just short of 1 at most, where g_c is
    /// the widest gap on the way to its labels and g that for the adopting class.
    pub(super) fn scores(&self, labels: &Labels, progress: &dyn Progress) -> Scores {
        let adopted = self.grow(labels.iter());
        let mut scores = Matrix::zeros(labels.row_count(), labels.class_count());
        for class in 0..labels.class_count() {
            progress.stop_if_cancelled();
            let alone = self.grow(labels.iter().filter(|label| label.1 == class));
            for ((scores, adopted), alone) in scores.iter_mut().zip(&adopted).zip(alone) {
                scores[class] = match adopted.0 == class {
                    true => 1.0,
                    // `min` also replaces the 0/0 of duplicates.
                    false => (adopted.1 / alone.1).powi(4).min(1.0_f64.next_down()),
                };
            }
        }
        Scores::solved(scores)
    }

    /// Each row's class and the squared widest gap that it came across. On a tie the lower row is
    /// adopted first, by the lower row.
    fn grow(&self, seeds: impl Iterator<Item = (usize, usize)>) -> Vec<(usize, f64)> {
        const WAITING: usize = usize::MAX;
        let mut rows = vec![(WAITING, 0.0); self.squares.len()];
        let mut offers = BinaryHeap::new();
        let offers_of = |from: usize| {
            let arcs = self.graph.neighbours(from).iter().zip(&self.squares[from]);
            // Lengths are never negative, so their bits order as they do.
            arcs.map(move |(&to, square)| Reverse((square.to_bits(), to, from as u32)))
        };
        for (row, class) in seeds {
            rows[row].0 = class;
            offers.extend(offers_of(row));
        }
        while let Some(Reverse((square, to, from))) = offers.pop() {
            let (to, (class, widest)) = (to as usize, rows[from as usize]);
            if rows[to].0 == WAITING {
                rows[to] = (class, f64::from_bits(square).max(widest));
                offers.extend(offers_of(to).filter(|offer| offer.0.1 != from));
            }
        }
        rows
    }
}
