//! One run of one candidate on one task: what it is, and which ones a selection needs.

use std::ops::Range;

use itertools::iproduct;
use semigraph_graph::GraphSpec;
use semigraph_learn::Digest;

use crate::Experiment;
use crate::candidate::GridPoint;
use crate::experiment::{Goal, Row, Split, SplitColumn};
use crate::question::Question;
use crate::results::{Score, SelectBy, Unreached};
use crate::scoring::{Extras, SCORING_VERSION};

/// One choice among a row's candidates, and the splits that it holds for.
#[derive(Debug, Clone)]
pub(crate) struct Selection {
    pub row: usize,
    pub column: usize,
    pub splits: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    /// Scored on the test rows, to choose a candidate.
    Search,
    /// Scored on the hidden labels of this fold, or on the validation rows, to choose a candidate.
    Validation(usize),
    /// Scored on the test rows, for the table.
    Report,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Trial {
    pub row: usize,
    pub column: usize,
    pub split: usize,
    pub candidate: usize,
    pub stage: Stage,
    pub repeat: u32,
    /// Starts the random stream; a deterministic method has none.
    pub seed: Option<u64>,
    /// Covers everything that determines the result, and nothing else.
    pub key: Digest,
}

impl Experiment {
    /// Every selection, column after column, so that those of one data set are adjacent.
    pub(crate) fn selections(&self) -> Vec<Selection> {
        let mut selections = Vec::new();
        for (column, row) in iproduct!(0..self.columns.len(), 0..self.rows.len()) {
            let splits = self.columns[column].splits.len();
            let together =
                if self.selection_rule.by == SelectBy::Test && self.rows[row].candidates() > 1 {
                    splits
                } else {
                    1
                };
            let firsts = (0..splits).step_by(together);
            selections.extend(firsts.map(|first| Selection {
                row,
                column,
                splits: first..first + together,
            }));
        }
        selections
    }

    pub(crate) fn cell_of(&self, selection: &Selection) -> (&Row, &SplitColumn) {
        (&self.rows[selection.row], &self.columns[selection.column])
    }

    /// The trials that decide a selection, candidate after candidate, equally many for each.
    pub(crate) fn search_trials(&self, selection: &Selection) -> Vec<Trial> {
        let (row, column) = self.cell_of(selection);
        let candidates = row.grid(column).len();
        let mut trials = Vec::new();
        for (candidate, split) in
            iproduct!(0..candidates, selection.splits.clone()).filter(|_| candidates > 1)
        {
            let stages: Vec<Stage> = match self.selection_rule.by.validates() {
                true => (0..column.splits[split].folds.len())
                    .map(Stage::Validation)
                    .collect(),
                false => vec![Stage::Search],
            };
            let runs = iproduct!(stages, 0..self.search_repeats(row));
            trials.extend(
                runs.map(|(stage, repeat)| self.trial(selection, split, candidate, stage, repeat)),
            );
        }
        trials
    }

    pub(crate) fn report_trials(&self, selection: &Selection, candidate: usize) -> Vec<Trial> {
        let runs = iproduct!(
            selection.splits.clone(),
            0..self.rows[selection.row].repeats
        );
        runs.map(|(split, repeat)| self.trial(selection, split, candidate, Stage::Report, repeat))
            .collect()
    }

    /// Whether the search already makes the reported runs, as for a deterministic method chosen by test error.
    pub(crate) fn search_covers_report(&self, row: &Row, column: &SplitColumn) -> bool {
        let is_alike = self.extras(Stage::Search) == self.extras(Stage::Report);
        row.grid(column).len() > 1
            && !self.selection_rule.by.validates()
            && !row.about.stochastic
            && is_alike
    }

    /// Only reported runs keep more than counts, so asking for another score leaves the search stored.
    /// Timed trials run one at a time.
    pub(crate) fn extras(&self, stage: Stage) -> Extras {
        let is_report = stage == Stage::Report;
        Extras {
            seconds: self.score == Score::Seconds
                || is_report && self.also.contains(&Score::Seconds),
            class_scores: is_report && self.reports(Score::weighs_classes),
            predictions: is_report && self.output.predictions,
        }
    }

    /// At most how many predictions are kept.
    pub(crate) fn predictions(&self) -> f64 {
        let repeats: f64 = self.rows.iter().map(|row| f64::from(row.repeats)).sum();
        let rows = |column: &SplitColumn| {
            column.splits.len() * self.data[column.summary.data].summary.rows
        };
        let rows: usize = self.columns.iter().map(rows).sum();
        f64::from(self.output.predictions) * repeats * rows as f64
    }

    /// An upper bound that can be had without listing the trials.
    pub(crate) fn trials_in_cell(&self, row: &Row, column: &SplitColumn) -> f64 {
        let tasks = row.grid(column).len() as f64 * column.searched_tasks() as f64;
        let search = tasks * f64::from(self.search_repeats(row));
        search + column.splits.len() as f64 * f64::from(row.repeats)
    }

    pub(crate) fn point_of(&self, trial: &Trial) -> &GridPoint {
        &self.rows[trial.row].grid(&self.columns[trial.column])[trial.candidate]
    }

    pub(crate) fn split_of(&self, trial: &Trial) -> &Split {
        &self.columns[trial.column].splits[trial.split]
    }

    /// Its goal and its seed.
    pub(crate) fn run_of(&self, trial: &Trial) -> (&Goal, u64) {
        (
            self.goal(trial.column, trial.split, trial.stage),
            trial.seed.unwrap_or(0),
        )
    }

    fn goal(&self, column: usize, split: usize, stage: Stage) -> &Goal {
        let split = &self.columns[column].splits[split];
        match stage {
            Stage::Validation(fold) => &split.folds[fold],
            Stage::Search | Stage::Report => &split.test,
        }
    }

    fn trial(
        &self,
        selection: &Selection,
        split: usize,
        candidate: usize,
        stage: Stage,
        repeat: u32,
    ) -> Trial {
        let (row, column) = self.cell_of(selection);
        let (about, draw) = (row.about, self.draw(selection.column, split));
        let point = row.grid(column)[candidate].digest.bytes();
        let goal = self.goal(selection.column, split, stage);
        let task = goal.digest().bytes();
        // Reported runs get streams of their own, or the search's luck would carry over to the table.
        let purpose: &[u8] = if stage == Stage::Report {
            b"report"
        } else {
            b"search"
        };
        let seed = about.stochastic.then(|| {
            let input = draw.input_digest.bytes();
            Digest::of(&[
                &self.seed.to_le_bytes(),
                &input,
                &task,
                &point,
                purpose,
                &repeat.to_le_bytes(),
            ])
            .seed()
        });
        let versions = [SCORING_VERSION, GraphSpec::VERSION, about.version].map(u32::to_le_bytes);
        let stream = seed.unwrap_or(0).to_le_bytes();
        let mut parts = vec![
            versions.as_flattened(),
            draw.hash.as_bytes(),
            &task,
            &point,
            &stream,
        ];
        // Each further part is there only if it applies, so that a plain trial keeps the key of earlier releases.
        let (extras, has_features) = (self.extras(stage), draw.set.input.features().is_some());
        let flags: [(bool, &[u8]); 6] = [
            (extras.seconds, b"timed"),
            (extras.seconds && has_features, b"with its graph"),
            (extras.class_scores, b"class scores"),
            (extras.predictions, b"predictions"),
            (self.unreached == Unreached::Majority, b"majority"),
            (self.unreached == Unreached::Nearest, b"nearest"),
        ];
        parts.extend(flags.iter().filter(|flag| flag.0).map(|flag| flag.1));
        let listed = goal.question().and_then(Question::listed_digest);
        let code = row.program.as_ref().map(|program| program.code);
        let digests = [listed, code].map(|digest| digest.map(Digest::bytes));
        parts.extend(digests.iter().flatten().map(|bytes| bytes.as_slice()));
        let key = Digest::of(&parts);
        Trial {
            row: selection.row,
            column: selection.column,
            split,
            candidate,
            stage,
            repeat,
            seed,
            key,
        }
    }
}
