//! The splits of one data set under one condition.

use std::ops::Range;

use itertools::Itertools;
use semigraph_data::{DataSet, mislabel};
use semigraph_learn::{Digest, Task};
use semigraph_methods::Labels;

use super::conditions::{Budget, Condition};
use super::entry::Fault;
use super::source::Source;
use super::splits;
use crate::experiment::{Coordinate, Data, Goal, Split, SplitColumn};
use crate::question::{Question, Role};
use crate::results::{Column, Count, Curve};

pub(super) const DEFAULT_DRAWS: u64 = 10;
/// Every split and fold holds its own list of labels.
const MAX_HELD_LABELS: f64 = 1e8;

/// Makes the columns of one data set.
pub(super) struct Splitter<'a> {
    pub source: &'a Source<'a>,
    pub data: &'a Data,
    pub index: usize,
    /// `splits`, if the file sets it.
    pub draws: Option<u64>,
    pub seed: u64,
}

pub(super) fn refuse_too_many(
    place: Range<usize>,
    labelled: usize,
    lists: usize,
) -> Result<(), Fault> {
    if labelled as f64 * lists as f64 <= MAX_HELD_LABELS {
        return Ok(());
    }
    let problem = format!(
        "{lists} splits or folds of {labelled} labels pass the limit of {MAX_HELD_LABELS} labels in a column"
    );
    Err(Fault::new(place, problem, "use fewer splits or folds"))
}

impl Splitter<'_> {
    pub fn column(&self, condition: &Condition, place: Range<usize>) -> Result<SplitColumn, Fault> {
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
            Condition::Supplied { wrong_percent } => self.supply(&mut column, *wrong_percent)?,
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
        let data = self.data;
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
            let rows = match &official {
                Some(official) => official[number].clone(),
                None => budget.rows(set, labelled, self.stream(labelled, number).seed())?,
            };
            let task = self.task(set, &rows, wrong_percent, number)?;
            Ok(Split::new(number, draw, Goal::Classes(task.into())))
        };
        let drawn: Result<_, _> = (0..splits).map(split).collect();
        column.splits =
            drawn.map_err(|reason| fault((format!("cannot split {name}"), reason.to_string())))?;

        column.summary.official = official.is_some();
        if let Budget::Percent(_) | Budget::PerClass(_) = budget {
            column.summary.budget = Some(budget.to_string());
        }
        self.describe(column, budget, labelled, wrong_percent);
        Ok(())
    }

    fn supply(&self, column: &mut SplitColumn, wrong_percent: f64) -> Result<(), Fault> {
        let (entry, path) = self
            .source
            .splits
            .as_ref()
            .expect("only such a source is supplied");
        let unfit = |reason| {
            entry.fault(
                format!("cannot use the splits in {}", path.display()),
                reason,
            )
        };
        let draw = &self.data.draws[0];
        let supplied = splits::read(path, draw).map_err(unfit)?;
        let sizes = supplied.iter().map(|split| split.train.len());
        let (fewest, most) = sizes.minmax().into_option().unwrap_or_default();
        let lists = supplied
            .iter()
            .flat_map(|split| [&split.train, &split.validation, &split.test]);
        let numbers = lists.flat_map(|rows| rows.iter().map(|&row| row.into()).chain([u64::MAX]));
        column.summary.supplied = Some(Digest::of_numbers(numbers).to_string());
        column.summary.budget = (fewest < most).then(|| format!("{fewest} to {most}"));
        let named = supplied.iter().map(|split| split.name.parse::<i64>().ok());
        let named = named.collect::<Option<Vec<_>>>();
        let numbers = named
            .filter(|numbers| numbers.iter().all_unique())
            .unwrap_or_else(|| (1..=supplied.len() as i64).collect());
        for (index, split) in supplied.into_iter().enumerate() {
            let task = self.task(&draw.set, &split.train, wrong_percent, index);
            let question = Question {
                task: task.map_err(|error| unfit(error.to_string()))?,
                listed: Some((Role::Test, split.test)),
            };
            column.splits.push(Split {
                name: split.name,
                number: numbers[index],
                validation: split.validation,
                ..Split::new(index, 0, Goal::Classes(question))
            });
        }
        self.describe(column, &Budget::Count(most as u64), most, wrong_percent);
        Ok(())
    }

    /// The features stay out of it, so that two versions of one table get paired splits.
    fn stream(&self, labelled: usize, number: usize) -> Digest {
        let sizes = [self.data.summary.rows, labelled, number].map(|size| size as u64);
        Digest::of_numbers([self.seed].into_iter().chain(sizes))
    }

    /// The labels of these rows, some of them made wrong.
    fn task(
        &self,
        set: &DataSet,
        rows: &[u32],
        wrong_percent: f64,
        number: usize,
    ) -> Result<Task, Box<dyn std::error::Error>> {
        let with_class = |&row: &u32| Some((row, set.labels[row as usize]?));
        let mut pairs = rows.iter().filter_map(with_class).collect_vec();
        if let wrong @ 1.. = share_of(wrong_percent, rows.len()) {
            let noise = Digest::of(&[b"wrong", &self.stream(rows.len(), number).bytes()]).seed();
            pairs = mislabel(&pairs, wrong, set.classes.len(), noise)?;
        }
        Ok(Task::test(Labels::new(
            set.labels.len(),
            set.classes.len(),
            pairs,
        )?))
    }

    /// Notes the column's labels in its summary and its names.
    fn describe(
        &self,
        column: &mut SplitColumn,
        budget: &Budget,
        labelled: usize,
        wrong_percent: f64,
    ) {
        let (data, wrong) = (&self.data.summary, share_of(wrong_percent, labelled));
        let share = Budget::Percent(100.0 * labelled as f64 / data.rows as f64);
        let spellings = [budget, &Budget::Count(labelled as u64), &share];
        // A published error is for clean labels, unless its heading says otherwise.
        let aliases = spellings.iter().filter(|_| wrong == 0);
        column.aliases = aliases
            .map(|budget| format!("{} {budget}", data.name))
            .collect();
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
        (column.summary.labelled, column.summary.wrong) = (labelled, wrong);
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
            column
                .splits
                .push(Split::new(at, at, Goal::Communities(told)));
        }
        column
            .coordinates
            .push(Coordinate::new("count", serde_json::json!(count)));
        column.summary.count = Some(count);
        Ok(())
    }
}

fn share_of(percent: f64, count: usize) -> usize {
    (percent / 100.0 * count as f64).round() as usize
}
