//! Rows that are unlike every labelled one. No method can know their class, whatever it scores them.

use itertools::Itertools;
use rayon::prelude::*;
use semigraph_core::{Graph, Progress};
use semigraph_graph::Space;
use semigraph_graph::pca::spread_sample;
use semigraph_methods::Labels;
use serde::{Deserialize, Serialize};

use super::clusters::{self, Cluster, NARROW_NECK};

/// What is left of the confidence in a cluster without a label, which may or may not be a new class.
const IN_CLUSTER: f32 = 0.5;
/// A row of this familiarity or less is worth a warning.
pub(crate) const NOTABLE: f64 = 0.5;
/// A row is far from this many times the [`Horizon::reach`] on.
const FAR: f64 = 1.5;
/// The labels, and the rows, that distances are sampled from.
const SAMPLE: usize = 200;

/// How new the rows of a data set are.
#[derive(Debug, Clone)]
pub(crate) struct Novelty {
    /// From 0 to 1 for each row: the chance, roughly, that the labels speak for it.
    pub familiarity: Vec<f32>,
    pub clusters: Vec<Cluster>,
    pub horizon: Option<Horizon>,
}

/// How far from the labels a row may lie and still be ordinary.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Horizon {
    /// Labelled rows, such that no other is far from all of them.
    pub landmarks: Vec<u32>,
    /// Nine in ten of the landmarks, and half of the rows, have a landmark within this distance.
    pub reach: f64,
}

impl Novelty {
    /// From the features, an undirected graph, or both.
    pub fn new(
        space: Option<&Space>,
        graph: Option<&Graph>,
        given: &Labels,
        progress: &dyn Progress,
    ) -> Self {
        let mut clusters = graph.map_or_default(|graph| clusters::without_label(graph, given));
        let horizon = space.and_then(|space| Horizon::new(space, given, &clusters));
        let measured = horizon.as_ref().zip(space);
        clusters.retain(|cluster| match measured {
            Some((horizon, space)) => horizon.sets_apart(space, cluster, given),
            None => cluster.neck <= NARROW_NECK,
        });
        let of_row = |row| {
            if row % 256 == 0 {
                progress.stop_if_cancelled();
            }
            measured.map_or(1.0, |(horizon, space)| {
                horizon.familiarity(space, row) as f32
            })
        };
        let rows = (0..given.row_count()).into_par_iter().with_min_len(256);
        let mut familiarity: Vec<f32> = rows.map(of_row).collect();
        for &row in clusters.iter().flat_map(|cluster| &cluster.rows) {
            familiarity[row] = familiarity[row].min(IN_CLUSTER);
        }
        given.iter().for_each(|(row, _)| familiarity[row] = 1.0);
        Self {
            familiarity,
            clusters,
            horizon,
        }
    }

    /// Stops distance from counting against a row whose features only stand in for missing ones.
    pub fn spare(&mut self, row: usize) {
        self.familiarity[row] = if self.is_clustered(row) {
            IN_CLUSTER
        } else {
            1.0
        };
    }

    fn is_clustered(&self, row: usize) -> bool {
        self.clusters
            .iter()
            .any(|it| it.rows.binary_search(&row).is_ok())
    }

    /// The rows outside the clusters that are notably unfamiliar, the least familiar first.
    pub fn far_rows(&self) -> impl Iterator<Item = usize> {
        let far = self
            .familiarity
            .iter()
            .positions(|&chance| f64::from(chance) <= NOTABLE);
        let far = far.filter(|&row| !self.is_clustered(row));
        far.sorted_by(|&a, &b| self.familiarity[a].total_cmp(&self.familiarity[b]))
    }
}

impl Horizon {
    /// `None` if the labelled rows and most others are one point.
    fn new(space: &Space, given: &Labels, clusters: &[Cluster]) -> Option<Self> {
        let sample = spread_sample(given.count(), SAMPLE).into_iter();
        let landmarks = sample.map(|at| given.rows()[at as usize]).collect_vec();
        let mut horizon = Self {
            landmarks,
            reach: 0.0,
        };
        let to_another = |&row: &u32| {
            let distances = horizon.distances(space, row as usize);
            distances
                .filter(|&distance| distance > 0.0)
                .reduce(f64::min)
        };
        let among_labels = quantile(horizon.landmarks.par_iter().filter_map(to_another), 0.9);
        let mut ordinary = spread_sample(space.rows(), SAMPLE);
        ordinary.retain(|&row| {
            let holds = |cluster: &Cluster| cluster.rows.binary_search(&(row as usize)).is_ok();
            !clusters.iter().any(holds)
        });
        // Labels that were given side by side must not make every other row far.
        let of_rows = ordinary
            .par_iter()
            .map(|&row| horizon.distance(space, row as usize));
        horizon.reach = among_labels.max(quantile(of_rows, 0.5));
        if horizon.reach == 0.0 {
            return None;
        }
        for &row in given.rows() {
            if horizon.familiarity(space, row as usize) < 1.0 {
                horizon.landmarks.push(row);
            }
        }
        Some(horizon)
    }

    /// 1 for an ordinary row; for a far one it falls with the square of the distance.
    pub fn familiarity(&self, space: &Space, row: usize) -> f64 {
        let (far, mut nearest) = (FAR * self.reach, f64::INFINITY);
        // Most rows are within that distance of one of the first few landmarks.
        for distance in self.distances(space, row) {
            if distance <= far {
                return 1.0;
            }
            nearest = nearest.min(distance);
        }
        (far / nearest).powi(2)
    }

    /// A cluster with a wider neck must lie farther off, and be so large that it should have had labels.
    fn sets_apart(&self, space: &Space, cluster: &Cluster, given: &Labels) -> bool {
        let sample = spread_sample(cluster.rows.len(), SAMPLE / 5).into_par_iter();
        let distances = sample.map(|at| self.distance(space, cluster.rows[at as usize]));
        let remoteness = quantile(distances, 0.5) / self.reach;
        let expected_labels = (cluster.rows.len() * given.count()) as f64 / space.rows() as f64;
        match cluster.neck <= NARROW_NECK {
            true => remoteness >= 0.95,
            false => remoteness >= FAR || (remoteness >= 1.1 && expected_labels >= 3.0),
        }
    }

    fn distance(&self, space: &Space, row: usize) -> f64 {
        self.distances(space, row).fold(f64::INFINITY, f64::min)
    }

    fn distances(&self, space: &Space, row: usize) -> impl Iterator<Item = f64> {
        (self.landmarks.iter()).map(move |&landmark| space.distance(row, landmark as usize))
    }
}

/// 0 if there are no values.
fn quantile(values: impl ParallelIterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    let at = (share * values.len() as f64) as usize;
    values.get(at).copied().unwrap_or(0.0)
}
