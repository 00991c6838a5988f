//! The summaries that a paper's table carries beside its scores.

use itertools::Itertools;
use semigraph_stats::ScoreTable;

use crate::table::rounding;
use crate::vocabulary::{Names, words};

/// The most summaries at one edge of a table.
const MOST: usize = 4;

/// Removes the summaries, which would count as one more data set or method, and returns their names.
///
/// A summary stands at an edge, and the other cells give it. A column's name alone is also enough,
/// whereas a method may well be called "Mean".
pub fn tidy_scores(table: &mut ScoreTable) -> Vec<String> {
    let mut by_set = turned(table);
    let named = by_set
        .methods
        .iter()
        .positions(|name| is_named(name))
        .collect();
    let mut removed = remove(&mut by_set, named);
    *table = turned(&by_set);
    removed.extend(remove(table, summary_rows(table, false)));
    by_set = turned(table);
    let unnamed = summary_rows(&by_set, true);
    removed.extend(remove(&mut by_set, unnamed));
    *table = turned(&by_set);
    removed
}

/// With rows and columns exchanged.
pub fn turned(table: &ScoreTable) -> ScoreTable {
    let column = |at: usize| table.scores.iter().map(|row| row[at]).collect();
    ScoreTable {
        methods: table.columns.clone(),
        columns: table.methods.clone(),
        scores: (0..table.columns.len()).map(column).collect(),
    }
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The standard deviation, over one less than the count.
pub fn deviation(values: &[f64]) -> f64 {
    let mean = mean(values);
    let squares = values.iter().map(|value| (value - mean).powi(2));
    (squares.sum::<f64>() / (values.len() as f64 - 1.0)).sqrt()
}

fn is_named(name: &str) -> bool {
    const FIGURES: Names =
        Names("mean average avg rank ranks ranking median total totals sum overall std sd wins");
    let mut words = words(name);
    words.retain(|word| !Names("error accuracy acc score grand").hold(word));
    !words.is_empty() && words.iter().all(|word| FIGURES.hold(word))
}

fn remove(table: &mut ScoreTable, rows: Vec<usize>) -> Vec<String> {
    let names = rows.iter().map(|&row| table.methods[row].clone()).collect();
    for &row in rows.iter().rev() {
        table.methods.remove(row);
        table.scores.remove(row);
    }
    names
}

/// The last rows, or else the first, if the others give them.
fn summary_rows(table: &ScoreTable, may_be_ranks: bool) -> Vec<usize> {
    let count = table.methods.len();
    let last = (count.saturating_sub(MOST).max(2)..count).map(|body| (0..body, body..count));
    let mut splits = last.chain((count > 2).then_some((1..count, 0..1)));
    let found = splits.find(|(body, edge)| {
        let body = &table.scores[body.clone()];
        edge.clone().all(|row| {
            is_given(
                &table.scores[row],
                body,
                is_named(&table.methods[row]),
                may_be_ranks,
            )
        })
    });
    found.map_or_default(|(_, edge)| edge.collect())
}

/// Whether a row is the mean, sum, median, deviation or mean rank of the `body`, within rounding.
fn is_given(
    row: &[Option<f64>],
    body: &[Vec<Option<f64>>],
    is_named: bool,
    may_be_ranks: bool,
) -> bool {
    let cells = row.iter().enumerate().filter_map(|(column, score)| {
        let values = body
            .iter()
            .filter_map(|it| it[column])
            .sorted_by(f64::total_cmp)
            .collect_vec();
        Some((column, (*score)?, values)).filter(|it| !it.2.is_empty())
    });
    let cells = cells.collect_vec();
    let finest = |values: &mut dyn Iterator<Item = f64>| values.map(rounding).fold(0.5, f64::min);
    let slack = finest(&mut cells.iter().map(|it| it.1))
        + finest(&mut body.iter().flatten().flatten().copied())
        + 1e-9;
    // Without a name, the agreement has to be too close for chance.
    let chance = cells
        .iter()
        .map(|(.., all)| (4.0 * slack / (all[all.len() - 1] - all[0])).min(1.0));
    if cells.is_empty() || (!is_named && (body.len() < 3 || chance.product::<f64>() > 1e-3)) {
        return false;
    }
    let rank = |column: usize| {
        let rank = |it: &Vec<Option<f64>>| {
            let own = it[column]?;
            let before = it
                .iter()
                .flatten()
                .map(|other| f64::from(other.total_cmp(&own).reverse() as i8 + 1) / 2.0);
            Some(before.sum::<f64>() + 0.5)
        };
        mean(&body.iter().filter_map(rank).collect_vec())
    };
    type Figure<'a> = &'a dyn Fn(usize, &[f64]) -> f64;
    let figures: [Figure; 7] = [
        &|_, all| mean(all),
        &|_, all| all.iter().sum(),
        &|_, all| f64::midpoint(all[(all.len() - 1) / 2], all[all.len() / 2]),
        &|_, all| deviation(all),
        &|_, all| deviation(all) * (1.0 - 1.0 / all.len() as f64).sqrt(),
        &|column, _| rank(column),
        &|column, _| row.len() as f64 + 1.0 - rank(column),
    ];
    let fits = |figure: &Figure| {
        cells.iter().all(|(column, score, all)| {
            let tolerance = if is_named {
                slack.min(0.05).max(0.02 * score.abs())
            } else {
                slack
            };
            (score - figure(*column, all)).abs() <= tolerance
        })
    };
    figures[..if may_be_ranks { 7 } else { 5 }].iter().any(fits)
}
