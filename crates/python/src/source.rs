//! A data set as Python hands it over, and as Python gets one.

use std::path::PathBuf;

use pyo3::prelude::*;
use semigraph::data::{Column, DataSet, Parts, Place, Purpose, Role, Rows, Table};

use crate::arguments::Arguments;
use crate::arrays::{Array, Compressed};
use crate::failure::Outcome;
use crate::work::Watch;

/// `semigraph._source.Source`. It has at most one of the first four.
#[derive(FromPyObject)]
pub struct Source {
    path: Option<PathBuf>,
    columns: Option<Vec<(String, Cells)>>,
    /// The width, and the values.
    dense: Option<(usize, Array<f64>)>,
    sparse: Option<Compressed>,
    network: Option<Compressed>,
    /// The names of the classes, and each row's index into them or -1.
    labels: Option<(Vec<String>, Array<i64>)>,
    ids: Option<Vec<String>>,
    reading: Arguments,
}

#[derive(FromPyObject)]
enum Cells {
    Numbers(Array<f64>),
    Texts(Vec<String>),
}

impl Source {
    pub fn into_set(self, purpose: Purpose) -> Outcome<DataSet> {
        let options = self.reading.reading()?;
        if let Some(path) = &self.path {
            return Ok(match purpose {
                Purpose::Labelling => DataSet::read(path, &options),
                Purpose::Grouping => DataSet::read_with_optional_labels(path, &options),
                Purpose::Predicting(schema) => DataSet::read_like(path, &options, schema),
            }?);
        }
        let column = |(name, cells): (String, Cells)| match cells {
            Cells::Numbers(numbers) => Column::numbers(&name, numbers.0),
            Cells::Texts(texts) => Column::texts(&name, texts),
        };
        let table = self
            .columns
            .map(|all| Table::new(all.into_iter().map(column)))
            .transpose()?;
        let sparse = self.sparse.map(Compressed::into_features).transpose()?;
        let code = |&code: &i64| code.try_into().ok();
        let parts = Parts {
            rows: (table.map(|table| Rows::Table(table.into())))
                .or(self
                    .dense
                    .map(|(width, values)| Rows::Dense(width, values.0)))
                .or(sparse.map(Rows::Sparse)),
            network: self.network.map(Compressed::into_features).transpose()?,
            labels: self
                .labels
                .map(|(names, codes)| (names, codes.0.iter().map(code).collect())),
            ids: self.ids,
        };
        Ok(DataSet::from_parts(parts, &options, purpose)?)
    }
}

/// A data set as arrays.
#[derive(IntoPyObject)]
pub struct Contents {
    dense: Option<Array<f64>>,
    sparse: Option<Compressed>,
    network: Option<Compressed>,
    codes: Array<i64>,
    classes: Vec<String>,
    ids: Option<Vec<String>>,
}

impl Contents {
    pub fn of(set: DataSet) -> Self {
        let features = |is_sparse| {
            set.input
                .features()
                .filter(|it| it.is_sparse() == is_sparse)
        };
        Self {
            dense: features(false).map(|it| Array(it.values().into())),
            sparse: features(true).map(|it| Compressed::of_features(it)),
            network: set
                .input
                .arcs()
                .or(set.input.network())
                .map(|it| Compressed::of_graph(it)),
            codes: Array::of_codes(set.labels),
            classes: set.classes,
            ids: set.ids,
        }
    }
}

#[pyfunction]
pub fn read(source: Source, watch: Watch) -> PyResult<Contents> {
    watch.over(|_| source.into_set(Purpose::Grouping).map(Contents::of))
}

/// The position, from 0, of the column that had the labels.
pub fn label_column(set: &DataSet) -> Option<usize> {
    set.account
        .parts
        .iter()
        .find_map(|part| match (part.role, part.place) {
            (Role::Label, Place::Column(position)) => Some(position - 1),
            _ => None,
        })
}
