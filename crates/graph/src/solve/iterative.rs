//! The iterative route: deals the solves out to panels, and chooses the iteration for each.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use semigraph_core::memory::zeros;
use semigraph_core::{Graph, Part, Progress};

use super::elimination::Elimination;
use super::krylov::{Level, Preconditioner};
use super::rounds::{Iterate, Member, State, System};
use super::walk::Walk;
use super::{NEGLIGIBLE, Precision, Role, Seeds, Solution};
use crate::algebra::panel::{PanelRow, WIDEST, magnitude, width_for};

/// The cap on iterations for one panel of columns.
const MOST_ITERATIONS: u64 = 20_000;
/// Where weights differ by more, a cluster may hang on so weakly that any constant on it leaves a
/// tiny residual. Only the preconditioner sees that error.
const PLAIN_CONTRAST: f64 = 1e4;
/// Up to this many rows, a wide panel stays in the cache, and so is quicker than several narrow ones.
const SHARING_ROWS: usize = 4096;

#[derive(Debug)]
pub(super) struct Iterative {
    walk: Walk,
    cap: u64,
    /// Built when first needed, and shared by all solves without pins.
    elimination: OnceLock<Elimination>,
}

/// What one panel holds: the same columns of some solves.
struct Job<'a> {
    system: System<'a>,
    cap: u64,
    elimination: &'a OnceLock<Elimination>,
    precision: Precision,
    solves: &'a [Seeds<'a>],
    columns: Range<usize>,
}

impl Iterative {
    pub(super) fn new(graph: &Graph, degrees: &[f64], alpha: f64, progress: &dyn Progress) -> Self {
        Self {
            walk: Walk::new(graph, degrees, alpha, progress),
            cap: MOST_ITERATIONS,
            elimination: OnceLock::new(),
        }
    }

    /// Whether solves in this role gain from coming together.
    pub(super) fn shares_passes(&self, role: Role) -> bool {
        role == Role::Sources && self.walk.rows() <= SHARING_ROWS
    }

    pub(super) fn solve(
        &self,
        all: &[Seeds<'_>],
        role: Role,
        precision: Precision,
        progress: &dyn Progress,
    ) -> Vec<Solution> {
        let mut solutions = Vec::new();
        // Inside the pool, a pass does not have to wake a thread and wait for it.
        rayon::scope(|_| {
            for alike in all.chunk_by(|a, b| a.columns == b.columns) {
                let most = usize::from(self.shares_passes(role)) * (WIDEST / alike[0].columns);
                let panels = alike.len().div_ceil(most.max(1));
                for solves in alike.chunks(alike.len().div_ceil(panels)) {
                    let done = solutions.len();
                    let part = Part::of(progress, done..done + solves.len(), all.len());
                    solutions.extend(self.solve_together(solves, role, precision, &part));
                }
            }
        });
        solutions
    }

    fn solve_together(
        &self,
        solves: &[Seeds<'_>],
        role: Role,
        precision: Precision,
        progress: &dyn Progress,
    ) -> Vec<Solution> {
        let (walk, count) = (&self.walk, solves[0].columns);
        let mut pinned = vec![false; walk.rows()];
        let own_elimination = OnceLock::new();
        let mut elimination = &self.elimination;
        if role == Role::Pins {
            assert!(!walk.directed, "pins need an undirected graph");
            elimination = &own_elimination;
            for &vertex in solves[0].rows {
                pinned[walk.row_of[vertex as usize] as usize] = true;
            }
        }
        let empty = |_| Solution {
            values: zeros(walk.rows() * count),
            iterations: Some(0),
            converged: true,
        };
        let mut solutions: Vec<Solution> = solves.iter().map(empty).collect();
        for first in (0..count).step_by(WIDEST) {
            let columns = first..count.min(first + WIDEST);
            let job = Job {
                system: System {
                    walk,
                    pinned: &pinned,
                    progress: &Part::of(progress, columns.clone(), count),
                },
                cap: self.cap,
                elimination,
                precision,
                solves,
                columns,
            };
            match width_for(solves.len() * job.columns.len()) {
                2 => job.solve::<2>(&mut solutions),
                4 => job.solve::<4>(&mut solutions),
                8 => job.solve::<8>(&mut solutions),
                12 => job.solve::<12>(&mut solutions),
                16 => job.solve::<16>(&mut solutions),
                20 => job.solve::<20>(&mut solutions),
                28 => job.solve::<28>(&mut solutions),
                _ => job.solve::<WIDEST>(&mut solutions),
            }
        }
        solutions
    }
}

impl Job<'_> {
    fn solve<const W: usize>(&self, solutions: &mut [Solution]) {
        let (walk, width) = (self.system.walk, self.columns.len());
        let (mut members, mut rows) = (Vec::new(), BTreeMap::<usize, PanelRow<W>>::new());
        for (&seeds, first) in self.solves.iter().zip((0..).step_by(width)) {
            for (vertex, values) in seeds.iter() {
                let row = rows.entry(walk.row_of[vertex] as usize).or_insert([0.0; W]);
                row[first..first + width].copy_from_slice(&values[self.columns.clone()]);
            }
            members.push(Member {
                lanes: first..first + width,
                floor: floor(seeds, walk.rows()).max(NEGLIGIBLE),
                tolerance: self.precision.tolerance(seeds.rows.len(), walk.rows()),
                iterations: 0,
                state: State::Running,
            });
        }
        let mut iterate = Iterate::new(self.system, members, rows.into_iter().collect());
        if !walk.directed {
            self.solve_undirected(&mut iterate);
        } else if !iterate.in_rounds(&|iterate| iterate.bicgstab(self.cap / 4)) {
            // BiCGSTAB is quick but can break down; Gauss–Seidel is slow but always converges.
            iterate.gauss_seidel(self.cap);
        }
        for (solution, member) in solutions.iter_mut().zip(&iterate.members) {
            solution.converged &= member.state == State::Done;
            solution.iterations = solution.iterations.max(Some(member.iterations));
            let rows = solution.values.chunks_exact_mut(self.solves[0].columns);
            for (values, &row) in rows.zip(&walk.row_of) {
                let found = &iterate.now.values[row as usize][member.lanes.clone()];
                values[self.columns.clone()].copy_from_slice(found);
            }
        }
    }

    /// Plain conjugate gradients win on well-knit graphs, where elimination is also at its most
    /// expensive. They get about as long as the preconditioned solve would take, unless that is
    /// too short to cross the graph several times.
    fn solve_undirected<const W: usize>(&self, iterate: &mut Iterate<'_, W>) {
        let System {
            walk,
            pinned,
            progress,
        } = self.system;
        let patience = self
            .cap
            .min(60 + 500 / width_for(self.columns.len()) as u64);
        if walk.contrast <= PLAIN_CONTRAST && 6 * walk.depth <= patience {
            let level = self.level();
            let plain = Preconditioner::Plain(&level);
            if iterate.in_rounds(&|iterate| iterate.conjugate_gradients(plain, patience)) {
                return;
            }
        }
        let build = || Elimination::new(walk, pinned, &Part::of(progress, 0..1, 4));
        let elimination = Preconditioner::Elimination(self.elimination.get_or_init(build));
        iterate.in_rounds(&|iterate| iterate.conjugate_gradients(elimination, self.cap));
    }

    /// A level blurs the rows that a pin of zeros shields, which must come out as zero. It also
    /// changes the ninth digit, which is worth it only where passes are slow.
    fn level(&self) -> Level {
        let is_zero = |(_, values): (_, &[f64])| magnitude(&values[self.columns.clone()]) == 0.0;
        let System { walk, pinned, .. } = self.system;
        let shields = pinned.contains(&true) && self.solves[0].iter().any(is_zero);
        match !shields && (self.precision == Precision::Rough || walk.is_scattered()) {
            true => Level::new(self.system),
            false => Level::default(),
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    /// A ring of 40 vertices with chords, on which no preconditioner is exact.
    fn ring() -> Iterative {
        let edges = (0..40).flat_map(|from| [1, 7].map(|step| (from, (from + step) % 40, 1.0)));
        let graph = Graph::undirected(40, edges).unwrap();
        Iterative::new(&graph, &graph.degrees(), 0.9, &())
    }

    fn spread(system: &Iterative, all: &[&[u32]]) -> Vec<Solution> {
        let seeds = |&rows| Seeds {
            rows,
            values: &[1.0, 2.0, 3.0][..rows.len()],
            columns: 1,
        };
        let all: Vec<Seeds<'_>> = all.iter().map(seeds).collect();
        system.solve(&all, Role::Sources, Precision::Full, &())
    }

    #[test]
    fn reaching_the_cap_is_reported() {
        for directed in [false, true] {
            let mut system = ring();
            system.walk.directed = directed;
            assert!(spread(&system, &[&[0]])[0].converged);
            system.cap = 3;
            assert!(!spread(&system, &[&[0]])[0].converged);
        }
    }

    /// Between these caps, some solves of a panel give up or fall back while others do not.
    #[test]
    fn company_changes_no_bit_under_any_cap() {
        let all: [&[u32]; 4] = [&[0], &[], &[3, 20, 21], &[0, 39]];
        for (directed, cap) in (1..90).flat_map(|cap| [(false, cap), (true, cap)]) {
            let mut system = ring();
            (system.walk.directed, system.cap) = (directed, cap);
            let alone = all.iter().flat_map(|&rows| spread(&system, &[rows]));
            assert!(alone.eq(spread(&system, &all)), "{directed}, {cap}");
        }
    }

    #[test]
    fn gauss_seidel_alone_solves_the_system() {
        let system = System {
            walk: &ring().walk,
            pinned: &[false; 40],
            progress: &(),
        };
        let member = Member {
            lanes: 0..2,
            floor: NEGLIGIBLE,
            tolerance: 1e-8,
            iterations: 0,
            state: State::Running,
        };
        let mut iterate = Iterate::new(system, vec![member], vec![(0, [1.0, 2.0])]);
        iterate.gauss_seidel(1000);
        assert!(iterate.any(State::Done));
        // On a regular graph, each step of the walk keeps the share α of the total.
        let total: f64 = iterate.now.values.iter().map(|row| row[1]).sum();
        assert!((total - 20.0).abs() < 1e-4, "{total}");
    }
}
