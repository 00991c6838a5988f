//! Neighbour search and graph builders, against definitions written out plainly.

mod algebra;
mod builders;
mod connect;
mod parameters;
mod pca;
mod search;
mod solve;

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use semigraph_core::parameters::{ParameterError, Value};
use semigraph_core::{Features, Graph};
use semigraph_graph::{Context, GRAPHS, GraphError, GraphSpec};

fn configure(kind: &str, settings: Value) -> Result<GraphSpec, ParameterError> {
    (GRAPHS.find(kind)?.configure)(settings.as_object().unwrap())
}

fn context(features: &Features) -> Context<'static> {
    Context::new(features.clone())
}

fn build(features: &Features, kind: &str, settings: Value) -> Result<Arc<Graph>, GraphError> {
    context(features).graph(&configure(kind, settings).unwrap())
}

/// Points on a line.
fn line(points: &[f64]) -> Features {
    Features::dense(points.len(), 1, points.to_vec()).unwrap()
}

/// A table whose values `shape` makes from the row, the column and a uniform draw from 0 to 1.
fn table(
    rows: usize,
    columns: usize,
    seed: u64,
    shape: impl Fn(usize, usize, f64) -> f64,
) -> Features {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let values = (0..rows * columns).map(|at| shape(at / columns, at % columns, random.random()));
    Features::dense(rows, columns, values.collect()).unwrap()
}

fn dense_row(features: &Features, row: usize) -> &[f64] {
    &features.values()[row * features.columns()..][..features.columns()]
}

/// Each edge once, lower end first.
fn edges(graph: &Graph) -> Vec<(usize, usize)> {
    let from = |a| {
        graph
            .arcs_of(a)
            .filter(move |arc| a < arc.0)
            .map(move |arc| (a, arc.0))
    };
    (0..graph.vertices()).flat_map(from).collect()
}

/// The same table with its zeros left out.
fn sparse(features: &Features) -> Features {
    let (mut offsets, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
    for row in 0..features.rows() {
        for (column, &value) in (0..)
            .zip(dense_row(features, row))
            .filter(|cell| *cell.1 != 0.0)
        {
            columns.push(column);
            values.push(value);
        }
        offsets.push(values.len());
    }
    Features::sparse(features.columns(), offsets, columns, values).unwrap()
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.unwrap().install(work)
}
