//! `[data]`: the data sets, and one column of splits for each of them under each condition.

use std::ops::Range;
use std::path::Path;

use itertools::Itertools;
use rayon::prelude::*;

use super::conditions::{self, Condition};
use super::entry::{Entry, Fault, Section};
use super::source::{self, Source};
use super::splitter::{DEFAULT_DRAWS, Splitter, refuse_too_many};
use super::values::MAX_DRAWS;
use super::{keys, sweep};
use crate::experiment::{Data, Goal, SplitColumn};
use crate::question::{Question, Role};
use crate::results::{Column, TaskKind};

pub(super) fn read(
    section: &Section<'_>,
    folder: &Path,
    task: TaskKind,
    seed: u64,
) -> Result<(Vec<Data>, Vec<SplitColumn>), Fault> {
    section.allow(&keys::data())?;
    let sets = section.required("sets", "a list such as `sets = [\"Digit1\"]`")?;
    let mut sources: Vec<Source<'_>> = Vec::new();
    for entry in sets.items()? {
        sources.extend(Source::read(entry, folder)?);
        sweep::limit_columns(sources.len(), entry.span())?;
    }
    let supplied = conditions::supplied(section)?;
    let conditions = match sources.iter().find(|source| source.splits.is_some()) {
        Some(source) if task == TaskKind::Communities => {
            return Err(source
                .entry
                .fault("communities are found without `splits`", "remove it"));
        }
        _ if sources.iter().all(|source| source.splits.is_some()) => {
            let advice = "every data set has a file of splits; remove it";
            section.refuse(&["labelled", "given", "splits", "count"], advice)?;
            supplied.clone()
        }
        _ => conditions::read(section, task)?,
    };
    sweep::limit_columns(sources.len() * conditions.len(), sets.span())?;
    let draws = section.optional("splits", |entry| entry.whole(1..=MAX_DRAWS))?;
    let generated = draws.unwrap_or(DEFAULT_DRAWS);
    source::refuse_too_much(&sources, generated)?;

    let load = |source: &Source<'_>| source.load(task, generated, seed);
    let loaded: Vec<Result<Data, Fault>> = sources.par_iter().map(load).collect();
    let data: Vec<Data> = loaded.into_iter().try_collect()?;
    let mut columns: Vec<SplitColumn> = Vec::new();
    for (index, (source, data)) in sources.iter().zip(&data).enumerate() {
        let splitter = Splitter {
            source,
            data,
            index,
            draws,
            seed,
        };
        let column = |(entry, condition): &(Option<Entry<'_>>, Condition)| {
            splitter.column(condition, entry.unwrap_or(source.entry).span())
        };
        let conditions = if source.splits.is_some() {
            &supplied
        } else {
            &conditions
        };
        let mut of_set: Vec<SplitColumn> = conditions.iter().map(column).try_collect()?;
        name_by_what_varies(&mut of_set, source.coordinates.len());
        for column in of_set {
            let name = &column.summary.name;
            if columns.iter().any(|earlier| earlier.summary.name == *name) {
                let problem = format!("two columns are named `{name}`");
                return Err(source
                    .entry
                    .fault(problem, "give each data set its own `name`"));
            }
            columns.push(column);
        }
    }
    Ok((data, columns))
}

/// The columns of one data set keep its `own` coordinates, and the conditions that tell them apart.
fn name_by_what_varies(columns: &mut [SplitColumn], own: usize) {
    let mut shared = columns[0].coordinates[own..].to_vec();
    shared.retain(|each| {
        columns
            .iter()
            .all(|column| column.coordinates.contains(each))
    });
    for column in columns {
        column.coordinates.retain(|each| !shared.contains(each));
        column.summary.name = column.heading(None);
    }
}

pub(super) fn deal_folds(
    section: &Section<'_>,
    columns: &mut [SplitColumn],
    folds: u32,
    seed: u64,
) -> Result<(), Fault> {
    for column in columns {
        let Column {
            labelled, splits, ..
        } = column.summary;
        refuse_too_many(
            section.span(),
            labelled,
            splits * labelled.min(folds as usize),
        )?;
        for split in &mut column.splits {
            let Some(task) = split.test.task() else {
                continue;
            };
            let dealt = task.folds(folds as usize, seed).map_err(|error| {
                Fault::new(section.span(), "cannot deal folds", error.to_string())
            })?;
            split.folds = dealt
                .into_iter()
                .map(|fold| Goal::Classes(fold.into()))
                .collect();
        }
    }
    Ok(())
}

/// Makes each split's validation rows its only fold.
pub(super) fn use_validation_rows(
    place: Range<usize>,
    columns: &mut [SplitColumn],
) -> Result<(), Fault> {
    for column in columns {
        for split in &mut column.splits {
            let Some(task) = split.test.task().filter(|_| !split.validation.is_empty()) else {
                let problem = format!(
                    "split {} of {} has no validation rows",
                    split.name, column.summary.name
                );
                let advice = "list some in the data set's file of `splits`, or choose by \"cross-validation\"";
                return Err(Fault::new(place, problem, advice));
            };
            let listed = Some((Role::Validation, split.validation.clone()));
            split.folds = vec![Goal::Classes(Question {
                task: task.clone(),
                listed,
            })];
        }
    }
    Ok(())
}
