//! Rows that were computed elsewhere: a published table of means, or scores for each split.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;
use semigraph_core::parameters::suggest;
use semigraph_core::text::quoted;
use semigraph_data::{Published, read_score_table};
use semigraph_stats::splits;

use super::entry::{Entry, Fault, Section};
use super::keys::{self, Keys};
use super::records::{self, Record};
use super::values::UNITS;
use crate::Experiment;
use crate::experiment::SplitColumn;
use crate::results::{PrintedRow, Score};

/// A file name, or a table with its `path` and what it holds.
struct Citation<'a> {
    entry: Entry<'a>,
    name: &'a str,
    details: Section<'a>,
}

impl<'a> Citation<'a> {
    fn read(entry: Entry<'a>, keys: &Keys) -> Result<Self, Fault> {
        let details = entry.section().unwrap_or(Section::empty(entry.span()));
        details.allow(keys)?;
        let path = match entry.is_table() {
            true => details.required("path", "the file")?,
            false => entry,
        };
        Ok(Self {
            entry,
            name: path.text()?,
            details,
        })
    }

    /// What turns one of these `values` of `score` into the ranked score.
    fn converter(
        &self,
        values: &[f64],
        score: Score,
        ranked: Score,
    ) -> Result<impl Fn(f64) -> f64 + use<>, Fault> {
        let Self {
            entry,
            name,
            details,
        } = self;
        if score == Score::Seconds || score.converted(0.0, ranked).is_none() {
            let problem = format!(
                "{name} holds `{}`, which cannot join a table of `{}`",
                score.name(),
                ranked.name()
            );
            return Err(entry.fault(
                problem,
                "rank by the score that it holds; times from elsewhere cannot be compared",
            ));
        }
        let stated = details.optional("unit", |unit| unit.one_of(&UNITS))?;
        let are_small =
            values.iter().all(|&value| value <= 1.0) && values.iter().any(|&value| value > 0.0);
        if score.is_percentage() && are_small && stated.is_none() {
            let advice = format!(
                "say which: `{} = {{ path = \"{name}\", unit = \"fraction\" }}`, or \"percent\"",
                entry.key()
            );
            return Err(entry.fault(
                format!("no score in {name} is above 1, so they may be fractions or percentages"),
                advice,
            ));
        }
        let factor = stated.map_or(1.0, |points: f64| points * score.point());
        let range = if score.is_percentage() {
            0.0..=100.0
        } else {
            -1.0..=1.0
        };
        if let Some(value) = values
            .iter()
            .find(|&value| !range.contains(&(factor * value)))
        {
            let problem = format!(
                "{name} has the score {value}, which `{}` cannot be",
                score.name()
            );
            return Err(entry.fault(problem, "check the file, and its `unit`"));
        }
        Ok(move |value: f64| {
            let value = if factor == 1.0 {
                value
            } else {
                score.rounded(factor * value)
            };
            score.converted(value, ranked).unwrap_or(value)
        })
    }
}

/// The citation of a published table, and its rows in the experiment's columns.
pub(super) fn published(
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
    let place = |column| {
        let position = |heading: &String| {
            table
                .columns
                .iter()
                .position(|other| other.eq_ignore_ascii_case(heading))
        };
        headings(column).find_map(position)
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

/// The name of a file with a line for each method, column and split, and its rows.
pub(super) fn imported(
    entry: Entry<'_>,
    folder: &Path,
    experiment: &Experiment,
) -> Result<(String, Vec<PrintedRow>), Fault> {
    let source = Citation::read(entry, &keys::imported())?;
    let unfit =
        |reason: String| entry.fault(format!("cannot use the scores in {}", source.name), reason);
    let (columns, ranked) = (&experiment.columns, experiment.score);
    let usable = Score::ALL
        .into_iter()
        .filter(|score| score.converted(0.0, ranked).is_some());
    let usable = usable.sorted_by_key(|&score| score != ranked).collect_vec();
    let names = usable.iter().map(|score| score.name()).collect_vec();
    let wanted: [&[&str]; 4] = [&["method"], &["column", "data_set"], &["split"], &names];
    let records = records::read(&folder.join(source.name), wanted).map_err(unfit)?;
    let score = usable[usize::from(records.names[3] != ranked.name())];

    let mut runs: HashMap<(&str, usize, &str), Vec<f64>> = HashMap::new();
    for Record {
        line,
        cells: [method, heading, split, value],
    } in &records.lines
    {
        let at_line = |problem: String| unfit(format!("line {line}: {problem}"));
        let is_meant = |column| headings(column).any(|other| other.eq_ignore_ascii_case(heading));
        let column = columns.iter().position(is_meant).ok_or_else(|| {
            let advice = suggest(heading, columns.iter().map(|column| &*column.summary.name));
            at_line(format!("there is no column {}; {advice}", quoted(heading)))
        })?;
        let known = &columns[column].splits;
        if known.iter().all(|other| other.name != *split) {
            let (first, last) = (&known[0].name, &known[known.len() - 1].name);
            return Err(at_line(format!(
                "{heading} has no split {}; they run from {first} to {last}",
                quoted(split)
            )));
        }
        if method.is_empty() || method.contains(char::is_control) {
            return Err(at_line("the method needs a name of one line".into()));
        }
        let number = value
            .replace(',', ".")
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite());
        let number =
            number.ok_or_else(|| at_line(format!("{} is not a plain number", quoted(value))))?;
        runs.entry((method, column, split))
            .or_default()
            .push(number);
    }
    let values = runs
        .values()
        .flatten()
        .copied()
        .sorted_by(f64::total_cmp)
        .collect_vec();
    let convert = source.converter(&values, score, ranked)?;
    let cell = |method: &str, (index, column): (usize, &SplitColumn)| {
        let of_split = |name: &str| Some(convert(splits::mean(runs.get(&(method, index, name))?)));
        let found = column
            .splits
            .iter()
            .filter_map(|split| of_split(&split.name))
            .collect_vec();
        match column
            .splits
            .iter()
            .find(|split| of_split(&split.name).is_none())
        {
            Some(lacking) if !found.is_empty() => Err(unfit(format!(
                "{method} has no score for split {} of {}; give every split or none",
                lacking.name, column.summary.name
            ))),
            _ => Ok(found),
        }
    };
    let row = |method: &String| {
        let by_split: Vec<Vec<f64>> = columns
            .iter()
            .enumerate()
            .map(|column| cell(method, column))
            .try_collect()?;
        let mean =
            |values: &Vec<f64>| (!values.is_empty()).then(|| ranked.rounded(splits::mean(values)));
        Ok(PrintedRow {
            name: method.clone(),
            errors: by_split.iter().map(mean).collect(),
            score: ranked,
            by_split,
        })
    };
    let methods = records.lines.iter().map(|record| &record.cells[0]).unique();
    match methods.map(row).collect::<Result<Vec<_>, Fault>>()? {
        rows if rows.is_empty() => Err(unfit("it has a header but no scores".into())),
        rows => Ok((source.name.into(), rows)),
    }
}

/// What another file may call a column.
fn headings(column: &SplitColumn) -> impl Iterator<Item = &String> {
    column.aliases.iter().chain([&column.summary.name])
}
