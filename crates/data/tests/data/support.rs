use std::io::Write;
use std::path::{Path, PathBuf};

use semigraph_core::{Features, Row};
use semigraph_data::{DataError, DataSet, ReadOptions, Role, Scaling};
use tempfile::NamedTempFile;

pub fn file(content: impl AsRef<[u8]>) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(content.as_ref()).unwrap();
    file
}

pub fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/samples")
        .join(name)
}

pub fn unscaled() -> ReadOptions {
    ReadOptions {
        scaling: Scaling::None,
        ..ReadOptions::default()
    }
}

pub fn read_with(content: impl AsRef<[u8]>, options: &ReadOptions) -> Result<DataSet, DataError> {
    DataSet::read(file(content).path(), options)
}

pub fn read(content: impl AsRef<[u8]>) -> DataSet {
    read_with(content, &unscaled()).unwrap()
}

pub fn read_with_labels(content: impl AsRef<[u8]>, labels: &str) -> Result<DataSet, DataError> {
    let labels = file(labels);
    read_with(
        content,
        &ReadOptions {
            labels: vec![labels.path().into()],
            ..unscaled()
        },
    )
}

#[track_caller]
pub fn assert_refused<T: std::fmt::Debug>(
    outcome: Result<T, DataError>,
    line: Option<usize>,
    words: &str,
) {
    let error = outcome.unwrap_err();
    assert!(
        error.line == line && error.problem.to_string().contains(words) && error.file.is_some(),
        "{error}"
    );
}

pub fn features(set: &DataSet) -> &Features {
    let Some(features) = set.input.features() else {
        panic!("not a table")
    };
    features
}

/// Every value, zeros included, row after row.
pub fn values(set: &DataSet) -> Vec<f64> {
    let features = features(set);
    let mut all = vec![0.0; features.rows() * features.columns()];
    for (row, slots) in all.chunks_mut(features.columns()).enumerate() {
        match features.row(row) {
            Row::Dense(values) => slots.copy_from_slice(values),
            Row::Sparse(columns, values) => columns
                .iter()
                .zip(values)
                .for_each(|(&column, &value)| slots[column as usize] = value),
        }
    }
    all
}

pub fn edges(set: &DataSet) -> Vec<(usize, usize, f64)> {
    let Some(graph) = set.input.network() else {
        panic!("not a network")
    };
    let arcs = |from| {
        graph
            .neighbours(from)
            .iter()
            .zip(graph.weights(from))
            .map(move |(&to, &weight)| (from, to as usize, weight))
    };
    (0..graph.vertices())
        .flat_map(arcs)
        .filter(|arc| arc.0 < arc.1)
        .collect()
}

/// Each row's label as written; blank where there is none.
pub fn labels(set: &DataSet) -> Vec<&str> {
    set.labels
        .iter()
        .map(|label| label.map_or("", |class| &set.classes[class as usize]))
        .collect()
}

/// The names of the columns, attributes and arrays with this role.
pub fn with_role(set: &DataSet, role: Role) -> Vec<&str> {
    let parts = set.account.parts.iter().filter(|part| part.role == role);
    parts.map(|part| &*part.name).collect()
}
