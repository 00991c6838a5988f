//! LGC, label propagation, LNP and Poisson learning against closed forms.

use semigraph_core::Input;
use semigraph_graph::Context;
use semigraph_methods::{Outcome, Stop};
use serde_json::json;

use crate::{Case, blobs, graph_spec, network, object, table, unweighted};

const METHODS: [&str; 4] = ["lgc", "label-propagation", "lnp", "poisson"];

/// The first vertex is labelled 0 and the last 1.
pub(crate) fn ends_labelled(input: Input) -> Case {
    let last = input.shape().rows as u32 - 1;
    Case::new(input, 2, [(0, 0), (last, 1)])
}

pub(crate) fn path(vertices: u32) -> Case {
    ends_labelled(network(
        vertices as usize,
        (1..vertices).map(|to| (to - 1, to, 1.0)),
    ))
}

#[track_caller]
fn assert_close(found: impl IntoIterator<Item = f64>, expected: &[f64]) {
    let found: Vec<f64> = found.into_iter().take(expected.len()).collect();
    let close = found
        .iter()
        .zip(expected)
        .all(|(found, expected)| (found - expected).abs() < 1e-7);
    assert!(
        close && found.len() == expected.len(),
        "{found:?} is not {expected:?}"
    );
}

fn first_scores(outcome: &Outcome) -> impl Iterator<Item = f64> {
    (0..outcome.predicted().len()).map(|row| outcome.scores(row)[0])
}

#[test]
fn lgc_follows_its_paper() {
    let outcome = path(4).run_with("lgc", json!({"alpha": 0.5}), None);
    let shares = (0..4).map(|row| outcome.shares(row).next().unwrap());
    assert_close(shares, &[26.0 / 27.0, 7.0 / 9.0, 2.0 / 9.0, 1.0 / 27.0]);
    let margins = (0..4).map(|row| (outcome.scores(row)[0] - outcome.scores(row)[1]) / 2.0);
    assert_close(margins, &[5.0 / 9.0, 2f64.sqrt() / 9.0]);
    assert_eq!((outcome.stop, outcome.iterations), (Stop::Solved, 0));
}

#[test]
fn label_propagation_divides_like_resistors() {
    let case = ends_labelled(network(4, [(0, 1, 1.0), (1, 2, 0.5), (2, 3, 0.25)]));
    let outcome = case.run_with("label-propagation", json!({}), None);
    assert_close(first_scores(&outcome), &[1.0, 6.0 / 7.0, 4.0 / 7.0, 0.0]);
}

#[test]
fn class_mass_gives_each_class_its_share_of_the_labels() {
    // Plain scores of class 0 are 6/7 and 4/7, of class 1 they are 1/7 and 3/7.
    let case = ends_labelled(network(4, [(0, 1, 1.0), (1, 2, 0.5), (2, 3, 0.25)]));
    let outcome = case.run_with("label-propagation", json!({"class_mass": true}), None);
    assert_close(first_scores(&outcome), &[1.0, 0.6, 0.4, 0.0]);
    assert_eq!(outcome.predicted(), [0, 0, 1, 1].map(Some));

    let case = Case::new(blobs(60, 2, 2.0), 3, [(0, 0), (1, 1), (2, 0), (3, 0)]);
    for name in ["lgc", "label-propagation", "lnp"] {
        let outcome = case.run_with(name, json!({"class_mass": true}), None);
        let mean = |class: usize| (4..60).map(|row| outcome.scores(row)[class] / 56.0).sum();
        assert_close((0..3).map(mean), &[0.75, 0.25, 0.0]);
    }
}

#[test]
fn lnp_is_the_fixed_point_of_its_iteration() {
    for rows in [50, 2000] {
        let case = Case::cyclic(blobs(rows, 2, 2.0), 2, 2);
        let graph = Context::new(case.input.clone())
            .graph(&graph_spec(object(json!({"kind": "lnp"}))))
            .unwrap();
        let mut scores = vec![0.0; rows];
        for _ in 0..300 {
            let around = |row| {
                graph
                    .arcs_of(row)
                    .map(|(to, weight)| weight * scores[to])
                    .sum::<f64>()
            };
            scores = (0..rows)
                .map(|row| 0.9 * around(row) + f64::from(row == 0))
                .collect();
        }
        assert_close(
            first_scores(&case.run_with("lnp", json!({"alpha": 0.9}), None)),
            &scores,
        );
    }
}

#[test]
fn lnp_reaches_only_rows_with_a_path_to_a_label() {
    // With one neighbour each: 0 ⇄ 1 ← 2 ← 3.
    let case = Case::new(table(1, vec![0.0, 1.0, 3.0, 7.0]), 2, [(2, 1)]);
    let outcome = case.run_with("lnp", json!({}), Some(json!({"kind": "lnp", "k": 1})));
    assert_eq!(outcome.predicted(), [None, None, Some(1), Some(1)]);
}

#[test]
fn poisson_solves_the_path_and_the_barbell() {
    assert_close(
        first_scores(&path(4).run_with("poisson", json!({}), None)),
        &[0.75, 0.25, -0.25, -0.75],
    );
    let barbell = unweighted(6, &[(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)]);
    let outcome = ends_labelled(barbell).run_with("poisson", json!({}), None);
    assert_close(
        first_scores(&outcome),
        &[7.0, 5.0, 3.0, -3.0, -5.0, -7.0].map(|twelfths| twelfths / 12.0),
    );
}

#[test]
fn poisson_with_a_leak_solves_the_path_and_resolves_faint_rows() {
    // By symmetry, u − v/2 = 1/2 and 2v − (u − v)/2 = 0.
    let outcome = path(4).run_with("poisson", json!({"leak": 1}), None);
    assert_close(
        first_scores(&outcome),
        &[5.0, 1.0, -1.0, -5.0].map(|part| part / 9.0),
    );
    // In the middle, the scores are near 10⁻¹²⁰.
    let outcome = path(4000).run_with("poisson", json!({"leak": 0.01}), None);
    assert!(
        (0..)
            .zip(outcome.predicted())
            .all(|(row, &class)| class == Some(row / 2000))
    );
}

#[test]
fn poisson_solves_each_component_with_its_own_classes() {
    let input = unweighted(9, &[(0, 1), (1, 2), (2, 3), (4, 5), (6, 7), (7, 8)]);
    let case = Case::new(input, 3, [(0, 0), (3, 1), (4, 2), (6, 1), (8, 2)]);
    let outcome = case.run_with("poisson", json!({}), None);
    assert_close(first_scores(&outcome), &[0.75, 0.25, -0.25, -0.75]);
    assert_eq!(outcome.predicted()[..6], [0, 0, 1, 1, 2, 2].map(Some));
    assert!(
        matches!(outcome.predicted()[7], Some(1 | 2)),
        "a tie between the two classes here"
    );
}

#[test]
fn a_long_chain_splits_in_the_middle() {
    // In the middle, LGC's scores are below the smallest double.
    let case = path(11_000);
    for name in METHODS {
        let settings = if name == "lnp" {
            json!({ "alpha": 0.99 })
        } else {
            json!({})
        };
        let outcome = case.run_with(name, settings, None);
        assert_eq!(outcome.stop, Stop::Converged, "{name}");
        let right = (0..)
            .zip(outcome.predicted())
            .all(|(row, &class)| class == Some(row / 5500));
        assert!(right, "{name}");
    }
}

#[test]
fn far_apart_pairs_keep_their_labels() {
    let case = ends_labelled(table(1, vec![0.0, 100.0, 300.0, 400.0]));
    // With this σ, the weights are 10⁻²² within the pairs and 10⁻⁸⁷ between them.
    for graph in [None, Some(json!({"kind": "rbf", "sigma": 10}))] {
        for name in ["label-propagation", "poisson"] {
            assert_eq!(
                case.run_with(name, json!({}), graph.clone()).predicted(),
                [0, 0, 1, 1].map(Some),
                "{name}"
            );
        }
    }
}
