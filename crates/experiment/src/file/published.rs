//! `published`: a table of means.

use std::path::Path;

use itertools::Itertools;
use semigraph_core::parameters::suggest;
use semigraph_data::{Published, read_score_table};

use super::citation::Citation;
use super::entry::{Entry, Fault};
use super::keys;
use crate::Experiment;
use crate::experiment::SplitColumn;
use crate::results::{PrintedRow, Score};

/// The citation of a published table, and its rows in the experiment's columns.
pub(super) fn read(
    entry: Entry<'_>,
    folder: &Path,
    experiment: &Experiment,
) -> Result<(String, Vec<PrintedRow>), Fault> {
    let source = Citation::read(entry, &keys::published())?;
    let (name, ranked) = (source.name, experiment.score);
    let choices = Score::ALL.map(|score| (score.name(), score));
    let stated = source
        .details
        .optional("score", |entry| entry.one_of(&choices))?;
    let path = folder.join(name);
    let (citation, table) = match Published::ALL.iter().find(|each| each.name == name) {
        Some(published) => {
            source.details.refuse(
                &["score", "unit"],
                "a shipped table holds errors in percent; remove it",
            )?;
            (published.citation, published.table_by_budget())
        }
        None if !path.exists() => {
            let advice = suggest(name, Published::ALL.iter().map(|published| published.name));
            return Err(entry.fault(
                format!("`{name}` is neither a file nor a shipped table"),
                advice,
            ));
        }
        None if stated.is_none() && ranked != Score::Error => {
            let advice = format!(
                "say so, as in `published = {{ path = \"{name}\", score = \"{}\" }}`",
                ranked.name()
            );
            return Err(entry.fault(
                "it is not known which score the published table holds",
                advice,
            ));
        }
        None => {
            let unreadable = |reason: String| entry.fault("cannot use the published table", reason);
            (
                name,
                read_score_table(&path).map_err(|error| unreadable(error.to_string()))?,
            )
        }
    };
    let place = |column: &SplitColumn| {
        let position = |heading: &String| {
            table
                .columns
                .iter()
                .position(|other| other.eq_ignore_ascii_case(heading))
        };
        column.headings().find_map(position)
    };
    let places = experiment.columns.iter().map(place).collect_vec();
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
    let aligned =
        |scores: &Vec<Option<f64>>| places.iter().map(|&place| scores[place?]).collect_vec();
    let values = table
        .scores
        .iter()
        .flat_map(aligned)
        .flatten()
        .collect_vec();
    let convert = source.converter(&values, stated.unwrap_or_default(), ranked)?;
    let row = |(name, scores): (&String, _)| PrintedRow {
        name: name.clone(),
        errors: aligned(scores)
            .into_iter()
            .map(|value| value.map(&convert))
            .collect(),
        score: ranked,
        by_split: Vec::new(),
    };
    Ok((
        citation.into(),
        table.methods.iter().zip(&table.scores).map(row).collect(),
    ))
}
