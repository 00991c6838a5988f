//! `auto` on data that only one of its views can solve, and its promises about scores and errors.

use semigraph_methods::Explanation;
use std::assert_matches;
use std::f64::consts::PI;
use std::sync::Arc;

use rand::RngExt;
use semigraph_core::parameters::Settings;
use semigraph_core::{Features, Graph, Input, Shape};
use semigraph_methods::{CLASSIFIERS, Outcome};
use serde_json::json;

use crate::{Case, blobs, communities, cyclic_accuracy, random, table};

fn run(case: &Case) -> Outcome {
    case.run_with("auto", json!({}), None)
}

/// The table whose rows `make` gives, from the row's class (0 or 1, in turn) and uniform draws.
fn two_classes<const COLUMNS: usize>(
    rows: usize,
    make: impl Fn(f64, [f64; COLUMNS]) -> [f64; COLUMNS],
) -> Input {
    let mut random = random(7);
    let row = |row: usize| make((row % 2) as f64, [0; COLUMNS].map(|_| random.random()));
    table(COLUMNS, (0..rows).flat_map(row).collect())
}

/// Returns the names of the three heaviest views.
fn assert_accuracy(input: Input, classes: u32, labelled: u32, least: f64) -> String {
    let outcome = run(&Case::cyclic(input, classes, labelled));
    let accuracy = cyclic_accuracy(&outcome, classes);
    let Some(Explanation::Views { weights, .. }) = outcome.explanation else {
        panic!("no views")
    };
    assert!(
        accuracy >= least,
        "{accuracy} with {labelled} labels: {weights:?}"
    );
    weights.into_iter().take(3).map(|view| view.0).collect()
}

#[test]
fn far_points_take_the_nearer_label_at_any_magnitude() {
    for unit in [1e-200, 1.0, 1e200] {
        let points = [0.0, 100.0, 300.0, 400.0].map(|point| point * unit);
        let outcome = run(&Case::new(table(1, points.into()), 2, [(0, 0), (3, 1)]));
        assert_eq!(outcome.predicted(), [0, 0, 1, 1].map(Some));
        assert_matches!(
            outcome.explanation,
            Some(Explanation::Views { tested: 0, .. })
        );
    }
}

#[test]
fn nine_labels_against_one_do_not_take_every_row() {
    // The centres lie on different axes, 6 apart.
    let input = blobs(200, 2, 6.0 / 2.0_f64.sqrt());
    for lone in [1, 3, 5, 7, 9] {
        let labels = (0..9).map(|at| (2 * at, 0)).chain([(lone, 1)]);
        let outcome = run(&Case::new(input.clone(), 2, labels));
        assert!(cyclic_accuracy(&outcome, 2) >= 0.95, "row {lone}");
    }
}

#[test]
fn curved_classes_are_followed_along_a_graph() {
    let moons = two_classes(600, |class, [along, across]| {
        let (radius, side) = (0.9 + 0.2 * across, 1.0 - 2.0 * class);
        let (sine, cosine) = (PI * along).sin_cos();
        [class + radius * cosine, 0.5 * class + side * radius * sine]
    });
    let explanation = assert_accuracy(moons, 2, 6, 0.99);
    assert!(explanation.contains("graph on"));
}

/// So many rows are coarsened twice.
#[test]
fn a_large_table_keeps_its_curves_and_its_small_classes() {
    let mut random = random(5);
    let class_of = |row: usize| if row % 400 == 399 { 2 } else { row % 2 };
    let point = |row: usize| {
        let (sine, cosine) = (2.0 * PI * random.random::<f64>()).sin_cos();
        let radius = [2.0, 1.0, 0.0][class_of(row)] + 0.2 * random.random::<f64>();
        [radius * cosine, radius * sine]
    };
    let input = table(2, (0..16_000).flat_map(point).collect());
    let labels = (0..12)
        .chain([399, 799])
        .map(|row| (row as u32, class_of(row) as u32));
    let outcome = run(&Case::new(input, 3, labels));
    let is_wrong = |&row: &usize| outcome.predicted()[row] != Some(class_of(row) as u32);
    assert_eq!((0..16_000).filter(is_wrong).count(), 0);
}

/// If one label were hidden at a time, its class would be outnumbered, and most would seem wrong.
#[test]
fn the_estimate_holds_with_three_labels_to_a_class() {
    let network = Graph::undirected(2400, planted(2400, 8, 6, 0.8, 0)).unwrap();
    let outcome = run(&Case::cyclic(network.into(), 8, 24));
    let error = 1.0 - cyclic_accuracy(&outcome, 8);
    let Some(Explanation::Views { wrong, tested, .. }) = outcome.explanation else {
        panic!("no views")
    };
    assert!(
        wrong as f64 / tested as f64 <= error + 0.2,
        "{wrong} of {tested} against {error}"
    );
}

#[test]
fn a_column_in_large_units_does_not_hide_the_others() {
    let input = two_classes(300, |class, [a, b, c]| {
        [1e6 * a, 1e-3 * (b + 2.0 * class), c]
    });
    assert_accuracy(input, 2, 10, 0.99);
}

#[test]
fn a_thin_direction_is_found_by_whitening() {
    let input = two_classes(400, |class, [a, b, c, d]| {
        [a, a + 1e-3 * (b + 1.2 * class), c, c + d]
    });
    assert!(assert_accuracy(input, 2, 30, 0.9).contains("whitened"));
}

#[test]
fn sparse_and_dense_storage_agree() {
    let mut random = random(3);
    let (rows, columns) = (200, 20);
    let value = |at: usize| {
        let chance = if at / columns % 2 == at % 2 { 0.4 } else { 0.1 };
        f64::from(random.random_bool(chance)) * (random.random::<f64>() * 3.0 - 1.0)
    };
    let values: Vec<f64> = (0..rows * columns).map(value).collect();
    let held: Vec<usize> = (0..values.len()).filter(|&at| values[at] != 0.0).collect();
    let sparse = Features::sparse(
        columns,
        (0..=rows)
            .map(|row| held.partition_point(|at| at / columns < row))
            .collect(),
        held.iter().map(|at| (at % columns) as u32).collect(),
        held.iter().map(|&at| values[at]).collect(),
    );
    let [sparse, dense] = [
        Input::from(Arc::new(sparse.unwrap())),
        table(columns, values),
    ]
    .map(|input| run(&Case::cyclic(input, 2, 20)));
    for row in 0..rows {
        assert!((sparse.scores(row)[0] - dense.scores(row)[0]).abs() < 1e-3);
    }
}

#[test]
fn equal_rows_get_the_shares_of_the_labels() {
    let outcome = run(&Case::new(
        table(2, vec![0.3; 12]),
        2,
        [(0, 1), (1, 0), (2, 1), (3, 1)],
    ));
    assert_eq!(outcome.scores(5), [0.25, 0.75]);
}

/// 150 labels are fitted exactly, and 1,200 by iteration and on centres.
#[test]
fn confidence_and_the_estimate_match_the_true_error() {
    let rows = 2400;
    for labelled in [150, 1200] {
        let outcome = run(&Case::cyclic(blobs(rows, 3, 2.0), 3, labelled as u32));
        let unlabelled = (rows - labelled) as f64;
        let error = (1.0 - cyclic_accuracy(&outcome, 3)) * rows as f64 / unlabelled;
        // No rule errs on less than 13.4% of these clouds.
        assert!((0.11..0.17).contains(&error), "{error}");
        let doubt = |row| 1.0 - outcome.scores(row).iter().copied().fold(0.0, f64::max);
        let doubt = (labelled..rows).map(doubt).sum::<f64>() / unlabelled;
        assert!((doubt - error).abs() < 0.05, "{doubt} against {error}");
        let Some(Explanation::Views { wrong, tested, .. }) = outcome.explanation else {
            panic!("no views")
        };
        assert!(
            (wrong as f64 / tested as f64 - error).abs() < 0.06,
            "{wrong} of {tested}"
        );
        assert_eq!(outcome.unseen.len(), tested);
    }
}

#[test]
fn many_labels_of_many_classes_on_a_network() {
    assert_accuracy(communities(4000, 100), 100, 1100, 0.98);
}

/// Classes in turn, on `degree` random edges per vertex, of which the share `alike` lead `step` classes on.
fn planted(
    vertices: u32,
    classes: u32,
    degree: u32,
    alike: f64,
    step: u32,
) -> Vec<(u32, u32, f64)> {
    let mut random = random(11);
    let edge = |at: u32| {
        let (from, to) = (at % vertices, random.random_range(0..vertices));
        match random.random_bool(alike) {
            true => (from, to / classes * classes + (from + step) % classes, 1.0),
            false => (from, to, 1.0),
        }
    };
    (0..degree * vertices).map(edge).collect()
}

fn error(input: &Input, classes: u32, labelled: u32) -> f64 {
    let rows = input.shape().rows as f64;
    let outcome = run(&Case::cyclic(input.clone(), classes, labelled));
    (1.0 - cyclic_accuracy(&outcome, classes)) * rows / (rows - f64::from(labelled))
}

/// The counts straddle those at which views start to race, and at which the solvers change.
#[test]
fn a_further_label_never_makes_it_markedly_worse() {
    let network = Graph::undirected(12_000, planted(12_000, 5, 5, 0.75, 0)).unwrap();
    let cases = [(Input::from(network), 5), (blobs(2400, 3, 2.0), 3)];
    for (input, classes) in cases {
        let errors = [256, 257, 400, 1000, 1001].map(|labelled| error(&input, classes, labelled));
        assert!(
            errors.is_sorted_by(|fewer, more| *more < 1.1 * fewer + 0.003),
            "{errors:?}"
        );
    }
}

#[test]
fn a_threshold_is_found_among_irrelevant_columns() {
    let input = two_classes::<20>(600, |class, mut row| {
        row[0] = 0.001 * (row[0] + 1.3 * class);
        row.map(|value| value * value)
    });
    let error = error(&input, 2, 30);
    assert!(error < 0.05, "{error}");
}

#[test]
fn a_far_rare_class_keeps_its_size_under_a_quota_of_labels() {
    let mut random = random(2);
    let value = |at: usize| random.random::<f64>() + 5.0 * f64::from(at / 4 < 12);
    let input = table(4, (0..4000).map(value).collect());
    for common in [5, 6, 8, 40] {
        let labels = (0..5)
            .map(|row| (row, 1))
            .chain((100..100 + common).map(|row| (row, 0)));
        let outcome = run(&Case::new(input.clone(), 2, labels));
        let rare = outcome
            .predicted()
            .iter()
            .filter(|&&class| class == Some(1));
        assert_eq!(rare.count(), 12, "with {common} labels of the common class");
    }
}

#[test]
fn edges_and_features_count_as_far_as_they_help() {
    let features = blobs(1200, 3, 1.2);
    let alone = error(&features, 3, 60);
    let with_edges = |alike, step| {
        let network = Graph::undirected(1200, planted(1200, 3, 4, alike, step)).unwrap();
        error(
            &Input::both(features.features().unwrap().clone(), network).unwrap(),
            3,
            60,
        )
    };
    let [helping, random, unlike] = [with_edges(0.7, 0), with_edges(0.0, 0), with_edges(1.0, 1)];
    assert!(
        helping < alone / 4.0 && random < alone + 0.04 && unlike < 0.7 * alone,
        "{alone}: {helping}, {random}, {unlike}"
    );
}

#[test]
fn direction_tells_apart_what_the_edges_alone_do_not() {
    let arcs = Graph::directed(1200, planted(1200, 3, 4, 1.0, 1)).unwrap();
    let features = blobs(1200, 3, 1.2).features().unwrap().clone();
    let [undirected, directed] = [arcs.symmetrised().into(), Input::directed(arcs)]
        .map(|input: Input| error(&input.with_features(features.clone()).unwrap(), 3, 60));
    assert!(
        directed < 0.7 * undirected,
        "{directed} against {undirected}"
    );
}

#[test]
fn a_network_that_joins_unlike_vertices_needs_no_features() {
    let network = Graph::undirected(600, planted(600, 2, 4, 0.9, 1)).unwrap();
    assert!(error(&network.into(), 2, 20) < 0.03);
}

#[test]
fn vertices_without_features_or_edges_are_labelled_by_the_other() {
    let features = blobs(600, 2, 6.0).features().unwrap().clone();
    let mut values = features.values().to_vec();
    values[400 * features.columns()..500 * features.columns()].fill(0.0);
    let network = Graph::undirected(600, planted(500, 2, 3, 1.0, 0)).unwrap();
    let input = Input::both(features.with_values(values).unwrap(), network).unwrap();
    assert!(
        error(
            &input.with_featureless((400..500).collect()).unwrap(),
            2,
            20
        ) < 0.02
    );
}

#[test]
fn a_million_one_hot_rows_are_estimated_to_fit_in_8_gb() {
    let auto = (CLASSIFIERS.find("auto").unwrap().configure)(&Settings::new())
        .unwrap()
        .on(None)
        .unwrap();
    let rows = 1_273_151;
    for (stored_per_row, labelled) in [(15, 100), (15, 10_000), (315, 100)] {
        let entries = rows * stored_per_row;
        let shape = Shape::table(rows, 315, entries);
        let cost = auto.cost(shape, labelled, 2).unwrap();
        assert!(
            8.0 * entries as f64 + cost.prepare.bytes + cost.run.bytes < 8e9,
            "{cost:?}"
        );
    }
}
