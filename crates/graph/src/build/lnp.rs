//! The graph of linear neighbourhood propagation (Wang and Zhang 2008).

use rayon::prelude::*;
use semigraph_core::cost::{BYTE, LOOKUP, SCATTERED};
use semigraph_core::memory::zeros;
use semigraph_core::parameters::{ParameterError, Parameters};
use semigraph_core::vector::normalise;
use semigraph_core::{Cost, Graph, Shape, parameter_struct};

use super::{Builder, Need, connected, nonnegative};
use crate::{Distances, GraphError, Metric, Neighbour, Search, search};

parameter_struct! {
    /// The `lnp` graph writes each row as the convex combination of its neighbours that comes closest.
    pub struct Lnp {
        /// How many nearest rows may take part in each row's combination.
        #[schemars(range(min = 1, max = 1000))]
        pub k: usize = 10,
        /// Spreads the weights: this multiple of the neighbours' mean squared distance is added to the
        /// diagonal of their Gram matrix.
        #[schemars(range(min = 1e-9, max = 1e9))]
        pub ridge: f64 = 1e-3,
        /// The distance between rows.
        #[serde(flatten)]
        pub metric: Metric,
        /// How neighbours are found: `auto` is `exact` while that is quick and `approximate` beyond.
        pub search: Search,
        /// Add the shortest two-way edges that let every row reach every other.
        pub connect: bool,
    }
}

impl Parameters for Lnp {
    fn validate(self) -> Result<Self, ParameterError> {
        let metric = self.metric.validate()?;
        Ok(Self { metric, ..self })
    }
}

impl Builder for Lnp {
    fn check_size(&self, rows: usize) -> Result<(), GraphError> {
        search::check_size(self.k, rows)
    }

    fn needs(&self, shape: Shape) -> Vec<Need> {
        let mut needs = vec![Need::Neighbours(self.metric, self.search, self.k)];
        if self.uses_all_pairs(shape.rows) {
            needs.push(Need::Separations(self.geometry()));
        }
        needs
    }

    fn expected_arcs(&self, rows: usize) -> f64 {
        rows as f64 * self.k as f64
    }

    fn cost(&self, shape: Shape) -> Cost {
        let per_arc = 2.5 * SCATTERED + 2.0 * self.k as f64 * LOOKUP;
        self.expected_arcs(shape.rows) * (2.0 * Graph::BYTES_PER_ARC * BYTE + per_arc)
    }

    fn build(&self, distances: &Distances) -> Result<Graph, GraphError> {
        let neighbours = distances.neighbours(self.metric, self.search, self.k)?;
        let (rows, space) = (neighbours.rows(), distances.space(self.geometry())?);
        let all_pairs = match self.uses_all_pairs(rows) {
            true => Some(distances.separations(self.geometry())?),
            false => distances.known_separations(self.geometry()),
        };
        let (mut targets, mut weights) = (zeros(rows * self.k), zeros(rows * self.k));
        let lists = (
            targets.par_chunks_mut(self.k),
            weights.par_chunks_mut(self.k),
        );
        let lists = lists.into_par_iter().enumerate();
        lists.for_each(|(row, (targets, weights)): (_, (&mut [u32], _))| {
            for (target, &Neighbour { row, .. }) in targets.iter_mut().zip(neighbours.of(row)) {
                *target = row;
            }
            distances.progress().stop_if_cancelled();
            targets.sort_unstable();
            self.combine(row, targets, weights, |from, into| {
                let pairs = into.iter_mut().zip(targets.iter().map(|&to| to as usize));
                match all_pairs.as_ref().map(|all| all.row(from)) {
                    Some(known) => pairs.for_each(|(slot, to)| *slot = known[to]),
                    None => pairs.for_each(|(slot, to)| *slot = space.separation(from, to)),
                }
            });
        });
        let graph = Graph::filled(rows, self.k, true, &|row, own_targets, own_weights| {
            own_targets.extend_from_slice(&targets[row * self.k..][..self.k]);
            own_weights.extend_from_slice(&weights[row * self.k..][..self.k]);
        });
        let space = distances.space(self.metric)?;
        Ok(match self.connect {
            true => connected(graph, &space, self.search, Some(&neighbours)),
            false => graph,
        })
    }
}

impl Lnp {
    /// The metric whose separations are squared lengths, up to a factor, between the vectors that
    /// are combined: the rows, which `cosine` scales to length 1.
    fn geometry(&self) -> Metric {
        match self.metric {
            Metric::COSINE => Metric::COSINE,
            _ => Metric::EUCLIDEAN,
        }
    }

    /// Whether one table of all pairs is cheaper than measuring within each neighbourhood.
    fn uses_all_pairs(&self, rows: usize) -> bool {
        rows <= 5000 && 4 * self.k * self.k >= rows
    }

    /// Sets the `weights` of one row. `measure` gives a row's squared lengths to the `neighbours`.
    fn combine(
        &self,
        row: usize,
        neighbours: &[u32],
        weights: &mut [f64],
        measure: impl Fn(usize, &mut [f64]),
    ) {
        let mut lengths = vec![0.0; self.k];
        measure(row, &mut lengths);
        let mean = lengths.iter().sum::<f64>() / self.k as f64;
        if mean < f64::MIN_POSITIVE {
            return weights.fill(1.0 / self.k as f64);
        }
        // In units of the mean, the solver's tolerances hold for features of any size.
        let half_unit = 0.5 / mean;
        nonnegative::minimise(weights, |a, gram| {
            measure(neighbours[a] as usize, gram);
            for (entry, length) in gram.iter_mut().zip(&lengths) {
                *entry = (lengths[a] + length - *entry) * half_unit;
            }
            gram[a] += self.ridge;
        });
        normalise(weights);
    }
}
