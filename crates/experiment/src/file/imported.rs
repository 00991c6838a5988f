//! `imported`: a file with a score for each method, column and split.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;
use semigraph_core::parameters::suggest;
use semigraph_core::text::quoted;
use semigraph_stats::splits::mean;

use super::citation::Citation;
use super::entry::{Entry, Fault};
use super::{keys, records};
use crate::Experiment;
use crate::experiment::SplitColumn;
use crate::results::{PrintedRow, Score};

/// The values of one method, by column and split.
type Runs = HashMap<(usize, usize), Vec<f64>>;

/// The name of the file, and its rows.
pub(super) fn read(
    entry: Entry<'_>,
    folder: &Path,
    experiment: &Experiment,
) -> Result<(String, Vec<PrintedRow>), Fault> {
    let source = Citation::read(entry, &keys::imported())?;
    let unfit =
        |reason: String| entry.fault(format!("cannot use the scores in {}", source.name), reason);
    let (columns, ranked) = (&experiment.columns, experiment.score);
    let converts = |score: &Score| score.converted(0.0, ranked).is_some();
    let usable = [ranked].into_iter().chain(Score::ALL).filter(converts);
    let usable = usable.unique().collect_vec();
    let names = usable.iter().map(|score| score.name()).collect_vec();
    let wanted: [&[&str]; 4] = [&["method"], &["column", "data_set"], &["split"], &names];

    let (mut methods, mut values) = (Vec::<(String, Runs)>::new(), Vec::new());
    let take = |_, [method, heading, split, value]: [&str; 4]| {
        if method.is_empty() || method.contains(char::is_control) {
            return Err("the method needs a name of one line".into());
        }
        let number = value.replace(',', ".").parse::<f64>().ok();
        let number = number.filter(|number| number.is_finite());
        let number = number.ok_or_else(|| format!("{} is not a plain number", quoted(value)))?;
        let known = methods.iter().rposition(|(name, _)| name == method);
        let at = known.unwrap_or_else(|| {
            methods.push((method.into(), Runs::new()));
            methods.len() - 1
        });
        let place = place(columns, heading, records::as_whole(split))?;
        methods[at].1.entry(place).or_default().push(number);
        values.push(number);
        Ok(())
    };
    let header = records::read(&folder.join(source.name), wanted, take).map_err(unfit)?;
    if methods.is_empty() {
        return Err(unfit("it has a header but no scores".into()));
    }
    let score = usable[usize::from(header[3] != ranked.name())];
    let convert = source.converter(&values, score, ranked)?;
    let row = |(name, runs): (String, Runs)| {
        let cell = |(at, column): (usize, &SplitColumn)| {
            let of_split = |split| Some(convert(mean(runs.get(&(at, split))?)));
            let found = (0..column.splits.len()).map(of_split).collect_vec();
            match found.iter().position(Option::is_none) {
                Some(lacking) if found.iter().any(Option::is_some) => Err(unfit(format!(
                    "{name} has no score for split {} of {}; give every split or none",
                    column.splits[lacking].name, column.summary.name
                ))),
                _ => Ok(found.into_iter().flatten().collect()),
            }
        };
        let by_split: Vec<Vec<f64>> = columns.iter().enumerate().map(cell).try_collect()?;
        let overall =
            |values: &Vec<f64>| (!values.is_empty()).then(|| ranked.rounded(mean(values)));
        Ok::<_, Fault>(PrintedRow {
            name,
            errors: by_split.iter().map(overall).collect(),
            score: ranked,
            by_split,
        })
    };
    Ok((
        source.name.into(),
        methods.into_iter().map(row).try_collect()?,
    ))
}

/// The indices of the column and the split of these names.
fn place(columns: &[SplitColumn], heading: &str, split: &str) -> Result<(usize, usize), String> {
    let is_meant = |column: &SplitColumn| {
        column
            .headings()
            .any(|own| own.eq_ignore_ascii_case(heading))
    };
    let column = columns.iter().position(is_meant).ok_or_else(|| {
        let advice = suggest(heading, columns.iter().map(|column| &*column.summary.name));
        format!("there is no column {}; {advice}", quoted(heading))
    })?;
    let known = &columns[column].splits;
    let at = known
        .iter()
        .position(|own| own.name == split)
        .ok_or_else(|| {
            let (first, last) = (&known[0].name, &known[known.len() - 1].name);
            format!(
                "{heading} has no split {}; they run from {first} to {last}",
                quoted(split)
            )
        })?;
    Ok((column, at))
}
