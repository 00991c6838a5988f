//! Numbers on their way between NumPy and Rust, through the buffer protocol.

use pyo3::buffer::{Element, PyBuffer};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use semigraph::graph::Row;
use semigraph::{Features, Graph, InputError};

/// An array of any strides, row after row. Python gets one back as bytes for `numpy.frombuffer`.
pub struct Array<T>(pub Vec<T>);

impl<T: Element> FromPyObject<'_, '_> for Array<T> {
    type Error = PyErr;

    fn extract(array: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        PyBuffer::get(&array)?.to_vec(array.py()).map(Self)
    }
}

impl<'py, T: bytemuck::Pod> IntoPyObject<'py> for Array<T> {
    type Target = PyByteArray;
    type Output = Bound<'py, PyByteArray>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        Ok(PyByteArray::new(py, bytemuck::cast_slice(&self.0)))
    }
}

impl<T> FromIterator<T> for Array<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(items.into_iter().collect())
    }
}

impl Array<i64> {
    /// -1 stands for `None`.
    pub fn of_codes(codes: impl IntoIterator<Item = Option<u32>>) -> Self {
        codes
            .into_iter()
            .map(|code| code.map_or(-1, i64::from))
            .collect()
    }
}

/// A matrix in compressed rows: its width, its offsets, its columns and its values.
#[derive(FromPyObject, IntoPyObject)]
pub struct Compressed(usize, Array<usize>, Array<u32>, Array<f64>);

impl Compressed {
    pub fn of_features(features: &Features) -> Self {
        let rows = (0..features.rows()).map(|row| Row::entries(features.row(row)));
        Self::new(features.columns(), rows)
    }

    pub fn of_graph(graph: &Graph) -> Self {
        Self::new(
            graph.vertices(),
            (0..graph.vertices()).map(|vertex| graph.arcs_of(vertex)),
        )
    }

    pub fn into_features(self) -> Result<Features, InputError> {
        Features::sparse(self.0, self.1.0, self.2.0, self.3.0)
    }

    fn new(width: usize, rows: impl Iterator<Item = impl Iterator<Item = (usize, f64)>>) -> Self {
        let (mut offsets, mut entries) = (vec![0], (Vec::new(), Vec::new()));
        for row in rows {
            entries.extend(row.map(|(column, value)| (column as u32, value)));
            offsets.push(entries.0.len());
        }
        Self(width, Array(offsets), Array(entries.0), Array(entries.1))
    }
}
