//! Places the vertices of a graph in a plane, close to their neighbours.
//!
//! Each component starts from a rough map of its distances in hops, comes to rest under attraction and
//! repulsion, and gets a square whose area follows its size. Time and memory are linear in the graph.

mod forces;
mod pivots;

use rayon::prelude::*;
use semigraph_core::{Graph, Progress};

use crate::Components;

/// A place in the plane. Only its position relative to the others has a meaning.
pub type Point = [f64; 2];

/// The free space between the squares of two components, where a vertex has an area of one.
const GAP: f64 = 1.0;

/// A place for each vertex of an undirected graph; the weights play no part.
///
/// ```
/// use semigraph_graph::{Graph, layout};
///
/// let path = Graph::undirected(30, (0..29).map(|at| (at, at + 1, 1.0)))?;
/// let points = layout::place(&path, 1);
/// let apart = |a: usize, b: usize| (points[a][0] - points[b][0]).hypot(points[a][1] - points[b][1]);
/// assert!(apart(0, 29) > 3.0 * apart(14, 15));
/// # Ok::<(), semigraph_graph::GraphError>(())
/// ```
pub fn place(graph: &Graph, seed: u64) -> Vec<Point> {
    place_cancellable(graph, seed, &())
}

/// [`place`], which `progress` may cancel.
pub fn place_cancellable(graph: &Graph, seed: u64, progress: &dyn Progress) -> Vec<Point> {
    let (mut parts, places) = Components::new(graph).members();
    parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
    let shape = |part: &Vec<u32>| shape(&graph.subgraph(part, &places), seed, progress);
    let shapes: Vec<Vec<Point>> = parts.par_iter().map(shape).collect();
    let side = |part: &[u32]| (part.len() as f64).sqrt() - 0.7;
    let sides: Vec<f64> = parts.iter().map(|part| side(part) + GAP).collect();
    let mut points = vec![[0.0; 2]; graph.vertices()];
    for ((part, shape), corner) in parts.iter().zip(shapes).zip(shelve(&sides)) {
        for (&vertex, point) in part.iter().zip(shape) {
            points[vertex as usize] = [0, 1].map(|axis| corner[axis] + side(part) * point[axis]);
        }
    }
    points
}

/// The lowest and the highest coordinate on each axis.
pub fn bounds(points: &[Point]) -> [Point; 2] {
    let extreme = |start, pick: fn(f64, f64) -> f64| {
        [0, 1].map(|axis| points.iter().map(|point| point[axis]).fold(start, pick))
    };
    [extreme(f64::MAX, f64::min), extreme(f64::MIN, f64::max)]
}

/// The layout of a connected graph, centred in the unit square.
fn shape(part: &Graph, seed: u64, progress: &dyn Progress) -> Vec<Point> {
    let points = match part.vertices() {
        1 => return vec![[0.5, 0.5]],
        2 => return vec![[0.0, 0.5], [1.0, 0.5]],
        _ => forces::relax(part, &pivots::map(part, progress), seed, progress),
    };
    let [low, high] = bounds(&points);
    let span = (high[0] - low[0]).max(high[1] - low[1]).max(1e-9);
    let centred = |point: &Point| {
        [0, 1].map(|axis| 0.5 + (point[axis] - (low[axis] + high[axis]) / 2.0) / span)
    };
    points.iter().map(centred).collect()
}

/// The corners of squares of descending size, set in rows that fill about a square.
fn shelve(sides: &[f64]) -> Vec<Point> {
    let largest = sides.first().copied().unwrap_or_default();
    let even = sides.iter().map(|side| side * side).sum::<f64>().sqrt();
    // Little would fit beside a giant component, so the rest goes below it.
    let width = if largest > 0.7 * even { largest } else { even };
    let (mut x, mut y, mut height) = (0.0, 0.0, largest);
    let corner = |&side: &f64| {
        if x + side > width {
            (x, y, height) = (0.0, y + height, side);
        }
        x += side;
        [x - side, -y - side]
    };
    sides.iter().map(corner).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cliques_stay_apart_whether_or_not_an_edge_joins_them() {
        let pairs = (0..36).flat_map(|a| (0..a).map(move |b| (a, b, 1.0)));
        let cliques = pairs.filter(|(a, b, _)| a / 12 == b / 12);
        let graph = Graph::undirected(37, cliques.chain([(0, 12, 1.0)])).unwrap();
        let points = place(&graph, 1);
        for (vertex, [x, y]) in points.iter().enumerate().take(36) {
            let apart = |&other: &usize| (x - points[other][0]).hypot(y - points[other][1]);
            let others = (0..37).filter(|&other| other != vertex);
            let nearest = others.min_by(|a, b| apart(a).total_cmp(&apart(b))).unwrap();
            assert!(nearest / 12 == vertex / 12 && apart(&nearest) > 0.0);
        }
    }
}
