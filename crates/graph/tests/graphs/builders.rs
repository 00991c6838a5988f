use std::sync::Arc;

use semigraph_core::{Features, Graph, Shape};
use semigraph_graph::{Components, GraphError, Metric};
use serde_json::json;

use crate::{build, configure, context, dense_row, edges, line, sparse, table};

fn assert_weights(graph: &Graph, vertex: usize, expected: &[f64]) {
    let found = graph.weights(vertex);
    let close = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-12 * b;
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(close),
        "{found:?} is not {expected:?}"
    );
}

#[test]
fn one_way_neighbours_are_in_the_union_only() {
    let points = line(&[0.0, 1.0, 3.0]);
    let union = build(&points, "knn", json!({"k": 1})).unwrap();
    assert_eq!(edges(&union), [(0, 1), (1, 2)]);
    assert_weights(&union, 1, &[f64::exp(-4.0), f64::exp(-4.0) / 2.0]);
    let mutual = build(&points, "knn", json!({"k": 1, "symmetry": "mutual"})).unwrap();
    assert_eq!(edges(&mutual), [(0, 1)]);
    assert_eq!(Components::new(&mutual).sizes(), [2, 1]);
}

#[test]
fn twins_choose_each_other_and_ties_go_to_the_lower_row() {
    let mutual = json!({"k": 1, "symmetry": "mutual"});
    for points in [[5.0, 5.0, 90.0], [-1.0, 0.0, 1.0]] {
        let graph = build(&line(&points), "knn", mutual.clone()).unwrap();
        assert_eq!(edges(&graph), [(0, 1)]);
    }
}

#[test]
fn a_neighbourhood_without_extent_has_weights_of_one() {
    let graph = build(
        &line(&[0.0, 0.0, 0.0, 0.0, 7.0, 9.0]),
        "knn",
        json!({"k": 2}),
    )
    .unwrap();
    assert_weights(&graph, 2, &[1.0, 1.0]);
    assert!(
        graph
            .degrees()
            .iter()
            .all(|degree| degree.is_finite() && *degree > 0.0)
    );
}

#[test]
fn gaussian_weights_follow_sigma_or_scale() {
    // The nearest distances are 1, 1, 2 and 4, so their median is 1.5.
    let points = line(&[0.0, 1.0, 3.0, 7.0]);
    let expected = [1.0, 9.0, 49.0].map(|squared: f64| (-squared / 18.0).exp());
    for (kind, settings) in [
        ("rbf", json!({"scale": 2})),
        ("rbf", json!({"sigma": 3})),
        ("knn", json!({"k": 3, "weights": "gaussian", "scale": 2})),
        (
            "epsilon",
            json!({"radius": 7, "weights": "gaussian", "sigma": 3}),
        ),
    ] {
        assert_weights(&build(&points, kind, settings).unwrap(), 0, &expected);
    }
}

#[test]
fn the_radius_itself_is_inside() {
    let graph = build(
        &line(&[0.0, 1.0, 3.0, 7.0]),
        "epsilon",
        json!({"radius": 2}),
    )
    .unwrap();
    assert_eq!(edges(&graph), [(0, 1), (1, 2)]);
    assert_weights(&graph, 1, &[f64::exp(-1.0), f64::exp(-4.0)]);
}

#[test]
fn a_few_rows_may_lose_their_weights() {
    let graph = build(&line(&[0.0, 1.0, 2.0, 50.0]), "rbf", json!({"scale": 0.06})).unwrap();
    assert_eq!(graph.isolated(), 1);
}

#[test]
fn unusable_data_gets_advice() {
    let far = line(&[0.0, 100.0, 300.0, 400.0]);
    let narrow = json!({"k": 1, "weights": "gaussian", "sigma": 0.15});
    for (features, kind, settings, expected) in [
        (&far, "rbf", json!({"sigma": 0.15}), "try `sigma = 100.0`"),
        (
            &far,
            "rbf",
            json!({"sigma": 1e-300}),
            "the weights vanished",
        ),
        (&far, "knn", narrow, "4 of 4 rows lose every edge"),
        (&far, "knn", json!({"k": 4}), "use a `k` from 1 to 3"),
        (&far, "given", json!({}), "is a table"),
        (
            &far,
            "lnp",
            json!({"k": 1, "metric": "cosine"}),
            "row 1 is all zeros",
        ),
        (&line(&[1.0]), "rbf", json!({}), "at least 2 rows"),
        (
            &line(&[1.0, -1e200]),
            "rbf",
            json!({}),
            "row 2, column 1 holds -1e200",
        ),
        (
            &line(&[0.0, 1e-200]),
            "rbf",
            json!({}),
            "distances would vanish",
        ),
        (
            &line(&[1.0, 1.0, 1.0, 3.0]),
            "rbf",
            json!({}),
            "such as 2.0",
        ),
    ] {
        let message = build(features, kind, settings).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_huge_complete_graph_is_refused_from_its_shape() {
    let shape = Shape::dense(200_000, 2);
    let error = configure("rbf", json!({}))
        .unwrap()
        .check_size(shape)
        .unwrap_err();
    assert_eq!(error, GraphError::TooManyPairs { rows: 200_000 });
    let message = error.to_string();
    assert!(
        message.contains("800.0 GB") && message.contains("`knn`"),
        "{message}"
    );
}

/// The conditions of Karush, Kuhn and Tucker, which only the minimiser meets.
fn assert_lnp_is_optimal(features: &Features, k: usize) {
    let graph = build(features, "lnp", json!({"k": k})).unwrap();
    let lists = context(features)
        .neighbours(Default::default(), Default::default(), k)
        .unwrap();
    for row in 0..features.rows() {
        let offset = |other: usize| {
            let pairs = dense_row(features, row)
                .iter()
                .zip(dense_row(features, other));
            pairs.map(|(x, y)| x - y)
        };
        let gram = |a, b| offset(a).zip(offset(b)).map(|(x, y)| x * y).sum::<f64>();
        let near: Vec<usize> = lists
            .of(row)
            .iter()
            .map(|other| other.row as usize)
            .collect();
        let mean = near.iter().map(|&a| gram(a, a)).sum::<f64>() / k as f64;
        let entry = |a, b| gram(a, b) + if a == b { 1e-3 * mean } else { 0.0 };
        let slope = |a| {
            graph
                .arcs_of(row)
                .map(|(b, weight)| entry(a, b) * weight)
                .sum::<f64>()
        };
        let least = near.iter().map(|&a| slope(a)).fold(f64::INFINITY, f64::min);
        for (used, _) in graph.arcs_of(row) {
            assert!(near.contains(&used) && slope(used) - least <= 1e-9 * mean);
        }
        assert!((graph.weights(row).iter().sum::<f64>() - 1.0).abs() < 1e-12);
    }
}

#[test]
fn lnp_weights_are_optimal() {
    assert_lnp_is_optimal(&line(&[0.0, 1.0, 1.0, 2.0, 3.0]), 3);
    assert_lnp_is_optimal(&line(&[4.0; 5]), 3);
    for (columns, k) in [(2, 1), (2, 4), (3, 25), (30, 40)] {
        assert_lnp_is_optimal(&table(90, columns, 1, |_, _, draw| 1e-9 * draw), k);
        assert_lnp_is_optimal(&table(90, columns, 2, |_, _, draw| (3.0 * draw).floor()), k);
    }
}

#[test]
fn a_graph_is_remembered_while_it_is_held() {
    let context = context(&line(&[0.0, 1.0, 3.0]));
    let spec = configure("knn", json!({"k": 1})).unwrap();
    let held = context.graph(&spec).unwrap();
    assert!(Arc::ptr_eq(&held, &context.graph(&spec).unwrap()));
    let watch = Arc::downgrade(&held);
    drop(held);
    assert!(watch.upgrade().is_none());
}

#[test]
fn the_table_of_all_pairs_has_the_bits_of_each_pair() {
    for columns in [1, 8, 61] {
        let dense = table(37, columns, 1, |_, _, draw| (draw - 0.8).max(0.0));
        for features in [sparse(&dense), dense] {
            let (context, metric) = (context(&features), Metric::EUCLIDEAN);
            let (all, space) = (
                context.separations(metric).unwrap(),
                context.space(metric).unwrap(),
            );
            for row in 0..37 {
                let pairs: Vec<f64> = (0..37).map(|other| space.separation(row, other)).collect();
                assert_eq!(all.row(row), pairs);
            }
        }
    }
}
