//! The main table: methods by data sets, with mean ranks.

use std::iter::once;

use itertools::Itertools;
use semigraph_core::text::{counted, listed, number};
use semigraph_experiment::results::{Column, Count, Results, Score, Spread, TaskKind};
use semigraph_stats::{Analysis, Direction, ScoreTable};

use super::{disclosures, fixed_point, splits};
use crate::document::{Header, MISSING, ReportTable, RowKind};
use crate::scores::Wording;
use crate::wording::{LISTED, direction, level};

/// The table of the ranked score, with everything that it must disclose. Its rows are still in file order.
pub(super) fn of_experiment(results: &Results, analysis: &Analysis) -> ReportTable {
    let mut table = of_score(results, results.score, Some(analysis));
    let general_notes = std::mem::take(&mut table.notes);
    disclosures::disclose(&mut table, results);
    splits::mark_differences(&mut table, results);
    table.notes.extend(general_notes);
    for &score in &results.also {
        add_overall_mean(&mut table, results, score);
    }
    table
}

/// Without an analysis it has no ranks and no best entries.
pub(super) fn of_score(
    results: &Results,
    score: Score,
    analysis: Option<&Analysis>,
) -> ReportTable {
    let decimals = Wording::of(score, results.task).decimals;
    let number = |value: f64| format!("{value:.decimals$}");
    let (caption, scores) = (caption(results, score), results.table_of(score));
    let mut table = match analysis {
        Some(analysis) => ranked(caption, &scores, analysis, number),
        None => plain(caption, &scores, number),
    };
    for (row, column) in (0..table.rows.len()).cartesian_product(0..results.columns.len()) {
        let spread = match results.output.spread {
            Spread::Auto | Spread::Deviation => results
                .mean(row, column, score)
                .and_then(|mean| mean.spread),
            Spread::Interval => results.margin(row, column, score),
            Spread::None => None,
        };
        table.rows[row].entries[column + 1].spread = spread.map(number);
    }
    table.spread_note = match results.output.spread {
        Spread::Interval => format!(
            "± spans the {} confidence interval of the mean over the splits.",
            level(1.0 - results.comparison.alpha)
        ),
        _ => "± is the standard deviation over the splits.".into(),
    };
    table
}

/// One more column, with each row's mean of another score over all the columns.
fn add_overall_mean(table: &mut ReportTable, results: &Results, score: Score) {
    let Wording {
        heading,
        name,
        decimals,
        ..
    } = Wording::of(score, results.task);
    table.headers.push(Header {
        text: heading.into(),
        numeric: true,
    });
    for (index, row) in table.rows.iter_mut().enumerate() {
        let value = |column| Some(results.mean(index, column, score)?.value);
        let values: Option<Vec<f64>> = (0..results.columns.len()).map(value).collect();
        let mean = values.map(|values| semigraph_stats::splits::mean(&values));
        row.entries.push(fixed_point(mean, decimals).into());
    }
    let note = format!("{heading}: {name}, averaged over the columns.");
    table.detail(
        None,
        note,
        format!("{heading} is the mean over the columns."),
    );
}

pub(super) fn of_comparison(scores: &ScoreTable, analysis: &Analysis) -> ReportTable {
    let decimals = decimals_needed(scores);
    let number = |score: f64| match score.abs() {
        size if size >= 1e9 || (size > 0.0 && size < 1e-4) => format!("{score:.3e}"),
        _ => format!("{score:.decimals$}"),
    };
    ranked(
        format!("Scores ({}).", direction(analysis.direction)),
        scores,
        analysis,
        number,
    )
}

fn plain(caption: String, scores: &ScoreTable, number: impl Fn(f64) -> String) -> ReportTable {
    let headers = once("Method").chain(scores.columns.iter().map(String::as_str));
    let mut table = ReportTable::new(caption, headers);
    for (name, row) in scores.methods.iter().zip(&scores.scores) {
        let cells = row
            .iter()
            .map(|score| score.map_or(MISSING.into(), &number));
        table.push(RowKind::Plain, name.as_str(), cells);
    }
    table
}

fn ranked(
    caption: String,
    scores: &ScoreTable,
    analysis: &Analysis,
    number: impl Fn(f64) -> String,
) -> ReportTable {
    let has_ranks = !analysis.order.is_empty();
    let mut table = plain(caption, scores, number);
    if has_ranks {
        table.headers.push(Header {
            text: "Mean rank".into(),
            numeric: true,
        });
        for (row, &rank) in table.rows.iter_mut().zip(&analysis.scaled_mean_ranks) {
            row.entries.push(fixed_point(rank, 2).into());
        }
        let ranks = analysis.scaled_mean_ranks.iter().copied();
        mark_lowest(&mut table, scores.columns.len() + 1, ranks);
    }
    let sign = if analysis.direction == Direction::HigherIsBetter {
        -1.0
    } else {
        1.0
    };
    for column in 0..scores.columns.len() {
        let losses = scores.scores.iter().map(|row| Some(sign * row[column]?));
        mark_lowest(&mut table, column + 1, losses);
    }
    if scores.scores.iter().flatten().any(Option::is_none) {
        let note = format!(
            "A cell with {MISSING} is missing and gets no rank; the other ranks of its column are stretched to the full range."
        );
        table.detail(
            None,
            note,
            format!("{MISSING} is missing; ranks are scaled."),
        );
    }
    if has_ranks && !analysis.dropped_columns.is_empty() {
        table.note(
            None,
            format!(
                "Not ranked, for having fewer than two scores: {}.",
                listed(&analysis.dropped_columns, LISTED)
            ),
        );
    }
    table
}

fn mark_lowest(
    table: &mut ReportTable,
    column: usize,
    values: impl Iterator<Item = Option<f64>> + Clone,
) {
    let filled = values.clone().flatten();
    if filled.clone().count() < 2 {
        return;
    }
    let lowest = filled.fold(f64::INFINITY, f64::min);
    for (row, value) in table.rows.iter_mut().zip(values) {
        row.entries[column].best = value.is_some_and(|value| semigraph_stats::tied(value, lowest));
    }
}

pub(super) fn caption(results: &Results, score: Score) -> String {
    let columns = &results.columns;
    let common = |of: fn(&Column) -> usize| columns.iter().map(of).all_equal_value().ok();
    let is_drawn = |column: &Column| results.data[column.data].generator.is_some();
    let noun = match results.task {
        _ if columns.iter().all(|column| column.official) => "official split",
        _ if columns.iter().all(|column| column.supplied.is_some()) => "supplied split",
        TaskKind::Classification if !columns.iter().all(is_drawn) => "split",
        _ => "draw",
    };
    let over = match common(|column| column.splits) {
        Some(1) if noun == "draw" || results.task == TaskKind::Communities => "the runs".into(),
        Some(count) => counted(count, noun),
        None => format!("the {noun}s"),
    };
    let told = match columns.iter().map(|column| column.count).all_equal_value() {
        Ok(Some(Count::Known)) => "; the methods were told the true number of communities".into(),
        Ok(Some(Count::Estimated)) => "; the methods estimated the number of communities".into(),
        Ok(Some(Count::Fixed(count))) => format!("; the methods were asked for {count}"),
        Ok(None) => format!(" with {}", budgets(columns)),
        Err(_) => String::new(),
    };
    let wrong = common(|column| column.wrong).filter(|&wrong| wrong > 0);
    let wrong = wrong.map_or(String::new(), |wrong| {
        format!(", {wrong} of the labels wrong")
    });
    let direction = match score {
        Score::Count => "",
        _ if score.higher_is_better() => " (higher is better)",
        _ => " (lower is better)",
    };
    let name = Wording::of(score, results.task).name;
    format!("{name}{direction}, averaged over {over}{told}{wrong}.")
}

/// `10 labelled rows`, `3 per class labelled`, or each budget in turn.
fn budgets(columns: &[Column]) -> String {
    let budget = |column: &Column| column.budget.clone().unwrap_or(number(column.labelled));
    let all = listed(columns.iter().map(budget).unique(), LISTED);
    match (columns.iter().map(budget).all_equal(), &columns[0].budget) {
        (true, None) => format!("{all} labelled rows"),
        (true, Some(_)) => format!("{all} labelled"),
        (false, _) => format!("label budgets of {all}"),
    }
}

/// The fewest decimals that show every score in full, or else at least four that tell a column's scores apart.
fn decimals_needed(table: &ScoreTable) -> usize {
    let column = |column: usize| {
        table
            .scores
            .iter()
            .filter_map(|row| row[column])
            .sorted_by(f64::total_cmp)
            .collect_vec()
    };
    let columns = (0..table.columns.len()).map(column).collect_vec();
    let enough = |&decimals: &usize| {
        let scale = 10f64.powi(decimals as i32);
        let round = |score: f64| (score * scale).round() / scale;
        let apart = |pair: &[f64]| {
            semigraph_stats::tied(pair[0], pair[1]) || round(pair[0]) != round(pair[1])
        };
        columns
            .iter()
            .flatten()
            .all(|&score| semigraph_stats::tied(score, round(score)))
            || decimals >= 4 && columns.iter().all(|scores| scores.windows(2).all(apart))
    };
    (0..6).find(enough).unwrap_or(6)
}
