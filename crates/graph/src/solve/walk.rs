//! The sparse matrix αP, with its vertices renumbered so that neighbours lie close in memory.

use std::ops::Range;

use rayon::prelude::*;
use semigraph_core::memory::{prefetch, zeros};
use semigraph_core::vector::vectorised;
use semigraph_core::{Graph, Progress};

use super::scattered::{BAND_ROWS, Scattered};
use crate::BreadthFirst;
use crate::algebra::panel::{BLOCK_ROWS, PanelRow, add_scaled, each, gather, total};

/// How many arcs ahead a product starts loading rows.
const LOOKAHEAD: usize = 48;
/// A smaller matrix stays in the cache without help.
const CACHED_BYTES: usize = 1 << 20;
/// There, this many rows are taken in the order of their lengths, so that the CPU foresees where each ends.
const WINDOW: usize = 512;

/// αP in compressed rows. Within a row, the arcs to earlier rows come first.
#[derive(Debug)]
pub(super) struct Walk {
    pub(super) alpha: f64,
    pub(super) directed: bool,
    /// The heaviest weight over the lightest.
    pub(super) contrast: f64,
    /// The most steps from the root of a search to a vertex: about the diameter.
    pub(super) depth: u64,
    /// The rows of the largest component, if the graph is undirected.
    pub(super) largest_component: Range<usize>,
    /// The row of each vertex of the graph.
    pub(super) row_of: Vec<u32>,
    /// The degree of each row.
    pub(super) degrees: Vec<f64>,
    offsets: Vec<usize>,
    earlier_arcs: Vec<u32>,
    targets: Vec<u32>,
    steps: Vec<f64>,
    /// The rows, each [`WINDOW`] sorted by length; empty if no panel would stay in the cache.
    by_length: Vec<u32>,
    /// The same matrix, if the numbering leaves many neighbours far apart.
    scattered: Option<Scattered>,
}

impl Walk {
    /// Numbers the vertices breadth first, and copies each row as the search leaves it.
    pub(super) fn new(graph: &Graph, degrees: &[f64], alpha: f64, progress: &dyn Progress) -> Self {
        let vertices = graph.vertices();
        let mut walk = Self {
            alpha,
            directed: graph.is_directed(),
            contrast: 1.0,
            depth: 0,
            largest_component: 0..0,
            row_of: Vec::new(),
            degrees: Vec::with_capacity(vertices),
            offsets: vec![0; vertices + 1],
            earlier_arcs: Vec::with_capacity(vertices),
            targets: zeros(graph.arcs() + LOOKAHEAD),
            steps: zeros(graph.arcs()),
            by_length: Vec::new(),
            scattered: None,
        };
        let mut search = BreadthFirst::new(graph, &[]);
        let (mut lightest, mut heaviest) = (f64::MAX, 0.0);
        let (mut component, mut far_arcs) = (0, 0);
        while let Some(vertex) = search.expand_or_jump() {
            let (row, row_of) = (walk.rows(), search.places());
            if row % BLOCK_ROWS == 0 {
                progress.stop_if_cancelled();
                progress.advance(row as f64 / vertices as f64);
            }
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
                far_arcs += usize::from(row.abs_diff(target as usize) > BAND_ROWS);
                walk.targets[place] = target;
                walk.steps[place] = weight * factor;
            }
            walk.earlier_arcs.push((front - start) as u32);
            walk.degrees.push(degrees[vertex]);
            if walk.rows() == search.order().len() {
                if walk.rows() - component > walk.largest_component.len() {
                    walk.largest_component = component..walk.rows();
                }
                component = walk.rows();
            }
        }
        (walk.row_of, walk.depth) = (search.places().into(), search.depth().into());
        walk.contrast = heaviest / lightest;
        if vertices * size_of::<PanelRow<2>>() <= CACHED_BYTES {
            let mut rows: Vec<u32> = (0..vertices as u32).collect();
            for window in rows.chunks_mut(WINDOW) {
                window.sort_by_key(|&row| walk.arcs(row as usize).0.len());
            }
            walk.by_length = rows;
        } else if 4 * far_arcs > graph.arcs() {
            walk.scattered = Some(Scattered::new(vertices, |row| walk.arcs(row)));
        }
        walk
    }

    /// Whether the graph is large, and no numbering keeps its neighbours close.
    pub(super) fn is_scattered(&self) -> bool {
        self.scattered.is_some()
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

    /// Sets `image` to (I − αP) `input`, zero on pinned rows, and returns Σ degree × input × image.
    pub(super) fn multiply<const W: usize>(
        &self,
        pinned: &[bool],
        input: &[PanelRow<W>],
        image: &mut [PanelRow<W>],
    ) -> PanelRow<W> {
        let length = if self.is_scattered() {
            BAND_ROWS
        } else {
            BLOCK_ROWS
        };
        let block = |(number, image): (usize, &mut [PanelRow<W>])| {
            let first = number * length;
            match &self.scattered {
                Some(scattered) => scattered.multiply(number, input, image),
                None => self.gather_rows(first, input, image),
            }
            let known = input[first..].iter().zip(&pinned[first..]);
            let rows = image.iter_mut().zip(known).zip(&self.degrees[first..]);
            vectorised(
                #[inline(always)]
                || {
                    let mut sum = [0.0; W];
                    for ((image, (&own, &pinned)), degree) in rows {
                        let result = each(|lane| own[lane] - image[lane]);
                        *image = if pinned { [0.0; W] } else { result };
                        sum = each(|lane| sum[lane] + degree * own[lane] * image[lane]);
                    }
                    sum
                },
            )
        };
        let blocks = image.par_chunks_mut(length).enumerate();
        total(&blocks.map(block).collect::<Vec<_>>())
    }

    /// Sets `result` to the rows of αP `input` from `first` on.
    fn gather_rows<const W: usize>(
        &self,
        first: usize,
        input: &[PanelRow<W>],
        result: &mut [PanelRow<W>],
    ) {
        vectorised(
            #[inline(always)]
            || {
                if size_of_val(input) <= CACHED_BYTES {
                    for &row in &self.by_length[first..first + result.len()] {
                        result[row as usize - first] = gather(self.arcs(row as usize), input);
                    }
                    return;
                }
                for (row, result) in (first..).zip(result) {
                    let (targets, steps) = self.arcs(row);
                    let coming = &self.targets[self.offsets[row] + LOOKAHEAD..];
                    let mut total = [0.0; W];
                    for ((&target, &step), &coming) in targets.iter().zip(steps).zip(coming) {
                        prefetch(input, coming as usize);
                        add_scaled(&mut total, step, &input[target as usize]);
                    }
                    *result = total;
                }
            },
        );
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
