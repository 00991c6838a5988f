//! Kernels, eigenvectors and paths, against closed forms and plain loops.

use std::f64::consts::PI;

use semigraph_core::Graph;
use semigraph_core::vector::decay;
use semigraph_graph::GraphError;
use semigraph_graph::algebra::{
    Eigenpairs, Kernel, KernelName, Matrix, SparseMatrix, Spectrum, shorten_paths,
};

use crate::{context, dense_row, sparse, table};

fn unweighted(vertices: u32, edges: impl Iterator<Item = (u32, u32)>) -> Graph {
    Graph::undirected(vertices as usize, edges.map(|(a, b)| (a, b, 1.0))).unwrap()
}

#[track_caller]
fn assert_near(found: &[f64], expected: impl IntoIterator<Item = f64>, tolerance: f64) {
    let expected: Vec<f64> = expected.into_iter().collect();
    assert_eq!(found.len(), expected.len());
    for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(
            (found - expected).abs() < tolerance,
            "{found} at {at} is not {expected}"
        );
    }
}

#[test]
fn decay_is_the_exponential() {
    for x in (0..23_000).map(|step| f64::from(step) / 100.0) {
        assert!((decay(x) * x.exp() - 1.0).abs() < 2e-15, "{x}");
    }
    assert_eq!(
        [0.0, 232.0, 1e300, f64::INFINITY].map(decay),
        [1.0, 0.0, 0.0, 0.0]
    );
}

#[test]
fn a_path_has_its_known_spectrum() {
    let spectrum =
        Spectrum::new(&unweighted(4, (0..3).map(|at| (at, at + 1))), 0.0, 9, &()).unwrap();
    assert_near(
        &spectrum.pairs.values,
        [0.0, 0.5, 1.5, 2.0].map(|value| 1.0 - value),
        1e-12,
    );
    let embedding = spectrum.embedding(2);
    let second = [0, 1, 2, 3].map(|row| embedding[row][1] * embedding[0][1].signum());
    assert_near(&second, [0.577350, 0.288675, -0.288675, -0.577350], 1e-6);
}

#[test]
fn iteration_finds_repeated_eigenvalues() {
    let ring = unweighted(800, (0..800).map(|at| (at, (at + 1) % 800)));
    let of_ring = |at: u32| (PI * f64::from(at.div_ceil(2)) / 400.0).cos();
    let star = unweighted(800, (1..800).map(|at| (0, at)));
    let of_star = |at: u32| f64::from(at == 0);
    // Triangles that share a vertex: one value is repeated far beyond the block.
    let blades = (0..400).flat_map(|at| [(800, 2 * at), (800, 2 * at + 1), (2 * at, 2 * at + 1)]);
    let of_blades = |at: u32| if at == 0 { 1.0 } else { 0.5 };
    let cases: [(Graph, &dyn Fn(u32) -> f64); 3] = [
        (ring, &of_ring),
        (star, &of_star),
        (unweighted(801, blades), &of_blades),
    ];
    for (graph, value) in cases {
        let Eigenpairs {
            values,
            vectors,
            converged,
        } = Spectrum::new(&graph, 0.0, 9, &()).unwrap().pairs;
        assert!(converged);
        assert_near(&values, (0..9).map(value), 1e-10);
        let images = SparseMatrix::normalised(&graph, 0.0).0.times(&vectors);
        let scaled = vectors.values.iter().zip(values.iter().cycle());
        assert_near(
            &images.values,
            scaled.map(|(entry, value)| entry * value),
            1e-6,
        );
        let gram = vectors.transposed_times(&vectors);
        assert_near(
            &gram.values,
            (0..81).map(|at| f64::from(at % 10 == 0)),
            1e-6,
        );
    }
}

#[test]
fn principal_components_are_those_of_classical_scaling() {
    // The wider table is solved by iteration.
    for columns in [20, 400] {
        let dense = table(60, columns, 1, |_, column, draw| {
            (draw - 0.6).max(0.0) / (1 + column) as f64
        });
        let gram = Kernel::default()
            .on(KernelName::Linear, &context(&dense))
            .unwrap()
            .whole();
        let expected = Eigenpairs::of_centred(gram).unwrap().points(3);
        for features in [sparse(&dense), dense] {
            let mut found = context(&features)
                .coordinates()
                .unwrap()
                .principal_components(3)
                .unwrap();
            found
                .values
                .iter_mut()
                .for_each(|value| *value = value.abs());
            assert_near(
                &found.values,
                expected.values.iter().map(|value| value.abs()),
                1e-3,
            );
        }
    }
}

#[test]
fn the_gaussian_kernel_follows_its_definition() {
    let dense = table(150, 7, 2, |_, _, draw| (draw - 0.5).max(0.0));
    let entry = |at: usize| {
        let pairs = dense_row(&dense, at / 150)
            .iter()
            .zip(dense_row(&dense, at % 150));
        (-pairs.map(|(a, b)| (a - b).powi(2)).sum::<f64>() / (2.0 * 0.3 * 0.3)).exp()
    };
    let kernel = Kernel {
        sigma: Some(0.3),
        width: None,
    };
    for features in [&dense, &sparse(&dense)] {
        let whole = kernel
            .on(KernelName::Gaussian, &context(features))
            .unwrap()
            .whole();
        assert_near(&whole.values, (0..150 * 150).map(entry), 1e-12);
    }
}

#[test]
fn blocked_paths_equal_the_plain_loops() {
    let draws = table(75, 75, 3, |a, b, draw| {
        if a == b {
            0.0
        } else {
            (1e4 * draw * draw).ceil()
        }
    });
    let mut plain = Matrix::new(75, 75, draws.values().to_vec());
    let mut blocked = plain.clone();
    shorten_paths(&mut blocked, &());
    for (via, from, to) in (0..75 * 75 * 75).map(|at| (at / (75 * 75), at / 75 % 75, at % 75)) {
        plain[from][to] = plain[from][to].min(plain[from][via] + plain[via][to]);
    }
    assert_eq!(blocked, plain);
}

#[test]
fn shared_work_is_remembered_within_its_budget() {
    let context = context(&table(2, 1, 1, |_, _, draw| draw));
    let ask = |name, value: u32| {
        *context
            .shared(name, None, || Ok::<_, GraphError>((value, 100 << 20)))
            .unwrap()
    };
    assert_eq!([ask("a", 1), ask("b", 2), ask("a", 3)], [1, 2, 1]);
    assert_eq!([ask("c", 4), ask("b", 5), ask("a", 6)], [4, 2, 6]);
}
