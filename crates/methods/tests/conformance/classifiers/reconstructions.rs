//! Data-dependent regularisation, harmonic mixing and unfolding, against an independent NumPy prototype
//! and against their plain definitions.

use semigraph_core::Graph;
use semigraph_methods::{Explanation, Outcome, Stop};
use serde_json::json;

use super::karate::{FACTIONS, karate};
use super::{assert_near, classes, line};
use crate::linear::{ends_labelled, path};
use crate::{Case, blobs, network, table, unweighted};

fn first_class(outcome: &Outcome) -> Vec<f64> {
    let rows = 0..outcome.predicted().len();
    rows.map(|row| outcome.scores(row)[0]).collect()
}

fn unmatched(case: &Case) -> Outcome {
    case.run_with("data-dependent", json!({ "match_shares": false }), None)
}

/// M, in full.
fn regions(graph: &Graph) -> Vec<Vec<f64>> {
    let region = |centre: usize| {
        let mut weights = vec![0.0; graph.vertices()];
        for (member, weight) in graph.arcs_of(centre) {
            (weights[member], weights[centre]) = (weight, weight.max(weights[centre]));
        }
        let total: f64 = weights.iter().sum();
        weights.iter().map(|weight| weight / total).collect()
    };
    (0..graph.vertices()).map(region).collect()
}

fn mean_in(region: &[f64], of_row: impl Fn(usize) -> f64) -> f64 {
    (0..region.len()).map(|row| region[row] * of_row(row)).sum()
}

/// The objective, as a sum of divergences.
fn information(case: &Case, outcome: &Outcome) -> f64 {
    let mut total = 0.0;
    for region in regions(case.input.network().unwrap()) {
        for class in 0..case.labels.class_count() {
            let own = |row: usize| outcome.scores(row)[class];
            let mean = mean_in(&region, own);
            total += mean_in(&region, |row| own(row) * (own(row).max(1e-300) / mean).ln());
        }
    }
    total
}

#[test]
fn data_dependent_regularisation_reaches_the_known_minima() {
    let barbell = unweighted(6, &[(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)]);
    let on_barbell = [1.0, 0.814864, 0.726910, 0.273090, 0.185136, 0.0];
    for (case, expected, least) in [
        (path(4), &[1.0, 0.665520, 0.334480, 0.0][..], 0.688946),
        (ends_labelled(barbell), &on_barbell, 0.678721),
    ] {
        let outcome = unmatched(&case);
        assert_near(&first_class(&outcome), expected, 1e-5);
        assert_near(&[information(&case, &outcome)], &[least], 1e-6);
        assert_eq!(outcome.stop, Stop::Converged);
    }
    let three = Case::new(path(5).input, 3, [(0, 0), (2, 1), (4, 2)]);
    assert_near(
        unmatched(&three).scores(1),
        &[0.539495, 0.421284, 0.039220],
        1e-5,
    );
}

#[test]
fn matching_the_shares_changes_which_member_of_the_club_is_lost() {
    let lost = |outcome: &Outcome| {
        let found = classes(outcome);
        let differs = |&member: &usize| found[member - 1..member] != FACTIONS[member - 1..member];
        (1..=34).filter(differs).collect::<Vec<_>>()
    };
    let (case, outcome) = (karate(), unmatched(&karate()));
    assert_near(&[information(&case, &outcome)], &[2.777489], 1e-6);
    assert_near(&[outcome.scores(2)[0]], &[0.375900], 1e-5);
    assert_eq!(lost(&outcome), [3]);
    assert_eq!(lost(&case.run_with("data-dependent", json!({}), None)), [9]);
}

#[test]
fn the_descent_ends_where_the_papers_propagation_does() {
    let weight = |a: u32, b: u32| f64::from(1 + (a * b) % 7);
    let edges = (0..20).flat_map(|a| [1, 7].map(|step| (a, (a + step) % 20, weight(a, step))));
    let case = Case::cyclic(network(20, edges), 3, 4);
    let regions = regions(case.input.network().unwrap());
    let start = |row: usize| {
        [0, 1, 2].map(|own| {
            if row < 4 {
                f64::from(row % 3 == own)
            } else {
                1.0 / 3.0
            }
        })
    };
    let mut shares: Vec<[f64; 3]> = (0..20).map(start).collect();
    for _ in 0..1000 {
        let mean =
            |region: &Vec<f64>| [0, 1, 2].map(|class| mean_in(region, |row| shares[row][class]));
        let means: Vec<[f64; 3]> = regions.iter().map(mean).collect();
        for (row, shares) in shares.iter_mut().enumerate().skip(4) {
            let weights: Vec<f64> = regions.iter().map(|region| region[row]).collect();
            let total: f64 = weights.iter().sum();
            let geometric =
                |class: usize| (mean_in(&weights, |at| means[at][class].ln()) / total).exp();
            let next = [0, 1, 2].map(geometric);
            *shares = next.map(|own| own / next.iter().sum::<f64>());
        }
    }
    let outcome = unmatched(&case);
    for (row, shares) in shares.iter().enumerate() {
        assert_near(outcome.scores(row), shares, 1e-4);
    }
}

/// The feature decides the SVM's classes, and the slack keeps them as they are.
#[test]
fn harmonic_mixing_follows_its_conditionals() {
    for (guesses, conditionals, expected) in [
        ([0.0, 0.0, 1.0, 1.0], "learned", [0.587156, 0.412844]),
        ([0.0, 0.0, 1.0, 1.0], "identity", [0.689655, 0.310345]),
        ([0.0, 0.0, 0.0, 1.0], "learned", [0.736767, 0.715788]),
        ([0.0, 1.0, 0.0, 1.0], "learned", [0.246575, 0.753425]),
    ] {
        let features = line(&guesses).features().unwrap().clone();
        let case = ends_labelled(path(4).input.with_features(features).unwrap());
        let settings = json!({ "conditionals": conditionals, "match_shares": false, "slack": 10 });
        let outcome = case.run_with("harmonic-mixing", settings, None);
        assert_near(
            &first_class(&outcome),
            &[1.0, expected[0], expected[1], 0.0],
            1e-6,
        );
    }
}

#[test]
fn under_harmonic_mixing_a_row_without_edges_keeps_the_class_of_the_svm() {
    let features = line(&[0.0, 0.1, 0.9, 1.0]).features().unwrap().clone();
    let case = ends_labelled(unweighted(4, &[(0, 1)]).with_features(features).unwrap());
    let outcome = case.run_with("harmonic-mixing", json!({ "match_shares": false }), None);
    assert_eq!(
        (classes(&outcome).as_str(), outcome.scores(2)),
        ("0011", &[0.0, 1.0][..])
    );
}

#[test]
fn matched_classes_win_their_shares_of_the_labels() {
    let labels = [0, 1, 2, 3, 4, 6].map(|row| (row, row % 3));
    let case = Case::new(blobs(126, 3, 2.0), 3, labels);
    for name in ["data-dependent", "harmonic-mixing"] {
        let found = classes(&case.run_with(name, json!({}), None));
        assert_eq!(
            ['0', '1', '2'].map(|class| found.matches(class).count()),
            [63, 42, 21],
            "{name}"
        );
    }
}

#[test]
fn a_bent_chain_is_labelled_along_its_length() {
    // The ends of the hook are close, but the chain runs the long way round.
    let hook = [
        0.0, 0.0, 1.0, 0.0, 2.1, 0.0, 2.1, 1.2, 2.1, 2.5, 0.7, 2.5, -0.8, 2.5,
    ];
    let case = Case::new(table(2, hook.to_vec()), 2, [(0, 0), (3, 1)]);
    assert_eq!(
        classes(&case.run_with("nearest-neighbour", json!({}), None)),
        "0011110"
    );
    for settings in [json!({ "k": 1 }), json!({ "k": 1, "dimensions": 1 })] {
        assert_eq!(classes(&case.run_with("mvu", settings, None)), "0011111");
    }
    let corner = ends_labelled(table(2, vec![0.0, 0.0, 1.0, 0.0, 1.0, 2.0, 4.0, 2.0]));
    let outcome = corner.run_with("mvu", json!({ "k": 1 }), None);
    let Some(Explanation::Unfolding { rods: 3, variance }) = outcome.explanation else {
        panic!("{:?}", outcome.explanation)
    };
    assert_near(&[4.0 * variance], &[21.177629], 1e-3);
}
