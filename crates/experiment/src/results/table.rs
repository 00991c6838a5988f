//! Computed and quoted rows as one table, and the tests on it. A row's index counts the computed ones first.

use itertools::Itertools;
use semigraph_stats::splits::{self, PairedTest};
use semigraph_stats::{Analysis, ScoreTable, StatsError, analyse_with_rope};
use serde::{Deserialize, Serialize};

use super::{Mean, Results, Score, is_default};

/// A row that semigraph did not compute.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PrintedRow {
    /// Its name in its source.
    pub name: String,
    /// Its [`Self::score`] in each column.
    pub errors: Vec<Option<f64>>,
    /// What those values are.
    #[serde(default, skip_serializing_if = "is_default")]
    pub score: Score,
    /// If it was imported, each column's values split by split; none where the cell is missing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by_split: Vec<Vec<f64>>,
}

/// One cell against another of its column, over the splits that they share.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CellTest {
    /// The cell's row.
    pub row: usize,
    /// Its column.
    pub column: usize,
    /// The control or, if there is none with scores for each split, the best row of the column that has them.
    pub reference: usize,
    /// The test of the ranked score.
    pub test: PairedTest,
}

impl PrintedRow {
    /// Its `score` in one column, if that follows from what it holds.
    pub fn mean(&self, column: usize, score: Score) -> Option<Mean> {
        let spread = self
            .by_split
            .get(column)
            .and_then(|values| splits::deviation(values));
        Some(Mean {
            value: self.score.converted(self.errors[column]?, score)?,
            spread: spread.map(|spread| score.rounded(spread)),
        })
    }

    /// Whether it has a value for each split.
    pub fn is_imported(&self) -> bool {
        !self.by_split.is_empty()
    }
}

impl Results {
    /// The table of the ranked score.
    pub fn table(&self) -> ScoreTable {
        self.table_of(self.score)
    }

    /// Computed rows, then the quoted ones if they have this score.
    pub fn table_of(&self, score: Score) -> ScoreTable {
        let is_quoted = self.score.converted(0.0, score).is_some();
        let quoted = self
            .quoted
            .iter()
            .filter(|_| is_quoted)
            .map(|row| &row.name);
        let names = self.rows.iter().map(|row| &row.name).chain(quoted);
        let methods = names.cloned().collect_vec();
        let values = |row| {
            let value = |column| Some(self.mean(row, column, score)?.value);
            (0..self.columns.len()).map(value).collect()
        };
        ScoreTable {
            scores: (0..methods.len()).map(values).collect(),
            methods,
            columns: self.columns.iter().map(|each| each.name.clone()).collect(),
        }
    }

    /// The ranks and tests of [`Self::table`].
    pub fn analysis(&self) -> Result<Analysis, StatsError> {
        analyse_with_rope(&self.table(), &self.comparison, self.rope)
    }

    /// The mean of `score` in one cell, if it has it.
    pub fn mean(&self, row: usize, column: usize, score: Score) -> Option<Mean> {
        match self.rows.get(row) {
            Some(row) => row.cells[column].mean(score),
            None => self.quoted[row - self.rows.len()].mean(column, score),
        }
    }

    /// Half the width of that mean's confidence interval, at the experiment's level.
    pub fn margin(&self, row: usize, column: usize, score: Score) -> Option<f64> {
        let spread = self.mean(row, column, score)?.spread?;
        splits::margin(spread, self.columns[column].splits, self.comparison.alpha)
    }

    /// Every cell that can be tested against its column's reference, column after column.
    pub fn cell_tests(&self) -> Vec<CellTest> {
        let of_column = |column| self.column_tests(column).unwrap_or_default();
        (0..self.columns.len()).flat_map(of_column).collect()
    }

    fn column_tests(&self, column: usize) -> Option<Vec<CellTest>> {
        let computed = self
            .rows
            .iter()
            .map(|row| Some(&row.cells[column].measurement()?.by_split));
        let quoted = self.quoted.iter().map(|row| row.by_split.get(column));
        let values = computed
            .chain(quoted)
            .map(|values| values.map_or_default(Vec::as_slice))
            .collect_vec();
        let mut rows = values
            .iter()
            .positions(|values| !values.is_empty())
            .collect_vec();
        let sign = if self.score.higher_is_better() {
            -1.0
        } else {
            1.0
        };
        let loss = |row: usize| sign * splits::mean(values[row]);
        let best = rows
            .iter()
            .copied()
            .min_by(|&a, &b| loss(a).total_cmp(&loss(b)));
        let reference = self
            .comparison
            .control
            .filter(|control| rows.contains(control))
            .or(best)?;
        rows.retain(|&row| row != reference);
        let others = rows.iter().map(|&row| values[row]).collect_vec();
        let tests = splits::paired_tests(values[reference], &others)?;
        let test = |(row, test)| CellTest {
            row,
            column,
            reference,
            test,
        };
        Some(rows.into_iter().zip(tests).map(test).collect())
    }
}
