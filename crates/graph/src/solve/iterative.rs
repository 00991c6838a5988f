//! The iterative route: rounds of Krylov iterations, until every single row is accurate.
//!
//! A small global residual says nothing about rows whose values are 10⁻⁵⁰. So each round starts
//! from the true residual, drops the rows on which that is mere rounding, and scales up the rest.
//! What is left belongs to ever fainter rows, which so get their turn.

use std::ops::Range;
use std::sync::OnceLock;

use semigraph_core::memory::zeros;
use semigraph_core::{Graph, Progress};

use super::elimination::Elimination;
use super::krylov::{End, Iterate, System};
use super::panel::{WIDEST, each, magnitude, width_for};
use super::walk::Walk;
use super::{NEGLIGIBLE, Role, Seeds, Solution};

/// The cap on iterations for one panel of columns.
const MOST_ITERATIONS: u64 = 20_000;
/// Where weights differ by more, a cluster may hang on so weakly that any constant on it leaves a
/// tiny residual. Only the preconditioner sees that error.
const PLAIN_CONTRAST: f64 = 1e4;

#[derive(Debug)]
pub(super) struct Iterative {
    walk: Walk,
    cap: u64,
    /// Built when first needed, and shared by all solves without pins.
    elimination: OnceLock<Elimination>,
}

impl Iterative {
    pub(super) fn new(graph: &Graph, degrees: &[f64], alpha: f64) -> Self {
        Self {
            walk: Walk::new(graph, degrees, alpha),
            cap: MOST_ITERATIONS,
            elimination: OnceLock::new(),
        }
    }

    pub(super) fn solve(
        &self,
        seeds: Seeds<'_>,
        role: Role,
        tolerance: f64,
        progress: &dyn Progress,
    ) -> Solution {
        let mut pinned = vec![false; self.walk.rows()];
        let own_elimination = OnceLock::new();
        let mut elimination = &self.elimination;
        if role == Role::Pins {
            assert!(!self.walk.directed, "pins need an undirected graph");
            elimination = &own_elimination;
            for &vertex in seeds.rows {
                pinned[self.walk.row_of[vertex as usize] as usize] = true;
            }
        }
        let job = Job {
            system: System {
                walk: &self.walk,
                pinned: &pinned,
                floor: floor(seeds, self.walk.rows()).max(NEGLIGIBLE),
                tolerance,
                progress,
            },
            cap: self.cap,
            elimination,
            seeds,
        };
        let mut solution = Solution {
            values: zeros(self.walk.rows() * seeds.columns),
            iterations: Some(0),
            converged: true,
        };
        // Inside the pool, a pass does not have to wake a thread and wait for it.
        rayon::scope(|_| {
            for first in (0..seeds.columns).step_by(WIDEST) {
                let columns = first..seeds.columns.min(first + WIDEST);
                match width_for(columns.len()) {
                    2 => job.solve::<2>(columns, &mut solution),
                    4 => job.solve::<4>(columns, &mut solution),
                    8 => job.solve::<8>(columns, &mut solution),
                    12 => job.solve::<12>(columns, &mut solution),
                    16 => job.solve::<16>(columns, &mut solution),
                    20 => job.solve::<20>(columns, &mut solution),
                    28 => job.solve::<28>(columns, &mut solution),
                    _ => job.solve::<WIDEST>(columns, &mut solution),
                }
            }
        });
        solution
    }
}

/// What the panels of one solve have in common.
struct Job<'a> {
    system: System<'a>,
    cap: u64,
    elimination: &'a OnceLock<Elimination>,
    seeds: Seeds<'a>,
}

impl Job<'_> {
    fn solve<const W: usize>(&self, columns: Range<usize>, solution: &mut Solution) {
        let seeds = self.seeds.iter().map(|(vertex, values)| {
            let values = &values[columns.clone()];
            let lanes = each(|lane| values.get(lane).copied().unwrap_or(0.0));
            (self.system.walk.row_of[vertex] as usize, lanes)
        });
        let mut iterate = Iterate::<W>::new(self.system, seeds.collect());
        solution.converged &= if self.system.walk.directed {
            solve_directed(&mut iterate, self.cap)
        } else {
            self.solve_undirected(&mut iterate)
        };
        solution.iterations = solution.iterations.max(Some(iterate.iterations));
        let rows = solution.values.chunks_exact_mut(self.seeds.columns);
        for (values, &row) in rows.zip(&self.system.walk.row_of) {
            values[columns.clone()].copy_from_slice(&iterate.values[row as usize][..columns.len()]);
        }
    }

    /// Plain conjugate gradients win on well-knit graphs, where elimination is also at its most
    /// expensive. They get about as long as the preconditioned solve would take, unless that is
    /// too short to cross the graph several times.
    fn solve_undirected<const W: usize>(&self, iterate: &mut Iterate<'_, W>) -> bool {
        let patience = self.cap.min(60 + 500 / W as u64);
        let walk = self.system.walk;
        let plain = |iterate: &mut Iterate<'_, W>| iterate.conjugate_gradients(None, patience);
        let is_easy = walk.contrast <= PLAIN_CONTRAST && 6 * walk.depth <= patience;
        if is_easy && in_rounds(iterate, plain) {
            return true;
        }
        let build = || Elimination::new(walk, self.system.pinned, self.system.progress);
        let elimination = Some(self.elimination.get_or_init(build));
        in_rounds(iterate, |iterate| {
            iterate.conjugate_gradients(elimination, self.cap)
        })
    }
}

/// Seeds of both signs cancel somewhere, and no row needs resolving far below the weakest seed.
fn floor(seeds: Seeds<'_>, rows: usize) -> f64 {
    if seeds.values.iter().all(|&value| value >= 0.0) {
        return 0.0;
    }
    let magnitudes = seeds.iter().map(|(_, values)| magnitude(values));
    let positive = magnitudes.filter(|&size| size > 0.0);
    positive.fold(f64::MAX, f64::min) / rows as f64
}

/// BiCGSTAB is quick but can break down; Gauss–Seidel is slow but always converges.
fn solve_directed<const W: usize>(iterate: &mut Iterate<'_, W>, cap: u64) -> bool {
    in_rounds(iterate, |iterate| iterate.bicgstab(cap / 4)) || {
        iterate.values.fill([0.0; W]);
        iterate.gauss_seidel(cap)
    }
}

/// Whether repeating `round` made every row accurate.
fn in_rounds<'a, const W: usize>(
    iterate: &mut Iterate<'a, W>,
    round: impl Fn(&mut Iterate<'a, W>) -> End,
) -> bool {
    iterate.refresh_residual();
    loop {
        let end = round(iterate);
        if end == End::GaveUp {
            return false;
        }
        // A round sees only its own running residual, which drifts away from the true one.
        if iterate.refresh_residual() && end == End::Converged {
            return true;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A ring of 40 vertices with chords, on which no preconditioner is exact.
    fn ring() -> Iterative {
        let edges = (0..40).flat_map(|from| [1, 7].map(|step| (from, (from + step) % 40, 1.0)));
        let graph = Graph::undirected(40, edges).unwrap();
        Iterative::new(&graph, &graph.degrees(), 0.9)
    }

    #[test]
    fn reaching_the_cap_is_reported() {
        for directed in [false, true] {
            let mut system = ring();
            system.walk.directed = directed;
            let seeds = Seeds {
                rows: &[0],
                values: &[1.0],
                columns: 1,
            };
            assert!(system.solve(seeds, Role::Sources, 1e-8, &()).converged);
            system.cap = 3;
            assert!(!system.solve(seeds, Role::Sources, 1e-8, &()).converged);
        }
    }

    #[test]
    fn gauss_seidel_alone_solves_the_system() {
        let system = ring();
        let system = System {
            walk: &system.walk,
            pinned: &[false; 40],
            floor: NEGLIGIBLE,
            tolerance: 1e-8,
            progress: &(),
        };
        let mut iterate = Iterate::new(system, vec![(0, [1.0, 2.0])]);
        assert!(iterate.gauss_seidel(1000));
        // On a regular graph, each step of the walk keeps the share α of the total.
        let total: f64 = iterate.values.iter().map(|row| row[1]).sum();
        assert!((total - 20.0).abs() < 1e-4, "{total}");
    }
}
