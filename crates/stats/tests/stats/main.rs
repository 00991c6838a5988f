//! The statistics against independent values, edge cases and properties.

mod agreement;
mod edge_cases;
mod peers;
mod properties;
mod reference;

use semigraph_stats::{Analysis, Comparison, ScoreTable, analyse};

const ALL_PAIRS: Comparison = Comparison {
    control: None,
    alpha: 0.05,
    higher_is_better: false,
    seed: 1,
};
const FIRST_AS_CONTROL: Comparison = Comparison {
    control: Some(0),
    ..ALL_PAIRS
};

fn table(scores: Vec<Vec<Option<f64>>>) -> ScoreTable {
    let names = |prefix: &str, count| (0..count).map(|index| format!("{prefix}{index}")).collect();
    ScoreTable {
        methods: names("m", scores.len()),
        columns: names("d", scores.first().map_or(0, Vec::len)),
        scores,
    }
}

/// A table from its columns, in which NaN marks a missing cell.
fn from_columns<const K: usize>(columns: &[[f64; K]]) -> ScoreTable {
    let row = |method: usize| {
        columns
            .iter()
            .map(|column| Some(column[method]).filter(|score| !score.is_nan()))
            .collect()
    };
    table((0..K).map(row).collect())
}

fn analysed<const K: usize>(columns: &[[f64; K]], comparison: Comparison) -> Analysis {
    analyse(&from_columns(columns), &comparison).unwrap()
}

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}
