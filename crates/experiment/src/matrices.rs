//! Features and graphs as text that Python, R and MATLAB read. Numbers read back to the same bits.

use std::fmt::Write;

use itertools::Itertools;
use semigraph_core::{Features, Graph, Row};

/// The extension of the file that [`of_features`] makes.
pub(crate) fn extension(features: &Features) -> &'static str {
    if features.is_sparse() { "mtx" } else { "csv" }
}

/// CSV without a header, or Matrix Market if the features are sparse.
pub(crate) fn of_features(features: &Features) -> String {
    let mut text = match features.is_sparse() {
        true => header(features.rows(), features.columns(), features.values().len()),
        false => String::new(),
    };
    for row in 0..features.rows() {
        match features.row(row) {
            Row::Dense(values) => _ = writeln!(text, "{:?}", values.iter().format(",")),
            Row::Sparse(columns, values) => push_entries(&mut text, row, columns, values),
        }
    }
    text
}

/// Matrix Market, with both directions of an undirected edge.
pub(crate) fn of_graph(graph: &Graph) -> String {
    let mut text = header(graph.vertices(), graph.vertices(), graph.arcs());
    for vertex in 0..graph.vertices() {
        push_entries(
            &mut text,
            vertex,
            graph.neighbours(vertex),
            graph.weights(vertex),
        );
    }
    text
}

fn header(rows: usize, columns: usize, entries: usize) -> String {
    format!("%%MatrixMarket matrix coordinate real general\n{rows} {columns} {entries}\n")
}

fn push_entries(text: &mut String, row: usize, columns: &[u32], values: &[f64]) {
    for (column, value) in columns.iter().zip(values) {
        _ = writeln!(text, "{} {} {value:?}", row + 1, column + 1);
    }
}
