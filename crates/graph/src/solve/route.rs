//! The choice between the direct and the iterative route, and what each costs.

use semigraph_core::cost::{BYTE, FLOP, LOOKUP, SCATTERED, STREAMED};
use semigraph_core::{Cost, Graph};

use super::scattered::BAND_ROWS;

/// How a system is solved.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Route {
    /// One dense factorisation, then substitutions for each right-hand side.
    Direct,
    /// Krylov iterations on the sparse graph.
    Iterative,
}

/// All that the route and its cost depend on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Size {
    /// The graph's vertices.
    pub vertices: f64,
    /// Its arcs.
    pub arcs: f64,
    /// Whether it is directed.
    pub directed: bool,
}

/// Passes over the arcs in a typical iterative solve.
const PASSES: f64 = 70.0;
/// A factorisation is chosen if it pays for itself within this many solves of two columns.
const EXPECTED_SOLVES: f64 = 6.0;

impl Size {
    /// The size of a graph.
    pub fn of(graph: &Graph) -> Self {
        Self {
            vertices: graph.vertices() as f64,
            arcs: graph.arcs() as f64,
            directed: graph.is_directed(),
        }
    }

    /// The route that [`Diffusion::new`](super::Diffusion::new) takes.
    pub fn route(self) -> Route {
        let seconds = |route| {
            self.preparation_on(route).seconds
                + EXPECTED_SOLVES * self.solve_on(route, 2, 0).seconds
        };
        if seconds(Route::Direct) <= seconds(Route::Iterative) {
            Route::Direct
        } else {
            Route::Iterative
        }
    }

    /// The cost of preparing the system and holding it.
    pub fn preparation(self) -> Cost {
        self.preparation_on(self.route())
    }

    /// The cost of one solve with this many pinned rows (0 for sources), its result included.
    pub fn solve(self, columns: usize, pins: usize) -> Cost {
        self.solve_on(self.route(), columns, pins)
    }

    fn preparation_on(self, route: Route) -> Cost {
        let Self { vertices, arcs, .. } = self;
        match route {
            Route::Direct => {
                let flops = vertices.powi(3) / if self.directed { 1.5 } else { 3.0 };
                let held = if self.directed { 8.0 } else { 4.0 } * (vertices + 36.0).powi(2);
                held * BYTE + flops * FLOP + 3.0 * vertices.powi(2) * STREAMED
            }
            Route::Iterative => {
                let per_arc = if vertices > BAND_ROWS as f64 {
                    28.0
                } else {
                    12.0
                };
                (per_arc * arcs + 40.0 * vertices) * BYTE + (arcs + vertices) * SCATTERED
            }
        }
    }

    fn solve_on(self, route: Route, columns: usize, pins: usize) -> Cost {
        let Self { vertices, arcs, .. } = self;
        let result = 8.0 * vertices * columns as f64;
        match route {
            Route::Direct => {
                let (columns, pins) = (columns as f64, pins as f64);
                let flops =
                    vertices.powi(2) * (2.0 * columns + pins / 3.0) + vertices * pins * pins;
                let held = 3.0 * result + 12.0 * pins * (2.0 * vertices + pins);
                held * BYTE + flops * FLOP + vertices.powi(2) / 2.0 * STREAMED
            }
            Route::Iterative => {
                let lanes = crate::algebra::panel::width_for(columns);
                let (panels, lanes) = (columns.div_ceil(lanes) as f64, lanes as f64);
                let (vectors, elimination) = if self.directed {
                    (7.0, 0.0)
                } else {
                    (5.0, 60.0 * arcs + 60.0 * vertices)
                };
                let pass = (arcs + 6.0 * vertices) * (0.6 + 0.15 * lanes) * LOOKUP;
                let held = result + 8.0 * vertices * lanes * vectors + elimination;
                held * BYTE + PASSES * panels * pass
            }
        }
    }
}
