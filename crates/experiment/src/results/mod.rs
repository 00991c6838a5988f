//! What a finished experiment found. `manifest.json` stores it, and the
//! reports are made from it and its [`Figure`]s alone.

mod curve;
mod figure;
mod options;
mod score;
mod table;
mod versions;

use std::collections::BTreeMap;

use itertools::Itertools;
use semigraph_core::parameters::{Settings, Value};
use semigraph_data::Note;
use semigraph_stats::Comparison;
use serde::{Deserialize, Serialize};

pub use self::curve::{CriticalPoint, Curve, Sweep};
pub use self::figure::{Content, Figure, FigureKind, Histogram, Moment, Panel, Scene};
pub use self::options::{Notes, Output, Spread, Unreached};
pub use self::score::{Mean, Score, TaskKind};
pub use self::table::{CellTest, PrintedRow};
pub use self::versions::Versions;

/// The resolved experiment and its outcome.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Results {
    /// The version of semigraph that computed it.
    pub product_version: String,
    /// The versions of the code that decides its numbers.
    #[serde(default = "Versions::of_first_release")]
    pub versions: Versions,
    /// The stem of the experiment file, such as `chapelle10`.
    pub name: String,
    /// The experiment's title.
    pub title: String,
    /// The text of the experiment file.
    pub source: String,
    /// The way from the folder of the run to that of this file, if it is another and the way is known.
    #[serde(default, skip_serializing_if = "is_default")]
    pub folder: Option<String>,
    /// The seed from which every random stream derives.
    pub seed: u64,
    /// What the runs were asked for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub task: TaskKind,
    /// The data sets.
    pub data: Vec<DataSummary>,
    /// One column per data set, condition and swept value.
    pub columns: Vec<Column>,
    /// How a row's candidate was chosen.
    pub selection: SelectionRule,
    /// The computed rows, in file order.
    pub rows: Vec<ComputedRow>,
    /// Where the printed values come from, as a short citation or a file name.
    pub published: Option<String>,
    /// The file of scores for each split that were computed elsewhere.
    #[serde(default, skip_serializing_if = "is_default")]
    pub imported: Option<String>,
    /// The published rows that no computed row replaces, then the imported ones.
    pub quoted: Vec<PrintedRow>,
    /// How the rows of [`Self::table`] are compared.
    pub comparison: Comparison,
    /// What ranks them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub score: Score,
    /// The other scores that the file asks for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub also: Vec<Score>,
    /// The Bayesian test's region of practical equivalence, in the unit of the ranked score.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rope: Option<f64>,
    /// What became of unreached rows.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unreached: Unreached,
    /// What `[output]` asks for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub output: Output,
    /// The columns that are drawn as curves.
    #[serde(default, skip_serializing_if = "is_default")]
    pub curve: Option<Curve>,
    /// For each [`Figure`], a hash of its panels that every CPU computes alike.
    #[serde(default, skip_serializing_if = "is_default")]
    pub figures: BTreeMap<String, String>,
}

/// One data set.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DataSummary {
    /// Its name.
    pub name: String,
    /// The BLAKE3 hash of its features or edges and its classes.
    pub hash: String,
    /// Rows or vertices.
    pub rows: usize,
    /// Feature columns; none for a network.
    pub features: Option<usize>,
    /// The number of classes; the largest, if draws differ.
    pub classes: usize,
    /// Their names, if predictions are kept.
    #[serde(default, skip_serializing_if = "is_default")]
    pub class_names: Vec<String>,
    /// Who made it, if it is shipped.
    pub credit: Option<String>,
    /// `generate` and its resolved parameters, if each split has a draw of its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub generator: Option<Settings>,
    /// How a user's file was turned into features, as version 0.1.0 worded it.
    pub notes: Vec<String>,
    /// How a user's file was read.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reading: semigraph_data::Account,
}

/// One data set under one condition.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// Its heading.
    pub name: String,
    /// The index of its data set in [`Results::data`].
    pub data: usize,
    /// Labelled rows in each split; the most, if supplied splits differ.
    pub labelled: usize,
    /// The labels in other words than that count: `3 per class`, `1%` or `18 to 20`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub budget: Option<String>,
    /// How many of those labels are wrong.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wrong: usize,
    /// What a detector is told of the number of communities.
    #[serde(default, skip_serializing_if = "is_default")]
    pub count: Option<Count>,
    /// The number of splits.
    pub splits: usize,
    /// Whether the splits are the benchmark's own rather than seeded draws.
    pub official: bool,
    /// A hash of the splits, if a file supplied them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub supplied: Option<String>,
}

/// The number of communities that a detector is to find.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Count {
    /// The number of true classes.
    Known,
    /// Its own estimate.
    Estimated,
    /// This many.
    #[serde(untagged)]
    Fixed(usize),
}

/// How a row's candidate is chosen.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct SelectionRule {
    /// What the choice looks at.
    pub by: SelectBy,
    /// Runs of a stochastic candidate per split (and fold) while searching.
    pub repeats: u32,
    /// The folds of cross-validation.
    pub folds: u32,
}

/// What a choice among candidates looks at.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SelectBy {
    /// Per split, the mistakes on that split's labelled rows, hidden in turn.
    CrossValidation,
    /// Per split, the mistakes on its validation rows.
    Validation,
    /// Per column, the mean test error over the splits.
    Test,
    /// Per split, its test error.
    TestPerSplit,
}

impl SelectBy {
    /// Whether the choice sees no test label.
    pub fn validates(self) -> bool {
        matches!(self, Self::CrossValidation | Self::Validation)
    }
}

/// A row that semigraph computed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ComputedRow {
    /// Its name.
    pub name: String,
    /// What its author wants every reader of the table to know.
    pub note: Option<String>,
    /// Its method.
    pub kind: String,
    /// The estimator or command, if it is the user's own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub program: Option<String>,
    /// How many candidates its grid has. With one, nothing was selected and no test label was used.
    pub candidates: usize,
    /// For each resolved parameter, the list of values that its candidates take.
    pub grid: Settings,
    /// A hash of the candidates themselves, in their order.
    pub grid_hash: String,
    /// Reported runs per split.
    pub repeats: u32,
    /// Whether every CPU gives the same counts.
    pub exact: bool,
    /// The published row whose place it takes.
    pub printed: Option<PrintedRow>,
    /// One per column.
    pub cells: Vec<Cell>,
}

/// One row in one column.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "status", rename_all = "kebab-case")]
#[expect(clippy::large_enum_variant, reason = "nearly every cell is measured")]
pub enum Cell {
    /// Every reported run finished.
    Measured(Measurement),
    /// A reported run failed, or every candidate did.
    Failed {
        /// Why.
        reason: String,
    },
}

/// The reported runs of one cell.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    /// The mean error in percent, rounded to four decimals as in `errors.csv`; none without classes.
    pub error: Option<f64>,
    /// The sample standard deviation of the splits' mean errors; none with one split.
    pub spread: Option<f64>,
    /// The scores that do not follow from the error.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scores: BTreeMap<Score, Mean>,
    /// The ranked score of each split, averaged over its repeats.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by_split: Vec<f64>,
    /// If predictions are kept: each true and predicted class that met in some run, and how often.
    #[serde(default, skip_serializing_if = "is_default")]
    pub confusion: Vec<(u32, Option<u32>, u64)>,
    /// The number of runs: splits times repeats.
    pub runs: u64,
    /// Test rows, summed over the runs.
    pub tested: u64,
    /// Those not given their class, the unreached included.
    pub wrong: u64,
    /// Those that no label's influence reached.
    pub unreached: u64,
    /// Runs that met their iteration cap before their stopping rule.
    pub not_converged: u64,
    /// Runs in which a labelled class won no unlabelled row.
    pub collapsed: u64,
    /// The candidates that were chosen, the most frequent first.
    pub chosen: Vec<Choice>,
    /// The candidates that failed in the search and so could not be chosen.
    pub dropped: Option<Dropped>,
    /// The search's error against each parameter that took more than one value.
    pub profiles: Vec<Profile>,
}

/// A chosen candidate.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    /// Every resolved parameter; the graph's are named `graph.kind`, `graph.k` and so on.
    pub settings: Settings,
    /// The splits that it was chosen for, counted from 1.
    pub splits: Vec<usize>,
}

/// Candidates that failed in the search.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Dropped {
    /// How many.
    pub candidates: usize,
    /// Why the first one did.
    pub reason: String,
}

/// How the search's error depends on one parameter.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// The parameter's key.
    pub parameter: String,
    /// Its values; numbers ascend.
    pub values: Vec<Value>,
    /// At each value, the lowest mean error in percent among the candidates that have it: test error,
    /// or validation error under cross-validation. None if they all failed.
    pub errors: Vec<Option<f64>>,
}

impl Results {
    /// The cell of a computed row, by the names of its row and column.
    pub fn cell(&self, row: &str, column: &str) -> Option<&Cell> {
        let column = self.columns.iter().position(|other| other.name == column)?;
        self.rows
            .iter()
            .find(|other| other.name == row)?
            .cells
            .get(column)
    }

    /// The scores that it reports, the ranked one first.
    pub fn scores(&self) -> Vec<Score> {
        use Score::*;
        let others: &[Score] = match self.task {
            TaskKind::Classification if self.score == Seconds => &[Error],
            TaskKind::Classification => &[],
            TaskKind::Communities => &[Nmi, Accuracy, Ari, Modularity, Count],
        };
        let has_classes = self.data.iter().any(|data| data.classes > 0);
        let is_told = |column: &Column| column.count != Some(self::Count::Estimated);
        let adds = |&score: &Score| match score {
            _ if score == self.score => false,
            Accuracy if self.score == Error => false,
            Count => !self.columns.iter().all(is_told),
            _ => has_classes || !score.needs_classes(),
        };
        [self.score]
            .into_iter()
            .chain(self.also.iter().copied())
            .chain(others.iter().copied().filter(adds))
            .unique()
            .collect()
    }
}

impl DataSummary {
    /// Whether its numeric columns were standardised.
    pub fn is_scaled(&self) -> bool {
        let is_scaling = |note: &Note| matches!(note, Note::Standardised(_));
        self.reading.notes.iter().any(is_scaling)
    }
}

impl Cell {
    /// The measurement, unless the cell failed.
    pub fn measurement(&self) -> Option<&Measurement> {
        match self {
            Self::Measured(measurement) => Some(measurement),
            Self::Failed { .. } => None,
        }
    }

    /// Why it failed, if it did.
    pub fn failure(&self) -> Option<&str> {
        match self {
            Self::Measured(_) => None,
            Self::Failed { reason } => Some(reason),
        }
    }

    /// The mean of `score`, if the cell has it.
    pub fn mean(&self, score: Score) -> Option<Mean> {
        self.measurement()?.mean(score)
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
