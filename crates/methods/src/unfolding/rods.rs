//! Pulls points apart while rods between them resist. Lengths are in units of the rods' root mean square.

use std::cell::Cell;

use itertools::Itertools;
use rayon::prelude::*;
use semigraph_core::vector::{add_scaled, dot, multiply, vectorised};
use semigraph_graph::algebra::{Matrix, Spectrum};
use semigraph_graph::{Context, Knn};

use crate::lbfgs::{self, Until};
use crate::prelude::*;

/// The coordinates of a point.
pub(super) const RANK: usize = 40;
/// The most steps at each stiffness.
pub(super) const STEPS: u64 = 200;
const STIFFNESSES: [f64; 3] = [1.0, 10.0, 100.0];
/// The start is rounded to this. Eigenvectors differ between CPUs in their last bits, and the descent,
/// which itself does not, would blow that up into other labels.
const GRID: f64 = 1.0 / 64.0;

type Point = [f64; RANK];

pub(super) struct Rods {
    graph: Graph,
    /// Each rod's ends and its squared length.
    rods: Vec<(u32, u32, f64)>,
    /// The squared length, in the data's units, that counts as 1.
    unit: f64,
}

impl Rods {
    /// The edges of `nearest`, and those among each row's neighbours.
    pub(super) fn new(context: &Context, nearest: Knn) -> Result<Self, MethodError> {
        let space = context.space(nearest.metric)?;
        let lists = context.neighbours(nearest.metric, nearest.search, nearest.k)?;
        let among = |row| {
            lists
                .of(row)
                .iter()
                .array_combinations()
                .map(|[a, b]| (a.row, b.row))
        };
        let direct = context.graph(&nearest.into())?;
        let pairs = direct.edges().chain((0..space.rows()).flat_map(among));
        let graph = Graph::undirected(space.rows(), pairs.map(|(a, b)| (a, b, 1.0)))?;
        let length = |a, b| space.squared_distance_at(space.separation(a, b));
        Ok(Self::measured(graph, &length))
    }

    fn measured(graph: Graph, squared_length: &(dyn Fn(usize, usize) -> f64 + Sync)) -> Self {
        let mut rods = graph.weighted_edges().collect_vec();
        rods.par_iter_mut()
            .for_each(|(a, b, length)| *length = squared_length(*a as usize, *b as usize));
        let count = rods.len() as f64;
        let unit: f64 = rods.iter().map(|rod| rod.2 / count).sum();
        if unit > 0.0 {
            rods.iter_mut().for_each(|rod| rod.2 /= unit);
        }
        Self { graph, rods, unit }
    }

    pub(super) fn count(&self) -> usize {
        self.rods.len()
    }

    /// The mean squared distance of `points` from their centre, in the data's units.
    pub(super) fn variance(&self, points: &Matrix) -> f64 {
        let centred = centred(points.values.as_chunks().0);
        dot(centred.as_flattened(), centred.as_flattened()) / points.rows() as f64 * self.unit
    }

    /// The smoothest solutions of Lv = λDv, each over √λ, at the scale of the rods.
    pub(super) fn start(&self, progress: &dyn Progress) -> Result<Matrix, MethodError> {
        let spectrum = Spectrum::new(&self.graph, 0.0, RANK + 1, progress)?;
        let (vectors, values) = (spectrum.embedding(RANK + 1), &spectrum.pairs.values);
        // Over the rods, the squared differences of each such column add up to 1.
        let scale = (self.count() as f64 / (values.len() - 1) as f64).sqrt();
        let entry = |row: usize, column: usize| {
            values.get(column + 1).map_or_default(|value| {
                let exact = scale * vectors[row][column + 1] / (1.0 - value).max(1e-14).sqrt();
                (exact / GRID).round() * GRID
            })
        };
        Ok(Matrix::from_fn(vectors.rows(), RANK, entry))
    }

    /// Moves `points` apart, under ever stiffer rods.
    pub(super) fn unfold(&self, mut points: Matrix, progress: &dyn Progress) -> Matrix {
        if self.unit == 0.0 {
            return points.scaled(0.0);
        }
        let until = Until {
            gradient: 0.0,
            fall: 1e-9,
            steps: STEPS,
        };
        for (stage, stiffness) in STIFFNESSES.into_iter().enumerate() {
            let calls = Cell::new(0);
            lbfgs::minimise(&mut points.values, until, &|points| {
                progress.stop_if_cancelled();
                calls.set(STEPS.min(calls.get() + 1));
                let stages = stage as f64 + calls.get() as f64 / STEPS as f64;
                progress.advance(stages / STIFFNESSES.len() as f64);
                vectorised(
                    #[inline(always)]
                    || self.energy(points.as_chunks().0, stiffness),
                )
            });
        }
        points
    }

    /// The objective and its gradient.
    #[inline(always)]
    fn energy(&self, points: &[Point], stiffness: f64) -> (f64, Vec<f64>) {
        let mut gradient = centred(points);
        let flat = gradient.as_flattened_mut();
        let variance = dot(flat, flat);
        multiply(flat, -2.0 / variance);
        let (weight, mut strain) = (stiffness / self.count() as f64, 0.0);
        for &(a, b, length) in &self.rods {
            let (a, b) = (a as usize, b as usize);
            let mut span = points[a];
            add_scaled(&mut span, -1.0, &points[b]);
            let excess = dot(&span, &span) - length;
            add_scaled(&mut gradient[a], 4.0 * weight * excess, &span);
            add_scaled(&mut gradient[b], -4.0 * weight * excess, &span);
            strain += excess * excess;
        }
        let value = weight * strain - libm::log(variance);
        (value, gradient.into_flattened())
    }
}

#[inline(always)]
fn centred(points: &[Point]) -> Vec<Point> {
    let (mut sum, mut centred) = ([0.0; RANK], points.to_vec());
    for point in points {
        add_scaled(&mut sum, 1.0, point);
    }
    for point in &mut centred {
        add_scaled(point, -1.0 / points.len() as f64, &sum);
    }
    centred
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;
    use semigraph_core::Features;
    use semigraph_graph::algebra::Coordinates;

    use super::*;
    use crate::classifiers::Mvu;

    /// A path or a ring through the vertices in their order, unfolded from a random start.
    fn unfolded(vertices: u32, lengths: &[f64]) -> (Rods, Matrix) {
        let edges = (0..lengths.len() as u32).map(|at| (at, (at + 1) % vertices, 1.0));
        let graph = Graph::undirected(vertices as usize, edges).unwrap();
        let rods = Rods::measured(graph, &|a, _| lengths[a].powi(2));
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let start = Matrix::from_fn(vertices as usize, RANK, |_, _| random.random());
        let points = rods.unfold(start, &());
        (rods, points)
    }

    fn of_points(points: Vec<[f64; 2]>) -> Rods {
        let graph = Mvu::default().graph(points.len());
        Rods::new(&Context::new(Features::from_rows(points).unwrap()), graph).unwrap()
    }

    /// The points along their principal axes, in the data's units.
    fn axes(rods: &Rods, points: Matrix) -> Vec<Vec<f64>> {
        let coordinates = Coordinates::new(points);
        let axes = coordinates.principal_components(RANK).unwrap().transposed();
        let axes = axes.scaled(coordinates.unit() * rods.unit.sqrt());
        axes.iter().map(<[f64]>::to_vec).collect()
    }

    #[test]
    fn a_chain_becomes_straight() {
        let (rods, points) = unfolded(4, &[1.0, 2.0, 3.0]);
        assert!((4.0 * rods.variance(&points) - 21.177629).abs() < 1e-3);
        let line = &axes(&rods, points)[0];
        for (found, expected) in line.iter().zip([-2.518769, -1.499881, 0.507823, 3.510827]) {
            assert!(
                (found * line[3].signum() - expected).abs() < 1e-4,
                "{line:?}"
            );
        }
    }

    #[test]
    fn a_ring_becomes_a_regular_hexagon() {
        let (rods, points) = unfolded(6, &[1.0; 6]);
        for &(a, b, _) in &rods.rods {
            let ends = points[a as usize].iter().zip(&points[b as usize]);
            let side: f64 = ends.map(|(a, b)| (a - b).powi(2)).sum();
            assert!((side - 1.004975).abs() < 1e-4, "{side}");
        }
        // Ellipses of any proportion have nearly this variance, so the last digits settle slowly.
        for (axis, expected) in axes(&rods, points).iter().zip([3.014926, 3.014926, 0.0]) {
            assert!((dot(axis, axis) - expected).abs() < 1e-2, "{axis:?}");
        }
    }

    #[test]
    fn a_spiral_is_unrolled() {
        let angles = (0..100).map(|at| PI + 3.0 * PI * f64::from(at) / 99.0);
        let rods = of_points(angles.map(|t| [t * t.cos(), t * t.sin()]).collect());
        let points = rods.unfold(rods.start(&()).unwrap(), &());
        let variance = 100.0 * rods.variance(&points);
        let line = &axes(&rods, points)[0];
        assert!(dot(line, line) > 0.9999 * variance);
        assert!(line.is_sorted() || line.iter().rev().is_sorted());
        assert!(
            ((line[0] - line[99]).abs() - 74.65).abs() < 0.02,
            "{line:?}"
        );
    }

    /// Other weights give the same eigenvectors with other rounding, as another CPU would.
    #[test]
    fn rounding_in_the_eigenvectors_does_not_reach_the_start() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
        let mut rods = of_points((0..1200).map(|_| random.random()).collect());
        let start = rods.start(&()).unwrap();
        let heavier = rods.graph.edges().map(|(a, b)| (a, b, 1.0 + 1e-15));
        rods.graph = Graph::undirected(1200, heavier).unwrap();
        let other = rods.start(&()).unwrap();
        let mut pairs = start.values.iter().zip(&other.values);
        assert!(pairs.all(|(a, b)| a.abs() == b.abs()));
    }
}
