//! The data sets inside the binary.
//!
//! `assets/rebuild.py` writes each as 64-bit words: the labels, the official splits, the row offsets
//! and columns if it is sparse or a network, then the values. The words' first bytes form one zstd frame, their
//! second bytes the next, and so on.

mod catalogue;

use std::fmt;

use semigraph_core::{Features, Graph, Input, InputError, Row};

use crate::DataSet;

/// A data set inside the binary.
#[derive(Clone, Copy)]
pub struct Shipped {
    /// Its name in an experiment file.
    pub name: &'static str,
    /// One line on what it is.
    pub summary: &'static str,
    /// Who made it.
    pub credit: &'static str,
    /// Rows or vertices.
    pub rows: usize,
    /// Feature columns; 0 for a network.
    pub columns: usize,
    /// Classes; 0 if none are known.
    pub classes: usize,
    /// The numbers of labels for which there are official splits.
    pub split_sizes: &'static [usize],
    class_names: &'static [&'static str],
    layout: Layout,
    packed: &'static [u8],
}

#[derive(Clone, Copy)]
enum Layout {
    Dense,
    Sparse,
    /// With the names of its vertices, one to a line.
    Network(&'static str),
}

const SPLITS_PER_SIZE: usize = 12;

impl Shipped {
    /// Every shipped data set.
    pub const ALL: &[Shipped] = &catalogue::SETS;

    /// The set with this name, in any letter case.
    pub fn find(name: &str) -> Option<&'static Self> {
        Self::ALL
            .iter()
            .find(|set| set.name.eq_ignore_ascii_case(name))
    }

    /// Unpacks it. The features are as published, without scaling.
    pub fn load(&self) -> DataSet {
        let words = self.unpack();
        let (labels, rest) = words.split_at(self.rows);
        let matrix = &rest[SPLITS_PER_SIZE * self.split_sizes.iter().sum::<usize>()..];
        let floats = |words: &[u64]| bytemuck::cast_slice(words).to_vec();
        let sparse = |width: usize| {
            let (offsets, entries) = matrix.split_at(self.rows + 1);
            let (columns, values) = entries.split_at(entries.len() / 2);
            let offsets = offsets.iter().map(|&offset| offset as usize).collect();
            Features::sparse(width, offsets, indices(columns), floats(values))
        };
        let table = |features: Features| Input::from(features);
        let (input, ids) = match self.layout {
            Layout::Dense => (
                Features::dense(self.rows, self.columns, floats(matrix)).map(table),
                None,
            ),
            Layout::Sparse => (sparse(self.columns).map(table), None),
            Layout::Network(names) => (
                sparse(self.rows).and_then(|matrix| network(&matrix)),
                Some(names.lines().map(String::from).collect()),
            ),
        };
        let known = |class: u32| (self.classes > 0).then_some(class);
        DataSet {
            labels: indices(labels).into_iter().map(known).collect(),
            classes: self.class_names.iter().map(|&name| name.into()).collect(),
            ids,
            ..DataSet::unlabelled(input.expect("a shipped matrix is well formed"))
        }
    }

    /// The labelled rows of each official split with this many labels, ascending, if there are any.
    pub fn official_splits(&self, labelled: usize) -> Option<Vec<Vec<u32>>> {
        let position = self.split_sizes.iter().position(|&size| size == labelled)?;
        let start =
            self.rows + SPLITS_PER_SIZE * self.split_sizes[..position].iter().sum::<usize>();
        let words = self.unpack();
        Some(
            words[start..]
                .chunks(labelled)
                .take(SPLITS_PER_SIZE)
                .map(indices)
                .collect(),
        )
    }

    fn unpack(&self) -> Vec<u64> {
        let bytes = zstd::decode_all(self.packed).expect("a shipped set is valid zstd");
        let count = bytes.len() / 8;
        let planes: [&[u8]; 8] = std::array::from_fn(|plane| &bytes[plane * count..][..count]);
        (0..count)
            .map(|at| u64::from_le_bytes(planes.map(|plane| plane[at])))
            .collect()
    }
}

impl fmt::Debug for Shipped {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Shipped").field(&self.name).finish()
    }
}

fn network(adjacency: &Features) -> Result<Input, InputError> {
    let mut edges = Vec::new();
    for from in 0..adjacency.rows() {
        if let Row::Sparse(targets, weights) = adjacency.row(from) {
            edges.extend(
                targets
                    .iter()
                    .zip(weights)
                    .map(|(&to, &weight)| (from as u32, to, weight)),
            );
        }
    }
    Graph::undirected(adjacency.rows(), edges).map(Input::from)
}

fn indices(words: &[u64]) -> Vec<u32> {
    words.iter().map(|&word| word as u32).collect()
}
