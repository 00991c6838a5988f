//! A rough map from the distances to a few far-flung vertices: pivot MDS, after Brandes and Pich.

use semigraph_core::{Graph, Progress};

use super::Point;
use crate::BreadthFirst;
use crate::algebra::{Eigenpairs, Matrix};

const PIVOTS: usize = 16;

pub(super) fn map(part: &Graph, progress: &dyn Progress) -> Vec<Point> {
    let count = PIVOTS.min(part.vertices());
    let mut columns: Vec<Vec<f64>> = Vec::new();
    let mut to_pivots = vec![u32::MAX; part.vertices()];
    for _ in 0..count {
        let farthest = (0..part.vertices()).max_by_key(|&vertex| to_pivots[vertex]);
        progress.stop_if_cancelled();
        let search = BreadthFirst::new(part, &[farthest.unwrap_or_default() as u32]);
        let hops = search.exhausted().distances();
        for (least, &hops) in to_pivots.iter_mut().zip(&hops) {
            *least = hops.min(*least);
        }
        let squares = hops.iter().map(|&hops| f64::from(hops).powi(2));
        let mean = squares.clone().sum::<f64>() / part.vertices() as f64;
        columns.push(squares.map(|square| square - mean).collect());
    }
    for vertex in 0..part.vertices() {
        let mean = columns.iter().map(|column| column[vertex]).sum::<f64>() / count as f64;
        columns.iter_mut().for_each(|column| column[vertex] -= mean);
    }
    let product = |a: usize, b: usize| columns[a].iter().zip(&columns[b]).map(|(x, y)| x * y).sum();
    let eigen = Eigenpairs::of(&Matrix::from_fn(count, count, product), 2);
    let eigen = eigen.expect("a small symmetric matrix of finite numbers has eigenvectors");
    let along = |vertex: usize, axis: usize| {
        let terms = eigen.vectors.iter().zip(&columns);
        terms.map(|(row, column)| row[axis] * column[vertex]).sum()
    };
    (0..part.vertices())
        .map(|vertex| [along(vertex, 0), along(vertex, 1)])
        .collect()
}
