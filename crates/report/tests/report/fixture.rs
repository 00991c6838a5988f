//! A made-up experiment in which everything that a report must disclose has happened.

use semigraph_experiment::results::{
    Cell, Choice, Column, ComputedRow, DataSummary, Dropped, Measurement, PrintedRow, Profile,
    Results, SelectBy, SelectionRule, Versions,
};
use semigraph_stats::Comparison;
use serde_json::json;

/// The rows Walk, Spread and Nearest, and the quoted Old, on the columns A, B and C.
pub fn troubled() -> Results {
    let mut walk = row("Walk", 6, &[10.0, 20.004, 30.0]);
    walk.printed = Some(PrintedRow {
        name: "Their walk".into(),
        errors: vec![Some(12.5), Some(20.0), None],
        ..PrintedRow::default()
    });
    let mut spread = row("Spread", 6, &[15.0, 18.0, 0.0]);
    spread.cells[2] = Cell::Failed {
        reason: "the system is singular".into(),
    };
    if let [Cell::Measured(first), Cell::Measured(second), _] = spread.cells.as_mut_slice() {
        (first.unreached, first.not_converged) = (25, 3);
        second.collapsed = 6;
        second.dropped = Some(Dropped {
            candidates: 2,
            reason: "the weights vanished".into(),
        });
    }
    let quoted = PrintedRow {
        name: "Old".into(),
        errors: vec![Some(9.0), Some(50.0), Some(60.0)],
        ..PrintedRow::default()
    };
    results(
        &["A", "B", "C"],
        vec![walk, spread, row("Nearest", 1, &[40.0, 41.0, 42.0])],
        vec![quoted],
    )
}

pub fn results(columns: &[&str], rows: Vec<ComputedRow>, quoted: Vec<PrintedRow>) -> Results {
    let data = |(index, &name): (usize, &&str)| DataSummary {
        name: name.into(),
        hash: format!("{index:064x}"),
        rows: 110,
        features: Some(4),
        classes: 2,
        class_names: Vec::new(),
        credit: None,
        generator: None,
        notes: Vec::new(),
        reading: Default::default(),
    };
    let column = |(data, &name): (usize, &&str)| Column {
        name: name.into(),
        data,
        labelled: 10,
        splits: 12,
        official: true,
        ..Column::default()
    };
    Results {
        product_version: "0.1.0".into(),
        versions: Versions {
            scoring: 1,
            graphs: 1,
            methods: Default::default(),
        },
        name: "trial".into(),
        title: "A trial".into(),
        source: "title = \"A trial\"\nseed = 7\n".into(),
        seed: 7,
        data: columns.iter().enumerate().map(data).collect(),
        columns: columns.iter().enumerate().map(column).collect(),
        selection: SelectionRule {
            by: SelectBy::Test,
            repeats: 1,
            folds: 5,
        },
        task: Default::default(),
        score: Default::default(),
        folder: None,
        imported: None,
        also: Vec::new(),
        rope: None,
        unreached: Default::default(),
        output: Default::default(),
        curve: None,
        figures: Default::default(),
        rows,
        published: Some("an old table".into()),
        quoted,
        comparison: Comparison {
            control: Some(0),
            alpha: 0.1,
            higher_is_better: false,
            seed: 7,
        },
    }
}

/// With more than one candidate, the row searched `graph.k` and `graph.weights`.
pub fn row(name: &str, candidates: usize, errors: &[f64]) -> ComputedRow {
    let cell = |&error: &f64| {
        let profiles = vec![
            Profile {
                parameter: "graph.k".into(),
                values: vec![json!(3), json!(10), json!(30)],
                errors: vec![Some(error + 4.0), Some(error), None],
            },
            Profile {
                parameter: "graph.weights".into(),
                values: vec![json!("binary"), json!("local")],
                errors: vec![Some(error), Some(error)],
            },
        ];
        let settings = json!({"graph.k": 10, "graph.weights": "binary", "delta": 0.07});
        Cell::Measured(Measurement {
            error: Some(error),
            scores: Default::default(),
            by_split: (0..12)
                .map(|split| error + f64::from(split % 3 - 1) * error / 9.0)
                .collect(),
            confusion: Vec::new(),
            spread: Some(1.25),
            runs: 12,
            tested: 1200,
            wrong: (12.0 * error) as u64,
            unreached: 0,
            not_converged: 0,
            collapsed: 0,
            chosen: vec![Choice {
                settings: serde_json::from_value(settings).unwrap(),
                splits: (1..=12).collect(),
            }],
            dropped: None,
            profiles: if candidates > 1 { profiles } else { Vec::new() },
        })
    };
    ComputedRow {
        name: name.into(),
        kind: "particles".into(),
        candidates,
        note: None,
        program: None,
        grid_hash: String::new(),
        grid: serde_json::from_value(
            json!({"graph.k": [3, 10, 30], "graph.weights": ["binary", "local"], "delta": [0.07]}),
        )
        .unwrap(),
        repeats: 1,
        exact: true,
        printed: None,
        cells: errors.iter().map(cell).collect(),
    }
}
