//! `[compare]`: the scores, the rows from elsewhere that join the table, and how all rows are tested.

use std::path::Path;

use itertools::Itertools;
use semigraph_stats::Comparison;

use super::entry::{Entry, Fault, Section};
use super::method::name_fault;
use super::values::UNREACHED;
use super::{imported, keys, published};
use crate::Experiment;
use crate::experiment::Data;
use crate::results::{Score, TaskKind, Unreached};

/// What ranks the rows, and what else is reported. Without classes, only modularity can judge communities.
pub(super) fn scores(
    section: &Section<'_>,
    task: TaskKind,
    data: &[Data],
) -> Result<(Score, Vec<Score>), Fault> {
    section.allow(&keys::compare())?;
    let has_classes = data.iter().any(|data| data.summary.classes > 0);
    let possible = |score: &Score| has_classes || !score.needs_classes();
    let choices = task
        .rankings()
        .iter()
        .map(|&score| (score.name(), score))
        .collect_vec();
    let read = |entry: Entry<'_>| {
        let advice = "use \"modularity\" or \"seconds\"";
        let score = Some(entry.one_of(&choices)?).filter(possible);
        score.ok_or_else(|| entry.fault("no data set has classes to score against", advice))
    };
    let usual = task.rankings().iter().copied().find(possible);
    let ranked = section
        .optional("score", read)?
        .or(usual)
        .unwrap_or_default();
    let items = section.optional("also", Entry::items)?.unwrap_or_default();
    let also: Vec<Score> = items.into_iter().map(read).try_collect()?;
    let also = also.into_iter().unique().filter(|&score| score != ranked);
    Ok((ranked, also.collect()))
}

pub(super) fn unreached(
    section: &Section<'_>,
    task: TaskKind,
    data: &[Data],
) -> Result<Unreached, Fault> {
    if task == TaskKind::Communities {
        section.refuse(
            &["unreached"],
            "a vertex without a community is always an error; remove it",
        )?;
    }
    let network = data.iter().find(|data| !data.shape().has_features());
    let rule = section.optional("unreached", |entry| {
        match (entry.one_of(&UNREACHED)?, network) {
            (Unreached::Nearest, Some(network)) => {
                let problem = format!(
                    "{} has no features to find the nearest row by",
                    network.summary.name
                );
                Err(entry.fault(problem, "use \"majority\""))
            }
            (rule, _) => Ok(rule),
        }
    });
    rule.map(Option::unwrap_or_default)
}

pub(super) fn rope(section: &Section<'_>) -> Result<Option<f64>, Fault> {
    section.optional("rope", |entry| match entry.number()? {
        rope if rope > 0.0 => Ok(rope),
        _ => Err(entry.expected("a number above 0, in the unit of the score")),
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
pub(super) fn join_quoted(
    section: &Section<'_>,
    folder: &Path,
    methods: &[Section<'_>],
    experiment: &mut Experiment,
) -> Result<(), Fault> {
    let table = section.optional("published", |entry| {
        published::read(entry, folder, experiment)
    })?;
    let file = section.optional("imported", |entry| {
        imported::read(entry, folder, experiment)
    })?;
    let ((published, quoted), (imported, imported_rows)) = (table.unzip(), file.unzip());
    let (rows, mut quoted) = (&mut experiment.rows, quoted.unwrap_or_default());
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

    quoted.extend(imported_rows.into_iter().flatten());
    let names = rows
        .iter()
        .map(|row| &row.name)
        .chain(quoted.iter().map(|row| &row.name));
    if let (Some(entry), Some(name)) = (section.get("imported"), names.clone().duplicates().next())
    {
        return Err(entry.fault(format!("two rows are named `{name}`"), "rename one of them"));
    }
    experiment.imported = imported;
    experiment.comparison.control =
        section.optional("control", |entry| entry.place_among("row", names))?;
    (experiment.published, experiment.quoted) = (published, quoted);
    Ok(())
}
