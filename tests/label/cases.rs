//! Synthetic inputs on which a summary, a suggestion or a default once misled.

use std::fs;

use super::{column, desk, json, numbers};
use crate::support::{Desk, repository};

fn fixture(name: &str) -> String {
    fs::read_to_string(repository().join("tests/fixtures/labelling").join(name)).unwrap()
}

/// The share of wrong predictions, and the estimate of it.
fn errors(name: &str, flags: &str) -> (f64, f64) {
    let desk = desk(&fixture(&format!("{name}.csv")));
    let csv = desk
        .ok(&format!("label data.csv --json s.json {flags}"))
        .stdout;
    let truth = fixture(&format!("{name}.truth"));
    let rows = column(&csv, "label").into_iter().zip(truth.lines());
    let rows = rows
        .zip(column(&csv, "status"))
        .filter(|row| row.1 == "predicted");
    let marks: Vec<bool> = rows.map(|((found, right), _)| found != right).collect();
    let wrong = marks.iter().filter(|&&wrong| wrong).count();
    let estimate = json(&desk, "s.json")["estimate"]["error"].as_f64();
    (wrong as f64 / marks.len() as f64, estimate.unwrap())
}

#[test]
fn a_rare_class_and_an_outlier_need_no_option() {
    for name in ["rare-class", "outlier-999"] {
        let (error, estimate) = errors(name, "");
        assert!(
            error < 0.01 && estimate < 0.1,
            "{name}: {error}, {estimate}"
        );
    }
}

#[test]
fn pure_noise_is_no_better_than_guessing() {
    let ran = desk(&fixture("nosignal.csv")).ok("label data.csv");
    let ran = ran.reports("no better than always guessing the commonest class");
    assert!(!ran.summary().contains("clearly worse"), "{}", ran.stderr);
}

#[test]
fn a_far_cluster_without_labels_is_doubted_named_and_suggested() {
    let data = fixture("cells.csv");
    let is_far: Vec<bool> = numbers(&data, "PC_1").iter().map(|&x| x > 17.0).collect();
    let desk = desk(&data);
    for method in ["auto", "lgc", "svm"] {
        let ran = desk.ok(&format!(
            "label data.csv --suggest 3 --json s.json --method {method}"
        ));
        let ran = ran.reports("may be a class that has none: 60 rows around id");
        let confidence = numbers(&ran.stdout, "confidence");
        let (mut known, mut far) = (Vec::new(), Vec::new());
        for (&value, &is_far) in confidence.iter().zip(&is_far) {
            if is_far { &mut far } else { &mut known }.push(value);
        }
        known.sort_by(f64::total_cmp);
        let ceiling = known[known.len() / 10].min(0.5);
        assert!(far.iter().all(|&value| value < ceiling), "{method}");
        let summary = json(&desk, "s.json");
        let first = &summary["suggestions"][0];
        assert!(
            summary["clusters"][0]["ids"]
                .as_array()
                .unwrap()
                .contains(first)
        );
    }
}

#[test]
fn a_lone_far_row_is_doubted_and_an_ordinary_table_gets_no_warning() {
    let iris = super::iris_with_every(5);
    assert!(!desk(&iris).ok("label data.csv").stderr.contains("Warning"));
    let ran = desk(&format!("{iris}30,3,30,1,\n")).ok("label data.csv --scaling none");
    let ran =
        ran.reports("1 row lies far from every labelled one, and so has a low confidence: id 151");
    assert!(numbers(&ran.stdout, "confidence")[150] < 0.1);
}

#[test]
fn a_community_without_a_label_is_named_in_a_network() {
    let clique =
        |first: usize| (first..first + 12).flat_map(move |a| (first..a).map(move |b| (a, b)));
    let edges = [0, 12, 24]
        .into_iter()
        .flat_map(clique)
        .chain([(11, 12), (23, 24)]);
    let desk = Desk::new();
    desk.write(
        "edges.csv",
        edges.fold("source,target\n".to_owned(), |text, (a, b)| {
            text + &format!("{a},{b}\n")
        }),
    );
    desk.write("known.csv", "node,label\n0,a\n1,a\n14,b\n15,b\n");
    desk.ok("label edges.csv --labels known.csv")
        .reports("may be a class that has none: 12 vertices around id 24");
}

#[test]
fn no_point_is_suggested_twice() {
    let desk = desk(&fixture("tiny.csv"));
    for flags in ["", "--balanced"] {
        desk.ok(&format!(
            "label data.csv --suggest 6 --suggest-out next.csv {flags}"
        ));
        let mut points = numbers(&desk.read("next.csv"), "u");
        points.sort_by(f64::total_cmp);
        assert_eq!(points, [4.0, 9.0]);
    }
}

#[test]
fn a_class_that_cannot_be_tested_forbids_a_figure() {
    let data = super::iris(|row, class| match row {
        0..100 if row % 5 == 0 => class.into(),
        120 => class.into(),
        _ => String::new(),
    });
    let ran = desk(&data).ok("label data.csv");
    let ran = ran.reports("Unknown for \"virginica\", as a single label cannot be tested");
    assert!(!ran.stderr.contains("About"), "{}", ran.stderr);
}

#[test]
fn the_column_that_decides_is_named_alone() {
    let line = |row: usize| {
        let wobble = |turn: f64| ((row * row) as f64 * turn).sin();
        let label = if row < 40 { ["no", "yes"][row % 2] } else { "" };
        let signal = 4.0 * (row % 2) as f64 + wobble(0.3);
        format!(
            "{:.3},{signal:.3},{:.3},{label}\n",
            wobble(0.7),
            wobble(1.3)
        )
    };
    let desk = desk(
        &(0..400)
            .map(line)
            .fold("a,dose,b,label\n".to_owned(), |text, line| text + &line),
    );
    let ran = desk
        .ok("label data.csv --json s.json")
        .reports("explains alone: \"dose\" (");
    ran.reports("20 of 20 for \"no\", 20 of 20 for \"yes\"")
        .reports("\"no\", gets 50% wrong, clearly worse");
    let columns = &json(&desk, "s.json")["columns"];
    assert!(
        columns[0]["share"].as_f64() > Some(0.9) && columns[1]["share"].as_f64() < Some(0.05),
        "{columns}"
    );
}

#[test]
fn poisson_mbo_does_not_force_a_folds_shares_on_a_hundred_classes() {
    let (error, estimate) = errors("hundred-classes", "--method poisson-mbo");
    assert!(error < 0.01 && estimate < 0.05, "{error} {estimate}");
}

#[test]
fn modularity_and_tsvm_have_defaults_for_ten_classes() {
    assert!(errors("overlap-ten", "--method modularity --folds 2").0 < 0.04);
    assert!(errors("ten-clusters", "--method tsvm --folds 2").0 < 0.01);
}
