//! The sparse matrix αP, with its vertices renumbered so that neighbours lie close in memory.

use semigraph_core::Graph;
use semigraph_core::memory::{prefetch, zeros};
use semigraph_core::vector::vectorised;

use super::panel::{PanelRow, add_scaled, gather};
use crate::BreadthFirst;

/// How many arcs ahead a product starts loading rows.
const LOOKAHEAD: usize = 48;
/// A smaller matrix stays in the cache without help.
const CACHED_BYTES: usize = 1 << 20;

/// αP in compressed rows. Within a row, the arcs to earlier rows come first.
#[derive(Debug)]
pub(super) struct Walk {
    pub(super) alpha: f64,
    pub(super) directed: bool,
    /// The heaviest weight over the lightest.
    pub(super) contrast: f64,
    /// The most steps from the root of a search to a vertex: about the diameter.
    pub(super) depth: u64,
    /// The row of each vertex of the graph.
    pub(super) row_of: Vec<u32>,
    /// The degree of each row.
    pub(super) degrees: Vec<f64>,
    offsets: Vec<usize>,
    earlier_arcs: Vec<u32>,
    targets: Vec<u32>,
    steps: Vec<f64>,
}

impl Walk {
    /// Numbers the vertices breadth first, and copies each row as the search leaves it.
    pub(super) fn new(graph: &Graph, degrees: &[f64], alpha: f64) -> Self {
        let vertices = graph.vertices();
        let mut walk = Self {
            alpha,
            directed: graph.is_directed(),
            contrast: 1.0,
            depth: 0,
            row_of: Vec::new(),
            degrees: Vec::with_capacity(vertices),
            offsets: vec![0; vertices + 1],
            earlier_arcs: Vec::with_capacity(vertices),
            targets: zeros(graph.arcs() + LOOKAHEAD),
            steps: zeros(graph.arcs()),
        };
        let mut search = BreadthFirst::new(graph, &[]);
        let (mut lightest, mut heaviest) = (f64::MAX, 0.0);
        while let Some(vertex) = search.expand_or_jump() {
            let (row, row_of) = (walk.rows(), search.places());
            if let Some(&later) = search.order().get(row + 16) {
                prefetch(graph.weights(later as usize), 0);
                prefetch(graph.weights(later as usize), 8);
                prefetch(degrees, later as usize);
            }
            let neighbours = graph.neighbours(vertex);
            let start = walk.offsets[row];
            let (mut front, mut back) = (start, start + neighbours.len());
            walk.offsets[row + 1] = back;
            let factor = alpha / degrees[vertex];
            for (&neighbour, weight) in neighbours.iter().zip(graph.weights(vertex)) {
                let target = row_of[neighbour as usize];
                (lightest, heaviest) = (weight.min(lightest), weight.max(heaviest));
                let earlier = (target as usize) < row;
                let place = if earlier { front } else { back - 1 };
                front += usize::from(earlier);
                back -= usize::from(!earlier);
                walk.targets[place] = target;
                walk.steps[place] = weight * factor;
            }
            walk.earlier_arcs.push((front - start) as u32);
            walk.degrees.push(degrees[vertex]);
        }
        (walk.row_of, walk.depth) = (search.places().into(), search.depth().into());
        walk.contrast = heaviest / lightest;
        walk
    }

    pub(super) fn rows(&self) -> usize {
        self.degrees.len()
    }

    /// The targets and entries of one row.
    #[inline(always)]
    pub(super) fn arcs(&self, row: usize) -> (&[u32], &[f64]) {
        let span = self.offsets[row]..self.offsets[row + 1];
        (&self.targets[span.clone()], &self.steps[span])
    }

    /// One row of αP `matrix`. Rows are best taken in order.
    #[inline(always)]
    pub(super) fn product<const W: usize>(
        &self,
        row: usize,
        matrix: &[PanelRow<W>],
    ) -> PanelRow<W> {
        let (targets, steps) = self.arcs(row);
        if size_of_val(matrix) <= CACHED_BYTES {
            return gather((targets, steps), matrix);
        }
        let coming = &self.targets[self.offsets[row] + LOOKAHEAD..];
        let mut total = [0.0; W];
        for ((&target, &step), &coming) in targets.iter().zip(steps).zip(coming) {
            prefetch(matrix, coming as usize);
            add_scaled(&mut total, step, &matrix[target as usize]);
        }
        total
    }

    /// One forward and one backward Gauss–Seidel sweep from zero: an approximation of
    /// (I − αP)⁻¹ `residual` from below.
    pub(super) fn relax<const W: usize>(
        &self,
        residual: &[PanelRow<W>],
        result: &mut [PanelRow<W>],
    ) {
        vectorised(
            #[inline(always)]
            || {
                for row in 0..self.rows() {
                    let ((targets, steps), split) =
                        (self.arcs(row), self.earlier_arcs[row] as usize);
                    let mut total = gather((&targets[..split], &steps[..split]), result);
                    add_scaled(&mut total, 1.0, &residual[row]);
                    result[row] = total;
                }
                for row in (0..self.rows()).rev() {
                    let ((targets, steps), split) =
                        (self.arcs(row), self.earlier_arcs[row] as usize);
                    let total = gather((&targets[split..], &steps[split..]), result);
                    add_scaled(&mut result[row], 1.0, &total);
                }
            },
        );
    }
}
