//! The particle models when some given labels are wrong. The expected figures come from an independent
//! prototype, as means of a few draws, so they hold only within a margin.

use rand::RngExt;
use rand::seq::SliceRandom;
use semigraph_core::Input;
use semigraph_core::parameters::Value;
use semigraph_methods::{CLASSIFIERS, Classifier, Outcome, Run};
use serde_json::json;

use crate::{Case, object, random, table, unweighted};

/// Rows are of class `row % 4`, and the first ones are labelled.
const LABELLED: u32 = 40;

/// Four Gaussians of unit variance at (±2, ±2).
fn gaussians(seed: u64) -> Input {
    let mut random = random(seed);
    let value = |at: usize| {
        let noise: f64 = (0..12).map(|_| random.random::<f64>() - 0.5).sum();
        noise + [-2.0, 2.0][(at / 2) >> (at % 2) & 1]
    };
    table(2, (0..800).map(value).collect())
}

/// Four groups of 64 vertices of mean degree 16, with a fifth of the edges between groups.
fn planted(seed: u64) -> Input {
    let mut random = random(seed);
    let pairs = (0..256).flat_map(|a| (0..a).map(move |b| (a, b)));
    let chance = |a: u32, b: u32| {
        if a % 4 == b % 4 {
            12.8 / 63.0
        } else {
            3.2 / 192.0
        }
    };
    let edges: Vec<_> = pairs
        .filter(|&(a, b)| random.random_bool(chance(a, b)))
        .collect();
    unweighted(256, &edges)
}

/// The mean of `measure` over draws of the data, in which `wrong` labels get another class.
fn mean(
    (data, wrong, draws): (fn(u64) -> Input, usize, u64),
    (name, settings): (&str, Value),
    measure: impl Fn(&dyn Classifier, Run<'_>) -> f64,
) -> f64 {
    let draw = |seed: u64| {
        let mut random = random(!seed);
        let mut labels: Vec<_> = (0..LABELLED).map(|row| (row, row % 4)).collect();
        labels.shuffle(&mut random);
        for (_, class) in &mut labels[..wrong] {
            *class = (*class + random.random_range(1..4)) % 4;
        }
        let case = Case::new(data(seed), 4, labels);
        let knn = json!({ "kind": "knn", "k": 25, "weights": "binary" });
        let graph = case.input.features().map(|_| object(knn));
        let classifier = case.prepare(
            CLASSIFIERS.find(name).unwrap(),
            &object(settings.clone()),
            graph,
        );
        measure(&*classifier.unwrap(), Run::new(&case.labels, seed))
    };
    (0..draws).map(draw).sum::<f64>() / draws as f64
}

fn share_right(outcome: &Outcome, rows: std::ops::Range<u32>) -> f64 {
    let mut classes = outcome.predicted().to_vec();
    for &(row, class) in outcome.corrections() {
        assert!(row < LABELLED && classes[row as usize] != Some(class));
        classes[row as usize] = Some(class);
    }
    let right = rows
        .clone()
        .filter(|&row| classes[row as usize] == Some(row % 4));
    right.count() as f64 / rows.len() as f64
}

fn accuracy(classifier: &dyn Classifier, run: Run<'_>) -> f64 {
    share_right(
        &classifier.classify(run).unwrap(),
        LABELLED..run.labels.row_count() as u32,
    )
}

/// The chance that a wrong label has a higher outlier score than a right one.
fn area_under_curve(classifier: &dyn Classifier, run: Run<'_>) -> f64 {
    let scored = run
        .labels
        .iter()
        .zip(classifier.inspector().unwrap().outlier_scores(run).unwrap());
    let (right, wrong): (Vec<_>, Vec<_>) = scored.partition(|((row, class), _)| row % 4 == *class);
    let pairs = wrong
        .iter()
        .flat_map(|a| right.iter().map(move |b| (a.1, b.1)));
    let wins: f64 = pairs
        .map(|(a, b)| f64::from(a > b) + f64::from(a == b) / 2.0)
        .sum();
    wins / (right.len() * wrong.len()) as f64
}

fn models() -> [(&'static str, Value); 4] {
    [
        ("pcc", json!({})),
        ("pcc-fuzzy", json!({})),
        ("pcc-noise", json!({ "variant": "team-tables" })),
        ("pcc-noise", json!({})),
    ]
}

fn assert_about(found: &[f64], expected: &[f64], margin: f64) {
    println!("{found:.3?} {expected:?}");
    let near = found
        .iter()
        .zip(expected)
        .all(|(a, b)| (a - b).abs() < margin);
    assert!(near, "{found:?} is not {expected:?}");
}

#[test]
fn the_noise_variants_contain_wrong_labels() {
    for (wrong, expected, margin) in [
        (8, [0.88, 0.90, 0.94, 0.95], 0.04),
        (16, [0.71, 0.76, 0.87, 0.85], 0.07),
    ] {
        let found = models().map(|model| mean((gaussians, wrong, 8), model, accuracy));
        assert_about(&found, &expected, margin);
        assert!(found[2].min(found[3]) > found[0] + 0.03, "{found:?}");
    }
}

#[test]
fn some_wrong_labels_are_corrected() {
    let labels_right = |classifier: &dyn Classifier, run: Run<'_>| {
        share_right(&classifier.classify(run).unwrap(), 0..LABELLED)
    };
    let [plain, fuzzy, _, restarts] = models();
    let found = [plain, fuzzy, restarts].map(|model| mean((gaussians, 8, 6), model, labels_right));
    assert_about(&found, &[0.80, 0.92, 0.86], 0.05);
}

#[test]
fn outlier_scores_rank_wrong_labels_first() {
    for data in [gaussians, planted] {
        for (name, least) in [("pcc-noise", 0.97), ("pcc-fuzzy", 0.95), ("particles", 0.9)] {
            let area = mean((data, 8, 6), (name, json!({})), area_under_curve);
            println!("{name}: {area}");
            assert!(area > least, "{name}: {area}");
        }
    }
}

#[test]
fn accuracy_collapses_between_40_and_60_percent_of_wrong_labels() {
    let found =
        [0, 8, 16, 24].map(|wrong| mean((planted, wrong, 16), ("pcc", json!({})), accuracy));
    assert_about(&found[..2], &[1.0, 1.0], 0.03);
    assert_about(&found[2..], &[0.94, 0.54], 0.12);
}
