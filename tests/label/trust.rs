//! What the command says about its own result, against truth that it did not see.

use semigraph::data::{DataSet, Shipped, draw_split};
use semigraph::{LabelOptions, Labelling};
use semigraph_learn::labelling::{Folds, Status};

fn shipped(name: &str) -> DataSet {
    Shipped::find(name).unwrap().load()
}

fn options(method: &str, folds: Folds) -> LabelOptions {
    LabelOptions {
        method: method.into(),
        folds,
        ..LabelOptions::default()
    }
}

/// `truth` with only the labels of `rows`.
fn showing(truth: &DataSet, rows: &[u32]) -> DataSet {
    let mut set = DataSet {
        labels: vec![None; truth.labels.len()],
        ..truth.clone()
    };
    for &row in rows {
        set.labels[row as usize] = truth.labels[row as usize];
    }
    set
}

pub fn label(truth: &DataSet, rows: &[u32], options: &LabelOptions) -> Labelling {
    Labelling::new(showing(truth, rows), options).unwrap()
}

/// Each predicted row's confidence, and whether it is right.
fn marks(labelling: &Labelling, truth: &DataSet) -> Vec<(f64, bool)> {
    let rows = labelling.rows().zip(&truth.labels);
    rows.filter(|(row, _)| row.status == Status::Predicted)
        .map(|(row, class)| {
            (
                row.confidence,
                row.class == class.map(|class| class as usize),
            )
        })
        .collect()
}

pub fn error(labelling: &Labelling, truth: &DataSet) -> f64 {
    let marks = marks(labelling, truth);
    marks.iter().filter(|mark| !mark.1).count() as f64 / marks.len() as f64
}

/// The chance that a right row has a higher confidence than a wrong one.
pub fn area_under_curve(mut marks: Vec<(f64, bool)>) -> f64 {
    // On a tie the right row goes first, which counts against the confidence.
    marks.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
    let (mut wrong, mut ordered) = (0, 0);
    for &(_, right) in &marks {
        if right { ordered += wrong } else { wrong += 1 }
    }
    ordered as f64 / (wrong * (marks.len() - wrong)) as f64
}

#[test]
fn confidence_ranks_the_rows_under_soft_signed_and_hard_scores() {
    let truth = shipped("Digits");
    let rows = draw_split(&truth.labels, 30, 1).unwrap();
    for method in ["auto", "lgc", "poisson", "modularity", "nearest-neighbour"] {
        let labelling = label(&truth, &rows, &options(method, Folds::Skip));
        let area = area_under_curve(marks(&labelling, &truth));
        assert!(area > 0.8, "{method}: {area}");
    }
}

#[test]
fn the_interval_covers_the_true_error_and_confidence_matches_it() {
    let (mut covered, mut excess) = (0, 0.0);
    for truth in ["Wine", "Iris"].map(shipped) {
        for seed in 0..15 {
            let rows = draw_split(&truth.labels, 30, seed).unwrap();
            let labelling = label(&truth, &rows, &options("poisson", Folds::Auto));
            let (error, marks) = (error(&labelling, &truth), marks(&labelling, &truth));
            let (low, high) = labelling.estimate.unwrap().method.interval;
            covered += usize::from((low..=high).contains(&error));
            excess +=
                marks.iter().map(|mark| mark.0).sum::<f64>() / marks.len() as f64 - (1.0 - error);
        }
    }
    assert!(covered >= 27, "{covered} of 30");
    assert!((excess / 30.0).abs() < 0.05, "{excess}");
}

#[test]
fn suggested_rows_lower_the_error_faster_than_random_ones() {
    const BATCH: usize = 30;
    for name in ["Digits", "COIL", "USPS"] {
        let truth = shipped(name);
        let (mut suggested, mut random) = (0.0, 0.0);
        for seed in 0..3 {
            let start = draw_split(&truth.labels, 20, seed).unwrap();
            let plain = options("poisson", Folds::Skip);
            let asking = LabelOptions {
                suggest: BATCH,
                ..plain.clone()
            };
            let chosen = label(&truth, &start, &asking).suggestions.unwrap();
            let chosen: Vec<u32> = chosen.iter().map(|&row| row as u32).collect();
            let mut open = truth.labels.clone();
            start.iter().for_each(|&row| open[row as usize] = None);
            let drawn = draw_split(&open, BATCH, seed + 100).unwrap();
            let after =
                |more: &[u32]| error(&label(&truth, &[&start, more].concat(), &plain), &truth);
            suggested += after(&chosen);
            random += after(&drawn);
        }
        println!("{name}: {:.3} against {:.3}", suggested / 3.0, random / 3.0);
        assert!(
            suggested < 0.9 * random,
            "{name}: {suggested} against {random}"
        );
    }
}
