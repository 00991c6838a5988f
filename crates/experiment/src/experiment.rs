//! An experiment with every name, default, grid and split resolved.

use std::sync::Arc;

use itertools::Itertools;
use semigraph_core::Shape;
use semigraph_core::parameters::{Settings, Value};
use semigraph_data::DataSet;
use semigraph_learn::{Digest, Task};
use semigraph_methods::{About, MethodCost, MethodError};
use semigraph_stats::Comparison;

use crate::candidate::GridPoint;
use crate::outside::Program;
use crate::question::Question;
use crate::results::{
    Column, Count, Curve, DataSummary, FigureKind, Output, PrintedRow, Score, SelectionRule,
    TaskKind, Unreached,
};

/// A checked experiment, ready to run.
#[derive(Debug)]
pub struct Experiment {
    pub(crate) name: String,
    pub(crate) title: String,
    pub(crate) source: String,
    pub(crate) folder: Option<String>,
    pub(crate) seed: u64,
    pub(crate) task: TaskKind,
    pub(crate) data: Vec<Data>,
    pub(crate) columns: Vec<SplitColumn>,
    pub(crate) rows: Vec<Row>,
    pub(crate) selection_rule: SelectionRule,
    pub(crate) published: Option<String>,
    pub(crate) imported: Option<String>,
    pub(crate) quoted: Vec<PrintedRow>,
    pub(crate) score: Score,
    pub(crate) also: Vec<Score>,
    pub(crate) comparison: Comparison,
    pub(crate) rope: Option<f64>,
    pub(crate) unreached: Unreached,
    pub(crate) output: Output,
    pub(crate) curve: Option<Curve>,
    pub(crate) figures: Vec<FigurePlan>,
}

#[derive(Debug)]
pub(crate) struct Data {
    /// One for each split of generated data; otherwise one for all.
    pub draws: Vec<Draw>,
    pub summary: DataSummary,
}

#[derive(Debug)]
pub(crate) struct Draw {
    pub set: DataSet,
    /// Covers the input and the labels.
    pub hash: String,
    /// Leaves the labels out, so that no test label can steer a random stream.
    pub input_digest: Digest,
}

#[derive(Debug, Clone)]
pub(crate) struct SplitColumn {
    pub summary: Column,
    /// The name of its data set, or of the generator whose settings are among its coordinates.
    pub family: String,
    /// What tells it from the other columns of its family.
    pub coordinates: Vec<Coordinate>,
    /// What a published table may call it: the data set with the budget as written, as a count and as a share.
    pub aliases: Vec<String>,
    /// Its index into [`Row::grids`].
    pub grid: usize,
    pub splits: Vec<Split>,
}

/// The value of a key that varies between columns.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Coordinate {
    pub key: String,
    pub value: Value,
    /// Its part of the column's heading.
    pub text: String,
}

#[derive(Debug, Clone)]
pub(crate) struct Split {
    /// Its number from 1, or what a file calls it.
    pub name: String,
    /// Its name where all of a column's are numbers, so that outputs join a user's file; else its place from 1.
    pub number: i64,
    /// Its index into [`Data::draws`].
    pub draw: usize,
    pub test: Goal,
    /// The rows that a file sets aside for validation, ascending.
    pub validation: Vec<u32>,
    /// What a candidate is chosen on, without test labels.
    pub folds: Vec<Goal>,
}

/// What one run is asked for.
#[derive(Debug, Clone)]
pub(crate) enum Goal {
    Classes(Question),
    /// So many communities, or as many as the method finds.
    Communities(Option<usize>),
}

/// A checked `[[figure]]`.
#[derive(Debug)]
pub(crate) struct FigurePlan {
    pub name: String,
    pub title: String,
    pub kind: FigureKind,
    pub rows: Vec<usize>,
    /// Each column, with the rows of its data whose distribution is shown.
    pub columns: Vec<(usize, Vec<usize>)>,
    /// Ascending iterations.
    pub at: Vec<u64>,
    /// The simulated runs of a distribution.
    pub runs: u32,
}

#[derive(Debug)]
pub(crate) struct Row {
    pub name: String,
    pub note: Option<String>,
    pub about: &'static About,
    /// Set if the method is the user's own.
    pub program: Option<Arc<Program>>,
    /// Reported runs per split; 1 for a deterministic method.
    pub repeats: u32,
    pub printed: Option<PrintedRow>,
    /// The candidates, by [`SplitColumn::grid`]; they differ where a default graph or a swept parameter does.
    pub grids: Vec<Arc<[GridPoint]>>,
}

impl Experiment {
    /// The stem of its file, which names its results folder.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its title.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The name of each data set, and how it was read.
    pub fn accounts(&self) -> impl Iterator<Item = (&str, &semigraph_data::Account)> {
        let summaries = self.data.iter().map(|data| &data.summary);
        summaries.map(|data| (&*data.name, &data.reading))
    }

    /// What a user should hear before the work starts: which code runs, and what cannot run or be compared.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let printed = self
            .rows
            .iter()
            .filter_map(|row| row.printed.as_ref())
            .chain(self.quoted.iter().filter(|row| !row.is_imported()));
        for (at, column) in self
            .columns
            .iter()
            .enumerate()
            .filter(|_| self.published.is_some())
        {
            if printed.clone().all(|row| row.errors[at].is_none()) {
                notes.push(format!(
                    "The published table has no column `{}`.",
                    column.summary.name
                ));
            }
        }
        for row in &self.rows {
            if let Some(program) = &row.program {
                notes.push(format!("{} runs code: {}", row.name, program.name));
            }
            for column in &self.columns {
                let grid = row.grid(column);
                let mut refusals = grid
                    .iter()
                    .filter_map(|point| self.cost(point, column).err());
                if let Some(reason) = refusals.next() {
                    let (count, all, heading) =
                        (1 + refusals.count(), grid.len(), &column.summary.name);
                    notes.push(format!(
                        "{} on {heading}: {count} of {all} candidates cannot run: {reason}",
                        row.name
                    ));
                }
            }
        }
        notes
    }

    pub(crate) fn cost(
        &self,
        point: &GridPoint,
        column: &SplitColumn,
    ) -> Result<MethodCost, MethodError> {
        let data = &self.data[column.summary.data];
        let classes = match column.summary.count {
            None | Some(Count::Known) => data.summary.classes,
            Some(Count::Fixed(count)) => count,
            Some(Count::Estimated) => 0,
        };
        point
            .candidate
            .cost(data.shape(), column.summary.labelled, classes)
    }

    pub(crate) fn draw(&self, column: usize, split: usize) -> &Draw {
        let column = &self.columns[column];
        &self.data[column.summary.data].draws[column.splits[split].draw]
    }

    pub(crate) fn reports(&self, is_wanted: fn(Score) -> bool) -> bool {
        is_wanted(self.score) || self.also.iter().copied().any(is_wanted)
    }

    pub(crate) fn search_repeats(&self, row: &Row) -> u32 {
        if row.about.stochastic {
            self.selection_rule.repeats
        } else {
            1
        }
    }
}

/// A family's name, then what tells one of its members from the others.
pub(crate) fn heading<'a>(
    family: &'a str,
    coordinates: impl IntoIterator<Item = &'a Coordinate>,
) -> String {
    let texts = coordinates.into_iter().map(|each| each.text.as_str());
    [family].into_iter().chain(texts).join(" ")
}

impl Data {
    /// That of the first draw; the others differ a little in their edges.
    pub fn shape(&self) -> Shape {
        self.draws[0].set.input.shape()
    }
}

impl Draw {
    /// A row's id, or else its number from 1.
    pub fn id(&self, row: usize) -> String {
        match &self.set.ids {
            Some(ids) => ids[row].clone(),
            None => (row + 1).to_string(),
        }
    }

    pub fn new(set: DataSet) -> Self {
        let (input_hash, hash) = set.hashes();
        let input_digest = Digest::of(&[input_hash.as_bytes()]);
        Self {
            set,
            hash,
            input_digest,
        }
    }
}

impl SplitColumn {
    /// The folds of all its splits; a split without any counts once.
    pub fn searched_tasks(&self) -> usize {
        let tasks = |split: &Split| split.folds.len().max(1);
        self.splits.iter().map(tasks).sum()
    }

    /// What another file may call it.
    pub fn headings(&self) -> impl Iterator<Item = &String> {
        self.aliases.iter().chain([&self.summary.name])
    }

    pub fn heading(&self, without: Option<&str>) -> String {
        let kept = self
            .coordinates
            .iter()
            .filter(|each| Some(each.key.as_str()) != without);
        heading(&self.family, kept)
    }
}

impl Coordinate {
    pub fn new(key: &str, value: Value) -> Self {
        let text = match (&value, value.as_f64()) {
            (Value::String(word), _) => format!("{key}={word}"),
            (_, Some(number)) => format!("{key}={number}"),
            _ => format!("{key}={value}"),
        };
        Self {
            key: key.into(),
            value,
            text,
        }
    }
}

impl Split {
    /// `index` counts from 0.
    pub fn new(index: usize, draw: usize, test: Goal) -> Self {
        Self {
            name: (index + 1).to_string(),
            number: index as i64 + 1,
            draw,
            test,
            validation: Vec::new(),
            folds: Vec::new(),
        }
    }
}

impl Goal {
    pub fn question(&self) -> Option<&Question> {
        match self {
            Self::Classes(question) => Some(question),
            Self::Communities(_) => None,
        }
    }

    /// The input of a classifier.
    pub fn task(&self) -> Option<&Task> {
        self.question().map(|question| &question.task)
    }

    /// The rows that a classifier is scored on, with their classes.
    pub fn scored(&self, truth: &[Option<u32>]) -> Vec<(u32, u32)> {
        self.question()
            .map_or_default(|question| question.scored(truth))
    }

    /// The input of a detector.
    pub fn count(&self) -> Option<usize> {
        match self {
            Self::Classes(_) => None,
            Self::Communities(count) => *count,
        }
    }

    /// The labelled rows, ascending, with the classes that they were given.
    pub fn given(&self) -> impl Iterator<Item = (u32, u32)> + '_ {
        let pairs = self.task().into_iter().flat_map(|task| task.given.iter());
        pairs.map(|(row, class)| (row as u32, class as u32))
    }

    pub fn digest(&self) -> Digest {
        match self {
            Self::Classes(question) => question.task.digest,
            Self::Communities(count) => {
                Digest::of(&[b"communities", &(count.unwrap_or(0) as u64).to_le_bytes()])
            }
        }
    }
}

impl Row {
    pub fn grid(&self, column: &SplitColumn) -> &[GridPoint] {
        &self.grids[column.grid]
    }

    pub fn candidates(&self) -> usize {
        self.grids.iter().map(|grid| grid.len()).max().unwrap_or(0)
    }

    pub fn values_by_parameter(&self) -> Settings {
        let mut axes = Settings::new();
        let points = self.grids.iter().flat_map(|grid| grid.iter());
        for (key, value) in points.flat_map(|point| &point.settings).unique() {
            if let Value::Array(values) = axes.entry(key).or_insert(Value::Array(Vec::new())) {
                values.push(value.clone());
            }
        }
        axes
    }

    pub fn grid_digest(&self) -> Digest {
        let points = self.grids.iter().flat_map(|grid| grid.iter());
        Digest::of(&[points
            .map(|point| point.digest.bytes())
            .collect_vec()
            .as_flattened()])
    }
}
