//! `[data]`: the data sets, and one column of splits for each of them under each condition.

use std::ops::Range;
use std::path::Path;

use itertools::Itertools;
use rayon::prelude::*;
use semigraph_data::mislabel;
use semigraph_learn::{Digest, Task};
use semigraph_methods::Labels;

use super::conditions::{self, Budget, Condition};
use super::entry::{Entry, Fault, Section};
use super::source::{self, Source};
use super::values::MAX_DRAWS;
use super::{keys, sweep};
use crate::experiment::{Coordinate, Data, Goal, Split, SplitColumn};
use crate::results::{Column, Count, Curve, TaskKind};

const DEFAULT_DRAWS: u64 = 10;
/// Every split and fold holds its own list of labels.
const MAX_HELD_LABELS: f64 = 1e8;

/// Makes the columns of one data set.
struct Splitter<'a> {
    source: &'a Source<'a>,
    data: &'a Data,
    index: usize,
    /// `splits`, if the file sets it.
    draws: Option<u64>,
    seed: u64,
}

pub(super) fn read(
    section: &Section<'_>,
    folder: &Path,
    task: TaskKind,
    seed: u64,
) -> Result<(Vec<Data>, Vec<SplitColumn>), Fault> {
    section.allow(&keys::data())?;
    let sets = section.required("sets", "a list such as `sets = [\"Digit1\"]`")?;
    let mut sources: Vec<Source<'_>> = Vec::new();
    let conditions = conditions::read(section, task)?;
    for entry in sets.items()? {
        sources.extend(Source::read(entry, folder)?);
        sweep::limit_columns(sources.len() * conditions.len(), entry.span())?;
    }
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
            let Goal::Classes(task) = &split.test else {
                continue;
            };
            let dealt = task.folds(folds as usize, seed).map_err(|error| {
                Fault::new(section.span(), "cannot deal folds", error.to_string())
            })?;
            split.folds = dealt.into_iter().map(Goal::Classes).collect();
        }
    }
    Ok(())
}

fn refuse_too_many(place: Range<usize>, labelled: usize, lists: usize) -> Result<(), Fault> {
    if labelled as f64 * lists as f64 <= MAX_HELD_LABELS {
        return Ok(());
    }
    let problem = format!(
        "{lists} splits or folds of {labelled} labels pass the limit of {MAX_HELD_LABELS} labels in a column"
    );
    Err(Fault::new(place, problem, "use fewer splits or folds"))
}

impl Splitter<'_> {
    fn column(&self, condition: &Condition, place: Range<usize>) -> Result<SplitColumn, Fault> {
        let mut column = SplitColumn {
            summary: Column {
                data: self.index,
                ..Column::default()
            },
            family: self.source.family.clone(),
            coordinates: self.source.coordinates.clone(),
            aliases: Vec::new(),
            grid: self.index,
            splits: Vec::new(),
        };
        match condition {
            Condition::Labels {
                budget,
                wrong_percent,
            } => self.label(&mut column, budget, *wrong_percent, place)?,
            Condition::Communities(count) => self.ask_for(&mut column, *count, place)?,
        }
        column.summary.splits = column.splits.len();
        Ok(column)
    }

    fn label(
        &self,
        column: &mut SplitColumn,
        budget: &Budget,
        wrong_percent: f64,
        place: Range<usize>,
    ) -> Result<(), Fault> {
        let Self { data, seed, .. } = *self;
        let name = &data.summary.name;
        let fault =
            |(problem, advice): (String, String)| Fault::new(place.clone(), problem, advice);
        let counts = data
            .draws
            .iter()
            .map(|draw| budget.count_in(&draw.set, name));
        let counts: Vec<usize> = counts.try_collect().map_err(fault)?;
        let &labelled = counts.iter().all_equal_value().map_err(|_| {
            let problem = format!("the draws of {name} differ in their number of classes");
            fault((problem, "use a count or a share".into()))
        })?;
        let wrong = (wrong_percent / 100.0 * labelled as f64).round() as usize;
        let official = match budget {
            Budget::Count(_) | Budget::Percent(_) if self.draws.is_none() => {
                self.source.official_splits(labelled)
            }
            _ => None,
        };
        let splits = match (&official, budget) {
            (Some(official), _) => official.len(),
            (None, Budget::Given(_)) if wrong_percent == 0.0 => data.draws.len(),
            (None, _) => self.draws.unwrap_or(DEFAULT_DRAWS) as usize,
        };
        refuse_too_many(place.clone(), labelled, splits)?;

        let split = |number: usize| -> Result<Split, Box<dyn std::error::Error>> {
            let draw = number % data.draws.len();
            let set = &data.draws[draw].set;
            // The features stay out of the seed, so that two versions of one table get paired splits.
            let stream = Digest::of_numbers([
                seed,
                set.labels.len() as u64,
                labelled as u64,
                number as u64,
            ]);
            let rows = match &official {
                Some(official) => official[number].clone(),
                None => budget.rows(set, labelled, stream.seed())?,
            };
            let with_class = |row: u32| Some((row, set.labels[row as usize]?));
            let mut pairs = rows.into_iter().filter_map(with_class).collect_vec();
            if wrong > 0 {
                let noise = Digest::of(&[b"wrong", &stream.bytes()]).seed();
                pairs = mislabel(&pairs, wrong, set.classes.len(), noise)?;
            }
            let labels = Labels::new(set.labels.len(), set.classes.len(), pairs)?;
            Ok(Split::new(draw, Goal::Classes(Task::test(labels))))
        };
        let drawn: Result<_, _> = (0..splits).map(split).collect();
        column.splits =
            drawn.map_err(|reason| fault((format!("cannot split {name}"), reason.to_string())))?;

        let share = Budget::Percent(100.0 * labelled as f64 / data.summary.rows as f64);
        let spellings = [budget, &Budget::Count(labelled as u64), &share];
        // A published error is for clean labels, unless its heading says otherwise.
        let aliases = spellings.iter().filter(|_| wrong == 0);
        column.aliases = aliases.map(|budget| format!("{name} {budget}")).collect();
        column.coordinates.extend([
            Coordinate {
                text: budget.to_string(),
                ..Coordinate::new("labelled", labelled.into())
            },
            Coordinate {
                text: format!("{}={wrong_percent}%", Curve::WRONG),
                ..Coordinate::new(Curve::WRONG, wrong_percent.into())
            },
        ]);
        let summary = &mut column.summary;
        (summary.labelled, summary.wrong, summary.official) = (labelled, wrong, official.is_some());
        Ok(())
    }

    fn ask_for(
        &self,
        column: &mut SplitColumn,
        count: Count,
        place: Range<usize>,
    ) -> Result<(), Fault> {
        for (at, draw) in self.data.draws.iter().enumerate() {
            let told = match (count, draw.set.classes.len()) {
                (Count::Known, 0) => {
                    let problem = format!("{} has no classes to count", self.data.summary.name);
                    let advice = "under `[data]`, set `count` to \"estimated\" or to a number";
                    return Err(Fault::new(place, problem, advice));
                }
                (Count::Known, count) | (Count::Fixed(count), _) => Some(count),
                (Count::Estimated, _) => None,
            };
            column.splits.push(Split::new(at, Goal::Communities(told)));
        }
        column
            .coordinates
            .push(Coordinate::new("count", serde_json::json!(count)));
        column.summary.count = Some(count);
        Ok(())
    }
}
