//! The suspicion that the command writes, against labels that were made wrong on purpose.

use semigraph::data::{DataSet, Shipped, draw_split, mislabel};
use semigraph::graph::Row;
use semigraph_data::generate::GENERATORS;

use super::trust::area_under_curve;
use super::{column, numbers};
use crate::support::{Desk, Ran};

fn generated(kind: &str, seed: u64) -> DataSet {
    let generator = (GENERATORS.find(kind).unwrap().configure)(&Default::default());
    generator.unwrap().draw(seed)
}

/// Labels `truth` from `count` labels of which a fifth are wrong, into `out.csv` and `suspects.csv`.
fn label(truth: &DataSet, count: usize, seed: u64, flags: &str) -> (Desk, Ran) {
    label_with(truth, (count, count / 5), seed, flags)
}

fn label_with(
    truth: &DataSet,
    (count, wrong): (usize, usize),
    seed: u64,
    flags: &str,
) -> (Desk, Ran) {
    let rows = draw_split(&truth.labels, count, seed).unwrap();
    let right: Vec<_> = rows
        .iter()
        .map(|&row| (row, truth.labels[row as usize].unwrap()))
        .collect();
    let mut cells = vec![String::new(); truth.labels.len()];
    for (row, class) in mislabel(&right, wrong, truth.classes.len(), seed).unwrap() {
        cells[row as usize] = format!("c{class}");
    }
    let (desk, cells) = (Desk::new(), cells.iter().enumerate());
    let input = match truth.input.features() {
        Some(features) => {
            let names = (0..features.columns()).map(|column| format!("x{column},"));
            let lines = cells.map(|(row, cell)| {
                let Row::Dense(values) = features.row(row) else {
                    unreachable!()
                };
                values
                    .iter()
                    .map(|value| format!("{value},"))
                    .collect::<String>()
                    + cell
                    + "\n"
            });
            desk.write(
                "data.csv",
                names
                    .chain(["label\n".into()])
                    .chain(lines)
                    .collect::<String>(),
            );
            "data.csv"
        }
        None => {
            let graph = truth.input.network().unwrap();
            let edges = |a| {
                graph
                    .arcs_of(a)
                    .map(move |(b, _)| format!("{},{}\n", a + 1, b + 1))
            };
            let edges: String = (0..graph.vertices()).flat_map(edges).collect();
            let known: String = cells
                .map(|(row, cell)| format!("{},{cell}\n", row + 1))
                .collect();
            desk.write("edges.csv", format!("source,target\n{edges}"));
            desk.write("known.csv", format!("node,label\n{known}"));
            "edges.csv --labels known.csv"
        }
    };
    let ran = desk.ok(&format!(
        "label {input} --out out.csv --suspects-out suspects.csv {flags}"
    ));
    (desk, ran)
}

/// For each line of the suspects, whether its label is wrong.
fn wrong(truth: &DataSet, suspects: &str) -> Vec<bool> {
    let lines = numbers(suspects, "id")
        .into_iter()
        .zip(column(suspects, "label"));
    lines
        .map(|(id, label)| label != format!("c{}", truth.labels[id as usize - 1].unwrap()))
        .collect()
}

/// The chance that a wrong label has a higher `score` than a right one.
fn area(truth: &DataSet, desk: &Desk, score: &str) -> f64 {
    let suspects = desk.read("suspects.csv");
    area_under_curve(
        numbers(&suspects, score)
            .into_iter()
            .zip(wrong(truth, &suspects))
            .collect(),
    )
}

#[test]
fn wrong_labels_are_the_most_suspect() {
    let digits = Shipped::find("Digits").unwrap().load();
    for (name, count, draws, flags, least) in [
        ("gaussians", 40, 8, "", 0.95),
        ("gaussians", 12, 8, "", 0.85),
        ("clustered", 40, 4, "", 0.95),
        ("Digits", 100, 1, "--method poisson", 0.95),
    ] {
        let draw = |seed| {
            let truth = if name == "Digits" {
                digits.clone()
            } else {
                generated(name, seed)
            };
            let (desk, _) = label(&truth, count, seed, flags);
            assert_eq!(desk.read("suspects.csv").lines().count(), 1 + count);
            area(&truth, &desk, "suspicion")
        };
        let mean = (0..draws).map(draw).sum::<f64>() / draws as f64;
        println!("{name}, {count} labels: {mean:.3}");
        assert!(mean >= least, "{name}, {count} labels: {mean}");
    }
}

#[test]
fn nearly_all_labels_that_look_clearly_wrong_are_wrong() {
    let (mut named, mut rightly) = (0, 0);
    for name in ["Wine", "Iris", "BreastCancer"] {
        let truth = Shipped::find(name).unwrap().load();
        for (seed, wrong_ones) in (0..).zip([0, 0, 4, 4, 6, 6]) {
            let suspects = label_with(&truth, (60, wrong_ones), seed, "")
                .0
                .read("suspects.csv");
            let lines = numbers(&suspects, "suspicion")
                .into_iter()
                .zip(wrong(&truth, &suspects));
            for (_, is_wrong) in lines.filter(|line| line.0 > 0.5) {
                named += 1;
                rightly += usize::from(is_wrong);
            }
        }
    }
    assert!(
        named >= 10 && 100 * rightly >= 85 * named,
        "{rightly} of {named}"
    );
}

#[test]
fn a_corrected_label_is_named_but_comes_back_unchanged() {
    let truth = generated("clustered", 1);
    let (desk, ran) = label(&truth, 20, 1, "--method pcc-fuzzy --folds 2");
    assert!(area(&truth, &desk, "outlier") > 0.9);
    let (out, suspects) = (desk.read("out.csv"), desk.read("suspects.csv"));
    let (ids, labels) = (column(&out, "id"), column(&out, "label"));
    let corrected = |id: &&str| {
        let row = ids.iter().position(|other| other == id).unwrap();
        assert!(suspects.contains(&format!("\n{id},{},", labels[row])));
        numbers(&out, &format!("score_{}", labels[row]))[row] < 0.25
    };
    let corrected: Vec<&str> = column(&suspects, "id")
        .into_iter()
        .filter(corrected)
        .collect();
    assert!(!corrected.is_empty(), "{out}");
    ran.reports(&format!(" {} (", corrected[0]));
    let unasked = desk.ok("label edges.csv --labels known.csv --method pcc-fuzzy --no-estimate");
    unasked.reports(&format!(" {} (", corrected[0]));
}
