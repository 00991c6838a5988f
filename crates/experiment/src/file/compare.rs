//! `[compare]`: the published rows that join the table, and how all rows are tested.

use std::path::Path;

use itertools::Itertools;
use semigraph_core::parameters::suggest;
use semigraph_data::{Published, read_score_table};
use semigraph_stats::Comparison;

use super::entry::{Entry, Fault, Section};
use super::keys;
use super::method::name_fault;
use crate::Experiment;
use crate::experiment::{Data, SplitColumn};
use crate::results::{PrintedRow, Score, TaskKind};

/// What ranks the rows. Without classes, only modularity can judge communities.
pub(super) fn score(section: &Section<'_>, task: TaskKind, data: &[Data]) -> Result<Score, Fault> {
    section.allow(&keys::compare())?;
    let has_classes = data.iter().any(|data| data.summary.classes > 0);
    let possible = |score: &Score| has_classes || !score.needs_classes();
    let Some(entry) = section.get("score") else {
        return Ok(task
            .rankings()
            .iter()
            .copied()
            .find(possible)
            .unwrap_or_default());
    };
    let choices = task.rankings().iter().map(|&score| (score.name(), score));
    Some(entry.one_of(&choices.collect_vec())?)
        .filter(possible)
        .ok_or_else(|| {
            entry.fault(
                "no data set has classes to score against",
                "use \"modularity\" or \"seconds\"",
            )
        })
}

/// All but the control, which may be a published row.
pub(super) fn comparison(
    section: &Section<'_>,
    score: Score,
    seed: u64,
) -> Result<Comparison, Fault> {
    let level = |entry: Entry<'_>| match entry.number()? {
        alpha if alpha > 0.0 && alpha < 1.0 => Ok(alpha),
        _ => Err(entry.expected("a level above 0 and below 1, such as 0.05")),
    };
    Ok(Comparison {
        control: None,
        alpha: section.optional("alpha", level)?.unwrap_or(0.05),
        higher_is_better: score.higher_is_better(),
        seed,
    })
}

/// Gives each row the printed one that it names, quotes the others, and finds the control among them all.
pub(super) fn join_published(
    section: &Section<'_>,
    folder: &Path,
    methods: &[Section<'_>],
    experiment: &mut Experiment,
) -> Result<(), Fault> {
    if experiment.score != Score::Error {
        let advice = "a published table holds errors; rank by `score = \"error\"`";
        section.refuse(&["published"], advice)?;
    }
    let (rows, columns) = (&mut experiment.rows, &experiment.columns);
    let table = section.optional("published", |entry| printed_rows(entry, folder, columns))?;
    let (published, quoted) = table.unzip();
    let mut quoted = quoted.unwrap_or_default();
    for (row, method) in rows.iter_mut().zip(methods) {
        row.printed = method.optional("printed", |entry| {
            if published.is_none() {
                return Err(entry.fault(
                    "there is no published table to take this row from",
                    "add `published` under `[compare]`",
                ));
            }
            Ok(
                quoted[entry.place_among("row", quoted.iter().map(|printed| &printed.name))?]
                    .clone(),
            )
        })?;
    }
    quoted.retain(|printed| rows.iter().all(|row| row.printed.as_ref() != Some(printed)));
    if let Some((row, method)) = rows
        .iter()
        .zip(methods)
        .find(|(row, _)| quoted.iter().any(|other| other.name == row.name))
    {
        let advice = format!(
            "add `printed = \"{}\"` to take its place, or choose another `name`",
            row.name
        );
        return Err(name_fault(
            method,
            format!("the published table also has a row `{}`", row.name),
            advice,
        ));
    }

    let names = rows
        .iter()
        .map(|row| &row.name)
        .chain(quoted.iter().map(|row| &row.name));
    experiment.comparison.control =
        section.optional("control", |entry| entry.place_among("row", names))?;
    (experiment.published, experiment.quoted) = (published, quoted);
    Ok(())
}

/// The citation of a published table, and its rows in the experiment's columns.
fn printed_rows(
    entry: Entry<'_>,
    folder: &Path,
    columns: &[SplitColumn],
) -> Result<(String, Vec<PrintedRow>), Fault> {
    let name = entry.text()?;
    let path = folder.join(name);
    let (citation, table) = match Published::ALL
        .iter()
        .find(|published| published.name == name)
    {
        Some(published) => (published.citation.to_owned(), published.table_by_budget()),
        None if path.exists() => {
            let unreadable = |reason: String| entry.fault("cannot use the published table", reason);
            (
                name.to_owned(),
                read_score_table(&path).map_err(|error| unreadable(error.to_string()))?,
            )
        }
        None => {
            let advice = suggest(name, Published::ALL.iter().map(|published| published.name));
            return Err(entry.fault(
                format!("`{name}` is neither a file nor a shipped table"),
                advice,
            ));
        }
    };
    let place = |column: &SplitColumn| {
        let mut headings = column.aliases.iter().chain([&column.summary.name]);
        headings.find_map(|heading| {
            table
                .columns
                .iter()
                .position(|other| other.eq_ignore_ascii_case(heading))
        })
    };
    let places = columns.iter().map(place).collect_vec();
    if places.iter().all(Option::is_none) {
        let advice = format!(
            "its data sets and label budgets are {}",
            table.columns.join(", ")
        );
        return Err(entry.fault(
            "the published table shares no column with this experiment",
            advice,
        ));
    }
    let aligned = |(name, scores): (&String, &Vec<Option<f64>>)| PrintedRow {
        name: name.clone(),
        errors: places.iter().map(|&place| scores[place?]).collect(),
    };
    Ok((
        citation,
        table
            .methods
            .iter()
            .zip(&table.scores)
            .map(aligned)
            .collect(),
    ))
}
