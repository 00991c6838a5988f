//! Linear systems on graphs.
//!
//! Every system here is (I − αP)X = B, where P = D⁻¹W is the random walk on the graph. The other
//! usual forms differ from it by a scaling of rows: I − αS = D^½ (I − αP) D^−½ and L = D (I − P).
//! `docs/solvers.md` describes the routes and their limits.

mod dense;
mod elimination;
mod factorise;
mod iterative;
mod krylov;
mod rounds;
mod route;
mod scattered;
mod tiles;
mod walk;

use std::sync::Arc;

use dense::Dense;
use iterative::Iterative;
pub use route::{Route, Size};
use semigraph_core::vector::multiply;
use semigraph_core::{Graph, Progress};

use crate::GraphError;
use crate::algebra::panel;

/// The system I − αP of one graph, ready for any number of right-hand sides.
///
/// Each row of a solution is accurate relative to its own largest value, however small that is.
/// A row from which no walk leads to a seed is exactly zero. Results do not depend on the number
/// of threads.
///
/// ```
/// use semigraph_graph::Graph;
/// use semigraph_graph::solve::{Diffusion, Seeds};
///
/// let path = Graph::undirected(3, [(0, 1, 3.0), (1, 2, 1.0)])?;
/// let ends = Seeds { rows: &[0, 2], values: &[1.0, 0.0], columns: 1 };
/// let harmonic = Diffusion::new(&path, 1.0)?.interpolate(ends)?;
/// assert!((harmonic.values[1] - 0.75).abs() < 1e-8);
/// # Ok::<(), semigraph_graph::GraphError>(())
/// ```
#[derive(Debug)]
pub struct Diffusion {
    degrees: Arc<[f64]>,
    solver: Arc<Solver>,
    precision: Precision,
}

/// Values on a few rows of a matrix.
#[derive(Debug, Clone, Copy)]
pub struct Seeds<'a> {
    /// The rows, ascending.
    pub rows: &'a [u32],
    /// Their finite values, row after row.
    pub values: &'a [f64],
    /// The number of values in a row; at least 1.
    pub columns: usize,
}

/// The result of a solve.
#[derive(Debug, Clone, PartialEq)]
pub struct Solution {
    /// X, row after row.
    pub values: Vec<f64>,
    /// How many iterations it took; `None` on the direct route.
    pub iterations: Option<u64>,
    /// False if the cap on iterations came first. The values are then the last iterate.
    pub converged: bool,
}

#[derive(Debug)]
enum Solver {
    Dense(Dense),
    Iterative(Box<Iterative>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Precision {
    Full,
    Rough,
}

/// What the seeds are to the system.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The nonzero rows of B.
    Sources,
    /// Rows of X that are given.
    Pins,
}

/// 2⁴⁰⁰. Multiplying by it is exact, and moves tiny values away from the subnormal numbers, which
/// are inaccurate and on many CPUs slow.
const LIFT: f64 = f64::from_bits((1023 + 400) << 52);
/// Lifted values below this count as zero, which leaves room to resolve those above it.
const NEGLIGIBLE: f64 = 1e-290;

impl Diffusion {
    /// A larger α is lowered to this, at which the system is still regular in double precision.
    pub const LARGEST_ALPHA: f64 = 1.0 - 1e-12;

    /// Prepares the system for 0 ≤ α ≤ 1 on the route that should be the quicker.
    pub fn new(graph: &Graph, alpha: f64) -> Result<Self, GraphError> {
        Self::cancellable(graph, alpha, None, &())
    }

    /// Prepares the system on a given route.
    pub fn on_route(graph: &Graph, alpha: f64, route: Route) -> Result<Self, GraphError> {
        Self::cancellable(graph, alpha, Some(route), &())
    }

    /// Prepares the system on `route`, or else on the quicker one, unless `progress` cancels that.
    pub fn cancellable(
        graph: &Graph,
        alpha: f64,
        route: Option<Route>,
        progress: &dyn Progress,
    ) -> Result<Self, GraphError> {
        assert!((0.0..=1.0).contains(&alpha), "alpha lies from 0 to 1");
        let alpha = alpha.min(Self::LARGEST_ALPHA);
        let degrees = scaling_degrees(graph)?;
        let solver = match route.unwrap_or_else(|| Size::of(graph).route()) {
            Route::Direct => Solver::Dense(Dense::new(graph, &degrees, alpha, progress)?),
            Route::Iterative => {
                Solver::Iterative(Box::new(Iterative::new(graph, &degrees, alpha, progress)))
            }
        };
        Ok(Self {
            degrees: degrees.into(),
            solver: solver.into(),
            precision: Precision::Full,
        })
    }

    /// The same system, whose iterations stop at about two digits in place of six or more.
    pub fn rough(&self) -> Self {
        Self {
            degrees: self.degrees.clone(),
            solver: self.solver.clone(),
            precision: Precision::Rough,
        }
    }

    /// The diagonal of D, with 1 for a vertex without arcs, whose row of P is zero.
    pub fn degrees(&self) -> &[f64] {
        &self.degrees
    }

    /// Solves (I − αP)X = B, where B holds `sources` and is zero elsewhere.
    pub fn spread(&self, sources: Seeds<'_>) -> Result<Solution, GraphError> {
        self.solve(sources, Role::Sources, &())
    }

    /// Finds the X that equals `pins` on their rows and has (I − αP)X = 0 on all others.
    /// The graph must be undirected.
    pub fn interpolate(&self, pins: Seeds<'_>) -> Result<Solution, GraphError> {
        self.solve(pins, Role::Pins, &())
    }

    /// [`Self::spread`] or [`Self::interpolate`], which `progress` hears of and may cancel.
    pub fn solve(
        &self,
        seeds: Seeds<'_>,
        role: Role,
        progress: &dyn Progress,
    ) -> Result<Solution, GraphError> {
        Ok(self.solve_all(&[seeds], role, progress)?.remove(0))
    }

    /// Whether [`Self::solve_all`] is quicker than as many calls of [`Self::solve`].
    pub fn shares_passes(&self, role: Role) -> bool {
        match &*self.solver {
            Solver::Dense(_) => true,
            Solver::Iterative(iterative) => iterative.shares_passes(role),
        }
    }

    /// What [`Self::solve`] gives for each of these seeds, bit for bit.
    pub fn solve_all(
        &self,
        all: &[Seeds<'_>],
        role: Role,
        progress: &dyn Progress,
    ) -> Result<Vec<Solution>, GraphError> {
        let (lifts, lifted): (Vec<f64>, Vec<Vec<f64>>) = all.iter().map(Seeds::lifted).unzip();
        let all = all.iter().zip(&lifted);
        let all: Vec<_> = all
            .map(|(&seeds, values)| Seeds { values, ..seeds })
            .collect();
        let direct = |values| Solution {
            values,
            iterations: None,
            converged: true,
        };
        let mut solutions = match &*self.solver {
            Solver::Dense(dense) => dense.solve(&all, role)?.into_iter().map(direct).collect(),
            Solver::Iterative(iterative) => iterative.solve(&all, role, self.precision, progress),
        };
        for ((solution, seeds), lift) in solutions.iter_mut().zip(all).zip(lifts) {
            if !solution.values.iter().all(|value| value.is_finite()) {
                return Err(breakdown());
            }
            for row in solution.values.chunks_exact_mut(seeds.columns) {
                let factor = match panel::magnitude(row) {
                    ..NEGLIGIBLE => 0.0,
                    size => lift.recip().max(Solution::FAINTEST / size),
                };
                multiply(row, factor);
            }
        }
        Ok(solutions)
    }
}

impl Precision {
    /// An iteration is done with a row when its estimated error is at most this share of its largest value.
    fn tolerance(self, seeds: usize, rows: usize) -> f64 {
        const FULL: f64 = 1e-8;
        match self {
            Self::Full => FULL,
            // A residual can hide an error that is larger by about the rows per seed.
            Self::Rough => (0.03 * (seeds as f64 / rows as f64)).clamp(FULL, 1e-3),
        }
    }
}

impl Solution {
    /// A fainter row is scaled up to this size, so that the ratios within it survive. Only a row
    /// some 10⁴¹⁰ times smaller than the largest seed is lost, and comes out as zero.
    pub const FAINTEST: f64 = 1e-250;
}

impl<'a> Seeds<'a> {
    /// A power of two that takes the largest value to about [`LIFT`], and the values times that.
    fn lifted(&self) -> (f64, Vec<f64>) {
        assert_eq!(self.values.len(), self.rows.len() * self.columns);
        assert!(self.rows.is_sorted_by(|a, b| a < b), "rows ascend");
        let largest = panel::magnitude(self.values).max(Graph::SMALLEST_WEIGHT);
        let lift = libm::scalbn(LIFT, -libm::ilogb(largest));
        (lift, self.values.iter().map(|value| value * lift).collect())
    }

    fn iter(self) -> impl Iterator<Item = (usize, &'a [f64])> {
        let rows = self.rows.iter().map(|&row| row as usize);
        rows.zip(self.values.chunks_exact(self.columns))
    }
}

fn scaling_degrees(graph: &Graph) -> Result<Vec<f64>, GraphError> {
    const LARGEST: f64 = 1.0 / Graph::SMALLEST_WEIGHT;
    let degree = |vertex: usize| match panel::sum(graph.weights(vertex)) {
        0.0 => Ok(1.0),
        degree if degree <= LARGEST => Ok(degree),
        _ => Err(GraphError::Unsolvable(format!(
            "the weights at vertex {} add up to more than {LARGEST:e}; divide all weights by a constant",
            vertex + 1
        ))),
    };
    (0..graph.vertices()).map(degree).collect()
}

fn breakdown() -> GraphError {
    GraphError::Unsolvable(
        "the linear system is singular in double precision; use a graph whose weights differ less"
            .into(),
    )
}
