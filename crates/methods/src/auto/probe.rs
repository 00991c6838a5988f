//! What the unlabelled rows say about a fit: are its class sizes and its boundary plausible?

use semigraph_core::Graph;
use semigraph_core::vector::argmax;
use semigraph_graph::algebra::Matrix;
use semigraph_graph::pca::spread_sample;

use crate::Labels;

/// A sample of rows and of the edges at them.
#[derive(Debug, Default)]
pub(super) struct Probe {
    /// The sampled rows and the far ends of their edges, ascending.
    pub(super) rows: Vec<u32>,
    /// The sampled rows, as positions in `rows`.
    sample: Vec<usize>,
    /// Likewise.
    edges: Vec<[usize; 2]>,
}

const SAMPLE: usize = 1500;
const EDGES_PER_ROW: usize = 3;
/// How much the balance of the classes counts; the other two terms count once.
const BALANCE_WEIGHT: f64 = 4.2;
/// The most rows that a probe holds.
pub(super) const MOST_ROWS: usize = SAMPLE * (1 + EDGES_PER_ROW);

impl Probe {
    pub(super) fn new(graph: &Graph) -> Self {
        let sample = spread_sample(graph.vertices(), SAMPLE);
        let edges_at = |&row: &u32| {
            let neighbours = graph.neighbours(row as usize);
            let chosen = spread_sample(neighbours.len(), EDGES_PER_ROW).into_iter();
            // Turning the choice with the row keeps it from favouring some places in the list.
            let turned = move |at: u32| (at as usize + row as usize) % neighbours.len();
            chosen.map(move |at| [row, neighbours[turned(at)]])
        };
        let edges: Vec<[u32; 2]> = sample.iter().flat_map(edges_at).collect();
        let mut rows = [&sample, edges.as_flattened()].concat();
        rows.sort_unstable();
        rows.dedup();
        let position = |row: u32| rows.partition_point(|&other| other < row);
        Self {
            sample: sample.into_iter().map(position).collect(),
            edges: edges.into_iter().map(|edge| edge.map(position)).collect(),
            rows,
        }
    }

    /// The log weight that a fit earns by its `scores` on [`Self::rows`].
    pub(super) fn plausibility(&self, scores: &Matrix, targets: &Labels) -> f64 {
        let predicted: Vec<usize> = scores.iter().map(argmax).collect();
        let mut shares = vec![0.0; targets.class_count()];
        for &at in &self.sample {
            shares[predicted[at]] += 1.0 / self.sample.len() as f64;
        }
        let classes = shares.len() as f64;
        // A fit that gives nearly every row one class is seldom right, however it does on the labels.
        let term = |share: &f64| (share + 0.25 / classes).ln() / classes;
        let balance: f64 = shares.iter().map(term).sum();
        // Labels are usually a fair sample, so the predicted sizes should make their counts likely.
        let likelihood = |(_, class): (usize, usize)| (shares[class] + 0.02 / classes).ln();
        let counts = targets.iter().map(likelihood).sum::<f64>() / (targets.count() as f64).sqrt();
        // A boundary should pass through gaps: it is compared with a random one of the same sizes.
        let is_cut = |&&[a, b]: &&[usize; 2]| predicted[a] != predicted[b];
        let cut = self.edges.iter().filter(is_cut).count();
        let chance =
            (1.0 - shares.iter().map(|share| share * share).sum::<f64>()) * self.edges.len() as f64;
        let gap = ((chance + 1.0) / (cut as f64 + 1.0)).ln();
        BALANCE_WEIGHT * balance + counts + gap
    }
}
