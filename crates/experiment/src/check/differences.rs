//! Where two results differ.

use itertools::Itertools;
use semigraph_core::parameters::Value;
use semigraph_stats::{Comparison, ScoreTable};
use serde_json::json;

use crate::results::{Cell, ComputedRow, Results, Score};

/// How many points of error a row that rests on linear algebra may move between CPUs. Scores that run
/// up to 1 may move by a hundredth of it.
pub const TOLERANCE: f64 = 0.05;
/// How far a statistic may move, relative to its size: the platform's `exp` and `ln` differ in the last bits.
const STATISTIC_TOLERANCE: f64 = 1e-9;

/// One thing that did not reproduce.
#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    /// The cell, setting or file.
    pub place: String,
    /// What the folder holds.
    pub committed: String,
    /// What was found now.
    pub found: String,
}

#[derive(Default)]
pub(super) struct Differences(pub Vec<Difference>);

impl Differences {
    pub fn between(stored: &Results, found: &Results) -> Self {
        let mut differences = Self::default();
        differences.in_setup(stored, found);
        differences.in_results(stored, found);
        differences
    }

    pub fn note(&mut self, place: &str, committed: impl ToString, found: impl ToString) {
        let (committed, found) = (committed.to_string(), found.to_string());
        if committed != found {
            self.0.push(Difference {
                place: place.into(),
                committed,
                found,
            });
        }
    }

    fn in_setup(&mut self, stored: &Results, found: &Results) {
        let setup = |results: &Results| {
            let Comparison { control, alpha, .. } = results.comparison;
            let row = |row: &ComputedRow| json!({ "kind": row.kind, "program": row.program, "grid": row.grid, "candidates": row.grid_hash, "repeats": row.repeats, "printed": row.printed });
            let data = results
                .data
                .iter()
                .map(|data| (&data.name, json!({ "hash": data.hash })));
            let columns = results.columns.iter().map(|column| {
                let mut fields = json!(column);
                // The manifest leaves these out where they are unset.
                (fields["wrong"], fields["count"]) = (column.wrong.into(), json!(column.count));
                fields["supplied"] = json!(column.supplied);
                (&column.name, fields)
            });
            let rows = results.rows.iter().map(|each| (&each.name, row(each)));
            [
                ("selection", json!(results.selection)),
                (
                    "compare",
                    json!({ "score": results.score, "control": control, "alpha": alpha, "unreached": results.unreached }),
                ),
                ("curve", json!(results.curve)),
                ("data set", Value::from_iter(data)),
                ("column", Value::from_iter(columns)),
                ("row", Value::from_iter(rows)),
            ]
        };
        self.note("seed", stored.seed, found.seed);
        for ((place, stored), (_, found)) in setup(stored).iter().zip(&setup(found)) {
            self.in_json(place, stored, found);
        }
    }

    fn in_results(&mut self, stored: &Results, found: &Results) {
        let is_inexact = |row: usize| found.rows.get(row).is_some_and(|row| !row.exact);
        let (old, new) = (stored.table(), found.table());
        self.note("rows", old.methods.join(", "), new.methods.join(", "));
        self.note("columns", old.columns.join(", "), new.columns.join(", "));
        let mut drifted = Vec::new();
        // Accuracies follow from errors, and a score that only one side asked for was not computed by the other.
        let is_compared = |score: &Score| match score {
            Score::Accuracy | Score::Count | Score::Seconds => false,
            _ => {
                !score.weighs_classes()
                    || [stored, found]
                        .iter()
                        .all(|results| results.scores().contains(score))
            }
        };
        for score in Score::ALL.into_iter().filter(is_compared) {
            let tolerance = |row| f64::from(is_inexact(row)) * score.point() * TOLERANCE;
            let (old, new) = (stored.table_of(score), found.table_of(score));
            drifted.extend(self.in_tables(score, &old, &new, tolerance));
        }
        for name in stored.figures.keys().chain(found.figures.keys()).unique() {
            let [old, new] = [stored, found]
                .map(|results| results.figures.get(name).map_or("missing", String::as_str));
            self.note(&format!("the hash of the figure {name}"), old, new);
        }
        let is_timed = [stored.score, found.score].contains(&Score::Seconds);
        for row in &found.rows {
            for (column, cell) in found.columns.iter().zip(&row.cells) {
                let place = cell_name(&row.name, &column.name);
                if let Some(stored) = stored
                    .cell(&row.name, &column.name)
                    .filter(|_| !drifted.contains(&place))
                {
                    let [stored, cell] = [stored, cell].map(|cell| untimed(cell, is_timed));
                    self.in_cell(&place, row.exact, &stored, &cell);
                }
            }
        }
    }

    /// Returns the names of the cells that differ by more than the `tolerance` of their row in `found`.
    pub fn in_tables(
        &mut self,
        score: Score,
        stored: &ScoreTable,
        found: &ScoreTable,
        tolerance: impl Fn(usize) -> f64,
    ) -> Vec<String> {
        let mut drifted = Vec::new();
        for (row, column) in (0..found.methods.len()).cartesian_product(0..found.columns.len()) {
            let (name, heading, error) = (
                &found.methods[row],
                &found.columns[column],
                found.scores[row][column],
            );
            let stored_row = stored.methods.iter().position(|other| other == name);
            let stored_column = stored.columns.iter().position(|other| other == heading);
            if let Some((stored_row, stored_column)) = stored_row.zip(stored_column)
                && let stored = stored.scores[stored_row][stored_column]
                && !agree(stored, error, tolerance(row))
            {
                let place = cell_name(name, heading);
                let named = match score {
                    Score::Error => place.clone(),
                    other => format!("{place}, {}", other.name()),
                };
                self.note(&named, shown(stored, score), shown(error, score));
                drifted.push(place);
            }
        }
        drifted
    }

    /// What a cell holds besides its error.
    fn in_cell(&mut self, place: &str, exact: bool, stored: &Cell, found: &Cell) {
        let choices = |cell: &Cell| {
            let chosen = cell
                .measurement()
                .into_iter()
                .flat_map(|measured| &measured.chosen);
            chosen
                .map(|choice| Value::from(choice.settings.clone()))
                .join(" and ")
        };
        if choices(stored) != choices(found) {
            self.note(&format!("{place}, chosen"), choices(stored), choices(found));
        } else if exact || found.measurement().is_none() {
            self.in_json(&format!("{place},"), &json!(stored), &json!(found));
        }
    }

    /// Keys that only one side has are passed over: a later release may add statistics.
    pub fn in_json(&mut self, place: &str, stored: &Value, found: &Value) {
        match (stored, found) {
            (Value::Object(stored), Value::Object(found)) => {
                for (key, stored) in stored {
                    found
                        .get(key)
                        .into_iter()
                        .for_each(|found| self.in_json(&format!("{place} {key}"), stored, found));
                }
            }
            (Value::Array(stored), Value::Array(found)) if stored.len() == found.len() => {
                for (at, (stored, found)) in stored.iter().zip(found).enumerate() {
                    self.in_json(&format!("{place}[{at}]"), stored, found);
                }
            }
            (Value::Number(a), Value::Number(b))
                if a.is_f64() && agree(a.as_f64(), b.as_f64(), 0.0) => {}
            _ => self.note(place, stored, found),
        }
    }
}

fn agree(stored: Option<f64>, found: Option<f64>, tolerance: f64) -> bool {
    match (stored, found) {
        (Some(stored), Some(found)) => {
            (stored - found).abs() <= tolerance + STATISTIC_TOLERANCE * found.abs().max(1.0)
        }
        _ => stored == found,
    }
}

fn cell_name(row: &str, column: &str) -> String {
    format!("{row} on {column}")
}

/// Times never reproduce.
fn untimed(cell: &Cell, is_ranked_by_time: bool) -> Cell {
    let mut cell = cell.clone();
    if let Cell::Measured(measured) = &mut cell {
        measured.scores.remove(&Score::Seconds);
        measured.by_split.retain(|_| !is_ranked_by_time);
    }
    cell
}

fn shown(value: Option<f64>, score: Score) -> String {
    value.map_or("missing".into(), |value| {
        format!("{value:.*}", score.decimals())
    })
}
