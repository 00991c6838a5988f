//! What the unlabelled rows say about a fit: are its class sizes and its boundary plausible?

use itertools::Itertools;
use semigraph_core::Graph;
use semigraph_core::vector::argmax;
use semigraph_graph::algebra::Matrix;
use semigraph_graph::pca::spread_sample;
use semigraph_graph::{Context, Metric, Search};

use super::space::Coordinates;
use crate::{Labels, MethodError};

/// A sample of rows and of the edges at them.
#[derive(Debug, Default)]
pub(super) struct Probe {
    /// The sampled rows and the far ends of their edges, ascending.
    pub rows: Vec<u32>,
    /// The sampled rows, as positions in `rows`.
    sample: Vec<usize>,
    /// Likewise.
    edges: Vec<[usize; 2]>,
}

/// The evidence for a fit from the classes that it gives the sample.
#[derive(Debug, Clone, Copy)]
pub(super) struct Plausibility {
    /// √labels × the divergence of their sizes from the labels' shares.
    pub mismatch: f64,
    /// The log of how many times fewer edges its boundary cuts than a random one of the same sizes.
    pub gap: f64,
}

const TABLE_SAMPLE: usize = 1500;
const NETWORK_SAMPLE: usize = 800;
const EDGES_PER_ROW: usize = 3;
/// The most rows that a probe holds.
pub(super) const MOST_ROWS: usize = NETWORK_SAMPLE * (1 + EDGES_PER_ROW);

impl Probe {
    /// Joins each sampled row to some of its nine nearest in the sample.
    pub fn of_table(context: &Context, reference: &Coordinates) -> Result<Self, MethodError> {
        let rows = spread_sample(reference.rows(), TABLE_SAMPLE);
        let among = context.derived(reference.table(Some(&rows), usize::MAX)?);
        let nearest = among.neighbours(Metric::EUCLIDEAN, Search::Exact, 9.min(rows.len() - 1))?;
        let edges_at = |at: usize| {
            nearest
                .of(at)
                .iter()
                .rev()
                .step_by(3)
                .map(move |other| [at, other.row as usize])
        };
        Ok(Self {
            edges: (0..rows.len()).flat_map(edges_at).collect(),
            sample: (0..rows.len()).collect(),
            rows,
        })
    }

    pub fn of_network(graph: &Graph) -> Self {
        let sample = spread_sample(graph.vertices(), NETWORK_SAMPLE);
        let edges_at = |&row: &u32| {
            let neighbours = graph.neighbours(row as usize);
            let chosen = spread_sample(neighbours.len(), EDGES_PER_ROW).into_iter();
            // Turning the choice with the row keeps it from favouring some places in the list.
            let turned = move |at: u32| (at as usize + row as usize) % neighbours.len();
            chosen.map(move |at| [row, neighbours[turned(at)]])
        };
        let edges = sample.iter().flat_map(edges_at).collect_vec();
        let rows = sample.iter().chain(edges.as_flattened());
        let rows = rows.copied().sorted().dedup().collect_vec();
        let position = |row: u32| rows.partition_point(|&other| other < row);
        Self {
            sample: sample.into_iter().map(position).collect(),
            edges: edges.into_iter().map(|edge| edge.map(position)).collect(),
            rows,
        }
    }

    /// Judges a fit by its `scores` on [`Self::rows`].
    pub fn plausibility(&self, scores: &Matrix, labels: &Labels) -> Plausibility {
        let predicted = scores.iter().map(argmax).collect_vec();
        let mut shares = vec![0.0; labels.class_count()];
        for &at in &self.sample {
            shares[predicted[at]] += 1.0 / self.sample.len() as f64;
        }
        let (floor, total) = (0.02 / shares.len() as f64, labels.count() as f64);
        let term = |(share, count): (&f64, usize)| {
            count as f64 * ((count as f64 / total + floor) / (share + floor)).ln()
        };
        let is_cut = |&&[a, b]: &&[usize; 2]| predicted[a] != predicted[b];
        let cut = self.edges.iter().filter(is_cut).count();
        let chance =
            (1.0 - shares.iter().map(|share| share * share).sum::<f64>()) * self.edges.len() as f64;
        Plausibility {
            mismatch: shares
                .iter()
                .zip(labels.per_class())
                .map(term)
                .sum::<f64>()
                .max(0.0)
                / total.sqrt(),
            gap: ((chance + 1.0) / (cut as f64 + 1.0)).ln(),
        }
    }
}
