//! The methods that need features.

use semigraph_methods::Explanation;
use std::assert_matches;
use std::f64::consts::PI;
use std::sync::Arc;

use rand::RngExt;
use semigraph_core::{Features, Input, Shape};
use semigraph_methods::{CLASSIFIERS, Outcome};
use serde_json::{Value, json};

use super::{assert_near, classes, iris, line, margins, wrong_on_iris};
use crate::linear::ends_labelled;
use crate::{Case, blobs, cyclic_accuracy, graph_spec, object, random, table, usual_graph};

fn features(input: &Input) -> &Features {
    input.features().unwrap()
}

/// Each way in which a method reads the features.
fn variants() -> [(&'static str, Value); 10] {
    [
        ("svm", json!({})),
        ("svm", json!({"kernel": "linear"})),
        ("tsvm", json!({})),
        ("tsvm", json!({"kernel": "gaussian"})),
        ("lds", json!({})),
        ("laplacian-rls", json!({})),
        ("self-training", json!({})),
        ("self-training", json!({"base": "naive-bayes"})),
        ("gaussian-mixture", json!({})),
        ("naive-bayes", json!({})),
    ]
}

#[test]
fn laplacian_rls_solves_its_system() {
    let run = |intrinsic: f64| {
        let settings = json!({"sigma": 1, "ambient": 0.2, "intrinsic": intrinsic, "normalised": false, "power": 1});
        let path = json!({"kind": "epsilon", "radius": 1.5, "weights": "binary"});
        margins(&ends_labelled(line(&[0.0, 1.0, 2.0, 3.0])).run_with(
            "laplacian-rls",
            settings,
            Some(path),
        ))
    };
    assert_near(
        &run(0.125),
        &[0.774344, 0.342298, -0.342298, -0.774344],
        1e-6,
    );
    // Without the graph, only the two labels carry weight: kernel ridge regression.
    let kernel = |distance: f64| (-distance * distance / 2.0).exp();
    let ridge = [0.0, 1.0, 2.0, 3.0].map(|x| (kernel(x) - kernel(3.0 - x)) / (1.2 - kernel(3.0)));
    assert_near(&run(0.0), &ridge, 1e-9);
}

#[test]
fn tsvm_finds_the_known_slope() {
    let outcome = ends_labelled(line(&[-2.0, -1.0, 1.0, 2.0])).run_with("tsvm", json!({}), None);
    assert_near(
        &margins(&outcome),
        &[2.0, 1.0, -1.0, -2.0].map(|x| x * 0.653435),
        1e-5,
    );
}

#[test]
fn tsvm_keeps_the_mean_output_at_the_mean_label() {
    let case = Case::cyclic(blobs(80, 2, 3.0), 2, 5);
    for kernel in ["linear", "gaussian"] {
        let outputs = margins(&case.run_with("tsvm", json!({ "kernel": kernel }), None));
        assert_near(&[outputs[5..].iter().sum::<f64>() / 75.0], &[0.2], 1e-9);
    }
}

#[test]
fn two_moons_are_parted_along_their_gap() {
    for seed in 0..3 {
        let mut random = random(seed);
        let mut values = Vec::new();
        for row in 0..200 {
            let (sine, cosine) = (PI * f64::from(row / 2 * 37 % 100) / 99.0).sin_cos();
            let point = if row % 2 == 0 {
                [cosine, sine]
            } else {
                [1.0 - cosine, 0.5 - sine]
            };
            values
                .extend(point.map(|x| {
                    x + 0.05 * (0..12).map(|_| random.random::<f64>() - 0.5).sum::<f64>()
                }));
        }
        let case = Case::cyclic(table(2, values), 2, 6);
        for name in ["lds", "self-training", "cluster-kernel"] {
            assert_eq!(
                cyclic_accuracy(&case.run_with(name, json!({}), None), 2),
                1.0,
                "{name}"
            );
        }
    }
}

#[test]
fn self_training_creeps_past_the_midpoint() {
    let case = ends_labelled(line(&[0.0, 1.0, 2.0, 3.0, 4.0, 6.5]));
    assert_eq!(
        classes(&case.run_with("self-training", json!({}), None)),
        "000001"
    );
    assert_eq!(
        classes(&case.run_with("nearest-neighbour", json!({}), None)),
        "000011"
    );
}

#[test]
fn self_training_adopts_the_nearest_row_each_time() {
    let case = Case::cyclic(blobs(120, 3, 1.5), 3, 9);
    let points: Vec<&[f64]> = features(&case.input).values().chunks(3).collect();
    let square = |&(a, b): &(usize, usize)| {
        (0..3)
            .map(|at| (points[a][at] - points[b][at]).powi(2))
            .sum::<f64>()
    };
    let mut known: Vec<Option<u32>> = (0..120).map(|row| (row < 9).then_some(row % 3)).collect();
    for _ in 9..120 {
        let pairs = (0..120).flat_map(|from| (0..120).map(move |to| (from, to)));
        let open = pairs.filter(|&(from, to)| known[from].is_some() && known[to].is_none());
        let (from, to) = open.min_by(|a, b| square(a).total_cmp(&square(b))).unwrap();
        known[to] = known[from];
    }
    assert_eq!(
        case.run_with("self-training", json!({}), None).predicted(),
        known
    );
}

fn likelihood(outcome: &Outcome) -> f64 {
    match outcome.explanation {
        Some(Explanation::Mixture { log_likelihood, .. }) => log_likelihood,
        ref other => panic!("{other:?}"),
    }
}

#[test]
fn the_mixture_fits_two_clear_groups() {
    let case = ends_labelled(line(&[0.0, 1.0, 2.0, 10.0, 11.0, 12.0]));
    let outcome = case.run_with("gaussian-mixture", json!({}), None);
    assert_eq!(classes(&outcome), "000111");
    // Means 1 and 11, equal shares, and variances of 2/3 plus the ridge.
    assert_near(&[likelihood(&outcome)], &[-11.456119], 2e-6);
}

#[test]
fn anti_annealing_finds_a_better_optimum_on_iris() {
    for (settings, right, expected) in [
        (json!({}), 135, -188.48),
        (json!({"start": 1, "peak": 1}), 128, -190.21),
    ] {
        let outcome = iris().run_with("gaussian-mixture", settings, None);
        assert_near(&[likelihood(&outcome)], &[expected], 0.01);
        assert_eq!(150 - wrong_on_iris(&outcome).len(), right);
    }
}

#[test]
fn naive_bayes_moves_its_cut_to_the_boundary() {
    let points: Vec<f64> = (1..=100)
        .map(f64::from)
        .chain([-5.0, 30.4, 30.6, 200.0])
        .collect();
    let case = Case::new(
        line(&points),
        2,
        (0..100).map(|row| (row, u32::from(row >= 30))),
    );
    let outcome = case.run_with("naive-bayes", json!({}), None);
    assert_eq!(&classes(&outcome)[100..], "0011");
    assert_matches!(
        outcome.explanation,
        Some(Explanation::Columns {
            correct: 100,
            labels: 100,
            ..
        })
    );
}

#[test]
fn naive_bayes_joins_the_inputs_of_xor_and_drops_the_rest() {
    let bits = (0..88u32).flat_map(|row| [0, 1, 2].map(|bit| f64::from(row >> bit & 1)));
    let case = Case::new(
        table(3, bits.collect()),
        2,
        (0..80).map(|row| (row, (row ^ row >> 1) & 1)),
    );
    let outcome = case.run_with("naive-bayes", json!({}), None);
    assert_eq!(&classes(&outcome)[80..], "01100110");
    assert_matches!(outcome.explanation, Some(Explanation::Columns { ref kept, correct: 80, labels: 80, .. }) if kept == &[[0, 1]]);
}

#[test]
fn storage_units_and_offsets_change_no_class() {
    let cloud = blobs(90, 3, 4.0);
    let values: Vec<f64> = features(&cloud)
        .values()
        .iter()
        .map(|value| value.max(0.0))
        .collect();
    let held: Vec<usize> = (0..270).filter(|&at| values[at] > 0.0).collect();
    let sparse = Features::sparse(
        3,
        (0..=90)
            .map(|row| held.partition_point(|at| at / 3 < row))
            .collect(),
        held.iter().map(|at| (at % 3) as u32).collect(),
        held.iter().map(|&at| values[at]).collect(),
    );
    let inputs = [
        Input::from(Arc::new(sparse.unwrap())),
        table(3, values.iter().map(|value| value * 1e-30).collect()),
        table(3, values.iter().map(|value| value + 1e8).collect()),
        table(3, values),
    ];
    for (name, settings) in variants() {
        let run =
            |input| classes(&Case::cyclic(input, 3, 12).run_with(name, settings.clone(), None));
        let results = inputs.clone().map(run);
        assert!(
            results.iter().all(|result| *result == results[3]),
            "{name} {settings}: {results:?}"
        );
    }
}

#[test]
fn a_vanishing_kernel_is_refused_with_a_better_sigma() {
    let case = ends_labelled(line(&[0.0, 100.0, 300.0, 400.0]));
    let settings = object(json!({"sigma": 0.15}));
    for name in ["svm", "laplacian-rls"] {
        let refusal = case
            .prepare(CLASSIFIERS.find(name).unwrap(), &settings, None)
            .err()
            .unwrap();
        assert!(
            refusal.to_string().contains("try `sigma = 100.0`"),
            "{refusal}"
        );
    }
    assert_eq!(classes(&case.run_with("svm", json!({}), None)), "0011");
}

#[test]
fn methods_over_all_pairs_refuse_large_data_before_any_work() {
    let shape = |rows| Shape::dense(rows, 2);
    for (name, settings) in [
        ("lds", json!({})),
        ("laplacian-rls", json!({})),
        ("tsvm", json!({"kernel": "gaussian"})),
        ("cluster-kernel", json!({"transfer": "poly-step"})),
        ("svm", json!({})),
    ] {
        let kind = CLASSIFIERS.find(name).unwrap();
        let graph = usual_graph(kind.about, shape(100)).map(graph_spec);
        let candidate = (kind.configure)(&object(settings))
            .unwrap()
            .on(graph)
            .unwrap();
        assert!(candidate.cost(shape(10_000), 10_000, 2).is_ok());
        let labelled = if name == "svm" { 200_000 } else { 10 };
        let refusal = candidate
            .cost(shape(200_000), labelled, 2)
            .unwrap_err()
            .to_string();
        assert!(
            refusal.contains("320.0 GB") && refusal.contains("; use "),
            "{refusal}"
        );
        assert!(kind.about.cost.contains("at most 10,000"), "{name}");
    }
}
