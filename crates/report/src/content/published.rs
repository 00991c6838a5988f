//! Rows that were computed here, against the published rows whose place they take.

use std::iter::once;

use itertools::Itertools;
use semigraph_core::text::listed;
use semigraph_experiment::results::Results;

use super::fixed_point;
use crate::document::{MISSING, ReportTable, RowKind};
use crate::scores::Wording;
use crate::wording::LISTED;

/// One such pair of rows. The figures are rounded as they are shown, so that a reader's subtraction agrees.
struct Pair<'a> {
    name: &'a str,
    published_name: &'a str,
    /// Each column's computed and published value.
    values: Vec<[Option<f64>; 2]>,
}

impl Pair<'_> {
    fn differences(&self) -> impl Iterator<Item = Option<f64>> {
        self.values
            .iter()
            .map(|&[ours, theirs]| Some(ours? - theirs?))
    }
}

fn pairs(results: &Results) -> Vec<Pair<'_>> {
    let (score, decimals) = (results.score, decimals(results));
    let rows = results.rows.iter().filter_map(|row| {
        let published = row.printed.as_ref()?;
        let values = row.cells.iter().enumerate().map(|(column, cell)| {
            let means = [cell.mean(score), published.mean(column, score)];
            means.map(|mean| fixed_point(Some(mean?.value), decimals).parse().ok())
        });
        Some(Pair {
            name: &row.name,
            published_name: &published.name,
            values: values.collect(),
        })
    });
    rows.collect()
}

/// The differences, with the values behind them if it is `detailed`.
pub(super) fn table(results: &Results, detailed: bool) -> Option<ReportTable> {
    let (source, decimals) = (results.published.as_ref()?, decimals(results));
    let heading = Wording::of(results.score, results.task).heading;
    let caption = format!("{heading} computed here, minus that published in {source}.");
    let columns = results.columns.iter().map(|column| column.name.as_str());
    let mut table = ReportTable::new(caption, once("Method").chain(columns));
    for pair in pairs(results) {
        let name = match pair.name == pair.published_name {
            true => pair.name.into(),
            false => format!("{} vs. {}", pair.name, pair.published_name),
        };
        let signed = |difference| match difference {
            None => MISSING.into(),
            Some(0.0) => fixed_point(difference, decimals),
            Some(difference) => format!("{difference:+.decimals$}"),
        };
        table.push(RowKind::Plain, name, pair.differences().map(signed));
        for (side, name) in ["computed here", "published"]
            .into_iter()
            .enumerate()
            .filter(|_| detailed)
        {
            let values = pair
                .values
                .iter()
                .map(|values| fixed_point(values[side], decimals));
            table.push(RowKind::Detail, name, values);
        }
    }
    table.detail(None, "Of each pair, only the computed row is ranked.", "");
    (!table.rows.is_empty()).then_some(table)
}

/// Which rows come within a point of the published ones in every column, and how far the others stray.
pub(super) fn verdict(results: &Results) -> Vec<String> {
    let (score, decimals) = (results.score, decimals(results));
    let pairs = pairs(results);
    let gain = if score.higher_is_better() { 1.0 } else { -1.0 };
    // How much better a row is at most, and how much worse.
    let extremes = pairs.iter().filter_map(|pair| {
        let gains = pair.differences().flatten().map(|each| gain * each);
        let (least, most) = gains.minmax().into_option()?;
        Some((pair.name, [most, -least]))
    });
    let is_far = |distance: f64| distance > score.point() + 1e-9;
    let furthest = |(_, [better, worse]): &(&str, [f64; 2])| better.max(*worse);
    let (far, near): (Vec<_>, Vec<_>) = extremes
        .sorted_by(|a, b| furthest(b).total_cmp(&furthest(a)))
        .partition(|row| is_far(furthest(row)));
    let strays = |&(name, [better, worse]): &(&str, [f64; 2])| match [better, worse].map(is_far) {
        [true, true] => format!("{name} ({better:.decimals$} better to {worse:.decimals$} worse)"),
        [true, false] => format!("{name} (up to {better:.decimals$} better)"),
        _ => format!("{name} (up to {worse:.decimals$} worse)"),
    };
    let within = if score.is_percentage() {
        "1 point"
    } else {
        "0.01"
    };
    let failed = (!far.is_empty()).then(|| {
        format!(
            "The published figures are not reproduced by {}.",
            listed(far.iter().map(strays), LISTED)
        )
    });
    let subject = if far.is_empty() {
        "The published figures"
    } else {
        "They"
    };
    let reproduced = (!near.is_empty()).then(|| {
        format!(
            "{subject} are reproduced to within {within} by {}.",
            listed(near.iter().map(|row| row.0), LISTED)
        )
    });
    failed.into_iter().chain(reproduced).collect()
}

fn decimals(results: &Results) -> usize {
    Wording::of(results.score, results.task).decimals
}
