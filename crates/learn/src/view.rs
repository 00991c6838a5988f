//! The rows in a plane, for a picture.

use std::sync::Arc;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use semigraph_core::{Graph, Input, Progress, Quiet};
use semigraph_graph::layout::{self, Point};
use semigraph_graph::{Context, GraphError, Metric};

use crate::settings::plain_graph;

/// More points than this would only hide each other.
const MOST_TABLE_ROWS: usize = 10_000;

/// A place in the plane for every row, or for a sample of a large table's rows.
#[derive(Debug, Clone, PartialEq)]
pub struct View {
    /// The indices of the rows shown, ascending.
    pub rows: Vec<usize>,
    /// Their places.
    pub points: Vec<Point>,
    /// What the places mean.
    pub kind: ViewKind,
}

/// How a [`View`] was made.
#[derive(Debug, Clone, PartialEq)]
pub enum ViewKind {
    /// The two features are the coordinates.
    Features,
    /// Rows lie close to their nearest neighbours.
    Neighbourhoods,
    /// Vertices lie close to those that they are joined to in this network.
    Network(Arc<Graph>),
}

impl View {
    /// A network is laid out by its edges. The sample of a large table favours the `labelled` rows.
    pub fn new(
        input: &Input,
        labelled: &[u32],
        metric: Metric,
        seed: u64,
    ) -> Result<Self, GraphError> {
        Self::cancellable(input, labelled, metric, seed, &())
    }

    pub(crate) fn cancellable(
        input: &Input,
        labelled: &[u32],
        metric: Metric,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self, GraphError> {
        let Some(features) = input.features().filter(|_| input.network().is_none()) else {
            let graph = input.network().ok_or(GraphError::NeedsNetwork)?;
            return Ok(Self {
                rows: (0..graph.vertices()).collect(),
                points: layout::place_cancellable(graph, seed, progress),
                kind: ViewKind::Network(graph.clone()),
            });
        };
        let rows = sample(features.rows(), labelled, seed);
        let shown = features.select(&rows);
        let (points, kind) = if shown.columns() == 2 && !shown.is_sparse() {
            (shown.values().as_chunks().0.to_vec(), ViewKind::Features)
        } else {
            let quiet = Quiet(progress);
            let context = Context::new(shown).with_progress(&quiet);
            let graph = context.graph(&plain_graph(context.input().shape(), metric))?;
            (
                layout::place_cancellable(&graph, seed, progress),
                ViewKind::Neighbourhoods,
            )
        };
        Ok(Self { rows, points, kind })
    }
}

/// Random rows, among them up to a tenth that are there because they are labelled.
fn sample(row_count: usize, labelled: &[u32], seed: u64) -> Vec<usize> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut draw =
        |mut rows: Vec<usize>, count| rows.partial_shuffle(&mut random, count).0.to_vec();
    let labelled = labelled.iter().map(|&row| row as usize).collect();
    let mut rows = draw(labelled, MOST_TABLE_ROWS / 10);
    rows.sort_unstable();
    let others = (0..row_count).filter(|row| rows.binary_search(row).is_err());
    rows.extend(draw(others.collect(), MOST_TABLE_ROWS - rows.len()));
    rows.sort_unstable();
    rows
}
