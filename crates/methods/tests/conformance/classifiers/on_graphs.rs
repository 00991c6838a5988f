//! The methods that need only a graph.

use rand::RngExt;
use semigraph_core::Input;
use semigraph_core::vector::dot;
use semigraph_graph::algebra::{Matrix, Spectrum};
use semigraph_methods::CLASSIFIERS;
use serde_json::json;

use super::{assert_near, classes, margins};
use crate::linear::{ends_labelled, path};
use crate::{Case, network, object, random, unweighted};

fn barbell() -> Case {
    ends_labelled(unweighted(
        6,
        &[(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)],
    ))
}

/// A connected graph with random weights, and its matrix.
fn tangle(vertices: u32, seed: u64) -> (Input, Matrix) {
    let mut random = random(seed);
    let mut weights = Matrix::zeros(vertices as usize, vertices as usize);
    let mut edges = Vec::new();
    for (from, to) in (0..vertices).flat_map(|to| (0..to).map(move |from| (from, to))) {
        if from + 1 == to || random.random_bool(0.3) {
            let weight = random.random_range(0.1..2.0);
            weights[from as usize][to as usize] = weight;
            weights[to as usize][from as usize] = weight;
            edges.push((from, to, weight));
        }
    }
    (network(vertices as usize, edges), weights)
}

#[test]
fn d_walks_count_visits_on_a_path() {
    let visits = |length| {
        let outcome = path(4).run_with("d-walks", json!({ "length": length }), None);
        [1, 2].map(|row| 2.0 * outcome.scores(row)[0])
    };
    assert_near(&visits(4), &[1.2, 0.2], 1e-12);
    // Without a bound, a vertex is visited as often as its degree over the label's.
    assert_near(&visits(400), &[2.0, 2.0], 1e-9);
}

#[test]
fn d_walks_agree_with_listing_every_walk() {
    fn extend(
        weights: &Matrix,
        walk: &mut Vec<usize>,
        chance: f64,
        visits: &mut [f64],
        total: &mut f64,
    ) {
        let from = walk[walk.len() - 1];
        if walk.len() > 1 && from < 2 {
            *total += chance;
            walk[1..walk.len() - 1]
                .iter()
                .for_each(|&at| visits[at] += chance);
        } else if walk.len() <= 5 {
            for (to, weight) in weights[from].iter().enumerate() {
                walk.push(to);
                extend(
                    weights,
                    walk,
                    chance * weight / weights[from].iter().sum::<f64>(),
                    visits,
                    total,
                );
                walk.pop();
            }
        }
    }
    let (input, weights) = tangle(7, 1);
    let (mut visits, mut total) = ([0.0; 7], 0.0);
    (0..2).for_each(|start| extend(&weights, &mut vec![start], 0.5, &mut visits, &mut total));
    let outcome = Case::new(input, 2, [(0, 0), (1, 0), (6, 1)]).run_with(
        "d-walks",
        json!({"length": 5}),
        None,
    );
    let found = [2, 3, 4, 5].map(|row| outcome.scores(row)[0] * 1.5 * total);
    assert_near(&found, &visits[2..6], 1e-12);
}

#[test]
fn short_walks_reach_far_rows_unless_their_length_is_set() {
    for (name, settings) in [
        ("d-walks", json!({"length": 4})),
        ("markov-walks", json!({"steps": 1})),
    ] {
        assert_eq!(
            classes(&path(9).run_with(name, settings, None)),
            "000---111",
            "{name}"
        );
        let halves = "0".repeat(50) + &"1".repeat(50);
        assert_eq!(
            classes(&path(100).run_with(name, json!({}), None)),
            halves,
            "{name}"
        );
    }
}

#[test]
fn markov_walks_give_the_known_posterior_on_a_path() {
    let outcome = path(4).run_with("markov-walks", json!({"steps": 2}), None);
    let found = [0, 1, 2, 3].map(|row| outcome.scores(row)[0]);
    assert_near(&found, &[0.862069, 0.674419, 0.325581, 0.137931], 1e-6);
}

#[test]
fn cuts_split_the_barbell() {
    for name in ["mincut", "poisson-mbo", "sgt"] {
        assert_eq!(
            classes(&barbell().run_with(name, json!({}), None)),
            "000111",
            "{name}"
        );
    }
}

#[test]
fn mincut_finds_the_lightest_of_all_cuts() {
    for seed in 0..30 {
        let (input, weights) = tangle(11, seed);
        let cut = |sides: &u32| {
            let pairs = (0..11).flat_map(|a| (0..11).map(move |b| (a, b)));
            let crossing = pairs.filter(|(a, b)| sides >> a & 1 > sides >> b & 1);
            crossing.map(|(a, b)| weights[a][b]).sum::<f64>()
        };
        let allowed = (0..1 << 11).filter(|sides| sides & 0b110_0000_0011 == 0b110_0000_0000);
        let best = allowed.min_by(|a, b| cut(a).total_cmp(&cut(b))).unwrap();
        let case = Case::new(input, 2, [(0, 0), (1, 0), (9, 1), (10, 1)]);
        let expected: String = format!("{best:011b}").chars().rev().collect();
        assert_eq!(classes(&case.run_with("mincut", json!({}), None)), expected);
    }
}

#[test]
fn mincut_leaves_the_rest_to_the_heaviest_cut() {
    assert_eq!(
        classes(&path(4).run_with("mincut", json!({}), None)),
        "0111"
    );
    let star = network(4, [(0, 3, 2.0), (1, 3, 3.0), (2, 3, 2.5)]);
    assert_eq!(
        classes(&Case::cyclic(star, 3, 3).run_with("mincut", json!({}), None)),
        "0121"
    );
}

#[test]
fn the_quadratic_criterion_solves_its_system() {
    for class_mass in [false, true] {
        let settings = json!({"mu": 1, "epsilon": 1e-9, "class_mass": class_mass});
        let outcome = path(4).run_with("quadratic-criterion", settings, None);
        assert_near(
            &[0, 1, 2, 3].map(|row| outcome.scores(row)[0]),
            &[0.8, 0.6, 0.4, 0.2],
            1e-6,
        );
    }
}

#[test]
fn discrete_regularisation_is_lgc() {
    let outcome = path(4).run_with("discrete-regularisation", json!({"mu": 1}), None);
    // The scores leave out the factor 1 − α.
    let expected = [0.555556, 0.157135, -0.157135, -0.555556].map(|margin| margin / 0.5);
    assert_near(&margins(&outcome), &expected, 2e-6);
}

/// At the minimum on a sphere, the gradient of the objective is parallel to w.
#[test]
fn sgt_is_stationary_on_its_sphere() {
    let (input, _) = tangle(30, 2);
    let Some(graph) = input.network() else {
        unreachable!()
    };
    let embedding = Spectrum::new(graph, 0.0, 3, &()).unwrap().embedding(3);
    let case = Case::new(input.clone(), 2, [(0, 0), (1, 1), (2, 1), (3, 1), (4, 1)]);
    let outcome = case.run_with("sgt", json!({"dimensions": 2, "c": 5}), None);
    let z: Vec<f64> = margins(&outcome)
        .iter()
        .map(|f| f + (2.0 - 0.5) / 2.0)
        .collect();
    let basis = Matrix::from_fn(2, 30, |vector, row| {
        let length: f64 = embedding
            .iter()
            .map(|point| point[vector + 1].powi(2))
            .sum();
        embedding[row][vector + 1] / length.sqrt()
    });
    let gram = Matrix::from_fn(2, 2, |a, b| dot(&basis[a], &basis[b]));
    let w = gram
        .lu()
        .solve(&Matrix::from_fn(2, 1, |at, _| dot(&basis[at], &z)))
        .values;
    let objective = |angle: f64| {
        let w = [angle.cos(), angle.sin()].map(|part| part * 30f64.sqrt());
        let miss = |row: usize, target: f64| {
            (w[0] * basis[0][row] + w[1] * basis[1][row] - target).powi(2)
        };
        let negatives: f64 = (1..5).map(|row| miss(row, -0.5)).sum();
        w[0] * w[0] + 4.0 * w[1] * w[1] + 5.0 * (2.5 * miss(0, 2.0) + 0.625 * negatives)
    };
    assert_near(&[dot(&w, &w)], &[30.0], 1e-9);
    let found = objective(w[1].atan2(w[0]));
    assert!((0..6284).all(|step| found <= objective(f64::from(step) / 1e3) + 1e-9));
}

#[test]
fn small_components_do_not_use_up_the_eigenvectors() {
    let pairs = (3..60).map(|at| (2 * at, 2 * at + 1));
    let edges = [(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)]
        .into_iter()
        .chain(pairs);
    let case = Case::new(
        unweighted(120, &edges.collect::<Vec<_>>()),
        3,
        [(0, 0), (5, 1), (6, 2)],
    );
    for name in ["eigenmaps", "sgt", "cluster-kernel"] {
        assert_eq!(
            &classes(&case.run_with(name, json!({}), None))[..10],
            "00011122--",
            "{name}"
        );
    }
}

#[test]
fn poisson_mbo_takes_its_shares_from_the_labels_unless_told() {
    let case = Case::new(path(40).input, 2, [(0, 0), (37, 1), (38, 1), (39, 1)]);
    for (shares, first) in [("labels", 10), ("equal", 20), ("3 : 7", 12)] {
        let outcome = case.run_with("poisson-mbo", json!({ "shares": shares }), None);
        assert_eq!(classes(&outcome).matches('0').count(), first, "{shares}");
    }
    let kind = CLASSIFIERS.find("poisson-mbo").unwrap();
    let refusal = case
        .prepare(kind, &object(json!({"shares": "1:2:3"})), None)
        .err()
        .unwrap();
    assert!(refusal.to_string().contains("there are 2 classes"));
    for shares in [
        json!("1,2"),
        json!("0:1"),
        json!("nan:1"),
        json!(""),
        json!(0.5),
    ] {
        let error = (kind.configure)(&object(json!({ "shares": shares }))).unwrap_err();
        assert_eq!(error.key, "shares");
    }
}
