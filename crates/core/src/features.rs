use std::sync::Arc;

use crate::text::counted;
use crate::{InputError, Shape};

/// A matrix of finite numbers with one row per example. Sparse data stays sparse.
#[derive(Debug, Clone, PartialEq)]
pub struct Features {
    rows: usize,
    columns: usize,
    values: Vec<f64>,
    pattern: Option<Pattern>,
    measures: Option<Arc<[Measure]>>,
}

/// What a column of [`Features`] stood for before it was encoded.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Measure {
    /// A number.
    Quantity {
        /// What the given values were divided by; 1 if they were not scaled.
        unit: f64,
    },
    /// 1 in the rows of one category, and 0 in the others.
    Indicator,
    /// The weight of a word or a run of characters in a text.
    Term,
}

/// Where the values of a sparse matrix stand, in compressed rows.
#[derive(Debug, Clone, PartialEq)]
struct Pattern {
    offsets: Vec<usize>,
    /// The column of each value.
    indices: Vec<u32>,
}

/// One row of [`Features`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Row<'a> {
    /// A value for every column.
    Dense(&'a [f64]),
    /// Ascending columns and their values; the other columns are zero.
    Sparse(&'a [u32], &'a [f64]),
}

impl Row<'_> {
    /// The column and the value of each stored entry, in ascending columns.
    #[inline]
    pub fn entries(self) -> impl Iterator<Item = (usize, f64)> + Clone {
        let (dense, columns, sparse) = match self {
            Self::Dense(values) => (values, &[][..], &[][..]),
            Self::Sparse(columns, values) => (&[][..], columns, values),
        };
        let sparse = columns.iter().zip(sparse);
        let sparse = sparse.map(|(&column, &value)| (column as usize, value));
        dense.iter().copied().enumerate().chain(sparse)
    }
}

impl Features {
    /// A dense matrix from its values, row after row.
    pub fn dense(rows: usize, columns: usize, values: Vec<f64>) -> Result<Self, InputError> {
        if rows.checked_mul(columns) != Some(values.len()) {
            let count = values.len();
            return Err(InputError::Malformed(format!(
                "{count} values do not fill {rows} rows of {columns} columns"
            )));
        }
        Self::new(rows, columns, values, None).finite()
    }

    /// A dense matrix from rows of equal length.
    pub fn from_rows(
        rows: impl IntoIterator<Item = impl AsRef<[f64]>>,
    ) -> Result<Self, InputError> {
        let (mut count, mut width, mut values) = (0, None, Vec::new());
        for row in rows {
            let row = row.as_ref();
            let columns = *width.get_or_insert(row.len());
            count += 1;
            if row.len() != columns {
                return Err(InputError::Malformed(format!(
                    "row {count} has {} and row 1 has {columns}",
                    counted(row.len(), "value")
                )));
            }
            values.extend(row);
        }
        Self::dense(count, width.unwrap_or(0), values)
    }

    /// A sparse matrix: row `i` holds the entries `offsets[i]..offsets[i + 1]`, in ascending columns.
    pub fn sparse(
        columns: usize,
        offsets: Vec<usize>,
        indices: Vec<u32>,
        values: Vec<f64>,
    ) -> Result<Self, InputError> {
        let spans_values = offsets.first() == Some(&0) && offsets.last() == Some(&values.len());
        if !spans_values || !offsets.is_sorted() || indices.len() != values.len() {
            return Err(InputError::Malformed(
                "the row offsets do not match the values".into(),
            ));
        }
        for (row, span) in offsets.windows(2).enumerate() {
            let held = &indices[span[0]..span[1]];
            if !held.is_sorted_by(|a, b| a < b)
                || held.last().is_some_and(|&last| last as usize >= columns)
            {
                return Err(InputError::Malformed(format!(
                    "row {} has a repeated, unordered or out-of-range column",
                    row + 1
                )));
            }
        }
        let rows = offsets.len() - 1;
        Self::new(rows, columns, values, Some(Pattern { offsets, indices })).finite()
    }

    /// A matrix that stores `values` in the places where this one stores its own.
    pub fn with_values(&self, values: Vec<f64>) -> Result<Self, InputError> {
        match self.pattern.clone() {
            None => Self::dense(self.rows, self.columns, values),
            Some(pattern) => Self::sparse(self.columns, pattern.offsets, pattern.indices, values),
        }
    }

    /// The same matrix, with what each of its columns stands for.
    ///
    /// # Panics
    /// Unless there is one measure per column.
    pub fn with_measures(mut self, measures: impl Into<Arc<[Measure]>>) -> Self {
        let measures = measures.into();
        assert_eq!(measures.len(), self.columns, "one measure per column");
        self.measures = Some(measures);
        self
    }

    /// What a column stands for: an unscaled number, unless [`Self::with_measures`] said otherwise.
    pub fn measure(&self, column: usize) -> Measure {
        let plain = Measure::Quantity { unit: 1.0 };
        (self.measures.as_ref()).map_or(plain, |measures| measures[column])
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Its size.
    pub fn shape(&self) -> Shape {
        Shape::table(self.rows, self.columns, self.values.len())
    }

    /// Whether zeros are left out.
    pub fn is_sparse(&self) -> bool {
        self.pattern.is_some()
    }

    /// Every stored value, row after row.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// One row.
    #[inline]
    pub fn row(&self, row: usize) -> Row<'_> {
        match &self.pattern {
            None => Row::Dense(&self.values[row * self.columns..][..self.columns]),
            Some(pattern) => {
                let span = pattern.offsets[row]..pattern.offsets[row + 1];
                Row::Sparse(&pattern.indices[span.clone()], &self.values[span])
            }
        }
    }

    /// A very wide sparse matrix without its empty columns, if it has some.
    pub fn without_empty_columns(&self) -> Option<Self> {
        let pattern = self.pattern.as_ref().filter(|_| self.columns > 1 << 16)?;
        let mut used = pattern.indices.clone();
        used.sort_unstable();
        used.dedup();
        let renumbered = |column: &u32| used.partition_point(|other| other < column) as u32;
        (used.len() < self.columns).then(|| {
            let offsets = pattern.offsets.clone();
            let indices = pattern.indices.iter().map(renumbered).collect();
            let pattern = Some(Pattern { offsets, indices });
            let measures = used.iter().map(|&column| self.measure(column as usize));
            Self::new(self.rows, used.len(), self.values.clone(), pattern)
                .with_measures(Arc::from_iter(measures))
        })
    }

    /// The matrix of these rows alone.
    pub fn select(&self, rows: &[usize]) -> Self {
        let (mut offsets, mut indices, mut values) = (vec![0], Vec::new(), Vec::new());
        for &row in rows {
            match self.row(row) {
                Row::Dense(held) => values.extend(held),
                Row::Sparse(at, held) => {
                    indices.extend(at);
                    values.extend(held);
                }
            }
            offsets.push(values.len());
        }
        let pattern = self.is_sparse().then_some(Pattern { offsets, indices });
        Self {
            measures: self.measures.clone(),
            ..Self::new(rows.len(), self.columns, values, pattern)
        }
    }

    /// Its rows, then those of `below`, which has the same columns. They are stored as `below` is.
    pub fn stacked_on(&self, below: &Self) -> Self {
        assert_eq!(self.columns, below.columns, "the same columns");
        let (mut offsets, mut indices, mut values) = (vec![0], Vec::new(), Vec::new());
        for row in 0..self.rows {
            let (start, entries) = (values.len(), self.row(row).entries());
            if below.is_sparse() {
                for (column, value) in entries.filter(|entry| entry.1 != 0.0) {
                    indices.push(column as u32);
                    values.push(value);
                }
            } else {
                values.resize(start + self.columns, 0.0);
                entries.for_each(|(column, value)| values[start + column] = value);
            }
            offsets.push(values.len());
        }
        let pattern = below.pattern.as_ref().map(|own| {
            offsets.extend(own.offsets[1..].iter().map(|end| values.len() + end));
            indices.extend(&own.indices);
            Pattern { offsets, indices }
        });
        values.extend(&below.values);
        Self::new(self.rows + below.rows, self.columns, values, pattern)
    }

    /// The row and column of the stored value `at`.
    pub fn position(&self, at: usize) -> (usize, usize) {
        match &self.pattern {
            None => (at / self.columns, at % self.columns),
            Some(pattern) => (
                pattern.offsets.partition_point(|&start| start <= at) - 1,
                pattern.indices[at] as usize,
            ),
        }
    }

    fn new(rows: usize, columns: usize, values: Vec<f64>, pattern: Option<Pattern>) -> Self {
        Self {
            rows,
            columns,
            values,
            pattern,
            measures: None,
        }
    }

    fn finite(self) -> Result<Self, InputError> {
        // A search that may stop at any value cannot use vector instructions.
        if (self.values.iter()).fold(true, |all, value| all & value.is_finite()) {
            return Ok(self);
        }
        let at = self.values.iter().position(|value| !value.is_finite());
        match at.map(|at| self.position(at)) {
            Some((row, column)) => Err(InputError::NotFinite { row, column }),
            None => Ok(self),
        }
    }
}
