//! Both routes of the solver, against plain elimination, closed forms and each other.

use std::sync::Mutex;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use semigraph_core::{Graph, Progress};
use semigraph_graph::GraphError;
use semigraph_graph::solve::{Diffusion, Role, Route, Seeds, Size, Solution};
use serde_json::json;

use crate::{build, line, table};

const ROUTES: [Route; 2] = [Route::Direct, Route::Iterative];
const ALMOST_ONE: f64 = 1.0 - 1e-9;

/// A system with one-hot seeds: the seed on `rows[i]` stands in column `i % columns`.
struct Problem<'a> {
    graph: &'a Graph,
    alpha: f64,
    rows: &'a [u32],
    columns: usize,
    pinned: bool,
}

impl Problem<'_> {
    fn solve(&self, route: Route) -> Solution {
        let (rows, columns) = (self.rows, self.columns);
        let one_hot = |at| f64::from(at % columns == at / columns % columns);
        let values: Vec<f64> = (0..rows.len() * columns).map(one_hot).collect();
        let seeds = Seeds {
            rows,
            values: &values,
            columns,
        };
        let system = Diffusion::on_route(self.graph, self.alpha, route).unwrap();
        let solution = if self.pinned {
            system.interpolate(seeds)
        } else {
            system.spread(seeds)
        }
        .unwrap();
        assert!(solution.converged);
        solution
    }

    /// Gauss–Jordan elimination that never subtracts, and so is accurate in every entry.
    fn by_elimination(&self) -> Vec<f64> {
        let order = self.graph.vertices();
        // A row holds its steps, then the chance that the walk ends, then its right-hand side.
        let mut matrix = vec![vec![0.0; order + 1 + self.columns]; order];
        for ((vertex, row), degree) in matrix.iter_mut().enumerate().zip(self.graph.degrees()) {
            let seed = self.rows.binary_search(&(vertex as u32)).ok();
            let alpha = if degree == 0.0 || (self.pinned && seed.is_some()) {
                0.0
            } else {
                self.alpha
            };
            for (target, weight) in self.graph.arcs_of(vertex) {
                row[target] = alpha * weight / degree;
            }
            row[order] = 1.0 - alpha;
            if let Some(seed) = seed {
                row[order + 1 + seed % self.columns] = 1.0;
            }
        }
        for vertex in 0..order {
            matrix[vertex][vertex] = 0.0;
            let pivot: f64 = matrix[vertex][..=order].iter().sum();
            matrix[vertex].iter_mut().for_each(|entry| *entry /= pivot);
            let own = matrix[vertex].clone();
            for row in &mut matrix {
                let step = std::mem::take(&mut row[vertex]);
                row.iter_mut()
                    .zip(&own)
                    .for_each(|(entry, own)| *entry += step * own);
            }
        }
        matrix
            .iter()
            .flat_map(|row| &row[order + 1..])
            .copied()
            .collect()
    }

    /// Each row must be right relative to its own largest value; a zero row must be exactly zero.
    #[track_caller]
    fn check(&self, route: Route, expected: &[f64], tolerance: f64) {
        let found = self.solve(route).values;
        assert_eq!(found.len(), expected.len());
        for (row, (found, expected)) in found
            .chunks(self.columns)
            .zip(expected.chunks(self.columns))
            .enumerate()
        {
            let size = expected.iter().copied().fold(0.0, f64::max);
            let close =
                |(found, expected): (&f64, &f64)| (found - expected).abs() <= tolerance * size;
            let raised = size < Solution::FAINTEST
                && found
                    .iter()
                    .any(|&value| value > 0.0 && value < 2.0 * Solution::FAINTEST);
            assert!(
                (raised && size > 0.0) || found.iter().zip(expected).all(close),
                "{route:?}, alpha {}, pinned {}, row {row}: {found:?} is not {expected:?}",
                self.alpha,
                self.pinned
            );
        }
    }
}

/// Weights spread evenly over this many orders of magnitude.
fn random_graph(vertices: u32, edges: u32, orders: f64, seed: u64) -> Graph {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let edge = |_| {
        let [from, to] = [(); 2].map(|()| random.random_range(0..vertices));
        (from, to, 10f64.powf(-orders * random.random::<f64>()))
    };
    Graph::undirected(vertices as usize, (0..edges).map(edge)).unwrap()
}

#[test]
fn every_row_is_accurate_whatever_the_weights() {
    for seed in 0..240 {
        let orders = [0.0, 3.0, 20.0, 99.0][seed as usize % 4];
        let graph = &random_graph(70, 60 + seed as u32, orders, seed);
        let columns = [1, 2, 3, 7, 9][seed as usize % 5];
        for (alpha, pinned) in [(0.3, false), (0.99, false), (0.9, true), (ALMOST_ONE, true)] {
            let problem = Problem {
                graph,
                alpha,
                rows: &[0, 7, 30, 31, 69],
                columns,
                pinned,
            };
            let expected = problem.by_elimination();
            for route in ROUTES {
                problem.check(route, &expected, 2e-5);
            }
        }
    }
}

#[test]
fn directed_graphs_are_solved_and_keep_their_zeros() {
    for seed in 0..60 {
        let features = table(90, 1 + seed as usize % 4, seed, |_, _, draw| draw);
        let graph = &build(&features, "lnp", json!({"k": 1 + seed % 7})).unwrap();
        for alpha in [0.3, 0.99, 0.9999] {
            let problem = Problem {
                graph,
                alpha,
                rows: &[0, 7, 30],
                columns: 3,
                pinned: false,
            };
            let expected = problem.by_elimination();
            for route in ROUTES {
                problem.check(route, &expected, 1e-6 / (1.0 - alpha).sqrt());
            }
        }
    }
}

#[test]
fn the_routes_agree_on_larger_systems_with_many_columns() {
    let features = table(1900, 2, 1, |_, _, draw| draw);
    let rows: Vec<u32> = (0..1900).step_by(25).collect();
    for (kind, alpha, pinned) in [
        ("knn", 0.99, false),
        ("knn", ALMOST_ONE, true),
        ("lnp", 0.99, false),
    ] {
        let graph = &build(&features, kind, json!({"k": 6})).unwrap();
        let problem = Problem {
            graph,
            alpha,
            rows: &rows,
            columns: 45,
            pinned,
        };
        problem.check(Route::Iterative, &problem.solve(Route::Direct).values, 1e-5);
    }
}

#[test]
fn values_fade_along_a_chain_as_the_closed_form_says() {
    let graph = &Graph::undirected(3000, (1..3000).map(|to| (to - 1, to, 1.0))).unwrap();
    let alpha = 0.99_f64;
    let rate = alpha.recip().acosh();
    let expected: Vec<f64> = (0..3000)
        .rev()
        .map(|left| (rate * f64::from(left)).cosh() / (rate * 2999.0).cosh())
        .collect();
    assert!(expected[2999] < 1e-180);
    Problem {
        graph,
        alpha,
        rows: &[0],
        columns: 1,
        pinned: true,
    }
    .check(Route::Iterative, &expected, 1e-6);
}

#[test]
fn values_fade_along_a_one_way_chain() {
    // The gaps widen, so each point's one neighbour is the point before it.
    let points: Vec<f64> = (0..3000).map(|point| f64::from(point * point)).collect();
    let graph = &build(&line(&points), "lnp", json!({"k": 1})).unwrap();
    let expected: Vec<f64> = (0..3000)
        .map(|steps| 0.9_f64.powi(steps) / (1.0 - 0.81))
        .collect();
    Problem {
        graph,
        alpha: 0.9,
        rows: &[0],
        columns: 1,
        pinned: false,
    }
    .check(Route::Iterative, &expected, 1e-6);
}

#[test]
fn threads_change_no_bit() {
    for (route, vertices, orders) in [
        (Route::Direct, 2000, 0.0),
        (Route::Iterative, 20_000, 0.0),
        (Route::Iterative, 20_000, 9.0),
    ] {
        let graph = &random_graph(vertices, 3 * vertices, orders, 1);
        let problem = Problem {
            graph,
            alpha: ALMOST_ONE,
            rows: &[1, 50, 900],
            columns: 3,
            pinned: true,
        };
        let [one, two, seven] = [1, 2, 7].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            pool.install(|| problem.solve(route))
        });
        assert!(one == two && one == seven, "{route:?}");
    }
}

#[test]
fn solves_that_come_together_get_the_bits_that_they_get_alone() {
    let features = table(300, 3, 1, |_, _, draw| draw);
    let lists: Vec<Vec<u32>> = (0..20)
        .map(|at| (14 * at..300).step_by(2 + at as usize).collect())
        .collect();
    let values: Vec<f64> = (0..450).map(|at| f64::from(at % 5)).collect();
    let seeds = |(at, rows): (usize, _)| {
        let (rows, columns): (&[u32], _) = (rows, 2 + at / 15);
        let values = &values[..rows.len() * columns];
        Seeds {
            rows,
            values,
            columns,
        }
    };
    let all: Vec<_> = lists
        .iter()
        .map(Vec::as_slice)
        .enumerate()
        .map(seeds)
        .collect();
    for (kind, role) in [
        ("knn", Role::Sources),
        ("knn", Role::Pins),
        ("lnp", Role::Sources),
    ] {
        let graph = build(&features, kind, json!({"k": 6})).unwrap();
        for route in ROUTES {
            let full = Diffusion::on_route(&graph, 0.99, route).unwrap();
            for system in [full.rough(), full] {
                let alone = all
                    .iter()
                    .map(|&seeds| system.solve(seeds, role, &()).unwrap());
                assert!(
                    alone.eq(system.solve_all(&all, role, &()).unwrap()),
                    "{kind}, {route:?}"
                );
            }
        }
    }
}

#[test]
fn a_rough_solve_is_close_and_keeps_the_zeros() {
    // Some vertices lie in components without a pin, and one behind a pin of zeros.
    let edges = random_graph(900, 2000, 0.0, 3)
        .weighted_edges()
        .collect::<Vec<_>>();
    let graph = Graph::undirected(901, edges.into_iter().chain([(5, 900, 1.0)])).unwrap();
    let [exact, iterative] =
        ROUTES.map(|route| Diffusion::on_route(&graph, ALMOST_ONE, route).unwrap());
    for values in [&[0.5, 1.0, 0.2], &[0.0, 1.0, 0.2]] {
        let pins = Seeds {
            rows: &[5, 6, 7],
            values,
            columns: 1,
        };
        let expected = exact.interpolate(pins).unwrap().values;
        let found = iterative.rough().interpolate(pins).unwrap().values;
        assert_eq!(found[900] == 0.0, values[0] == 0.0);
        for (found, expected) in found.into_iter().zip(expected) {
            assert!(expected != 0.0 || found == 0.0);
            assert!(
                (found - expected).abs() <= 0.01 * expected + 1e-12,
                "{found} is not {expected}"
            );
        }
    }
}

/// No numbering keeps the neighbours of this graph close, so it is multiplied in bands.
#[test]
fn each_row_of_a_large_random_graph_is_the_mean_of_its_neighbours() {
    let graph = &random_graph(500_000, 1_500_000, 0.0, 1);
    let rows: Vec<u32> = (0..500_000).step_by(500).collect();
    let problem = Problem {
        graph,
        alpha: ALMOST_ONE,
        rows: &rows,
        columns: 2,
        pinned: true,
    };
    let found = problem.solve(Route::Iterative).values;
    for (vertex, degree) in graph
        .degrees()
        .into_iter()
        .enumerate()
        .filter(|it| it.0 % 500 > 0)
    {
        let around = graph
            .arcs_of(vertex)
            .map(|(to, weight)| weight * found[2 * to] / degree);
        assert!((found[2 * vertex] - around.sum::<f64>()).abs() < 1e-7);
    }
    assert!((found.iter().sum::<f64>() / 500_000.0 - 1.0).abs() < 0.01);
}

#[test]
fn both_routes_tell_how_far_they_have_come() {
    struct Shares(Mutex<Vec<f64>>);
    impl Progress for Shares {
        fn advance(&self, share: f64) {
            self.0.lock().unwrap().push(share);
        }
    }
    let graph = random_graph(1000, 5000, 0.0, 1);
    for route in ROUTES {
        let shares = Shares(Mutex::default());
        let system = Diffusion::cancellable(&graph, 0.9, Some(route), &shares).unwrap();
        let seeds = Seeds {
            rows: &[0],
            values: &[1.0],
            columns: 1,
        };
        system.solve(seeds, Role::Sources, &shares).unwrap();
        let shares = shares.0.into_inner().unwrap();
        assert!(shares.iter().all(|share| (0.0..=1.0).contains(share)));
        assert!(shares.iter().any(|share| (0.2..0.6).contains(share)));
        assert!(shares.last() > Some(&0.7), "{route:?}: {shares:?}");
    }
}

#[test]
fn only_small_or_dense_graphs_are_factorised() {
    let route = |vertices, arcs| {
        Size {
            vertices,
            arcs,
            directed: false,
        }
        .route()
    };
    assert_eq!(route(100.0, 1e3), Route::Direct);
    assert_eq!(route(1500.0, 2e6), Route::Direct);
    assert_eq!(route(2e4, 3e5), Route::Iterative);
}

#[test]
fn weights_that_would_overflow_are_refused() {
    let graph = Graph::undirected(3, [(0, 1, 1e308), (1, 2, 1e308)]).unwrap();
    assert!(matches!(
        Diffusion::new(&graph, 0.5),
        Err(GraphError::Unsolvable(_))
    ));
}
