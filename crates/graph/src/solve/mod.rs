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
mod panel;
mod route;
mod walk;

use std::sync::Arc;

use dense::Dense;
use iterative::Iterative;
pub use route::{Route, Size};
use semigraph_core::vector::multiply;
use semigraph_core::{Graph, Progress};

use crate::GraphError;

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
    is_rough: bool,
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

/// What the seeds are to the system.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The nonzero rows of B.
    Sources,
    /// Rows of X that are given.
    Pins,
}

/// An iteration is done with a row when its estimated error is at most this share of its largest value.
const TOLERANCE: f64 = 1e-8;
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
            Route::Iterative => Solver::Iterative(Box::new(Iterative::new(graph, &degrees, alpha))),
        };
        Ok(Self {
            degrees: degrees.into(),
            solver: solver.into(),
            is_rough: false,
        })
    }

    /// The same system, whose iterations stop at about two digits in place of six or more.
    pub fn rough(&self) -> Self {
        Self {
            degrees: self.degrees.clone(),
            solver: self.solver.clone(),
            is_rough: true,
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

    /// A residual can hide an error that is larger by about the rows per seed.
    fn tolerance(&self, seeds: Seeds<'_>) -> f64 {
        let density = seeds.rows.len() as f64 / self.degrees.len() as f64;
        match self.is_rough {
            true => (0.03 * density).clamp(TOLERANCE, 1e-3),
            false => TOLERANCE,
        }
    }

    /// [`Self::spread`] or [`Self::interpolate`], which `progress` may cancel.
    pub fn solve(
        &self,
        seeds: Seeds<'_>,
        role: Role,
        progress: &dyn Progress,
    ) -> Result<Solution, GraphError> {
        assert_eq!(seeds.values.len(), seeds.rows.len() * seeds.columns);
        assert!(seeds.rows.is_sorted_by(|a, b| a < b), "rows ascend");
        let largest = panel::magnitude(seeds.values).max(Graph::SMALLEST_WEIGHT);
        let lift = libm::scalbn(LIFT, -libm::ilogb(largest));
        let lifted: Vec<f64> = seeds.values.iter().map(|value| value * lift).collect();
        let seeds = Seeds {
            values: &lifted,
            ..seeds
        };
        let mut solution = match &*self.solver {
            Solver::Dense(dense) => Solution {
                values: dense.solve(seeds, role)?,
                iterations: None,
                converged: true,
            },
            Solver::Iterative(iterative) => {
                iterative.solve(seeds, role, self.tolerance(seeds), progress)
            }
        };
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
        Ok(solution)
    }
}

impl Solution {
    /// A fainter row is scaled up to this size, so that the ratios within it survive. Only a row
    /// some 10⁴¹⁰ times smaller than the largest seed is lost, and comes out as zero.
    pub const FAINTEST: f64 = 1e-250;
}

impl<'a> Seeds<'a> {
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
